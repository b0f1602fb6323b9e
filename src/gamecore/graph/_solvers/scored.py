"""Minimax for acyclic games in which moves earn points."""

import decimal
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import (
    DEFAULT_LIMIT,
    brief,
    endless_moves,
    moves_allowed,
    position_limit,
    require_function,
)
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.again import Again
from gamecore.graph._nodes.digraph import Digraph
from gamecore.graph._nodes.index import Names, P
from gamecore.graph._solvers import symmetry as _symmetry
from gamecore.graph._solvers.functions import MISSING, explore
from gamecore.graph._values.moves import Explored, Step, Symmetry, best_of_each, distinct
from gamecore.graph._values.solution import acyclic_order


class Scores(Explored[P], Mapping[P, Any]):
    """Maps each position to the mover's points less the opponent's, from there to the end."""

    _again: NDArray[np.bool_] | None = None

    def __init__(
        self,
        graph: Digraph,
        names: Names[P],
        gains: list[Any],
        scores: list[Any],
        symmetry: Symmetry[P] | None,
    ) -> None:
        self._names, self._moves, self._again = names, graph.children, graph.again
        self._gains, self._scores, self._symmetry = gains, scores, symmetry

    def __getitem__(self, position: P) -> Any:
        return self._scores[self._node(position)]

    def __len__(self) -> int:
        return len(self._scores)

    def __repr__(self) -> str:
        return f"<Scores of {len(self):,} positions>"

    def move_values(self, position: P) -> dict[P, Any]:
        """The score that each move leads to, its own points included."""
        return best_of_each(self._options(position))

    def best_moves(self, position: P) -> list[P]:
        """The next positions that reach the score."""
        options = self._options(position)
        best = max((score for _, score in options), default=None)
        return distinct(move for move, score in options if score == best)

    def _options(self, position: P) -> list[tuple[P, Any]]:
        scores = self._scores
        return [
            (move, gain + scores[child] if type(move) is Again else gain - scores[child])
            for move, child, gain in self._steps(position)
        ]

    def _stored_steps(self, node: int) -> list[Step]:
        gains = self._gains[self._moves.span(node)]
        return self._distinct_steps(self._moves, self._again, node, gains)

    def _split(self, yielded: Any) -> tuple[Any, Any]:
        return yielded[0], _points(yielded[1], yielded[0])


def solve_scored(
    start: P = MISSING,
    moves: Callable[[P], Iterable[tuple[P, Any]]] = MISSING,
    *,
    starts: Iterable[P] | None = None,
    final: Callable[[P], Any] | None = None,
    canonical: Callable[[P], P] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Scores[P]:
    """Solve a game without cycles in which each player maximises their lead in points.

    `moves(position)` yields (next position, points for the mover), with `again(next position)`
    where the mover keeps the turn. Where there is no move, `final(position)` gives the points of
    the side to move; the default is 0. `canonical` is as in `solve`. Points are added in Python, so
    integers and fractions stay exact.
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

    graph, names = explore(start, starts, next_positions, None, canonical, limit)
    scores = _minimax(graph, names, gains, final)
    if canonical is None:
        return Scores(graph, names, gains, scores, None)
    expand = _symmetry.one_at_a_time(
        lambda position: (
            _symmetry.move_to(following, canonical, _points(points, position))
            for following, points in moves(position)
        ),
        lambda position: 0 if final is None else _points(final(position), position),
    )
    values = _symmetry.numbered(names, graph.size, scores.__getitem__, _best_score)
    _symmetry.check_symmetry([start] if starts is None else starts, canonical, expand, values)
    return Scores(graph, names, gains, scores, Symmetry(canonical, moves))


def _best_score(expansion: _symmetry.Expansion, score: _symmetry.Lookup) -> Any:
    return max(
        (move.points + (1 if move.again else -1) * score(*move.forms) for move in expansion.moves),
        default=expansion.end,
    )


def _minimax(
    graph: Digraph, names: Names[P], gains: list[Any], final: Callable[[P], Any] | None
) -> list[Any]:
    offsets, children = (memoryview(array) for array in graph.children)  # type: ignore[arg-type]
    again = None if graph.again is None else graph.again.tobytes()
    scores: list[Any] = [0] * graph.size
    for node in acyclic_order(graph, names, "scores").tolist():
        if not (span := range(offsets[node], offsets[node + 1])):
            if final is not None:
                scores[node] = _points(final(names.at(node)), names.at(node))
            continue
        try:
            if again is None:
                score = max([gains[move] - scores[children[move]] for move in span])
            else:
                score = max(
                    [gains[move] + (2 * again[move] - 1) * scores[children[move]] for move in span]
                )
            if type(score) is not int and not _is_finite(score):
                raise OverflowError
        except ArithmeticError:
            raise LimitError(
                f"position {brief(names.at(node))}: the score overflows; "
                "give all points as integers or fractions"
            ) from None
        except TypeError:
            raise InputError(
                f"position {brief(names.at(node))}: the points are of kinds that cannot be added, "
                "such as Decimal and float"
            ) from None
        scores[node] = score
    return scores


def _points(points: Any, position: object) -> Any:
    # numpy's integers would wrap around, and its short floats round and overflow.
    if isinstance(points, numbers.Integral):
        return int(points)
    if isinstance(points, np.float16 | np.float32 | np.float64):
        points = float(points)
    if not isinstance(points, numbers.Real | decimal.Decimal) or not _is_finite(points):
        raise InputError(
            f"position {brief(position)}: points must be a finite number, not {brief(points)}"
        )
    return points


def _is_finite(points: Any) -> bool:
    """math.isfinite would first turn a huge fraction or decimal into a float."""
    if isinstance(points, decimal.Decimal):
        return points.is_finite()
    return isinstance(points, numbers.Rational) or bool(abs(points) < math.inf)


def _not_pairs(position: object, given: object) -> InputError:
    return InputError(
        f"moves({brief(position)}) gave {brief(given)}; it must yield (next position, points)"
    )
