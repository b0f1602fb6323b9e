import io
import json
import shlex
import sys

import pytest

from gamecore._teaching.words import plain_letters
from gamecore.cli import main
from gamecore.graph import solve
from gamecore.heaps import grundys_game, kayles, subtraction
from gamecore.heaps._question import Question
from tests.support import run_gamecore


@pytest.fixture
def heaps(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        try:
            status = main(["heaps", *shlex.split(line)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "first", "last"),
    [
        ("solve --take 1-3 12", "The second player wins.", "  after 9, the opponent moves to 8"),
        (
            "solve --take 1,2,3 --last-loses 10 --lang ro",
            "A1 câștigă.",
            "Mutări câștigătoare: ia 1.",
        ),
        ("solve --take 1..3 --race 30", "The first player wins.", "Winning moves: add 2."),
        ("solve --take 1-3 --race 30 27", "The first player wins.", "Winning moves: add 3."),
        ("solve --game nim 7 4", "The first player wins.", "Winning moves: take 3 from heap 1."),
        (
            "solve --game grundy 6",
            "The first player wins.",
            "Winning moves: split heap 1 into 4 + 2.",
        ),
        ("solve --octal 0.77 3", "The first player wins.", "Winning moves: take 1, leaving 1 + 1."),
        ("solve 1,2:10^18 nim:0", "The first player wins.", "Winning moves: take 1 from heap 1."),
        ("table --take 1,2 3", "position 0 1 2 3", "grundy   0 1 2 0"),
        ("table --game nim 1 2 --lang ro", "  0 1 2", "1 C P C"),
        ("table --take 1,2 --race 4 --misere", "position 0 1 2 3 4", "outcome  L W W L W"),
        ("table --take 1 1 --csv -", "position,outcome,grundy", "1,W,1"),
    ],
)
def test_the_lesson_s_kinds_of_question(heaps, line, first, last):
    status, output, errors = heaps(line)
    assert (status, output.splitlines()[0], output.splitlines()[-1], errors) == (0, first, last, "")


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("period --game kayles", 0, "From heap 71 on, the Grundy values repeat with period 12"),
        ("period --octal 0.6 --up-to 1e3", 0, "No period was proved."),
        (
            "quotient --game kayles",
            0,
            "The misère quotient has order 40; lost classes: 9.\nFrom heap 71",
        ),
        ("quotient --octal 0.07 --up-to 33", 0, "The misère quotient has order 638;"),
        (
            "pattern --game kayles --last-loses",
            0,
            "never lost, except for n = 1, 4, 9, 12, 20 (proved",
        ),
        ("pattern --take 1-3 --grundy", 0, "grundy == n % 4"),
        ("pattern --game nim --heaps 2", 0, "lost when a == b"),
        ("pattern --take 1,3,4", 0, "lost when n % 7 in (0, 2) (proved for every position)"),
        ("pattern --take 1-3 --race 30", 0, "lost when n % 4 == 2 (proved"),
        ("pattern --take 1-3 --race 30 --up-to 20", 0, "lost when n % 4 == 2 (checked up to 20"),
        ("check --take 1-3 --race 30 --up-to 5 'n == 2'", 0, "No counterexample: checked up to 5"),
        ("check --take 1-3 'lost when n % 4 == 0'", 0, "True: proved for every position."),
        ("check --take 1-3 --race 30 'n % 4 == 0'", 1, "False: the smallest counterexample is 0"),
        (
            "check --game nim --heaps 2 --up-to 9 'a = b'",
            0,
            "No counterexample: checked up to (9, 9)",
        ),
    ],
)
def test_periods_patterns_and_claims(heaps, line, status, text):
    result = heaps(line)
    assert (result[0], result[1][: len(text)]) == (status, text)


def test_json(heaps):
    def fields(line):
        return json.loads(heaps(f"{line} --json")[1])

    assert fields("solve --game nim 7 4") == {
        "heaps": [7, 4],
        "outcome": "win",
        "grundy": 3,
        "winning_moves": [{"heap": 0, "size": 7, "leaves": [4], "amount": 3}],
        "more_moves": False,
    }
    assert fields("solve --game kayles 10^18")["more_moves"]
    assert fields("table --take 1 1")["positions"][1] == {
        "position": 1,
        "outcome": "win",
        "grundy": 1,
    }
    assert fields("period --octal .07") == {"period": {"start": 53, "length": 34}}
    assert fields("period --game grundy") == {"period": None}
    assert fields("pattern --take 1,2")["pattern"]["modulus"] == 3
    quotient = fields("quotient --take 1")
    assert (quotient["order"], quotient["lost"], quotient["elements"][:3]) == (2, [1], [0, 1, 0])
    verdict = fields("check --take 1,2 'n == 0'")
    assert (verdict["holds"], verdict["counterexample"], verdict["outcome"]) == (False, 3, "loss")


@pytest.mark.parametrize(
    ("line", "typed", "ending"),
    [
        ("play --take 1,2 4", "1\n2\n", "You win."),
        ("play --take 1,2 4", "2\n", "I win."),
        ("play --take 1,2 --last-loses 2", "2\n", "I win."),
        ("play --take 1,2 --last-loses 2", "1\n", "You win."),
        ("play --take 1-3 --race 6 --second --lang ro", "3\n", "Am câștigat eu."),
        ("play --game nim 2 1", "1 1\n1\n", "You win."),
        ("play --game grundy 3", "2+1\n", "You win."),
        ("play --game nim 5", "quit\n", "Your move:"),
        ("play --game nim 5", "", "Your move:"),
    ],
)
def test_playing(heaps, line, typed, ending):
    status, output, _ = heaps(line, typed)
    assert (status, output.strip().endswith(ending)) == (0, True)


