"""Games in which a move leaves several independent parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import count, islice
from operator import xor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import (
    DEFAULT_LIMIT,
    UnknownPositionError,
    brief,
    position_limit,
    unhashable,
)
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.solved import Solved
from gamecore._teaching.words import position_name, words_for
from gamecore.graph._nodes.index import P
from gamecore.graph._solvers import symmetry as _symmetry
from gamecore.graph._solvers.functions import MISSING, checked_starts
from gamecore.graph._solvers.splitting import SplittingRule
from gamecore.value import Outcome

Moves = Callable[[P], Iterable[Iterable[P]]]


def solve_sums(
    start: P = MISSING,
    moves: Moves[P] = MISSING,
    *,
    starts: Iterable[P] | None = None,
    canonical: Callable[[P], P] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> "Sums[P]":
    """Find the Grundy value of `start`, or of each of `starts`, and of every part within reach.

    `moves(position)` yields, for each move, the list of independent parts that it leaves. They
    are any hashable objects. A player with no move loses, and a cycle is an error.
    `canonical(position)` gives one form for all the positions that are the same by symmetry; it is
    checked on a sample, and a false one raises InputError. More than `limit` positions raise
    LimitError.
    """
    starts = checked_starts(start, starts, moves, canonical, "the parts of a sum")
    values: dict[P, int] = {}
    limit = position_limit(limit)
    SplittingRule(moves, canonical, limit).solve(values, starts)
    if canonical is not None:
        _check_symmetry(starts, moves, canonical, values)
    return Sums(values, moves, canonical, limit)


def _check_symmetry(
    starts: Iterable[P], moves: Moves[P], canonical: Callable[[P], P], values: dict[P, int]
) -> None:
    def splits(position: P) -> Iterator[_symmetry.Move]:
        for move in moves(position):
            parts = tuple(map(_symmetry.snapshot, move))
            yield _symmetry.Move(parts, tuple(map(canonical, parts)))

    def mex(expansion: _symmetry.Expansion, grundy: _symmetry.Lookup) -> int:
        reached = {reduce(xor, map(grundy, move.forms), 0) for move in expansion.moves}
        return next(value for value in count() if value not in reached)

    places = _symmetry.spread(len(values))
    sample = islice(values, places.start, None, places.step)
    expand = _symmetry.one_at_a_time(splits, lambda _: None)
    _symmetry.check_symmetry(
        starts, canonical, expand, _symmetry.Values(len(values), sample, values.get, mex)
    )


class Sums(Solved[P], Mapping[P, int]):
    """Maps each position to its Grundy value, and decides any sum of them. See `solve_sums`."""

    def __init__(
        self, values: dict[P, int], moves: Moves[P], canonical: Callable[[P], P] | None, limit: int
    ) -> None:
        self._values, self._moves, self._canonical, self._limit = values, moves, canonical, limit

    def __reduce__(self) -> tuple[Any, ...]:
        # The moves are saved rather than the functions, which may be edited before it is loaded.
        moves = {
            position: [tuple(map(self._key, parts)) for parts in self._options(position)]
            for position in self
        }
        return Sums, (self._values, moves.__getitem__, None, self._limit)

    def __getitem__(self, position: P) -> int:
        key = self._key(position)
        if not _symmetry.is_hashable(key):
            raise unhashable(key)
        if key not in self._values:
            raise UnknownPositionError(
                f"position {brief(position)} was not solved; add it to starts=[...]"
            )
        return self._values[key]

    def __iter__(self) -> Iterator[P]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        largest = max(self._values.values(), default=0)
        return f"<Sums of {len(self):,} positions, with Grundy values up to {largest:,}>"

    @property
    def grundy_values(self) -> NDArray[np.int32]:
        """Each position's Grundy value, in the order of iteration."""
        return np.fromiter(self._values.values(), np.int32, len(self))

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Each position's `Outcome.value`: 1 won, -1 lost."""
        return np.where(self.grundy_values, 1, -1).astype(np.int8)

    def grundy(self, *parts: P) -> int:
        """The XOR of the parts' Grundy values."""
        return reduce(xor, map(self.__getitem__, parts), 0)

    def outcome(self, *parts: P) -> Outcome:
        """Whether the side to move wins the sum of these parts."""
        return Outcome.WIN if self.grundy(*parts) else Outcome.LOSS

    def winning_moves(self, *parts: P) -> list[tuple[int, list[P]]]:
        """Each winning move in a sum: the index of its part, and the parts that it leaves."""
        return [(index, list(left)) for index, left in self._winning(parts)]

    def explain(self, *parts: P, lang: str = "en") -> str:
        """Why the sum of these parts is won or lost, by the lesson's three rules."""
        words, outcome = words_for(lang), self.outcome(*parts)

        def reply(parts: Sequence[P]) -> list[str]:
            move = next(self._winning(parts), None)
            return [] if move is None else [_name(_after(parts, *move))]

        if outcome is Outcome.WIN:
            text = explain_move(words, _name(parts), outcome, *reply(parts))
        elif next(self._all_moves(parts), None) is None:
            return explain_end(words, _name(parts), outcome, declared=False)
        else:
            after = (_after(parts, *move) for move in self._all_moves(parts))
            text = explain_loss(words, _name(parts), ((_name(to), reply(to)) for to in after))
        if len(parts) == 1:
            return text + "\n" + words("grundy_is", self[parts[0]])
        values = words.listing(map(self.__getitem__, parts))
        return text + "\n" + words("parts_sum", values, self.grundy(*parts))

    def chart(self, *, layout: Layout | None = None, lang: str = "en") -> Chart:
        """The table of all positions with their Grundy values, as text, CSV and a picture."""
        require_chart_size(len(self))
        columns = {"grundy": list(self._values.values())}
        return Chart(list(self), self.outcomes.tolist(), columns, (), layout, lang)

    def _key(self, position: P) -> P:
        return position if self._canonical is None else self._canonical(position)

    def _options(self, position: P) -> list[tuple[P, ...]]:
        """Each distinct move."""
        options = SplittingRule(self._moves, None, self._limit).options(position)
        # Only the canonical forms have to be hashable.
        return list(dict.fromkeys(options)) if _symmetry.is_hashable(tuple(options)) else options

    def _all_moves(self, parts: Sequence[P]) -> Iterator[tuple[int, tuple[P, ...]]]:
        return ((index, left) for index, part in enumerate(parts) for left in self._options(part))

    def _winning(self, parts: Sequence[P]) -> Iterator[tuple[int, tuple[P, ...]]]:
        total = self.grundy(*parts)
        for index, left in self._all_moves(parts) if total else ():
            if self.grundy(parts[index], *left) == total:
                yield index, left


def _after(parts: Sequence[P], index: int, left: Sequence[P]) -> list[P]:
    return [*parts[:index], *left, *parts[index + 1 :]]


def _name(parts: Sequence[object]) -> str:
    return " + ".join(map(position_name, parts)) or "[]"
