"""The kinds of heap game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import (
    DEFAULT_LIMIT,
    brief,
    position_limit,
    require_function,
    whole_number,
)
from gamecore._pickles import as_call
from gamecore.errors import InputError, LimitError
from gamecore.graph._internal import SplittingRule
from gamecore.heaps._game import Game
from gamecore.heaps._period import Period
from gamecore.heaps._rules import Removals, octal_rules, subtraction_rules
from gamecore.heaps._ruleset import Option
from gamecore.heaps._table import GrundyTable

Rule = Callable[[int], Iterable[int | tuple[int, ...] | list[int]]]


def subtraction(amounts: Iterable[int]) -> Game:
    """A move takes one of these amounts from a heap."""
    rules = subtraction_rules(amounts)
    return _TakeAndBreak(f"subtraction({brief(list(rules.takes))})", rules)


def octal(code: str) -> Game:
    """Digit k of the code adds up what taking k stones may leave: 1 nothing, 2 one heap, 4 two."""
    rules = octal_rules(code)
    return _TakeAndBreak(f"octal({brief(code.strip())})", rules)


def custom(rule: Rule, *, limit: int = DEFAULT_LIMIT) -> Game:
    """`rule(n)` yields what each move leaves of a heap of n >= 1: a size, or a tuple of sizes.

    Each heap that is left must be smaller than n. More than `limit` heaps raise LimitError.
    """
    require_function(rule, "rule")
    return _Custom(rule, position_limit(limit))


def nim() -> Game:
    """Take any number of stones from one heap."""
    return _NIM


def kayles() -> Game:
    """Knock down one pin or two neighbours in a row: the octal game 0.77."""
    return _TakeAndBreak("kayles()", octal_rules("0.77"))


def dawson() -> Game:
    """Dawson's chess, the octal game 0.137. Dawson's Kayles is `octal("0.07")`."""
    return _TakeAndBreak("dawson()", octal_rules("0.137"))


def grundys_game() -> Game:
    """Split a heap into two unequal heaps."""
    return _TakeAndBreak("grundys_game()", Removals(splits=(0,), unequal=True))


class _TakeAndBreak(Game):
    def __init__(self, name: str, rules: Removals) -> None:
        super().__init__(name)
        self._rules = rules
        self._can_split = bool(rules.splits)
        self._table = GrundyTable(rules)
        self._misere_table = None if rules.splits else GrundyTable(rules, misere=True)

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self._rules
        removals = rules.clears, rules.takes, rules.splits, rules.unequal
        # Any game of this class will do as the object that takes the state.
        return *as_call("heaps.kayles"), {"name": self._name, "removals": removals}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "name" in state:
            _TakeAndBreak.__init__(self, state["name"], Removals(*state["removals"]))
        else:  # The first two releases pickled the attributes.
            _TakeAndBreak.__init__(self, state["_name"], state["_rules"])

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _TakeAndBreak) and self._rules == other._rules)

    def __hash__(self) -> int:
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
        yield from self._rules.whole_options(heap)
        for stones, most in self._rules.split_ranges(heap):
            yield from ((stones - small, small) for small in range(1, most + 1))

    def _allows(self, heap: int, option: Option) -> bool:
        if len(option) != 2:
            return option in self._rules.whole_options(heap)
        ranges = self._rules.split_ranges(heap)
        return any(sum(option) == stones and option[1] <= most for stones, most in ranges)

    def _options_with_value(self, heap: int, value: int) -> Iterator[Option]:
        yield from (
            left for left in self._rules.whole_options(heap) if self._option_value(left) == value
        )
        for stones, most in self._rules.split_ranges(heap):
            for small in self._table.splits_with_value(stones, most, value):
                yield stones - small, small


class _Nim(Game):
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


class _Custom(Game):
    def __init__(self, rule: Rule, limit: int) -> None:
        super().__init__(f"custom({getattr(rule, '__name__', 'rule')})")
        self._rule, self._limit = rule, limit
        self._known = {0: 0}

    def __reduce__(self) -> tuple[Any, ...]:
        return *as_call("heaps.custom", self._rule, limit=self._limit), {"values": self._known}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "values" not in state:  # The first two releases pickled the attributes.
            self._name, self._rule, self._limit = state["_name"], state["_rule"], state["_limit"]
        self._known = state.get("values") or state["_known"]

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
            self._reader().solve(known, heaps)
        except LimitError:
            if not was_used:
                raise
            # The heaps of earlier calls must not use up the limit of this one.
            self._known = {0: 0}
            return self._solve(heaps)
        return known

    def _options(self, heap: int) -> Iterator[Option]:
        # Not a generator, which would turn the rule's own StopIteration into another error.
        options = self._reader().options(heap) if heap else []
        return iter(dict.fromkeys(tuple(sorted(filter(None, o), reverse=True)) for o in options))

    def _reader(self) -> SplittingRule:
        return SplittingRule(self._rule, None, self._limit, _checked_option, _too_many_heaps)


def _too_many_heaps(limit: int) -> LimitError:
    return LimitError(
        f"the rule is needed for more than the limit of {limit:,} heaps; raise custom's limit="
    )


def _checked_option(heap: int, option: Any) -> Option:
    place = f"a heap that rule({brief(heap)}) leaves"
    given = option if isinstance(option, tuple | list) else [option]
    parts = tuple(whole_number(part, place) for part in given)
    if max(parts, default=0) >= heap:
        raise InputError(
            f"{place} must be smaller than that, not {brief(max(parts))}; "
            "gamecore.graph solves games whose heaps can stay or grow"
        )
    return parts
