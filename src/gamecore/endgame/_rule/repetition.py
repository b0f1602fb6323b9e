"""Whether a win survives the positions that a game has already had twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from math import inf

from gamecore.endgame._chess.position import Position
from gamecore.endgame._rule.judge import Judge
from gamecore.endgame._rule.ruling import LOSS, MAYBE_LOSS

_MOST_STEPS = 1000


class _UndecidedError(Exception):
    pass


class Repetitions:
    """A winner who takes the shortest way never meets a position again, so those seen once are
    harmless. Those seen twice are draws, and a search has to find a way around them."""

    def __init__(self, judge: Judge, game: Sequence[Position]) -> None:
        recent = game[-game[-1].halfmoves - 1 :]
        self.seen = Counter(position.repetition_key for position in recent)
        self._drawn = {
            position.repetition_key: position
            for position in recent
            if self.seen[position.repetition_key] > 1
        }
        self._judge = judge
        self._known: dict[tuple[Hashable, int], bool] = {}
        self._steps_left = _MOST_STEPS

    def draws(self, position: Position) -> bool:
        """Whether it would stand for the third time."""
        return position.repetition_key in self._drawn

    def win_stands(self, position: Position, winner_moves: bool) -> bool | None:
        """For a position that is won but for repetition. None if the search gives up."""
        try:
            return not self._drawn or self._stands(position, winner_moves)
        except _UndecidedError:
            return None

    def stop_searching(self) -> None:
        self._steps_left = 0

    @cached_property
    def _nearest(self) -> float:
        return min(filter(None, map(self._judge.distance, self._drawn.values())), default=inf)

    def _stands(self, position: Position, winner_moves: bool) -> bool:
        if self.draws(position):
            return False
        # The extra ply allows for a rounded distance.
        if position.halfmoves == 0 or self._judge.distance(position) + 1 < self._nearest:
            return True
        key = position.repetition_key, position.halfmoves
        if key not in self._known:
            self._known[key] = self._search(position, winner_moves)
        return self._known[key]

    def _search(self, position: Position, winner_moves: bool) -> bool:
        following = position.successors().values()
        if not winner_moves and any(map(self.draws, following)):
            return False
        if self._steps_left <= 0:
            raise _UndecidedError
        self._steps_left -= 1
        if not winner_moves:
            return all(self._stands(after, True) for after in following)
        lost = [after for after in following if self._judge.category(after) in (LOSS, MAYBE_LOSS)]
        lost.sort(key=lambda after: after.halfmoves and self._judge.distance(after))
        return any(self._stands(after, False) for after in lost)
