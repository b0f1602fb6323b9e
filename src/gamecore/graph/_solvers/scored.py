"""Minimax for acyclic games in which moves earn points."""

import decimal
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from gamecore._checks import (
    DEFAULT_LIMIT,
    brief,
    endless_moves,
    moves_allowed,
    position_limit,
    require_function,
)
from gamecore._pickles import Picklable, as_call
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.again import Again
from gamecore.graph._nodes.digraph import Digraph
from gamecore.graph._nodes.index import Index, P
from gamecore.graph._rules.functions import MISSING, FunctionRules, checked_starts, explore
from gamecore.graph._solvers import symmetry
from gamecore.graph._values.moves import StoredMoves, acyclic_order, best_of_each, distinct


class _ScoredMoves(StoredMoves[P]):
    """Moves with points, whose rules yield pairs."""

    def _split(self, yielded: Any) -> tuple[Any, Any]:
        return yielded[0], _points(yielded[1], yielded[0])


class Scores(Mapping[P, Any], Picklable):
    """A solved game with points: a read-only mapping from each position to its minimax score.

    `solve_scored` makes one. A score is the points of the side to move less the opponent's, from
    that position to the end. Lookups work as for `Solution`.

    Examples
    --------
    >>> from gamecore import graph
    >>> scores = graph.solve_scored(3, lambda n: [(n - k, k) for k in (1, 2) if k <= n])
    >>> dict(scores)
    {3: 1, 2: 2, 1: 1, 0: 0}
    """

    _own_attributes = "_scores _moves _again _gains _names _sample_agreed _symmetry _unpickled"

    def __init__(self, scores: list[Any], moves: _ScoredMoves[P]) -> None:
        self._scores, self._moves = scores, moves

    def _as_call(self) -> tuple[Any, ...]:
        return as_call("graph.Scores._restore", self._scores, self._moves.state())

    @staticmethod
    def _restore(scores: list[Any], state: dict[str, Any]) -> "Scores[Any]":
        """Pickles name this method, so its name and arguments must stay."""
        return Scores(scores, _ScoredMoves[Any].restore(state, scores.__getitem__))

    def __getitem__(self, position: P) -> Any:
        return self._moves.value(position)

    def __iter__(self) -> Iterator[P]:
        return iter(self._moves.index)

    def __len__(self) -> int:
        return len(self._scores)

    def __repr__(self) -> str:
        return f"<Scores of {len(self):,} positions>"

    def move_values(self, position: P) -> dict[P, Any]:
        """Return the score of each move for the player who makes it.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        dict
            It maps each next position to a score that includes the move's own points. Of two moves
            to one position, the better counts.

        Raises
        ------
        InputError
            If the position was not solved, or a next position is not hashable.

        Examples
        --------
        >>> from gamecore import graph
        >>> scores = graph.solve_scored(3, lambda n: [(n - k, k) for k in (1, 2) if k <= n])
        >>> scores.move_values(3)
        {2: -1, 1: 1}
        """
        return best_of_each(self._options(position))

    def best_moves(self, position: P) -> list[P]:
        """Return the moves that reach the position's score.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        list
            The next positions, or none if the game is over.

        Raises
        ------
        InputError
            If the position was not solved.

        Examples
        --------
        >>> from gamecore import graph
        >>> scores = graph.solve_scored(3, lambda n: [(n - k, k) for k in (1, 2) if k <= n])
        >>> scores.best_moves(3)
        [1]
        """
        options = self._options(position)
        best = max((score for _, score in options), default=None)
        return distinct(move for move, score in options if score == best)

    def _options(self, position: P) -> list[tuple[P, Any]]:
        scores = self._scores
        return [
            (move, gain + scores[child] if type(move) is Again else gain - scores[child])
            for move, child, gain in self._moves.steps(position)
        ]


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

    Points are added in Python, so integers and fractions stay exact.

    Parameters
    ----------
    start
        The position to start from. Give either this or ``starts``.
    moves
        ``moves(position)`` yields pairs of the next position and the points that the mover earns.
        The position is within `again` if the mover keeps the turn.
    starts
        Several positions to start from.
    final
        ``final(position)`` returns the points of the side to move where there is no move. By
        default they are 0.
    canonical
        ``canonical(position)`` returns one form for all the positions that are the same by
        symmetry. Only those forms are stored, and have to be hashable. It is checked on a sample,
        for which the rules are called on other forms too.
    limit
        The most positions to explore, 10,000,000 by default.

    Returns
    -------
    Scores
        The score and the best moves of every position.

    Raises
    ------
    InputError
        If the game has a cycle, points are not finite numbers, or ``canonical`` is found to change
        a score.
    LimitError
        If the game has more than ``limit`` positions, or a float overflows.

    Examples
    --------
    >>> from gamecore import graph
    >>> def either_end(row):
    ...     return [(row[1:], row[0]), (row[:-1], row[-1])] if row else []
    >>> graph.solve_scored((4, 5, 1, 3), either_end)[4, 5, 1, 3]
    3
    """
    rules = FunctionRules(moves, None, canonical)
    require_function(final, "final", optional=True)
    most_moves = moves_allowed(position_limit(limit))
    gains: list[Any] = []  # It has the points of every move, in the order of the graph's moves.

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

    starts, kept = symmetry.keep_starts(checked_starts(start, starts, canonical), canonical)
    graph, index = explore(starts, (next_positions, None, canonical), limit)
    scores = _minimax(graph, index, gains, final)
    result = Scores(scores, _ScoredMoves(graph, index, scores.__getitem__, rules, gains))
    if canonical is None:
        return result
    expand = symmetry.one_at_a_time(
        lambda position: (
            symmetry.move_to(following, canonical, _points(points, position))
            for following, points in moves(position)
        ),
        lambda position: 0 if final is None else _points(final(position), position),
    )

    def stored(form: P) -> Any:
        return None if (node := index.find(form)) is None else scores[node]

    sample = map(index.at, symmetry.spread(graph.size))
    findings = symmetry.Findings(graph.size, sample, stored, _best_score)
    symmetry.check_symmetry(kept, canonical, expand, findings)
    return result


def _best_score(expansion: symmetry.Expansion, score: symmetry.Lookup) -> Any:
    return max(
        (move.points + (1 if move.again else -1) * score(*move.forms) for move in expansion.moves),
        default=expansion.end,
    )


def _minimax(
    graph: Digraph, index: Index[P], gains: list[Any], final: Callable[[P], Any] | None
) -> list[Any]:
    """Return every node's score, by negamax from the ends backwards."""
    # Indexing a memoryview is several times faster than indexing an array.
    offsets, children = (memoryview(array) for array in graph.children)  # type: ignore[arg-type]
    again = None if graph.again is None else graph.again.tobytes()
    scores: list[Any] = [0] * graph.size
    for node in acyclic_order(graph, index, "scores").tolist():
        if not (span := range(offsets[node], offsets[node + 1])):
            if final is not None:
                scores[node] = _points(final(index.at(node)), index.at(node))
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
                f"position {brief(index.at(node))}: the score overflows; "
                "give all points as integers or fractions"
            ) from None
        except TypeError:
            raise InputError(
                f"position {brief(index.at(node))}: the points are of kinds that cannot be added, "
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
