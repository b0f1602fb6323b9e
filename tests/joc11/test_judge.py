"""`gamecore joc11 judge`, with contestants' programs that are right and wrong."""

import json
import os
import sys
from pathlib import Path

import pytest

from gamecore.cli import main
from gamecore.joc11._contest import read_boards
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.judge import contest_tests
from gamecore.joc11._judging.shrink import shrink
from tests.oracles.joc11_rules import literal_winner
from tests.sah.conftest import build  # noqa: F401
from tests.support import ROOT, needs_memory_cap

PROGRAMS = Path(__file__).parent / "programs"
# Far past what a loaded or instrumented machine needs, for the tests that are not about limits.
GENEROUS = ("--time-limit", 60, "--memory-limit", 4_000_000)
ONE_FILE = ("--family", "open", "--side", 3, "--shrink", 0)
posix = pytest.mark.skipif(os.name != "posix", reason="uses sh")


@pytest.fixture
def judge(capsys, monkeypatch, tmp_path):
    def run(*arguments):
        try:
            status = main(["joc11", "judge", *map(str, (*GENEROUS, *arguments))])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def report(judge):
    def run(*arguments):
        status, out, _ = judge("--json", *arguments)
        document = json.loads(out)
        assert status == (document["passed"] < document["run"]) == bool(document["smallest"])
        return document

    return run


@pytest.fixture
def student(build):  # noqa: F811
    endings = {"c": "c", "pascal": "pas", "python": "py"}
    return lambda language: build(language, PROGRAMS / f"student.{endings[language]}")


def boards_of(text):
    return [board.rows() for board in read_boards(text.encode(), "in", "in:", strict=True)]


def test_a_right_program_passes_every_family_at_every_side(report, student):
    document = report("--", *student("c"))
    assert document["passed"] == document["run"] == 26
    assert {(test["family"], test["side"]) for test in document["tests"][2:]} == {
        (family, side) for family in FAMILIES for side in (10, 40, 150, 300)
    }


@pytest.mark.parametrize("language", ["pascal", "python"])
def test_right_programs_in_other_languages(report, student, language):
    assert (
        report("--side", 12, "--family", "maze", "rings", "--", *student(language))["passed"] == 2
    )


def test_every_family_that_the_table_prints_can_be_chosen(report, student):
    tests = report("--family", "tiny", "open", "example", "--side", 3, "--", *student("c"))["tests"]
    assert [test["family"] for test in tests] == ["example", "tiny", "open"]


def test_a_programs_answers_and_output_are_printed_escaped(judge):
    code = r"open('joc11.out', 'w').write('\x1b[2J'); print('\x1b[2J')"
    out = judge(*ONE_FILE, "--", sys.executable, "-c", code)[1]
    assert "\x1b" not in out and r"holds '\x1b[2J'" in out and "| ?[2J" in out


def test_the_files_keep_to_the_statement():
    for test, _ in zip(contest_tests([], [], 1), range(8), strict=False):
        assert 1 <= len(boards_of(test.text().decode())) <= 6


@pytest.mark.parametrize(("mistake", "side"), [("parity", 6), ("one-middle", 2)])
def test_a_wrong_answer_is_shrunk(report, student, mistake, side):
    smallest = report("--side", 40, "--family", "maze", "--", *student("c"), mistake)["smallest"]
    (rows,) = boards_of(smallest["input"])
    right = literal_winner(rows)
    assert len(rows) <= side
    assert (smallest["verdict"], smallest["answers"][0]["winner"]) == ("wrong answer", right)
    assert smallest["reason"].endswith(f"but {right} wins")


def test_a_mistake_that_needs_two_boards_keeps_two(report, student):
    smallest = report("--side", 10, "--family", "random", "--", *student("pascal"), "stale")[
        "smallest"
    ]
    assert (len(boards_of(smallest["input"])), smallest["board"]) == (2, 2)


