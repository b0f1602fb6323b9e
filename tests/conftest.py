import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as `system` each test that has a temporary folder or starts a process itself."""
    for item in items:
        if not isinstance(item, pytest.Function):
            continue
        names = {*item.fixturenames, *item.function.__code__.co_names}
        if names & {"tmp_path", "subprocess", "run_python", "run_gamecore", "judge"}:
            item.add_marker("system")


@pytest.fixture(scope="session", autouse=True)
def private_table_folder(tmp_path_factory):
    """Keeps the tests, and the commands that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAMECORE_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.fixture(scope="session", autouse=True)
def tables_that_sanitizers_can_watch():
    """ASan guards what malloc gives, but not the mapped pages that large tables normally use."""
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("GAMECORE_CHECKED") == "1":
            patch.setattr("gamecore.endgame._index.memory._MAPPED_FROM", float("inf"))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside data, which is never committed."""
    folder = ROOT / os.environ.get("GAMECORE_SHARED", "../shared") / "data"
    if not folder.is_dir():
        pytest.skip("no outside data (set GAMECORE_SHARED)")
    return folder
