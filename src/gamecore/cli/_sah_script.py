"""Starts a player under the judge if there is one, and otherwise against the built-in referee."""

import os
import sys
from collections.abc import Callable

from gamecore import sah
from gamecore.cli._exit import FAILED, OK, run_guarded
from gamecore.sah._module import CALLS_VARIABLE
from gamecore.sah._player import ContestModule
from gamecore.sah._strings import EXAMPLE


def main(player: Callable[[ContestModule], None]) -> int:
    if CALLS_VARIABLE not in os.environ:
        return run_guarded(lambda: _play_standalone(player))
    player(sah)
    return FAILED  # This is not reached in a finished game, where the module ends the program.


def _play_standalone(player: Callable[[ContestModule], None]) -> int:
    # These are imported here because under the judge they would only use up the time limit.
    from gamecore.cli._options import Parser
    from gamecore.cli._sah_games import add_game_options, add_start, print_summary, save

    parser = Parser(
        description="Mate with king and queen in the fewest moves, against the built-in referee.",
        example=f"python {sys.argv[0]} {EXAMPLE}\ngamecore sah judge -- python {sys.argv[0]}",
    )
    add_start(parser, EXAMPLE)
    add_game_options(parser)
    parser.add_json()
    options = parser.parse_args()
    result = sah.Referee(options.position, defence=options.defence, seed=options.seed).run(player)
    if not options.json:
        print(result)
    print_summary([result], options.json)
    save([result], options)
    return OK if result.won else FAILED
