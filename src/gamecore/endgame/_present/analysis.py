"""Everything that the command and the engine say about one position."""

from __future__ import annotations

from typing import NamedTuple

from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.endgame._chess.position import Position
from gamecore.endgame._index.score import PLIES_ALLOWED, VALUES
from gamecore.endgame._tablebase import Tablebase
from gamecore.value import Outcome, Value


class Analysis(NamedTuple):
    position: Position
    value: Value
    moves: dict[str, Value]  # best first
    line: list[str]

    @classmethod
    def of(cls, position: Position, tables: Tablebase) -> Analysis:
        value = VALUES[tables._score(position)]
        return cls(position, value, tables.move_values(position), tables._line(position))

    @property
    def best_moves(self) -> list[str]:
        return [move for move, value in self.moves.items() if value == self.value]

    @property
    def verdict(self) -> str:
        white_wins = self.position.white_to_move == (self.value.outcome is Outcome.WIN)
        winner = "White" if white_wins else "Black"
        if self.value.plies is None:
            return "Draw" if self.moves else "Draw by stalemate"
        if self.value.plies == 0:
            return f"Checkmate: {winner} has won"
        return f"{winner} mates in {distance_text(self.value)}"

    @property
    def warning(self) -> str | None:
        if not self.value.plies or self.position.halfmoves + self.value.plies <= PLIES_ALLOWED:
            return None
        position = self.position
        for move in self.line:
            if position.halfmoves >= PLIES_ALLOWED:
                return "the fifty-move rule comes first: a draw can be claimed before this mate"
            position = position.after(move)
        return "the fifty-move rule may come first against another defence"


def distance_text(value: Value) -> str:
    moves = abs(moves_to_mate(value))
    plies = "1 ply" if value.plies == 1 else f"{value.plies} plies"
    return f"{moves} move{'' if moves == 1 else 's'} ({plies})"
