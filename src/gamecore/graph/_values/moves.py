"""What `Solution` and `Scores` share: numbered positions, which may stand for other forms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import UnknownPositionError, brief, unhashable
from gamecore.errors import InputError
from gamecore.graph._nodes.again import Again, destination
from gamecore.graph._nodes.digraph import Rows
from gamecore.graph._nodes.index import Names, P

Step = tuple[Any, int, Any]  # a move as `moves` yields it, the node that it leads to, its points

_SAMPLE = 500


class Symmetry(NamedTuple, Generic[P]):
    """What it takes to answer for a position that was solved under another form."""

    canonical: Callable[[P], P]
    moves: Callable[[P], Iterable[Any]]


class Explored(ABC, Generic[P]):
    _names: Names[P]
    _symmetry: Symmetry[P] | None = None
    # A pickle holds only the names of functions, which may have been edited since.
    _unpickled = False
    _sample_agreed = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _unpickled=True, _sample_agreed=False)

    def __iter__(self) -> Iterator[P]:
        return iter(self._names)

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _stored_steps(self, node: int) -> list[Step]: ...

    def _split(self, yielded: Any) -> tuple[Any, Any]:
        """The move and its points."""
        return yielded, None

    def _node(self, position: P) -> int:
        if self._symmetry is None:
            return self._names.node(position)
        if self._unpickled:
            with suppress(InputError):  # only canonical forms have to be hashable
                return self._names.node(position)
            if not self._sample_agreed:
                for node in range(0, len(self), len(self) // _SAMPLE + 1):
                    self._steps(self._names.at(node))
                self._sample_agreed = True
        return self._names.node(self._symmetry.canonical(position))

    def _steps(self, position: P) -> list[Step]:
        stored = self._stored_steps(self._node(position))
        if self._symmetry is None or not stored:
            return stored
        canonical, moves = self._symmetry
        try:
            steps = [
                (move, self._names.node(canonical(destination(move))), points)
                for move, points in map(self._split, moves(position))
            ]
        except UnknownPositionError:
            if not self._unpickled:
                raise
            steps = []
        if self._unpickled and _effects(steps) != _effects(stored):
            raise InputError(
                f"the rules have changed since this was pickled: position {brief(position)} has "
                "other moves; solve the game again"
            )
        return steps

    def _distinct_steps(
        self, rows: Rows, again: NDArray[np.bool_] | None, node: int, points: Iterable[Any]
    ) -> list[Step]:
        keeps = repeat(False) if again is None else again[rows.span(node)].tolist()
        at = self._names.at
        return [
            (Again(at(child)) if kept else at(child), child, gain)
            for child, kept, gain in dict.fromkeys(
                zip(rows.of(node).tolist(), keeps, points, strict=False)
            )
        ]


def distinct(moves: Iterable[P]) -> list[P]:
    listed = list(moves)
    try:
        return list(dict.fromkeys(listed))
    except TypeError:
        # Only the canonical forms have to be hashable.
        return listed


def best_of_each(options: Iterable[tuple[P, Any]]) -> dict[P, Any]:
    """Two moves to one position may earn different points."""
    best: dict[P, Any] = {}
    for move, worth in options:
        try:
            best[move] = max(best.get(move, worth), worth)
        except TypeError:
            raise unhashable(move) from None
    return best


def _effects(steps: list[Step]) -> set[tuple[bool, int, Any]]:
    return {(type(move) is Again, node, points) for move, node, points in steps}
