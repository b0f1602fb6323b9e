"""Real programs in each language, under the judge."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gamecore.sah import Verdict, hardest_positions, judge
from tests.oracles.sah import replay
from tests.sah.cases import CORNER, EXAMPLE, PATIENT, STATEMENT_CASES
from tests.support import ROOT

PROGRAMS = Path(__file__).parent / "programs"
SUFFIXES = {"c": "c", "c++": "c", "pascal": "pas", "python": "py"}
SOLUTIONS = {
    "c": "examples/sah.c",
    "c++": "examples/sah.c",
    "pascal": "examples/sah_pascal.pas",
    "python": "scripts/sah.py",
}
# The others differ only inside the referee, and test_referee.py has them all.
OVER_PIPES = [
    *("mate on 30", "mate on 31", "white twice", "init twice", "lower case", "smuggled line"),
    *("long parameter", "knight's move", "queen lost", "stalemate", "early exit"),
]


@pytest.fixture(params=SUFFIXES)
def language(request):
    return request.param


@pytest.fixture
def puppet(language, build):
    return build(language, PROGRAMS / f"puppet.{SUFFIXES[language]}")


def test_a_solution_wins(language, build):
    program = build(language, ROOT / SOLUTIONS[language])
    for result in judge(program, [EXAMPLE, hardest_positions()[0]], time_limit=PATIENT):
        assert result.won, result
        assert replay(result.position, result.moves).is_checkmate()
        assert result.moves_used == result.optimum


@pytest.mark.parametrize("case", OVER_PIPES)
def test_verdicts_of_the_statement(puppet, case):
    position, steps, verdict, move_number, reason = STATEMENT_CASES[case]
    (result,) = judge([*puppet, *steps], position, time_limit=PATIENT)
    assert (result.verdict, result.move_number) == (verdict, move_number)
    assert reason in result.reason
    # The program got the statement's strings, and the module ended it at the verdict.
    heard = [position, *result.moves[1::2]]
    if verdict is Verdict.QUEEN_LOST:
        heard.pop()
    if verdict is Verdict.EARLY_EXIT:
        heard.append("the end")
    assert result.output.splitlines() == heard


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        (["init", "crash"], Verdict.CRASH),
        (["init", "flood"], Verdict.OUTPUT_FLOOD),
        (["garble"], Verdict.BAD_PROTOCOL),
        (["init", "boast"], Verdict.EARLY_EXIT),
        (["boast", "init", "boast", "DC8"], Verdict.WIN),
    ],
)
def test_verdicts_of_a_process(puppet, steps, verdict):
    (result,) = judge([*puppet, *steps], CORNER, time_limit=PATIENT)
    assert result.verdict is verdict


@pytest.mark.skipif(os.name == "nt", reason="a Windows pipe cannot be opened a second time")
def test_prints_before_a_call_outlive_a_killed_program(puppet, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    # A garbled call ends the game, and the loop keeps the program from flushing at its exit.
    (result,) = judge([*puppet, "init", "RB2", "garble", "loop"], time_limit=3)
    assert result.output.split() == [EXAMPLE]


def test_endless_loop(puppet):
    (result,) = judge([*puppet, "init", "loop"], time_limit=0.1)
    assert result.verdict is Verdict.TIME_LIMIT
    assert result.seconds >= 0.1


@pytest.mark.parametrize("stale", [False, True])
def test_without_a_referee_it_says_how_to_run(puppet, stale, tmp_path, monkeypatch):
    if stale:
        monkeypatch.setenv("GAMECORE_SAH_CALLS", str(tmp_path / "calls"))
        monkeypatch.setenv("GAMECORE_SAH_REPLIES", str(tmp_path / "replies"))
    done = subprocess.run([*puppet, "init"], capture_output=True, text=True, timeout=PATIENT)
    assert done.returncode > 0
    assert "gamecore sah judge -- " in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def compiled_game(build, language, folder, flags=(), **sources):
    paths = [folder / f"{name}.{SUFFIXES[language]}" for name in sources]
    for path, text in zip(paths, sources.values(), strict=True):
        path.write_text(text)
    return judge(build(language, *paths, flags=flags), "RB6DE6RA8", time_limit=PATIENT)[0]


@pytest.mark.parametrize("language", ["c", "c++"])
def test_header_suits_plain_programs(language, build, tmp_path):
    """Two files, literals, the statement's signatures, system names and kept pointers."""
    main = """
        #include "sah.h"
        #include "sah.h"
        #include <string.h>
        int link, pipe, sleep;
        void finish(void);
        int main(void) {
            char *(*first)(void) = init, *(*black)(void) = blackmove, *start, *one, *two;
            void (*white)(char *) = whitemove;
            char move[] = "DD7";
            start = first(); white(move); one = black(); whitemove("DE6"); two = black();
            if (!strcmp(start, "RB6DE6RA8") && !strcmp(one, "RB8") && !strcmp(two, "RA8"))
                finish();
            return 0;
        }
    """
    other = '#include "sah.h"\nvoid finish(void) { whitemove("DE8"); }\n'
    assert compiled_game(build, language, tmp_path, main=main.rstrip(" "), other=other).won


def test_null_pointer_is_a_bad_parameter(build, tmp_path):
    main = '#include "sah.h"\nint main(void) { init(); whitemove(NULL); return 0; }\n'
    assert compiled_game(build, "c", tmp_path, main=main).verdict is Verdict.BAD_PARAMETER


@pytest.mark.parametrize("mode", ["-Mfpc", "-Mdelphi"])
def test_unit_suits_other_modes_and_a_pending_error(mode, build, tmp_path):
    main = """
        uses SAH;
        var Missing: Text; Move: String;
        begin
          {$I-} Assign(Missing, 'no/such/file'); Reset(Missing);
          Move := 'D' + Copy(Init, 5, 1) + '8';
          if IOResult <> 0 then WhiteMove(Move);
        end.
    """
    assert compiled_game(build, "pascal", tmp_path, (mode,), main=main).won


def test_python_module_refuses_what_is_no_string():
    code = "from gamecore.sah import init, whitemove; init(); whitemove(b'DC8')"
    (result,) = judge([sys.executable, "-c", code], CORNER, time_limit=PATIENT)
    assert result.verdict is Verdict.BAD_PARAMETER
    assert "<bytes>" in result.reason
