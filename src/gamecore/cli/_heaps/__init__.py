"""gamecore heaps: the lesson's kinds of question, with no code."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import islice

from gamecore._reading import read_text
from gamecore._teaching.words import Phrases
from gamecore.cli._charts import add_chart_files, add_language, write_chart_files
from gamecore.cli._exit import FAILED, OK
from gamecore.cli._heaps.play import play
from gamecore.cli._heaps.progress import progress_on_terminal
from gamecore.cli._heaps.question import Question, add_position, add_rules, read_size
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.errors import InputError, LimitError
from gamecore.heaps import Position

_MOST_MOVES_IN_JSON = 1000
_MOST_INPUT_BYTES = 20_000_000

_PHRASES: Phrases = {
    "period": (
        "From heap {0} on, the Grundy values repeat with period {1} (proved).",
        "De la grămada {0}, valorile Grundy se repetă cu perioada {1} (demonstrat).",
    ),
    "no_period": ("No period was proved.", "Nu s-a demonstrat nicio perioadă."),
    "no_pattern": ("No rule on remainders was found.", "Nu s-a găsit nicio regulă cu resturi."),
}


def configure(parser: Parser) -> None:
    parser.set_example("gamecore heaps solve --take 1,2,3 12")

    def add(
        name: str,
        summary: str,
        examples: list[str],
        run: Callable[[Question, argparse.Namespace], int],
    ) -> Parser:
        example = "\n".join(f"gamecore heaps {name} {line}" for line in examples)
        command = parser.add_command(name, summary, example, lambda given: _run(run, given))
        add_rules(command, race=name != "period")
        add_language(command)
        if name != "play":
            command.add_json()
        if name in ("period", "pattern", "check"):
            command.add_argument(
                "--up-to", type=_size_argument, metavar="N", help="the largest heap to look at"
            )
        return command

    examples = [
        "--take 1-3 --last-loses 10",
        "--take 1-3 --race 30",
        "--game nim 7 4",
        "kayles:9 0.137:10^18",
    ]
    add_position(add("solve", "who wins, why, and by which moves", examples, _solve))

    examples = ["--take 1,2 9", "--game nim 5 5 --svg grid.svg"]
    table = add("table", "the won and lost positions of one heap or two", examples, _table)
    table.add_argument("lasts", nargs="*", metavar="LAST", help="the largest size of each heap")
    add_chart_files(table)

    add("period", "prove that the Grundy values repeat", ["--octal 0.77"], _period)
    add("pattern", "find the rule for the lost positions", ["--take 1,3,4"], _pattern)

    examples = ["--take 1-3 'lost when n % 4 == 0'", "--game nim --heaps 2 'lost when a == b'"]
    check = add("check", "prove a rule, or find its smallest counterexample", examples, _check)
    check.add_argument("claim", metavar="CLAIM", help="about n, or a, b, c for several heaps")
    check.add_argument(
        "--heaps", type=whole_number(1), default=1, metavar="N", help="how many heaps there are"
    )

    game = add(
        "play",
        "play against the computer",
        ["--game nim 3 4 5", "--take 1-3 --race 20 --second"],
        _play,
    )
    add_position(game)
    game.add_argument("--second", action="store_true", help="let the computer move first")


def _size_argument(text: str) -> int:
    try:
        return read_size(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _run(run: Callable[[Question, argparse.Namespace], int], arguments: argparse.Namespace) -> int:
    try:
        with progress_on_terminal():
            return run(Question.read(arguments), arguments)
    except LimitError as error:
        # The library names its own arguments.
        flag = "raise --limit" if "limit" in arguments else "ask for smaller heaps"
        message = str(error).replace("if it is not endless, ", "").replace("raise limit=", flag)
        raise LimitError(message.replace("up_to", "--up-to")) from None


def _solve(question: Question, arguments: argparse.Namespace) -> int:
    texts = arguments.heaps
    if texts == ["-"]:
        texts = read_text("-", _MOST_INPUT_BYTES).split()
    position = question.position(texts, arguments.limit)
    if arguments.json:
        print_json(_solution_fields(question, position))
    else:
        print(question.answer(position))
    return OK


def _solution_fields(question: Question, position: Position) -> dict[str, object]:
    moves = list(islice(position.winning_moves(), _MOST_MOVES_IN_JSON + 1))
    race = {} if question.target is None else {"total": int(question.name(position))}
    return {
        **race,
        "heaps": position.sizes,
        "outcome": str(position.outcome),
        "grundy": None if question.misere else position.grundy,
        "winning_moves": [
            asdict(move) | {"amount": move.size - sum(move.leaves)}
            for move in moves[:_MOST_MOVES_IN_JSON]
        ],
        "more_moves": len(moves) > _MOST_MOVES_IN_JSON,
    }


def _table(question: Question, arguments: argparse.Namespace) -> int:
    lasts = list(map(read_size, arguments.lasts))
    if question.target is not None and not lasts:
        chart = question.race().chart(grundy=not question.misere, lang=arguments.lang)
    elif question.target is None and len(lasts) in (1, 2):
        chart = question.game.chart(*lasts, misere=question.misere, lang=arguments.lang)
    else:
        raise InputError("a table takes the largest size of one heap or two, or else --race")
    if write_chart_files(chart, arguments):
        return OK
    if arguments.json:
        print_json({"positions": chart._records()})
    else:
        print(chart)
    return OK


def _period(question: Question, arguments: argparse.Namespace) -> int:
    period, words = question.game.period(arguments.up_to), question.words.including(_PHRASES)
    if arguments.json:
        print_json({"period": period and asdict(period)})
    else:
        print(words("period", period.start, period.length) if period else words("no_period"))
    return OK


def _pattern(question: Question, arguments: argparse.Namespace) -> int:
    if question.target is None:
        pattern = question.game.pattern(up_to=arguments.up_to, misere=question.misere)
    else:
        # A race has no positions but these, so checking them all is a proof.
        pattern = question.race().pattern()
        pattern = pattern and replace(pattern, proved=True, bound=None)
    if arguments.json:
        print_json({"pattern": pattern and asdict(pattern)})
    elif pattern is None:
        print(question.words.including(_PHRASES)("no_pattern"))
    else:
        print(pattern.text(arguments.lang))
    return OK


def _check(question: Question, arguments: argparse.Namespace) -> int:
    if question.target is None:
        verdict = question.game.check(
            arguments.claim, heaps=arguments.heaps, up_to=arguments.up_to, misere=question.misere
        )
    elif arguments.heaps == 1:
        verdict = replace(question.race().check(arguments.claim), proved=True, bound=None)
    else:
        raise InputError("a race has one total, n, so --heaps does not apply")
    if arguments.json:
        print_json(asdict(verdict) | {"outcome": verdict.outcome and str(verdict.outcome)})
    else:
        print(verdict.text(arguments.lang))
    return OK if verdict else FAILED


def _play(question: Question, arguments: argparse.Namespace) -> int:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    play(question, question.position(arguments.heaps, arguments.limit), not arguments.second)
    return OK
