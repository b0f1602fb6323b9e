"""gamecore sah play: the user tries the ending against the referee."""

import os
from argparse import Namespace

from gamecore._teaching.words import words_for
from gamecore.cli._exit import OK
from gamecore.cli._play import Match, play
from gamecore.cli._sah_games import save
from gamecore.errors import InputError
from gamecore.sah import random_positions
from gamecore.sah._practice import Practice
from gamecore.sah._referee import MOVE_LIMIT
from gamecore.sah._strings import MOVE

_FROM_ENGLISH_LETTERS = str.maketrans("KQ", "RD")
_USAGE = "Type R (king) or D (queen) and a square, as in RB1 or DE4; or hint, or quit."


def play_sah(options: Namespace) -> int:
    seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
    start = random_positions(1, seed)[0] if options.position is None else options.position
    game = Practice(start, defence=options.defence, seed=seed)
    print(f"{game.init()}: you are White, and have {MOVE_LIMIT} moves to mate.\n{_USAGE}")
    play(_SahMatch(game))
    save([game.leave()], options)
    return OK


class _SahMatch(Match):
    def __init__(self, game: Practice) -> None:
        super().__init__(words_for("en"))
        self._game = game

    def is_over(self) -> bool:
        return self._game.result is not None

    def show(self) -> None:
        print(f"\n{self._game.diagram()}")

    def prompt(self) -> str:
        return f"Move {self._game.move_number}: "

    def hint(self) -> str:
        length, best = self._game.hint()
        return f"Mate in {length}, by {' or '.join(best)}."

    def users_move(self, line: str) -> None:
        move = "".join(line.upper().split()).rstrip("+#").translate(_FROM_ENGLISH_LETTERS)
        if not MOVE.fullmatch(move):
            raise InputError(_USAGE)
        if reply := self._game.turn(move):
            print(f"Black plays {reply}.")

    def finish(self) -> None:
        result = self._game.leave()
        print(f"\n{result}")
        print(f"You {'win' if result.won else 'lose'}. The optimum is mate in {result.optimum}.")
