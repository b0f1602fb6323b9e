"""gamecore sah: judge, play and include."""

import os
from argparse import Namespace
from contextlib import closing
from itertools import chain

from gamecore import sah
from gamecore.cli._contests import add_program, print_output
from gamecore.cli._exit import FAILED, OK
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.cli._sah.play import play_sah
from gamecore.cli._sah_games import add_game_options, add_start, print_summary, save
from gamecore.sah._judge import STATEMENT_SECONDS, games
from gamecore.sah._starts import DEFAULT_GAMES, default_positions
from gamecore.sah._strings import EXAMPLE

_HARDEST = 8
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
    add_program(command, STATEMENT_SECONDS, "time for each game")
    starts = command.add_argument_group(
        "positions", f"These add up. Without any: {DEFAULT_GAMES} varied starts, drawn by --seed."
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
    add_game_options(command, "the first lost game (or else game 1)")
    command.add_json()

    command = parser.add_command(
        "play", "try the ending yourself in the terminal", f"gamecore sah play {EXAMPLE}", play_sah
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
        return default_positions(options.seed)
    return [*given, *sah.hardest_positions(hardest), *sah.random_positions(random, options.seed)]


def _judge(options: Namespace) -> int:
    results = []
    settings = (options.defence, options.seed, options.time_limit)
    with closing(games(options.program, _starts(options), *settings)) as played:
        # Bad input raises at the first game, so play that before printing the table's heading.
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
                print_output(result.output)
        print()
    print_summary(results, options.json)
    save(results, options)
    return OK if all(result.won for result in results) else FAILED
