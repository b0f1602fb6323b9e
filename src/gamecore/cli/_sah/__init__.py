"""gamecore sah: judge, play and include."""

import os
from argparse import Namespace
from contextlib import closing
from itertools import chain, product

from gamecore import sah
from gamecore._writing import refuse_to_overwrite
from gamecore.cli._exit import FAILED, OK
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.cli._sah.games import add_game_options, add_start, check_outputs, print_summary, save
from gamecore.cli._sah.play import play
from gamecore.sah._judge import STATEMENT_SECONDS, games
from gamecore.sah._strings import EXAMPLE

_HARDEST = 8
_RANDOM = 11
_SHOWN_OUTPUT_LINES = 10
_ROW = "{:>6}  {:<9}  {:<14}  {:>5}  {:>7}  {:>7}"


def configure(parser: Parser) -> None:
    parser.set_example("gamecore sah judge -- ./program")

    command = parser.add_command(
        "judge",
        "run a program against the referee (this is no sandbox)",
        "gamecore sah judge -- ./program\n"
        f"gamecore sah judge --position {EXAMPLE} --defence traps -- python program.py",
        _judge,
    )
    command.usage = "%(prog)s [options] -- PROGRAM [ARGS ...]"
    command.add_argument("program", nargs="+", metavar="PROGRAM", help="with its arguments")
    starts = command.add_argument_group(
        "positions",
        f"These add up. Without any: {EXAMPLE}, the {_HARDEST} hardest and {_RANDOM} at random.",
    )
    starts.add_argument(
        "--position", nargs="+", action="extend", default=[], help=f"starts such as {EXAMPLE}"
    )
    starts.add_argument(
        "--hardest",
        nargs="?",
        type=whole_number(1),
        const=_HARDEST,
        default=0,
        metavar="N",
        help=f"the N longest mates (default: the {_HARDEST} that take 10 moves)",
    )
    starts.add_argument(
        "--random", type=whole_number(1), default=0, metavar="N", help="N starts drawn by --seed"
    )
    command.add_argument(
        "--time-limit",
        type=float,
        default=STATEMENT_SECONDS,
        metavar="SECONDS",
        help=f"the program's time for each game (default: {STATEMENT_SECONDS:g})",
    )
    add_game_options(command, "the first lost game (or else game 1)")
    command.add_json()

    command = parser.add_command(
        "play", "try the ending yourself in the terminal", f"gamecore sah play {EXAMPLE}", play
    )
    add_start(command, None)
    add_game_options(command, seed=None)

    command = parser.add_command(
        "include",
        "print the folder of sah.h and sah.pas",
        'cc -I"$(gamecore sah include)" program.c -o program\n'
        'fpc -Fu"$(gamecore sah include)" -FU. program.pas',
        _include,
    )
    command.add_json()


def _include(options: Namespace) -> int:
    folder = os.path.join(os.path.dirname(os.path.abspath(sah.__file__)), "include")
    if options.json:
        print_json({"include": folder})
    else:
        print(folder)
    return OK


def _starts(options: Namespace) -> list[str]:
    given, hardest, random = options.position, options.hardest, options.random
    if not (given or hardest or random):
        given, hardest, random = [EXAMPLE], _HARDEST, _RANDOM
    return [*given, *sah.hardest_positions(hardest), *sah.random_positions(random, options.seed)]


def _judge(options: Namespace) -> int:
    for word, path in product(options.program, check_outputs(options)):
        refuse_to_overwrite(word, path)
    results = []
    settings = (options.defence, options.seed, options.time_limit)
    with closing(games(options.program, _starts(options), *settings)) as played:
        # Bad input shows at the first game, and should not come under a heading.
        first = next(played)
        if not options.json:
            print(_ROW.format("game", "position", "verdict", "moves", "optimum", "seconds"))
        for number, result in enumerate(chain([first], played), 1):
            results.append(result)
            if not options.json:
                figures = (result.moves_used, result.optimum, f"{result.seconds:.3f}")
                print(_ROW.format(number, result.position, result.verdict, *figures), flush=True)
    if not options.json:
        for number, result in enumerate(results, 1):
            if not result.won:
                print(f"\nGame {number}, {result}")
                _print_output(result.output)
        print()
    print_summary(results, options.json)
    save(results, options)
    return OK if all(result.won for result in results) else FAILED


def _print_output(output: str) -> None:
    """Marked and without control characters, so that it cannot pass for the judge's words."""
    lines = output.expandtabs().splitlines()[-_SHOWN_OUTPUT_LINES:]
    if lines:
        print("Its output ended with:")
    for line in lines:
        print("|", "".join(letter if letter.isprintable() else "?" for letter in line[:200]))