def test_the_report_shows_and_saves_the_board(judge, student):
    files = ("--save", "small.in", "--svg", "small.svg")
    status, out, _ = judge("--side", 5, *files, "--", *student("c"), "one-middle")
    assert status == 1
    assert out.split()[:6] == ["test", "family", "side", "verdict", "seconds", "kilobytes"]
    assert f"joc11.in:\n{Path('small.in').read_text()}The starts are 2 steps apart" in out
    assert "B wins at distance 2" in Path("small.svg").read_text()
    assert out.splitlines()[-1].startswith("Passed ")
    assert sorted(os.listdir()) == ["small.in", "small.svg"]


def test_shrinking_offers_only_legal_boards_and_finds_a_bound_on_the_side():
    failed = []

    def fails(boards):
        assert all(literal_winner([row.decode() for row in rows]) for rows in boards)
        failed.extend([boards] * (max(map(len, boards)) > 6))
        return failed[-1:] == [boards]

    shrink(next(contest_tests(["random"], [12], 0)).boards, fails, 60)
    assert [len(rows) for rows in failed[-1]] == [7]


@posix
@pytest.mark.parametrize(
    ("script", "verdict", "reason"),
    [
        ("echo B", "bad output", "wrote no joc11.out"),
        ("mkfifo joc11.out", "bad output", "wrote no joc11.out"),
        ("echo A >joc11.out", "bad output", "answers is 1, not 6"),
        ("echo A b A A A A >joc11.out", "bad output", "holds 'b', not A or B"),
        ("yes A | head -n 99999 >joc11.out", "bad output", "far too long"),
        (r"printf '\357\273\277A\r\nA \r\nA\nA\n\nA\nA' >joc11.out", "wrong answer", "but B wins"),
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("exit 3", "crash", "status 3"),
        ("exec yes", "output flood", "8 MiB"),
        ("exec yes >joc11.out", "output flood", "8 MiB"),
    ],
)
def test_verdicts(report, script, verdict, reason):
    (test,) = report(*ONE_FILE, "--", "sh", "-c", script)["tests"]
    assert test["verdict"] == verdict and reason in test["reason"]


@posix
@pytest.mark.parametrize("script", ["while :; do :; done", "sleep 999"])
def test_the_time_limit(report, script):
    (test,) = report(*ONE_FILE, "--time-limit", 0.05, "--", "sh", "-c", script)["tests"]
    assert test["verdict"] == "time limit"


@needs_memory_cap
@pytest.mark.parametrize("ending", ["", "import time; time.sleep(999)"])
def test_the_memory_limit_holds_under_a_wrapper(report, ending):
    program = ("sh", "-c", '"$0" -c "$1"; true', sys.executable, f"x = b'x' * 50_000_000; {ending}")
    (test,) = report(*ONE_FILE, "--memory-limit", 36_864, "--", *program)["tests"]
    assert test["verdict"] == "memory limit" and 36_864 < test["kilobytes"] < 70_000


@posix
def test_one_run_leaves_nothing_for_the_next(report):
    tests = report("--side", 2, "--shrink", 0, "--", "sh", "-c", "ls; touch joc11.out mess")[
        "tests"
    ]
    assert [test["output"] for test in tests] == ["joc11.in\n"] * 2


def test_paths_in_the_command_still_lead_to_the_users_files(report):
    Path("mine.py").write_bytes((ROOT / "scripts/joc11.py").read_bytes())
    Path("joc11.in").write_text("not the judge's")
    assert report(*ONE_FILE, "--", "mine.py", "joc11.in", "-o", "joc11.out")["passed"] == 1
    assert sorted(os.listdir()) == ["joc11.in", "mine.py"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "PROGRAM"),
        (["--", "./missing"], "./missing: cannot run"),
        (["--time-limit", "nan", "--", "x"], "time limit"),
        (["--memory-limit", 100, "--", "x"], "less than 16384"),
        (["--side", 2001, "--", "x"], "limit is 2,000"),
        (["--side", 4, "--family", "open", "maze", "--", "x"], "needs at least 5"),
        (["--save", "absent/small.in", "--", "x"], "cannot write"),
    ],
)
def test_bad_input(judge, arguments, cause):
    status, out, error = judge(*arguments)
    assert (status, out) == (2, "")
    assert cause in error and len(error.splitlines()) == 1
