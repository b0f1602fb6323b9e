"""Whether a win survives the rule of threefold repetition, of which the tables know nothing.

A winner who takes the shortest way never meets a position again, so those that a game has had once
are harmless. Those that it has had twice are draws, and the winner must find a way around them to
the next zeroing move, after which no earlier position can come back.

The search for that way is a depth-first AND/OR search with a transposition table. It leaves a line
as soon as the tables' distance is below that of every drawn position, since the shortest way on
can then meet none of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from gamecore.endgame._chess.position import Position
from gamecore.endgame._probe.prober import Prober
from gamecore.endgame._probe.ruling import OUTCOMES, RANK, plies_left
from gamecore.value import Outcome

_MOST_POSITIONS = 10_000  # more than two kings can reach while the pawns stand still
_SPARE_POSITIONS = 100  # for each question once those are used up


class _UndecidedError(Exception):
    """The search has used up its positions."""


@dataclass(slots=True, eq=False)
class _Node:
    """A position in the transposition table, with bounds on the plies that the winner needs.

    Those are the plies to zeroing on a way that avoids the drawn positions. They do not depend on
    the clock, so what one question has proved serves the next.
    """

    least: float
    most: float
    distance: int = 0  # by the tables, for move ordering
    position: Position | None = None  # until `following` is listed
    following: Sequence[_Node] = ()


_ARRIVED, _NO_WIN = _Node(0, 0), _Node(inf, inf)


class Repetitions:
    """The positions of a game since its last zeroing move, and what they do to a win."""

    def __init__(self, prober: Prober, game: Sequence[Position]) -> None:
        recent = game[-game[-1].halfmoves - 1 :]
        self.seen = Counter(position.repetition_key for position in recent)
        self._drawn = {
            position.repetition_key: position
            for position in recent
            # No table has a castling right, and a game in the tables cannot get one back.
            if self.seen[position.repetition_key] > 1 and not position.can_castle
        }
        self._prober = prober
        self._nodes: dict[tuple[Hashable, bool], _Node] = {}
        self._most_nodes = _MOST_POSITIONS

    def draws(self, position: Position) -> bool:
        """Return whether it would stand for the third time."""
        return position.repetition_key in self._drawn

    def win_stands(self, position: Position, winner_moves: bool) -> bool | None:
        """Return whether a win by the tables survives, or None if the search gives up."""
        if not self._drawn:
            return True
        self._most_nodes = max(_MOST_POSITIONS, len(self._nodes) + _SPARE_POSITIONS)
        try:
            node = self._node(position, winner_moves)
            return self._arrives(node, winner_moves, plies_left(position))
        except _UndecidedError:
            return None

    @cached_property
    def _nearest(self) -> float:
        """The least distance of a drawn position that the tables take for won or lost."""
        return min(filter(None, map(self._prober.distance, self._drawn.values())), default=inf)

    def _arrives(self, node: _Node, winner_moves: bool, left: int) -> bool:
        """Return whether the winner mates, or zeroes the clock and still wins, in `left` plies."""
        if node.least <= left < node.most:
            if position := node.position:
                if len(self._nodes) > self._most_nodes:
                    raise _UndecidedError
                successors = position.successors().values()
                node.following = [self._node(after, not winner_moves) for after in successors]
                node.position = None
            # The winner tries the most promising move first, and the loser the most stubborn. One
            # that serves the side to move cuts off the rest. `left` falls, so no cycle can last.
            for after in sorted(
                node.following,
                key=lambda after: (after.most >= left, after.least, after.distance),
                reverse=not winner_moves,
            ):
                if self._arrives(after, not winner_moves, left - 1) == winner_moves:
                    break
            best = min if winner_moves else max
            node.least = max(node.least, 1 + best(after.least for after in node.following))
            node.most = min(node.most, 1 + best(after.most for after in node.following))
        return node.most <= left

    def _node(self, position: Position, winner_moves: bool) -> _Node:
        if position.halfmoves == 0:  # Nothing before a zeroing move can be repeated.
            category = self._prober.category(position)
            decided = OUTCOMES[category] is not Outcome.DRAW
            return _ARRIVED if decided and (RANK[category] > 0) == winner_moves else _NO_WIN
        key = position.repetition_key, winner_moves
        if key not in self._nodes:
            self._nodes[key] = self._by_tables(position, winner_moves)
        return self._nodes[key]

    def _by_tables(self, position: Position, winner_moves: bool) -> _Node:
        won = Outcome.WIN if winner_moves else Outcome.LOSS
        if self.draws(position) or self._prober.outcome(position) is not won:
            return _NO_WIN
        # Avoiding positions can only make the way longer, so this is a lower bound.
        plies = self._prober.plies_to_zeroing(position) or 0
        distance = plies or self._prober.distance(position)
        # The shortest way on is below every drawn position. The extra ply allows for rounding.
        if distance + 1 < self._nearest or not position.legal_moves():
            return _Node(plies, plies)
        return _Node(plies, inf, distance, position)
