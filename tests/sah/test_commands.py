import io
import json
import os
import subprocess
import sys
from pathlib import Path

import chess.pgn
import pytest

from gamecore.cli import main
from gamecore.sah import hardest_positions, random_positions
from tests.sah.cases import BOXED, CORNER, EXAMPLE, PATIENT, waiting
from tests.support import ROOT, run_python

SCRIPT = ROOT / "scripts/sah.py"
PUPPET = Path(__file__).parent / "programs/puppet.py"
JUDGE = ("judge", "--time-limit", PATIENT)


@pytest.fixture
def sah(capsys, monkeypatch, tmp_path):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            status = main(["sah", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


def read_games(path):
    text = io.StringIO(Path(path).read_text())
    return list(iter(lambda: chess.pgn.read_game(text), None))


def test_json_and_pgn_of_the_chosen_positions(sah):
    starts = ("--position", EXAMPLE, "--hardest", 1, "--random", 1, "--seed", 4)
    status, out, _ = sah(*JUDGE, *starts, "--json", "--pgn", "all.pgn", "--", SCRIPT)
    report = json.loads(out)
    assert (status, report["played"], report["won"]) == (0, 3, 3)
    expected = [EXAMPLE, *hardest_positions(1), *random_positions(1, 4)]
    assert [game["position"] for game in report["games"]] == expected
    for game, record in zip(report["games"], read_games("all.pgn"), strict=True):
        assert (game["verdict"], game["moves_used"]) == ("win", game["optimum"])
        assert record.end().board().is_checkmate()
        assert record.end().board().fen() == game["fen"]


def shape(start):
    """What a start shares with its reflections and rotations."""
    men = [complex(ord(start[at]) - 68.5, int(start[at + 1]) - 4.5) for at in (1, 4, 7)]
    sides = men, [man.conjugate() for man in men]
    return frozenset(
        tuple(man * turn for man in side) for side in sides for turn in (1, 1j, -1, -1j)
    )


def test_the_default_set(sah, build):
    program = build("c", PUPPET.with_suffix(".c"))
    status, out, _ = sah(*JUDGE, "--defence", "traps", "--json", "--", *program, "init")
    games = json.loads(out)["games"]
    assert status == 1
    starts = [game["output"].strip()[:9] for game in games]
    assert starts[0] == EXAMPLE and starts[1] in hardest_positions()
    assert [game["optimum"] for game in games[1:20]] == [10] + [9] * 18
    assert len({shape(start) for start in starts}) == len(starts) == 120
    assert 0.96 ** len(starts) < 0.01
    assert {game["defence"] for game in games} == {"traps"}


def test_one_loss_fails_the_run_and_shows_the_board(sah):
    starts = ("--position", CORNER, EXAMPLE)
    status, out, _ = sah(*JUDGE, *starts, "--svg", "lost.svg", "--", PUPPET, "boast", "init", "DC8")
    lines = out.splitlines()
    assert status == 1
    assert lines[0].split() == ["game", "position", "verdict", "moves", "optimum", "seconds"]
    assert lines[1].split()[:5] == ["1", CORNER, "win", "1", "1"]
    assert lines[2].split()[:6] == ["2", EXAMPLE, "illegal", "move", "0", "8"]
    assert lines[4].startswith(f'Game 2, {EXAMPLE}: illegal move at move 1: whitemove("DC8")')
    assert "3  . . . . Q . . ." in lines
    assert "| won" in lines and "won" not in lines
    assert lines[-1].startswith("Won 1 of 2.")
    assert Path("lost.svg").read_bytes().startswith(b"<svg")


def test_arguments_reach_the_program_and_its_output_is_tamed(sah):
    code = r"import sys; print(*sys.argv[1:], '\x1b[2J')"
    _, out, _ = sah(*JUDGE, "--position", EXAMPLE, "--", sys.executable, "-c", code, "--json", "--")
    assert "| --json -- ?[2J" in out.splitlines()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["judge"], "PROGRAM"),
        (["judge", "--", "./missing"], "./missing: cannot run"),
        (["judge", "--", "missing.py"], "missing.py: cannot run"),
        (["judge", "--position", "RA1DE3RE7", "--", SCRIPT], "RA1DE3RE7: Black is in check"),
        (["judge", "--random", 144_509, "--", SCRIPT], "limit of 144,508"),
        (["judge", "--time-limit", "nan", "--", SCRIPT], "time limit"),
        (["judge", "--pgn", "absent/all.pgn", "--", SCRIPT], "absent/all.pgn: cannot write"),
        (["judge", "--pgn", "same", "--svg", "same", "--", SCRIPT], "two outputs"),
        (["play", "--svg", "."], "it is a folder"),
        (["play", "e4"], "expected the white king"),
        (["play", CORNER, "--position", EXAMPLE], "not allowed with"),
    ],
)
def test_bad_input(sah, arguments, cause):
    status, out, error = sah(*arguments)
    assert (status, out) == (2, "")
    assert cause in error and len(error.splitlines()) == 1


