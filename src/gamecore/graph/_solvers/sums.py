"""Games in which a move leaves several independent parts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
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
    require_function,
    unhashable,
)
from gamecore._pickles import as_call
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.solved import Solved
from gamecore._teaching.words import position_name, words_for
from gamecore.graph._nodes.index import P
from gamecore.graph._rules.functions import MISSING, checked_starts
from gamecore.graph._solvers import symmetry
from gamecore.graph._solvers.splitting import SplittingRule
from gamecore.graph._values.moves import distinct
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
    """Find the Grundy value of every part within reach, in a game whose moves split a position.

    The game must be impartial and have no cycles, and a player with no move loses.

    Parameters
    ----------
    start
        The position to start from. Give either this or ``starts``.
    moves
        ``moves(position)`` yields, for each move, the list of independent parts that it leaves.
        A part is any hashable object.
    starts
        Several positions to start from.
    canonical
        ``canonical(position)`` returns one form for all the positions that are the same by
        symmetry. Only those forms are stored, and have to be hashable. It is checked on a sample,
        for which the rules are called on other forms too.
    limit
        The most positions to explore, 10,000,000 by default.

    Returns
    -------
    Sums
        The Grundy value of each part, which decides any sum of them.

    Raises
    ------
    InputError
        If the game has a cycle, a move is not a list of parts, or ``canonical`` is found to change
        a value.
    LimitError
        If the game has more than ``limit`` parts.

    Examples
    --------
    In Kayles, a move knocks one pin, or two neighbours, out of a row.

    >>> from gamecore import graph
    >>> def kayles(n):
    ...     return [[left, n - k - left] for k in (1, 2) for left in range(n - k + 1)]
    >>> graph.solve_sums(8, kayles)[7]
    2
    """
    starts = checked_starts(start, starts, canonical, "the parts of a sum")
    require_function(moves, "moves")
    require_function(canonical, "canonical", optional=True)
    starts, kept = symmetry.keep_starts(starts, canonical)
    values: dict[P, int] = {}
    limit = position_limit(limit)
    SplittingRule(moves, canonical, limit).solve(values, starts)
    if canonical is not None:
        _check_symmetry(kept, moves, canonical, values)
    return Sums(values, moves, canonical, limit)


def _check_symmetry(
    starts: Collection[P], moves: Moves[P], canonical: Callable[[P], P], values: dict[P, int]
) -> None:
    def splits(position: P) -> Iterator[symmetry.Move]:
        for move in moves(position):
            parts = tuple(map(symmetry.snapshot, move))
            yield symmetry.Move(parts, tuple(map(canonical, parts)))

    def mex(expansion: symmetry.Expansion, grundy: symmetry.Lookup) -> int:
        reached = {reduce(xor, map(grundy, move.forms), 0) for move in expansion.moves}
        return next(value for value in count() if value not in reached)

    places = symmetry.spread(len(values))
    sample = islice(values, places.start, None, places.step)
    expand = symmetry.one_at_a_time(splits, lambda _: None)
    symmetry.check_symmetry(
        starts, canonical, expand, symmetry.Findings(len(values), sample, values.get, mex)
    )


class Sums(Solved[P], Mapping[P, int]):
    """A read-only mapping from each part to its Grundy value, which decides any sum of parts.

    `solve_sums` makes one. Lookups work as for `Solution`.

    Examples
    --------
    >>> from gamecore import graph
    >>> nim = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
    >>> print(nim[5], nim.outcome(1, 4, 5))
    5 loss
    """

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
        return as_call("graph.Sums", self._values, moves.__getitem__, None, self._limit)

    def __getitem__(self, position: P) -> int:
        key = self._key(position)
        if not symmetry.is_hashable(key):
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
        """Each part's Grundy value, as an array in the order of iteration.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> sums.grundy_values.tolist() == list(sums.values())
        True
        """
        return np.fromiter(self._values.values(), np.int32, len(self))

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Each part's ``Outcome.value``, as an array in the order of iteration: 1 won, -1 lost.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> [part for part, outcome in zip(sums, sums.outcomes) if outcome < 0]
        [0]
        """
        return np.where(self.grundy_values, 1, -1).astype(np.int8)

    def grundy(self, *parts: P) -> int:
        """Return the Grundy value of a sum of parts.

        Parameters
        ----------
        *parts
            The independent parts of a position, each of which was solved.

        Returns
        -------
        int
            The XOR of the parts' values, which is 0 exactly if the sum is lost.

        Raises
        ------
        InputError
            If a part was not solved.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> sums.grundy(3, 5)
        6
        """
        return reduce(xor, map(self.__getitem__, parts), 0)

    def outcome(self, *parts: P) -> Outcome:
        """Return whether the side to move wins or loses a sum of parts.

        Parameters
        ----------
        *parts
            The independent parts of a position, each of which was solved.

        Returns
        -------
        Outcome
            A win or a loss, never a draw.

        Raises
        ------
        InputError
            If a part was not solved.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> print(sums.outcome(3, 5), sums.outcome(3, 3))
        win loss
        """
        return Outcome.WIN if self.grundy(*parts) else Outcome.LOSS

    def winning_moves(self, *parts: P) -> list[tuple[int, list[P]]]:
        """Return every move that wins a sum of parts.

        Parameters
        ----------
        *parts
            The independent parts of a position, each of which was solved.

        Returns
        -------
        list
            For each move, the index of the part that it is made in, and what it leaves of that.

        Raises
        ------
        InputError
            If a part was not solved.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> sums.winning_moves(3, 5)
        [(1, [3])]
        """
        return [(index, list(left)) for index, left in self._winning(parts)]

    def explain(self, *parts: P, lang: str = "en") -> str:
        """Say why a sum of parts is won or lost.

        Parameters
        ----------
        *parts
            The independent parts of a position, each of which was solved.
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            A winning move, or the replies to the moves of a lost sum, and then the Grundy values.

        Raises
        ------
        InputError
            If a part was not solved, or the language is unknown.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> print(sums.explain(3, 5))
        3 + 5 is won (W): the move to 3 + 3 leaves a lost position (rule 2).
        The parts' Grundy values are 3, 5; their XOR is 6, and 0 means lost.
        """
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
        """Return the table of all parts, which prints as text, CSV or a picture.

        Parameters
        ----------
        layout
            How to lay the parts out, as for `Chart`. By default their kind decides.
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        Chart
            It has each part's outcome and Grundy value.

        Raises
        ------
        InputError
            If the layout does not suit the parts, or the language is unknown.
        LimitError
            If there are more than 5,000,000 parts.

        Examples
        --------
        >>> from gamecore import graph
        >>> sums = graph.solve_sums(5, lambda n: [[left] for left in range(n)])
        >>> print(sums.chart().csv().splitlines()[-1])
        5,W,5
        """
        require_chart_size(len(self))
        columns = {"grundy": list(self._values.values())}
        return Chart(list(self), self.outcomes.tolist(), columns, (), layout, lang)

    def _key(self, position: P) -> P:
        return position if self._canonical is None else self._canonical(position)

    def _options(self, position: P) -> list[tuple[P, ...]]:
        """Return each distinct move, as the parts that it leaves."""
        options = SplittingRule(self._moves, None, self._limit).options(position)
        return distinct(options)

    def _all_moves(self, parts: Sequence[P]) -> Iterator[tuple[int, tuple[P, ...]]]:
        return ((index, left) for index, part in enumerate(parts) for left in self._options(part))

    def _winning(self, parts: Sequence[P]) -> Iterator[tuple[int, tuple[P, ...]]]:
        total = self.grundy(*parts)
        for index, left in self._all_moves(parts) if total else ():
            # The move XORs this into the total, and wins if that makes the total 0.
            if self.grundy(parts[index], *left) == total:
                yield index, left


def _after(parts: Sequence[P], index: int, left: Sequence[P]) -> list[P]:
    return [*parts[:index], *left, *parts[index + 1 :]]


def _name(parts: Sequence[object]) -> str:
    return " + ".join(map(position_name, parts)) or "[]"
