"""The ending, played by a person."""

import os
from argparse import Namespace

from gamecore.cli._exit import OK
from gamecore.cli._output import ask
from gamecore.cli._sah_games import save
from gamecore.sah import Verdict, random_positions
from gamecore.sah._practice import Practice
from gamecore.sah._referee import MOVE_LIMIT

_FROM_ENGLISH_LETTERS = str.maketrans("KQ", "RD")
_USAGE = "Type R (king) or D (queen) and a square, as in RB1 or DE4; or hint, or quit."


def play(options: Namespace) -> int:
    seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
    start = random_positions(1, seed)[0] if options.position is None else options.position
    game = Practice(start, defence=options.defence, seed=seed)
    print(f"{game.init()}: you are White, and have {MOVE_LIMIT} moves to mate.\n{_USAGE}")
    while game.result is None and (move := _users_move(game)):
        if reply := game.turn(move):
            print(f"Black plays {reply}.")
    result = game.leave()
    if result.verdict is not Verdict.EARLY_EXIT:
        print(f"\n{result}")
        print(f"You {'win' if result.won else 'lose'}. The optimum is mate in {result.optimum}.")
    save([result], options)
    return OK


def _users_move(game: Practice) -> str | None:
    print(f"\n{game.diagram()}")
    while (line := ask(f"Move {game.move_number}: ")) is not None:
        move = "".join(line.upper().split()).rstrip("+#").translate(_FROM_ENGLISH_LETTERS)
        if move in ("HINT", "?"):
            length, best = game.hint()
            print(f"Mate in {length}, by {' or '.join(best)}.")
        elif not game.is_move(move):
            print(_USAGE)
        elif why_illegal := game.why_illegal(move):
            print(f"Not {move}: {why_illegal}.")
        else:
            return move
    return None
