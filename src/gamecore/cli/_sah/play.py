"""gamecore sah play: the user tries the ending against the referee."""

import os
from argparse import Namespace
from contextlib import suppress

from gamecore._teaching.words import words_for
from gamecore.cli._exit import OK
from gamecore.cli._play import Match, play
from gamecore.cli._sah_games import save
from gamecore.endgame import best_moves, probe
from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.endgame._draw.picture import diagram
from gamecore.errors import InputError
from gamecore.sah import GameOver, Referee, Result, Verdict, random_positions
from gamecore.sah._referee import MOVE_LIMIT
from gamecore.sah._strings import MOVE, explain_illegal, from_uci, to_uci

_FROM_ENGLISH_LETTERS = str.maketrans("KQ", "RD")
_USAGE = "Type R (king) or D (queen) and a square, as in RB1 or DE4; or hint, or quit."


def play_sah(options: Namespace) -> int:
    seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
    start = random_positions(1, seed)[0] if options.position is None else options.position
    match = _SahMatch(start, defence=options.defence, seed=seed)
    play(match)
    save([match.end()], options)
    return OK


class _SahMatch(Match):
    """A person may ask for hints, and is asked again after a move that would fail a program."""

    def __init__(self, start: str, defence: str, seed: int) -> None:
        super().__init__(words_for("en"))
        self._referee = Referee(start, defence=defence, seed=seed)
        self._move_number = 1
        print(f"{self._referee.init()}: you are White, and have {MOVE_LIMIT} moves to mate.")
        print(_USAGE)

    def is_over(self) -> bool:
        return self._referee.result is not None or self._move_number > MOVE_LIMIT

    def show(self) -> None:
        print(f"\n{diagram(self._referee._board)}")

    def prompt(self) -> str:
        return f"Move {self._move_number}: "

    def hint(self) -> str:
        board = self._referee._board
        best = " or ".join(from_uci(board, uci) for uci in best_moves(board))
        return f"Mate in {moves_to_mate(probe(board))}, by {best}."

    def users_move(self, line: str) -> None:
        board = self._referee._board
        move = "".join(line.upper().split()).rstrip("+#").translate(_FROM_ENGLISH_LETTERS)
        if not MOVE.fullmatch(move):
            raise InputError(_USAGE)
        if to_uci(board, move) not in board.legal_moves():
            raise InputError(f"Not {move}: {explain_illegal(board, move)}.")
        with suppress(GameOver):
            self._referee.whitemove(move)
            print(f"Black plays {self._referee.blackmove()}.")
        self._move_number += 1

    def finish(self) -> None:
        result = self.end()
        print(f"\n{result}")
        print(f"You {'win' if result.won else 'lose'}. The optimum is mate in {result.optimum}.")

    def end(self) -> Result:
        """Return the result. Without a verdict yet, the user has given up or used all the moves."""
        return self._referee._record_verdict(Verdict.EARLY_EXIT, "the player gave up")
