"""A game for a person, who may ask for hints and is forgiven the slips that fail a program."""

from contextlib import suppress

from gamecore.endgame import best_moves, probe
from gamecore.endgame._internal import diagram, moves_to_mate
from gamecore.sah._referee import MOVE_LIMIT, GameOver, Referee
from gamecore.sah._result import Result, Verdict
from gamecore.sah._strings import MOVE, explain_illegal, from_uci, to_uci


class Practice(Referee):
    @property
    def move_number(self) -> int:
        return len(self._moves) // 2 + 1

    def diagram(self) -> str:
        return diagram(self._board)

    def hint(self) -> tuple[int, list[str]]:
        """The moves to mate, and those that start it."""
        best = [from_uci(self._board, uci) for uci in best_moves(self._board)]
        return moves_to_mate(probe(self._board)), best

    @staticmethod
    def is_move(text: str) -> bool:
        return MOVE.fullmatch(text) is not None

    def why_illegal(self, move: str) -> str | None:
        legal = to_uci(self._board, move) in self._board.legal_moves()
        return None if legal else explain_illegal(self._board, move)

    def turn(self, move: str) -> str | None:
        """Play White's move, and return Black's unless that has ended the game."""
        reply = None
        with suppress(GameOver):
            self.whitemove(move)
            reply = self.blackmove()
        if self.move_number > MOVE_LIMIT:
            self.leave()
        return reply

    def leave(self) -> Result:
        return self._record_verdict(Verdict.EARLY_EXIT, "the player gave up")
