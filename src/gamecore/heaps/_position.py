"""Several heaps side by side: who wins, and by which moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gamecore._checks import brief, position_limit, whole_number
from gamecore._pickles import Picklable, as_call, as_fields
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.words import Words, printable, words_for
from gamecore.errors import InputError
from gamecore.heaps._base import BaseGame, Heap, Option
from gamecore.heaps._evaluators import (
    ByGrundyValues,
    BySearch,
    Evaluator,
    misere_evaluator,
    nim_sum,
)
from gamecore.heaps._search import SEARCH_LIMIT, SumSearch
from gamecore.value import Outcome, Value


@dataclass(frozen=True)
class Move:
    """A move in one heap of a `Position`.

    Attributes
    ----------
    heap
        The place of the heap in the position, counted from 0.
    size
        The stones in that heap before the move.
    leaves
        The heaps that the move leaves in its place, largest first. It is empty if no stone is left.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.kayles().position(7).play(heaps.Move(heap=0, size=7, leaves=(3, 3))).sizes
    (3, 3)
    """

    heap: int
    size: int
    leaves: tuple[int, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("heaps.Move", self)


class Position(Picklable):
    """A sum of heaps. A move is made in one heap, by the rules of that heap's game.

    A position cannot be changed. ``a + b`` has the heaps of both, and `Game.position` is a shorter
    way to make a position of one game.

    Parameters
    ----------
    heaps
        A pair ``(game, size)`` for each heap.
    misere
        Whether the player who makes the last move loses.
    limit
        The most positions that a search may visit, 1,000,000 by default. `value` needs a search,
        and so does misère play when the quotient is out of reach.

    Raises
    ------
    InputError
        If a heap is not a pair of a `Game` and a whole number from 0 up, or `limit` is not a whole
        number from 1 up.
    LimitError
        If `limit` is above 500,000,000.

    Examples
    --------
    >>> from gamecore import heaps
    >>> position = heaps.Position([(heaps.kayles(), 5), (heaps.nim(), 4)])
    >>> print(position.outcome)
    loss
    >>> position == heaps.kayles().position(5) + heaps.nim().position(4)
    True
    """

    _own_attributes = "_evaluator _heaps _limit _lost _misere _nim_sum _search"

    def __init__(
        self, heaps: Iterable[Heap], *, misere: bool = False, limit: int = SEARCH_LIMIT
    ) -> None:
        self._heaps = tuple(map(_checked_heap, heaps))
        self._misere = bool(misere)
        self._limit = position_limit(limit)
        # Both are made when first needed, and handed on to the positions that follow from this one.
        self._search: SumSearch | None = None
        self._evaluator: Evaluator | None = None

    def _as_call(self) -> tuple[Any, ...]:
        return as_call("heaps.Position", self._heaps, misere=self._misere, limit=self._limit)

    def _init_from_release(self, old: dict[str, Any]) -> None:
        Position.__init__(self, old["_heaps"], misere=old["_misere"], limit=old["_limit"])

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        if self._misere != other._misere:
            raise InputError("cannot add a position in misere play to one in normal play")
        limit = max(self._limit, other._limit)
        return Position(self._heaps + other._heaps, misere=self._misere, limit=limit)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self._heaps, self._misere) == (other._heaps, other._misere)

    def __hash__(self) -> int:
        return hash((self._heaps, self._misere))

    def __str__(self) -> str:
        return printable(self.sizes[0] if len(self._heaps) == 1 else self.sizes)

    def __repr__(self) -> str:
        heaps = ", ".join(f"({game}, {printable(size)})" for game, size in self._heaps)
        return f"Position([{heaps}]{', misere=True' if self._misere else ''})"

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of stones in each heap.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.nim().position(3, 4, 5).sizes
        (3, 4, 5)
        """
        return tuple(size for _, size in self._heaps)

    @property
    def grundy(self) -> int:
        """The Grundy value of the sum, which is the XOR of the heaps' values.

        Raises
        ------
        InputError
            In misère play, which Grundy values do not decide.
        LimitError
            If `Game.grundy` refuses one of the heaps.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.nim().position(3, 4, 5).grundy
        2
        """
        if self._misere:
            raise InputError("Grundy values do not decide misere play; ask for the outcome")
        return self._nim_sum

    @property
    def outcome(self) -> Outcome:
        """Whether the side to move wins or loses. A heap game has no draws.

        Raises
        ------
        LimitError
            If `Game.grundy` refuses one of the heaps, or misère play needs a search past `limit`.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.kayles().position(10**18, 60, 25, misere=True).outcome)
        win
        """
        return Outcome.LOSS if self._lost else Outcome.WIN

    @property
    def value(self) -> Value:
        """The outcome with the plies of best play. It takes a search, so the heaps must be small.

        Raises
        ------
        LimitError
            If the search passes `limit`.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2, 3]).position(10).value)
        win in 5 plies
        """
        if self._search is None:
            self._search = self._searched(self._limit)
        return self._search[self._heaps]

    def moves(self) -> Iterator[Move]:
        """Return every legal move, heap by heap.

        Returns
        -------
        Iterator[Move]
            The moves come one at a time, since a huge heap may have as many moves as stones.

        Examples
        --------
        >>> from gamecore import heaps
        >>> [move.leaves for move in heaps.kayles().position(3).moves()]
        [(2,), (1,), (1, 1)]
        """
        heaps = enumerate(self._heaps)
        return (Move(i, size, left) for i, (game, size) in heaps for left in game._options(size))

    def winning_moves(self) -> Iterator[Move]:
        """Return the moves that leave the opponent a lost position.

        Returns
        -------
        Iterator[Move]
            The moves, one at a time. A lost position has none.

        Raises
        ------
        LimitError
            If `outcome` would.

        Examples
        --------
        >>> from gamecore import heaps
        >>> list(heaps.nim().position(7, 4).winning_moves())
        [Move(heap=0, size=7, leaves=(4,))]
        """
        moves = () if self._lost else self._evaluated().winning_moves(self._heaps)
        return (Move(index, self._heaps[index][1], left) for index, left in moves)

    def play(self, move: Move) -> Position:
        """Return the position after a move.

        Parameters
        ----------
        move
            A legal move, such as one from `moves` or `winning_moves`.

        Returns
        -------
        Position
            The heaps that the move leaves stand in the place of the old heap. An emptied heap
            keeps its place, with size 0.

        Raises
        ------
        InputError
            If the move is not legal here.

        Examples
        --------
        >>> from gamecore import heaps
        >>> position = heaps.nim().position(2, 2, 5)
        >>> position.play(next(position.winning_moves())).sizes
        (2, 2, 0)
        """
        if not self._is_legal(move):
            raise InputError(f"{brief(move)} is not a legal move here")
        return self._after(move)

    def _is_legal(self, move: Move) -> bool:
        return (
            isinstance(move, Move)
            and move.heap in range(len(self._heaps))
            and move.size == self._heaps[move.heap][1]
            and self._heaps[move.heap][0]._allows(move.size, _as_option(move.leaves))
        )

    def explain(self, *, lang: str = "en") -> str:
        """Say why the position is won or lost.

        Parameters
        ----------
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            A winning move, or the opponent's reply to each of the first ten moves. For several
            heaps in normal play, a last line gives their Grundy values.

        Raises
        ------
        InputError
            If the language is unknown.
        LimitError
            If `outcome` would.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.nim().position(7, 4).explain())
        (7, 4) is won (W): the move to (4, 4) leaves a lost position (rule 2).
        The heaps' Grundy values are 7, 4; their XOR is 3, and 0 means lost.
        """
        return self._explain(words_for(lang), str)

    def _explain(self, words: Words, name: Callable[[Position], str]) -> str:
        """Explain the outcome. `name` writes a position, which a race shows as its total."""

        def winning_reply(position: Position) -> list[str]:
            move = next(position.winning_moves(), None)
            return [] if move is None else [name(position._after(move))]

        outcome = self.outcome
        if next(self.moves(), None) is None:
            return explain_end(words, name(self), outcome, declared=False)
        if outcome is Outcome.WIN:
            text = explain_move(words, name(self), outcome, *winning_reply(self))
        else:
            after = map(self._after, self.moves())
            text = explain_loss(words, name(self), ((name(to), winning_reply(to)) for to in after))
        if len(self._heaps) > 1 and not self._misere:
            values = words.listing(game._grundy(size) for game, size in self._heaps)
            text += "\n" + words("nim_sum", values, self._nim_sum)
        return text

    @cached_property
    def _nim_sum(self) -> int:
        return nim_sum(self._heaps)

    @cached_property
    def _lost(self) -> bool:
        return self._evaluated().is_lost(self._heaps) if self._misere else self._nim_sum == 0

    def _evaluated(self) -> Evaluator:
        """Return the evaluator that decides this position and all that follow from it."""
        if not self._misere:
            return ByGrundyValues()
        if self._search is not None:
            return BySearch(self._search)
        if self._evaluator is None:
            self._evaluator = misere_evaluator(self._heaps, self._searched, self._limit)
            if isinstance(self._evaluator, BySearch):
                self._search = self._evaluator.search
        return self._evaluator

    def _searched(self, limit: int) -> SumSearch:
        return SumSearch([self._heaps], (game for game, _ in self._heaps), self._misere, limit)

    def _after(self, move: Move) -> Position:
        """Return the position after a move that is known to be legal."""
        parts = [(self._heaps[move.heap][0], size) for size in move.leaves or (0,)]
        heaps = (*self._heaps[: move.heap], *parts, *self._heaps[move.heap + 1 :])
        after = Position(heaps, misere=self._misere, limit=self._limit)
        after._search, after._evaluator = self._search, self._evaluator
        return after


def _checked_heap(heap: Heap) -> Heap:
    if not (isinstance(heap, tuple | list) and len(heap) == 2 and isinstance(heap[0], BaseGame)):
        raise InputError(f"a heap is a pair (game, size), not {brief(heap)}")
    return heap[0], whole_number(heap[1], "a heap")


def _as_option(leaves: Iterable[int]) -> Option:
    """Return the heaps that a user's move leaves, without empty ones and largest first."""
    if not isinstance(leaves, tuple | list):
        raise InputError(f"a move leaves a tuple of heaps, not {brief(leaves)}")
    sizes = (whole_number(size, "a heap") for size in leaves)
    return tuple(sorted(filter(None, sizes), reverse=True))
