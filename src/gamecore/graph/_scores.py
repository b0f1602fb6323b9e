"""Minimax for acyclic games in which moves earn points."""

import decimal
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from gamecore._checks import (
    DEFAULT_LIMIT,
    brief,
    endless_moves,
    moves_allowed,
    position_limit,
    require_function,
)
from gamecore.errors import InputError
from gamecore.graph._core.digraph import Rows
from gamecore.graph._core.names import Names, P
from gamecore.graph._solution import acyclic_order
from gamecore.graph._sources.functions import MISSING, explore


class Scores(Mapping[P, Any]):
    """Maps each position to the mover's points less the opponent's, from there to the end."""

    def __init__(self, names: Names[P], moves: Rows, gains: list[Any], scores: list[Any]) -> None:
        self._names, self._moves, self._gains, self._scores = names, moves, gains, scores

    def __getitem__(self, position: P) -> Any:
        return self._scores[self._names.node(position)]

    def __iter__(self) -> Iterator[P]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._scores)

    def __repr__(self) -> str:
        return f"<Scores of {len(self):,} positions>"

    def best_moves(self, position: P) -> list[P]:
        """The next positions that reach the score."""
        node = self._names.node(position)
        moves = zip(self._moves.of(node).tolist(), self._gains[self._moves.span(node)], strict=True)
        best = (child for child, gain in moves if gain - self._scores[child] == self._scores[node])
        return [self._names.at(child) for child in dict.fromkeys(best)]


def solve_scored(
    start: P = MISSING,
    moves: Callable[[P], Iterable[tuple[P, Any]]] = MISSING,
    *,
    starts: Iterable[P] | None = None,
    final: Callable[[P], Any] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Scores[P]:
    """Solve a game without cycles in which each player maximises their lead in points.

    `moves(position)` yields (next position, points for the mover). Where there is no move,
    `final(position)` gives the points of the side to move; the default is 0. Points are added in
    Python, so integers and fractions stay exact.
    """
    require_function(moves, "moves")
    require_function(final, "final", optional=True)
    most_moves = moves_allowed(position_limit(limit))
    gains: list[Any] = []

    def next_positions(position: P) -> list[P]:
        given, children = moves(position), []
        if not isinstance(given, Iterable):
            raise _not_pairs(position, given)
        for move in islice(given, most_moves + 1):
            if not isinstance(move, tuple | list) or len(move) != 2:
                raise _not_pairs(position, move)
            children.append(move[0])
            gains.append(move[1] if type(move[1]) is int else _points(move[1], position))
        if len(children) > most_moves:
            raise endless_moves(position, limit)
        return children

    graph, names = explore(start, starts, next_positions, None, None, limit)
    offsets, children = (memoryview(array) for array in graph.children)  # type: ignore[arg-type]
    scores: list[Any] = [0] * graph.size
    for node in acyclic_order(graph, names, "scores").tolist():
        if span := range(offsets[node], offsets[node + 1]):
            scores[node] = max([gains[move] - scores[children[move]] for move in span])
        elif final is not None:
            scores[node] = _points(final(names.at(node)), names.at(node))
    return Scores(names, graph.children, gains, scores)


def _points(points: Any, position: object) -> Any:
    if isinstance(points, numbers.Integral):
        # numpy's integers would wrap around.
        return int(points)
    if not isinstance(points, numbers.Real | decimal.Decimal) or not math.isfinite(points):
        raise InputError(
            f"position {brief(position)}: points must be a finite number, not {brief(points)}"
        )
    return points


def _not_pairs(position: object, given: object) -> InputError:
    return InputError(
        f"moves({brief(position)}) gave {brief(given)}; it must yield (next position, points)"
    )
