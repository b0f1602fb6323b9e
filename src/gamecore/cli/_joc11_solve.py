"""The contest program. Its plain path imports little, as start-up is most of its time."""

from __future__ import annotations

import sys

from gamecore._writing import refuse_to_overwrite, write_file
from gamecore.cli._exit import OK, run_guarded
from gamecore.joc11._contest import read_file
from gamecore.joc11._search import decide

CONTEST_INPUT = "joc11.in"
CONTEST_OUTPUT = "joc11.out"


def main() -> int:
    """`gamecore joc11 solve`, without the argument parser unless there are options."""
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(word.startswith("-") and word != "-" for word in arguments):
        from gamecore import cli

        return cli.main(["joc11", "solve", *arguments])
    return run_guarded(lambda: answer(arguments[0] if arguments else None))


def answer(
    path: str | None, output: str | None = None, strict: bool = False, as_json: bool = False
) -> int:
    if output is None:
        output = CONTEST_OUTPUT if path is None else "-"
    if path is None:
        path = CONTEST_INPUT
    refuse_to_overwrite(path, output)
    # Nothing is written until the last board is known to be sound.
    results = [decide(board) for board in read_file(path, strict)]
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