def test_illegal_moves_are_asked_again(heaps):
    output = heaps("play --take 1,2 4", "3\n0\n9\nx\n2 1\n0 1\n1+1\nhint\n1\n2\n")[1]
    assert output.count("not a legal move") == 7
    assert "Winning moves: take 1." in output
    assert output.endswith("You win.\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve 5", "give the rules"),
        ("solve --take 1,2", "at least one heap"),
        ("solve --take 0,1 5", "at least 1, not 0"),
        ("solve --take 3-1 5", "written like"),
        ("solve --take 1-99999999999999999999999 5", "limit of 1,000,000 amounts"),
        ("solve --take 1,2 -5", "from 0 up, not '-5'"),
        ("solve --take 1,2 9^9999", "limit of 1,000 digits"),
        ("solve --octal 0.9 5", "not an octal digit"),
        ("solve chess:5", "no game is named 'chess'"),
        ("solve --game nim --race 5", "--race needs --take"),
        ("solve --take 1 --race 5 6", "from 0 to 5"),
        ("solve --game grundy --last-loses 3000 --limit 100", "raise --limit"),
        ("solve --take 1 --game nim 5", "not allowed with"),
        ("table --take 1 1 2 3", "one heap or two"),
        ("table --take 1 20000 --svg x.svg", "limited to 10,201 positions"),
        ("table --take 1 2 --csv - --json", "only one of"),
        ("check --take 1 'n %'", "expected one like"),
    ],
)
def test_bad_input_takes_one_line(heaps, line, message):
    status, output, errors = heaps(line)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    "command", ["solve", "table", "period", "quotient", "pattern", "check", "play"]
)
def test_the_examples_in_the_help_run(heaps, command):
    examples = heaps(f"{command} --help")[1].partition("example:\n")[2].splitlines()
    assert {heaps(line.removeprefix("  gamecore heaps "))[0] for line in examples} == {0}


@pytest.mark.parametrize(
    ("line", "unit"),
    [("period --octal 0.77", "heaps: "), ("solve --octal 0.6 --last-loses 18", "moves: ")],
)
def test_progress_shows_on_a_terminal_only(heaps, monkeypatch, line, unit):
    monkeypatch.setattr("gamecore._progress._QUIET_SECONDS", 0)
    _, answer, errors = heaps(line)
    assert errors == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, output, errors = heaps(line)
    assert output == answer
    assert unit in errors


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("amounts", [(1, 2, 3), (2, 5, 7), (3, 100), (50,)])
def test_a_race_table_matches_its_graph(heaps, amounts, misere):
    line = f"table --json --race 40 --take {','.join(map(str, amounts))}" + " --misere" * misere
    graph = solve(
        starts=range(41), moves=lambda n: [n + k for k in amounts if n + k <= 40], misere=misere
    )
    assert json.loads(heaps(line)[1])["positions"] == graph.chart(grundy=not misere)._records()


def test_a_thousand_misere_heaps():
    sizes = "\n".join(map(str, range(1, 1001)))
    result = run_gamecore("heaps", "solve", "--take", "1-3", "--last-loses", "-", stdin=sizes)
    assert result.stdout == "The second player wins.\n"


def test_the_rules_and_heaps_that_were_read_are_named(heaps):
    read = "Rules: --take 1. Heaps: 2, 4, 25."
    assert heaps("solve --take 1 2 4 25")[1].splitlines()[1] == read
    assert "Rules: kayles. Heaps: 9. Rules: 1,2. Heaps: 5." in heaps("solve kayles:9 1,2:5")[1]
    for line, note in {
        "solve --take 1 2 4 25 --json": read,
        "play --take 1 2 4 25": read,
        "table --take 1 2 9": "Rules: --take 1. Heaps: 2, 9.",
        "solve --take 1 2 --race 30": "Rules: --take 1 --race 30. Total so far: 2.",
    }.items():
        status, _, errors = heaps(line)
        assert (status, note in errors, "--take 1,2,4" in errors) == (0, True, True)


def test_a_position_is_read_as_it_is_printed(heaps):
    for heaps_given in "'(2, 2)'", "(2, 2)", "(2,2)":
        assert heaps(f"solve --game nim {heaps_given}") == heaps("solve --game nim 2 2")


@pytest.mark.parametrize("lang", ["en", "ro"])
@pytest.mark.parametrize(
    ("game", "sizes", "target"),
    [
        (kayles(), [5], None),
        (kayles(), [4, 0, 4], None),
        (grundys_game(), [5, 3], None),
        (subtraction([1, 2]), [3], 9),
    ],
)
def test_every_move_is_read_as_it_is_printed(game, sizes, target, lang):
    question = Question(game, lang, target=target)
    position = question.position((None, size) for size in sizes)
    for move in position.moves():
        text, after = question.describe(position, move), position.play(move)
        for typed in text, f"{text.upper()}.", plain_letters(text), f"to {question.name(after)}":
            assert position.play(question.read_move(position, typed)) == after
    for typed in "take 99", "to 99", "take 1 from heap 1, leaving 1 + 9", "()", "(1, 1, 1, 1, 1)":
        assert question.read_move(position, typed) is None


def test_playing_in_romanian(heaps):
    output = heaps("play --take 1,2 --lang ro 8", "ia 2\ngata\n1\n")[1]
    assert "Poziția: 6" in output
    assert ("nu este permisă" in output, output.count("Mutarea ta")) == (False, 2)
