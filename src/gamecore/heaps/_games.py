"""The functions that make heap games, and a class for each kind of game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import DEFAULT_LIMIT, brief, position_limit, require_function, whole_number
from gamecore._pickles import Picklable, as_call
from gamecore.errors import InputError, LimitError
from gamecore.graph._solvers.splitting import SplittingRule
from gamecore.heaps._base import Option
from gamecore.heaps._game import Game
from gamecore.heaps._period import Period
from gamecore.heaps._rules import Removals, octal_rules, subtraction_rules
from gamecore.heaps._table import GrundyTable

Rule = Callable[[int], Iterable[int | tuple[int, ...] | list[int]]]


def subtraction(amounts: Iterable[int]) -> Game:
    """Return the game in which a move takes one of the given amounts from a heap.

    Parameters
    ----------
    amounts
        Whole numbers from 1 up. Their order and any repeats do not matter.

    Returns
    -------
    Game
        The subtraction game.

    Raises
    ------
    InputError
        If there is no amount, or one is not a whole number from 1 up.
    LimitError
        If there are more than 1,000,000 amounts.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.subtraction([1, 3, 4]).table(10).tolist()
    [0, 1, 0, 1, 2, 3, 2, 0, 1, 0, 1]
    """
    rules = subtraction_rules(amounts)
    return _TakeAndBreak(f"subtraction({brief(list(rules.takes))})", rules)


def octal(code: str) -> Game:
    """Return the take-and-break game with the given octal code.

    Parameters
    ----------
    code
        Text such as ``"0.77"``. Digit k after the point says what may be left of a heap when k
        stones are taken from it. It is a sum of 1 for nothing, 2 for one heap and 4 for two heaps.
        A 4 before the point lets a move split a heap without taking any stones.

    Returns
    -------
    Game
        The octal game.

    Raises
    ------
    InputError
        If the code is not text of that form.
    LimitError
        If it has more than 1,000 digits after the point.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.octal("0.07").period()
    Period(start=53, length=34)
    """
    rules = octal_rules(code)
    return _TakeAndBreak(f"octal({brief(code.strip())})", rules)


def custom(rule: Rule, *, limit: int = DEFAULT_LIMIT) -> Game:
    """Return the heap game whose moves a function gives.

    The function is asked only about heaps that can be reached from those in question. No theorem
    covers such a game, so it has no proved period.

    Parameters
    ----------
    rule
        ``rule(n)`` returns or yields what each move leaves of a heap of ``n >= 1`` stones: a size,
        or a tuple of sizes. Each size must be smaller than `n`.
    limit
        The most heaps that one question may need, 10,000,000 by default. A question that needs
        more raises `LimitError`.

    Returns
    -------
    Game
        The game. Its methods raise `InputError` when the rule gives something that is not a
        smaller heap.

    Raises
    ------
    InputError
        If `rule` is not a function, or `limit` is not a whole number from 1 up.
    LimitError
        If `limit` is above 500,000,000.

    Examples
    --------
    A move takes at most half of the stones:

    >>> from gamecore import heaps
    >>> halves = heaps.custom(lambda n: [n - k for k in range(1, n // 2 + 1)])
    >>> [n for n in range(40) if halves.grundy(n) == 0]
    [0, 1, 3, 7, 15, 31]
    """
    require_function(rule, "rule")
    return _Custom(rule, position_limit(limit))


def nim() -> Game:
    """Return Nim, in which a move takes any number of stones from one heap.

    Returns
    -------
    Game
        Nim. Its heaps may have any size, in misère play too.

    Examples
    --------
    >>> from gamecore import heaps
    >>> list(heaps.nim().position(3, 4, 5).winning_moves())
    [Move(heap=0, size=3, leaves=(1,))]
    """
    return _NIM


def kayles() -> Game:
    """Return Kayles, in which a move knocks down one pin of a row, or two neighbouring pins.

    Returns
    -------
    Game
        The octal game 0.77.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.kayles().table(10).tolist()
    [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2]
    """
    return _TakeAndBreak("kayles()", octal_rules("0.77"))


def dawson() -> Game:
    """Return Dawson's chess. Dawson's Kayles is another game, ``octal("0.07")``.

    Returns
    -------
    Game
        The octal game 0.137.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.dawson().table(10).tolist()
    [0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3]
    """
    return _TakeAndBreak("dawson()", octal_rules("0.137"))


def grundys_game() -> Game:
    """Return Grundy's game, in which a move splits a heap into two unequal heaps.

    Returns
    -------
    Game
        Grundy's game. It has no proved period, so a heap may have at most 100,000,000 stones.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.grundys_game().table(10).tolist()
    [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0]
    """
    return _TakeAndBreak("grundys_game()", Removals(splits=(0,), unequal=True))


class _TakeAndBreak(Game, Picklable):
    """A subtraction game, an octal game or Grundy's game, whose values a kernel tabulates.

    Games with the same rules are equal whatever their names, and so share their misère quotients.
    """

    _own_attributes = "_can_split _misere_table _name _rules _table"

    def __init__(self, name: str, rules: Removals) -> None:
        super().__init__(name)
        self._rules = rules
        self._can_split = bool(rules.splits)
        self._table = GrundyTable(rules)
        # A split makes a sum, whose misère outcome does not follow from a table of single heaps.
        self._misere_table = None if rules.splits else GrundyTable(rules, misere=True)

    def _as_call(self) -> tuple[Any, ...]:
        return as_call("heaps._restore_game", self._name, **vars(self._rules))

    def _init_from_release(self, old: dict[str, Any]) -> None:
        _TakeAndBreak.__init__(self, old["_name"], old["_rules"])

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _TakeAndBreak) and self._rules == other._rules)

    def __hash__(self) -> int:
        # Hashing all the amounts, of which there can be a million, would slow every lookup.
        return self._rules.largest

    @property
    def _periodic_rules(self) -> Removals | None:
        return None if self._rules.unequal else self._rules

    def _grundy(self, heap: int) -> int:
        return self._table.value(heap)

    def _values(self, last: int) -> NDArray[Any]:
        return self._table.values(last)

    def _period(self, up_to: int | None, misere: bool = False) -> Period | None:
        table = self._misere_table if misere else self._table
        return None if table is None else table.period(up_to)

    def _lost_alone(self, heap: int) -> bool | None:
        return None if self._misere_table is None else self._misere_table.value(heap) == 0

    def _misere_losses(self, last: int) -> NDArray[np.bool_] | None:
        return None if self._misere_table is None else self._misere_table.values(last) == 0

    def _options(self, heap: int) -> Iterator[Option]:
        yield from self._rules.unsplit_options(heap)
        for stones, most in self._rules.split_ranges(heap):
            yield from ((stones - small, small) for small in range(1, most + 1))

    def _allows(self, heap: int, option: Option) -> bool:
        if len(option) != 2:
            return option in self._rules.unsplit_options(heap)
        ranges = self._rules.split_ranges(heap)
        return any(sum(option) == stones and option[1] <= most for stones, most in ranges)

    def _options_with_value(self, heap: int, value: int) -> Iterator[Option]:
        yield from (
            left for left in self._rules.unsplit_options(heap) if self._option_value(left) == value
        )
        for stones, most in self._rules.split_ranges(heap):
            for small in self._table.splits_with_value(stones, most, value):
                yield stones - small, small


def _restore_game(name: str, **removals: Any) -> Game:
    """Pickles name this function, as one of gamecore.heaps, so its name and arguments must stay."""
    return _TakeAndBreak(name, Removals(**removals))


class _Nim(Game):
    """Nim, which needs no table: a heap's Grundy value is its size."""

    _is_nim = True
    _can_split = False

    def __reduce__(self) -> tuple[Any, ...]:
        return as_call("heaps.nim")

    def _grundy(self, heap: int) -> int:
        return heap

    def _values(self, last: int) -> NDArray[Any]:
        return np.arange(last + 1, dtype=np.int32)

    def _misere_losses(self, last: int) -> NDArray[np.bool_]:
        return np.isin(self._values(last), [1])

    def _options(self, heap: int) -> Iterator[Option]:
        return ((left,) if left else () for left in range(heap - 1, -1, -1))

    def _allows(self, heap: int, option: Option) -> bool:
        return len(option) < 2 and sum(option) < heap

    def _options_with_value(self, heap: int, value: int) -> Iterator[Option]:
        if value < heap:
            yield (value,) if value else ()


_NIM = _Nim("nim()")


class _Custom(Game, Picklable):
    """A game given by the user's function, solved as `gamecore.graph` solves games that split."""

    # `_known` is left out, so that the values found so far are pickled as a user's attribute is.
    _own_attributes = "_limit _name _rule"

    def __init__(self, rule: Rule, limit: int) -> None:
        super().__init__(f"custom({getattr(rule, '__name__', 'rule')})")
        self._rule, self._limit = rule, limit
        self._known = {0: 0}

    def _as_call(self) -> tuple[Any, ...]:
        return as_call("heaps.custom", self._rule, limit=self._limit)

    def _init_from_release(self, old: dict[str, Any]) -> None:
        self._name, self._rule, self._limit = old["_name"], old["_rule"], old["_limit"]

    def _grundy(self, heap: int) -> int:
        value = self._known.get(heap)
        return self._solve([heap])[heap] if value is None else value

    def _values(self, last: int) -> NDArray[Any]:
        if last > self._limit:
            raise _too_many_heaps(self._limit)
        heaps = range(last + 1)
        return np.fromiter(map(self._solve(heaps).__getitem__, heaps), np.int32)

    def _solve(self, heaps: Sequence[int]) -> dict[int, int]:
        """Return the known Grundy values, which then include those of `heaps`."""
        known, was_used = self._known, len(self._known) > 1
        try:
            self._splitting_rule().solve(known, heaps)
        except LimitError:
            if not was_used:
                raise
            # The heaps of earlier calls must not use up the limit of this one.
            self._known = {0: 0}
            return self._solve(heaps)
        return known

    def _options(self, heap: int) -> Iterator[Option]:
        # Not a generator, which would turn the rule's own StopIteration into another error.
        options = self._splitting_rule().options(heap) if heap else []
        # The rule may give empty heaps, parts in any order, and the same option twice.
        return iter(dict.fromkeys(tuple(sorted(filter(None, o), reverse=True)) for o in options))

    def _splitting_rule(self) -> SplittingRule:
        return SplittingRule(self._rule, None, self._limit, _checked_option, _too_many_heaps)


def _too_many_heaps(limit: int) -> LimitError:
    return LimitError(
        f"the rule is needed for more than the limit of {limit:,} heaps; raise custom's limit="
    )


def _checked_option(heap: int, option: Any) -> Option:
    """Return what the user's rule gave for one move as a tuple of smaller heaps."""
    place = f"a heap that rule({brief(heap)}) leaves"
    given = option if isinstance(option, tuple | list) else [option]
    parts = tuple(whole_number(part, place) for part in given)
    if max(parts, default=0) >= heap:
        raise InputError(
            f"{place} must be smaller than that, not {brief(max(parts))}; "
            "gamecore.graph solves games whose heaps can stay or grow"
        )
    return parts
