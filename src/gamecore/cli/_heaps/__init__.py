"""gamecore heaps: the lesson's kinds of question, with no code."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from typing import Any

from gamecore._progress import listening, terminal_bar
from gamecore._reading import read_text
from gamecore._teaching.words import Phrases
from gamecore.cli._charts import add_chart_files, add_language, write_chart_files
from gamecore.cli._exit import FAILED, OK
from gamecore.cli._heaps.play import HeapMatch
from gamecore.cli._heaps.question import (
    add_position,
    add_rules,
    read_position,
    read_question,
    read_size,
    say_what_was_read,
    warn_of_spaced_amounts,
)
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.cli._play import play
from gamecore.errors import InputError, LimitError
from gamecore.heaps import Game, Position
from gamecore.heaps._question import Question
from gamecore.heaps._race import Race
from gamecore.heaps._search import SearchLimitError

_MOST_MOVES_IN_JSON = 1000
_MOST_INPUT_BYTES = 20_000_000

_PHRASES: Phrases = {
    "period": (
        "From heap {0} on, the Grundy values repeat with period {1} (proved).",
        "De la grămada {0}, valorile Grundy se repetă cu perioada {1} (demonstrat).",
    ),
    "no_period": ("No period was proved.", "Nu s-a demonstrat nicio perioadă."),
    "quotient": (
        "The misère quotient has order {0}; lost classes: {1}.",
        "Câtul misère are ordinul {0}; clase P: {1}.",
    ),
    "quotient_period": (
        "From heap {0} on, the heaps' classes repeat with period {1} (proved).",
        "De la grămada {0}, clasele grămezilor se repetă cu perioada {1} (demonstrat).",
    ),
    "quotient_bound": (
        "It covers the heaps up to {0}; no period was proved.",
        "Acoperă grămezile până la {0}; nu s-a demonstrat nicio perioadă.",
    ),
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
        add_rules(command, race=name not in ("period", "quotient"))
        add_language(command)
        if name != "play":
            command.add_json()
        if name in ("period", "quotient", "pattern", "check"):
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
    table.add_argument("--grundy", action="store_true", help="show the Grundy values in a grid")
    add_chart_files(table)

    add("period", "prove that the Grundy values repeat", ["--octal 0.77"], _period)

    examples = ["--game kayles", "--octal 0.07 --up-to 20"]
    add("quotient", "find the misere quotient, which decides misere sums", examples, _quotient)

    examples = ["--take 1,3,4", "--take 1-3 --grundy", "--game nim --heaps 3"]
    pattern = add("pattern", "find the rule for the lost positions", examples, _pattern)
    pattern.add_argument("--grundy", action="store_true", help="a formula for the Grundy values")

    examples = ["--take 1-3 'lost when n % 4 == 0'", "--game nim --heaps 2 'lost when a == b'"]
    check = add("check", "prove a rule, or find its smallest counterexample", examples, _check)
    check.add_argument("claim", metavar="CLAIM", help="about n, or a, b, c for several heaps")
    for command in pattern, check:
        command.add_argument(
            "--heaps", type=whole_number(1), default=1, metavar="N", help="how many heaps there are"
        )

    examples = ["--game nim 3 4 5", "--take 1-3 --race 20 --second"]
    game = add("play", "play against the computer", examples, _play)
    add_position(game)
    game.add_argument("--second", action="store_true", help="let the computer move first")


def _size_argument(text: str) -> int:
    try:
        return read_size(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _run(run: Callable[[Question, argparse.Namespace], int], arguments: argparse.Namespace) -> int:
    """Run a subcommand with a progress bar, and give a search's limit in the command's terms."""
    try:
        with terminal_bar() as bar, listening(bar):
            return run(read_question(arguments), arguments)
    except SearchLimitError as error:
        advice = "raise --limit" if "limit" in arguments else "ask for smaller heaps"
        raise LimitError(f"{error.args[0]}; {advice}") from None


def _solve(question: Question, arguments: argparse.Namespace) -> int:
    texts = arguments.heaps
    if texts == ["-"]:
        texts = read_text("-", _MOST_INPUT_BYTES).split()
    position = read_position(question, texts, arguments.limit)
    warn_of_spaced_amounts(question, arguments, arguments.heaps)
    if arguments.json:
        print_json(_solution_fields(question, position))
    else:
        lines = question.answer(position).split("\n")
        if arguments.heaps != ["-"]:
            lines.insert(1, say_what_was_read(question, arguments, texts))
        print(*lines, sep="\n")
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
        chart = question.race().chart(
            grundy=arguments.grundy or not question.misere, lang=arguments.lang
        )
    elif question.target is None and len(lasts) in (1, 2):
        chart = question.game.chart(
            *lasts, misere=question.misere, grundy=arguments.grundy or None, lang=arguments.lang
        )
    else:
        raise InputError("a table takes the largest size of one heap or two, or else --race")
    warn_of_spaced_amounts(question, arguments, arguments.lasts)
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


def _quotient(question: Question, arguments: argparse.Namespace) -> int:
    quotient = question.game.misere_quotient(arguments.up_to)
    period, words = quotient.period, question.words.including(_PHRASES)
    if arguments.json:
        fields = {
            "order": quotient.order,
            "period": period and asdict(period),
            "up_to": quotient.up_to,
            "lost": sorted(quotient.lost),
            "elements": [quotient.element(size) for size in range(quotient.up_to + 1)],
        }
        print_json(fields)
        return OK
    print(words("quotient", quotient.order, len(quotient.lost)))
    if period is None:
        print(words("quotient_bound", quotient.up_to))
    else:
        print(words("quotient_period", period.start, period.length))
    return OK


def _pattern(question: Question, arguments: argparse.Namespace) -> int:
    """Print a rule on remainders, and search for a formula if there is no such rule.

    The search also runs if the rule is unproved and has exceptions, which a formula may explain.
    """
    subject, bounds = _subject(question, arguments)
    plain = not arguments.grundy and arguments.heaps == 1
    pattern = fit = None
    if plain:
        pattern = subject.pattern(**{key: bounds[key] for key in bounds.keys() - {"heaps"}})
    if pattern is None or (pattern.exceptions and not pattern.proved):
        fit = subject.formula(grundy=arguments.grundy, **bounds)
    if arguments.json:
        formula = {} if fit is None else {"formula": asdict(fit)}
        print_json({"pattern": pattern and asdict(pattern)} | formula)
        return OK
    if pattern is not None:
        print(pattern.text(arguments.lang))
    elif plain:
        print(question.words.including(_PHRASES)("no_pattern"))
    if fit is not None and (fit or pattern is None):
        print(fit.text(arguments.lang))
    return OK


def _subject(
    question: Question, arguments: argparse.Namespace
) -> tuple[Game | Race, dict[str, Any]]:
    """Return what a claim or a pattern is about, and the keyword arguments that bound it."""
    if question.target is None:
        bounds = {"heaps": arguments.heaps, "up_to": arguments.up_to, "misere": question.misere}
        return question.game, bounds
    if arguments.heaps != 1:
        raise InputError("a race has one total, n, so --heaps does not apply")
    return question.race(arguments.up_to), {}


def _check(question: Question, arguments: argparse.Namespace) -> int:
    subject, bounds = _subject(question, arguments)
    verdict = subject.check(arguments.claim, **bounds)
    if arguments.json:
        print_json(asdict(verdict) | {"outcome": verdict.outcome and str(verdict.outcome)})
    else:
        print(verdict.text(arguments.lang))
    return OK if verdict else FAILED


def _play(question: Question, arguments: argparse.Namespace) -> int:
    position = read_position(question, arguments.heaps, arguments.limit)
    warn_of_spaced_amounts(question, arguments, arguments.heaps)
    play(HeapMatch(question, position, not arguments.second))
    return OK
