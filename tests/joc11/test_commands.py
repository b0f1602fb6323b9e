"""The script and `gamecore joc11`, as a user runs them."""

import io
import json
import re
import sys
from pathlib import Path

import pytest

from gamecore.cli import main
from gamecore.joc11 import solve
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.generate import generate
from tests.joc11.boards import SAMPLE, contest_file
from tests.oracles.joc11_pairs import Pairs
from tests.support import ROOT, run_gamecore, run_python

SCRIPT = ROOT / "scripts" / "joc11.py"
TWO_BOARDS = contest_file(SAMPLE, ["A..", "...", "..B"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("joc11.in").write_bytes(TWO_BOARDS.encode())


@pytest.fixture
def joc11(capsys, monkeypatch):
    def run(arguments, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(["joc11", *arguments.split()]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def test_the_script_answers_the_contest_file_silently_and_imports_little():
    result = run_python("-X", "importtime", SCRIPT)
    assert (result.returncode, result.stdout) == (0, "")
    assert Path("joc11.out").read_bytes() == b"A\nB\n"
    assert all(line.startswith("import time:") for line in result.stderr.splitlines())
    names = [line.rpartition("|")[2].strip() for line in result.stderr.splitlines()]
    assert not {"argparse", "typing", "re", "numpy"} & set(names[names.index("site") :])


def test_the_script_takes_a_file_standard_input_and_options():
    assert run_python(SCRIPT, ROOT / "examples" / "joc11.in").stdout == "A\n"
    assert run_python(SCRIPT, "-", stdin=TWO_BOARDS).stdout == "A\nB\n"
    assert run_python(SCRIPT, "joc11.in", "--strict", "-o", "mine").stdout == ""
    assert Path("mine").read_text() == "A\nB\n"
    assert not Path("joc11.out").exists()


def test_the_script_says_how_to_install():
    result = run_python("-I", "-S", SCRIPT)
    (line,) = result.stderr.splitlines()
    assert result.returncode and "pip install ." in line


def test_a_fault_in_the_last_board_leaves_the_old_output():
    Path("joc11.in").write_text(TWO_BOARDS.replace("\n..B", "\n.B"))
    Path("joc11.out").write_text("old")
    result = run_python(SCRIPT)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "gamecore: joc11.in:11: a short row: length 2, not 3\n"
    assert Path("joc11.out").read_text() == "old"


def test_solve(joc11):
    assert joc11("solve") == ""
    assert joc11("solve joc11.in") == joc11("solve -o -") == Path("joc11.out").read_text()
    assert list(map(json.loads, joc11("solve joc11.in --json").splitlines())) == [
        {"board": 1, "winner": "A", "distance": 7},
        {"board": 2, "winner": "B", "distance": 4},
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve absent.in", "absent.in: No such file"),
        ("solve joc11.in -o ./joc11.in", "that is the input file"),
        ("explain --svg joc11.in", "that is the input file"),
        ("explain --board 3", "no board 3; the last is 2"),
        ("play -", "give the board in a file"),
        ("generate maze --side 4", "at least 5"),
        ("generate open --side 10001", "the limit is 10,000"),
        ("generate open --side 10000 --boards 11", "the limit is 10"),
        ("generate open --odd 7", "do not fit among 6"),
        ("generate open -o joc11.in --answers joc11.in", "two outputs name this file"),
        ("generate open -o - --answers -", "a file each"),
        ("generate open --answers open.in", "two outputs name this file"),
        ("generate open -o joc11.in --answers absent/7.out", "absent/7.out: cannot write"),
        ("generate open -o - --json", "--json needs"),
    ],
)
def test_mistakes_get_one_line(joc11, arguments, cause):
    (line,) = joc11(arguments, status=2).splitlines()
    assert cause in line
    assert Path("joc11.in").read_text() == TWO_BOARDS


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold this character")
@pytest.mark.parametrize(
    "arguments",
    [
        "generate open --side 3 -o {}",
        "explain --svg {}",
        "solve {}",
        "play {}",
        "judge -- {}",
        "solve joc11.in {}",
        "generate {}",
    ],
)
def test_users_text_is_printed_escaped(arguments):
    done = run_gamecore("joc11", *arguments.format("a\x1b[2Jb").split())
    printed = done.stdout + done.stderr
    assert "\x1b" not in printed and r"a\x1b[2Jb" in printed


def test_explain(joc11):
    text = joc11("explain")
    assert "Board 1: A wins." in text and "4. EE W" in text and "Board 2: B wins." in text
    facts = json.loads(joc11("explain --board 2 --json --svg board.svg"))
    assert (facts["board"], facts["winner"], len(facts["game"][3])) == (2, "B", 2)
    assert "B wins at distance 4" in Path("board.svg").read_text()


def test_explain_writes_nothing_if_a_later_board_has_no_path(joc11):
    Path("joc11.in").write_text(contest_file(SAMPLE, ["A#", "#B"]))
    assert "joc11.in:8: no path" in joc11("explain --svg board.svg", status=2)
    assert not Path("board.svg").exists()


def test_play(joc11):
    text = joc11("play joc11.in", "w\ns\nSouth\ns\ne\ne e\ne\ne\n")
    assert "A cannot play 'W'" in text and "A cannot play 'E'" in text
    assert text.endswith("You win.\n")
    assert joc11("play joc11.in", "n\ns\n" * 4).endswith("B wins.\n")
    assert joc11("play joc11.in --as b", "n\ns\n" * 4).endswith("A wins.\n")
    assert joc11("play --seed 3", "quit\n") == joc11("play --seed 3", "q\n")


def test_explain_a_game_longer_than_a_slice(joc11):
    joc11("generate serpentine --side 200 --boards 1")
    solution = solve(Path("serpentine.in").read_text())
    game = json.loads(joc11("explain serpentine.in --json"))["game"]
    position = solution.start
    for move in game:
        position = position.after(move)
    assert position.winner == solution.winner and len(game) > 1 << 15
    turns = re.findall(r"(\d+)\. (\w+) ?(\w*)", joc11("explain serpentine.in").split("jump:")[1])
    assert [int(number) for number, *_ in turns] == list(range(1, len(turns) + 1))
    assert [move for _, *moves in turns for move in moves if move] == game


def test_explain_in_romanian(joc11):
    text = " ".join(joc11("explain --lang ro --svg board.svg").split())
    assert "Tabla 1: A câștigă. Distanța dintre locurile de start este 7, un număr impar." in text
    assert "4. EE V" in text and "W" not in text and "(3 în total)" in text
    assert "A câștigă; distanța este 7" in Path("board.svg").read_text("utf-8")
    english, romanian = (
        json.loads(joc11(f"explain --board 1 --json --lang {lang}")) for lang in ("en", "ro")
    )
    assert english["game"] == romanian["game"] and "impar" in romanian["reason"]


def test_play_in_romanian(joc11):
    text = joc11("play joc11.in --lang ro", "vest\ns\nSud\ns\nest est\ne\ne\n")
    assert "A nu poate muta 'V': mutările posibile sunt N, E, S." in text
    assert "B mută V." in text and text.endswith("Ai câștigat.\n")
    for west in "vw":
        assert "A mută" in joc11("play joc11.in --lang ro --as b", f"{west}\n").split("V): ")[1]
    assert "nu poate" not in joc11("play joc11.in --lang ro", "gata\n")


@pytest.mark.parametrize("lang", ["en", "ro"])
def test_play_takes_the_words_of_either_language(joc11, lang):
    def game(typed):
        return joc11(f"play joc11.in --as B --lang {lang}", typed)

    assert game("w\nquit\n") == game("V\ngata\n") == game("west\nq\n") == game("Vest\n")[:-1]
    assert game("w\nquit\n").count("A plays" if lang == "en" else "A mută") == 2


def test_play_shows_a_window_of_a_large_board(joc11):
    joc11("generate open --boards 1")
    lines = joc11("play open.in").splitlines()
    assert len(lines) < 32 and max(map(len, lines)) < 80


@pytest.mark.parametrize("family", FAMILIES)
def test_generated_files_are_strict_right_and_balanced(joc11, family):
    joc11(f"generate {family} --side 24 --seed 5")
    text, answers = Path(f"{family}.in").read_text(), Path(f"{family}.out").read_text()
    assert joc11(f"solve --strict {family}.in") == answers
    words = text.split()
    tables = [Pairs(words[at + 1 : at + 25]) for at in range(1, len(words), 25)]
    assert [table.winner() for table in tables] == answers.split()
    assert {table.distance % 2 for table in tables} == {0}
    assert answers.count("A") == (0 if family == "open" else 3)
    assert joc11(f"generate {family} --side 24 --seed 5 -o -") == text
    assert joc11(f"generate {family} --side 24 --seed 6 -o -") != text


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_boards_of_each_parity_at_each_small_side(family):
    for side in range(2 if family in ("open", "random") else 5, 43):
        drawn = [text.decode() for text, _ in generate(family, side, 2, 1, 0)]
        assert {(len(text.split()), len(text)) for text in drawn} == {(side, side**2 + side - 1)}
        places = [divmod(t.index("A"), side + 1) + divmod(t.index("B"), side + 1) for t in drawn]
        assert {sum(place) % 2 for place in places} == {0, 1}
