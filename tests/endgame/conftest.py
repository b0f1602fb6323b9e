import shutil

import pytest

from gamecore import endgame


@pytest.fixture(scope="session")
def three_men(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three_men")
    endgame.build(3, folder)
    return folder


@pytest.fixture
def folder(three_men, tmp_path):
    """A folder of the three-man tables that a test may damage."""
    return shutil.copytree(three_men, tmp_path / "tables")