@pytest.mark.parametrize("arguments", ["judge -- {}", "play {}", "play --pgn {}/game.pgn"])
def test_users_text_is_printed_escaped(sah, arguments):
    _, out, error = sah(*arguments.format("a\x1b[2Jb").split())
    assert "\x1b" not in out + error and r"a\x1b[2Jb" in error


def test_the_program_is_not_overwritten(sah):
    Path("mine.py").write_text("pass")
    status, _, error = sah("judge", "--pgn", "mine.py", "--", sys.executable, "./mine.py")
    assert (status, Path("mine.py").read_text()) == (2, "pass")
    assert "that is the input file" in error


def test_a_python_file_may_be_named_in_capitals(sah):
    Path("MATE.PY").write_bytes(SCRIPT.read_bytes())
    assert sah(*JUDGE, "--position", CORNER, "--", "MATE.PY")[0] == 0


def test_every_command_takes_the_position_flag(sah):
    assert sah("play", "--position", CORNER) == sah("play", CORNER)
    assert run_python(SCRIPT, "--position", CORNER).stdout.startswith(f"{CORNER}: win")


def test_the_script_says_how_to_install():
    done = run_python("-I", "-S", SCRIPT)
    (line,) = done.stderr.splitlines()
    assert done.returncode and "pip install ." in line


def test_include(sah):
    folder = sah("include")[1].removesuffix("\n")
    assert sorted(os.listdir(folder)) == ["sah.h", "sah.pas"]
    assert json.loads(sah("include", "--json")[1]) == {"include": folder}


def test_play_forgives_slips(sah):
    status, out, _ = sah("play", CORNER, "--pgn", "game.pgn", typed="what\nrb7\nhint\nq c8#\n")
    assert status == 0
    for text in ("Not RB7: the kings would be adjacent.", "Mate in 1, by DC8.", "You win."):
        assert text in out
    assert read_games("game.pgn")[0].end().board().is_checkmate()


@pytest.mark.parametrize(
    ("position", "moves", "ending"),
    [
        (CORNER, ["DC7"], "stalemate"),
        (EXAMPLE, ["DE7"], "queen lost"),
        (BOXED, waiting(30)[::2], "too many moves"),
    ],
)
def test_play_can_be_lost(sah, position, moves, ending):
    out = sah("play", position, typed="\n".join(moves))[1]
    assert ending in out and "You lose." in out


@pytest.mark.parametrize("typed", ["", "quit\n"])
def test_play_can_be_left(sah, typed):
    status, out, _ = sah("play", "--seed", 2, typed=typed)
    assert status == 0
    assert out.startswith(random_positions(1, 2)[0]) and "You lose" not in out


def test_the_three_calls_load_no_chess():
    done = run_python("-X", "importtime", "-c", "from gamecore.sah import init")
    assert done.returncode == 0
    assert "gamecore.sah._module" in done.stderr and "endgame" not in done.stderr


def test_the_script_alone():
    done = run_python("-X", "importtime", SCRIPT)
    assert done.returncode == 0
    assert done.stdout.startswith(f"{EXAMPLE}: win at move 8")
    assert "numpy" not in done.stderr and "_running" not in done.stderr
    assert json.loads(run_python(SCRIPT, CORNER, "--json").stdout)["games"][0]["moves"] == ["DC8"]
    done = run_python(SCRIPT, "RA1DE3RB2")
    assert done.returncode == 2
    assert done.stderr == "gamecore: position RA1DE3RB2: the kings are adjacent\n"


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes")
def test_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gamecore", "sah", "judge", "--random", "9", "--", "true"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=PATIENT)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
