import doctest
import re
import shlex

import pytest

from tests.support import ROOT, run_gamecore

README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = re.findall(r"```console\n\$ gamecore (.*)\n([^`]*)```", README.read_text("utf-8"))


@pytest.mark.system
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_and_links(page):
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(("command", "expected"), COMMANDS, ids=lambda text: text.split()[0])
def test_readme_commands(command, expected):
    # The one-second limit is for contestants, not for a busy or instrumented test machine.
    result = run_gamecore(*shlex.split(command.replace(" -- ", " --time-limit 60 -- ")), cwd=ROOT)
    assert result.returncode == 0
    pattern = ".*".join(map(re.escape, expected.split("...\n")))
    assert re.fullmatch(pattern, result.stdout, re.S)


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in README.read_text("utf-8") for page in PAGES[1:])
