"""The contest program, which scripts/joc11.py and `gamecore joc11 solve` both run.

Starting Python and importing take most of its time, so it imports only what each call needs.
"""

from __future__ import annotations

import sys

from gamecore._writing import check_files, write_file
from gamecore.cli._exit import OK, run_guarded
from gamecore.joc11._contest import CONTEST_INPUT, CONTEST_OUTPUT, read_file
from gamecore.joc11._search import winner_and_distance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from gamecore.cli._options import Parser

SUMMARY = "say who wins each board of a contest file"
EXAMPLE = "gamecore joc11 solve examples/joc11.in\ngamecore joc11 solve --strict 7.in -o 7.out"


def main() -> int:
    return run_guarded(lambda: _run(sys.argv[1:]))


def _run(arguments: list[str]) -> int:
    """Run the command. Without options it needs no argument parser, which is slow to import."""
    if len(arguments) < 2 and not any(word.startswith("-") and word != "-" for word in arguments):
        return _answer(arguments[0] if arguments else None)
    from gamecore.cli._options import Parser

    parser = Parser(prog="gamecore joc11 solve", description=SUMMARY, example=EXAMPLE)
    add_options(parser)
    return solve(parser.parse_args(arguments))


def add_options(command: Parser) -> None:
    text = "the boards, or - for standard input; without it, joc11.in is answered into joc11.out"
    command.add_input("file", nargs="?", help=text)
    command.add_output("-o", "--output", dash=True, help="write the answers into FILE")
    command.add_argument("--strict", action="store_true", help="hold the file to the statement")
    command.add_json()


def solve(options: Namespace) -> int:
    return _answer(options.file, options.output, options.strict, options.json)


def _answer(
    path: str | None, output: str | None = None, strict: bool = False, as_json: bool = False
) -> int:
    if output is None:
        output = CONTEST_OUTPUT if path is None else "-"
    if path is None:
        path = CONTEST_INPUT
    if output != "-":
        check_files([path], [output])
    # Solve every board before writing, so that an error in a late one leaves no partial answer.
    results = [winner_and_distance(board) for board in read_file(path, strict)]
    answers = "".join(f"{winner}\n" for winner, _ in results)
    if output != "-":
        write_file(output, answers)
    elif not as_json:
        print(answers, end="")
    if as_json:
        from gamecore.cli._output import print_json

        for number, (winner, distance) in enumerate(results, 1):
            print_json({"board": number, "winner": winner, "distance": distance})
    return OK
