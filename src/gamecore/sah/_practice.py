"""A game for a person, who may ask for hints and is forgiven the slips that fail a program."""

from contextlib import suppress

from gamecore.endgame import best_moves, probe
from gamecore.endgame._internal import diagram, moves_to_mate
from gamecore.errors import InputError
from gamecore.sah._referee import MOVE_LIMIT, GameOver, Referee
from gamecore.sah._result import Result, Verdict
from gamecore.sah._strings import explain_illegal, from_uci, to_uci


class Practice(Referee):
    @property
    def move_number(self) -> int:
        return len(self._moves) // 2 + 1

    def diagram(self) -> str:
        return diagram(self._board)

    def hint(self) -> tuple[int, list[str]]:
        """Return the number of moves to mate, and the moves that keep to it."""
        best = [from_uci(self._board, uci) for uci in best_moves(self._board)]
        return moves_to_mate(probe(self._board)), best

    def turn(self, move: str) -> str | None:
        """Play a well-formed move of White's, and return Black's unless the game has ended.

        An illegal move raises InputError, and the game goes on.
        """
        if to_uci(self._board, move) not in self._board.legal_moves():
            raise InputError(f"Not {move}: {explain_illegal(self._board, move)}.")
        reply = None
        with suppress(GameOver):
            self.whitemove(move)
            reply = self.blackmove()
        # A program loses when it tries a 31st move, but a person should not be asked for one.
        if self.move_number > MOVE_LIMIT:
            self.leave()
        return reply

    def leave(self) -> Result:
        """Return the result. A game that is not over yet ends as given up."""
        return self._record_verdict(Verdict.EARLY_EXIT, "the player gave up")
