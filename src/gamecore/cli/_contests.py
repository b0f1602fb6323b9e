"""What the commands of the two contests, Joc11 and Sah, share."""

import json
from collections.abc import Iterable, Sequence

from gamecore.cli._options import Parser

_SHOWN_OUTPUT_LINES = 10


def add_program(command: Parser, seconds: float, clock: str) -> None:
    command.usage = "%(prog)s [options] -- PROGRAM [ARGS ...]"
    command.add_input("program", nargs="+", metavar="PROGRAM", help="with its arguments")
    text = f"the program's {clock} (default: {seconds:g})"
    command.add_argument("--time-limit", type=float, default=seconds, metavar="SECONDS", help=text)


def print_output(output: str) -> None:
    """Mark and escape a program's output, so that it cannot pass for the judge's words."""
    lines = output.expandtabs().splitlines()[-_SHOWN_OUTPUT_LINES:]
    if lines:
        print("Its output ended with:")
    for line in lines:
        print("|", "".join(letter if letter.isprintable() else "?" for letter in line[:200]))


def print_long_json(head: dict[str, object], key: str, slices: Iterable[Sequence[object]]) -> None:
    """`head` with one more entry, a list that is too long to hold as text."""
    print(json.dumps(head | {key: []}).removesuffix("]}"), end="")
    for index, items in enumerate(slices):
        print(", " * (index > 0), json.dumps(items)[1:-1], sep="", end="")
    print("]}")
