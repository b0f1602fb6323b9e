"""Claims, patterns and formulas for a game whose positions have all been listed."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from operator import index
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.claims import Verdict, check_claim, read_claim
from gamecore._teaching.fit import Fit, find_formula
from gamecore._teaching.pattern import Pattern, suggest_pattern
from gamecore.errors import InputError, LimitError

P = TypeVar("P")

_MOST_CHECKED = 20_000_000
_MOST_IN_PATTERN = 100_000_000


class Solved(Collection[P]):
    """The teaching methods of a solution. Both arrays are in the order of iteration."""

    @property
    @abstractmethod
    def outcomes(self) -> NDArray[np.int8]: ...

    @property
    @abstractmethod
    def grundy_values(self) -> NDArray[Any]: ...

    def check(self, claim: str | Callable[[P], object]) -> Verdict:
        """Test "lost when n % 4 == 0", "grundy == a ^ b", or a function that tells the lost."""
        read = read_claim(claim)
        return check_claim(read, self._labelled(read.uses_grundy)())

    def pattern(self) -> Pattern | None:
        """A rule on remainders that fits the lost positions, which must be whole numbers."""
        self._require_at_most(_MOST_IN_PATTERN)
        try:
            numbers = np.fromiter(map(index, self), np.int64, len(self))  # type: ignore[arg-type]
        except (TypeError, OverflowError):
            raise InputError(
                "a pattern needs positions that are whole numbers below 2**63; "
                "formula() takes pairs and triples too"
            ) from None
        order = numbers.argsort()
        return suggest_pattern(numbers[order], self.outcomes[order] < 0)

    def formula(self, *, grundy: bool = False) -> Fit:
        """The simplest formula for the lost positions, or with `grundy` for the Grundy values.

        Positions must be whole numbers or tuples of them. The result is false if nothing fits.
        """
        return find_formula(self._labelled(bool(grundy)), bool(grundy))

    def _require_at_most(self, most: int) -> None:
        if len(self) > most:
            raise LimitError(f"rules are tested on at most {most:,} positions, not {len(self):,}")

    def _labelled(self, grundy: bool) -> Callable[[], Iterator[tuple[P, int]]]:
        self._require_at_most(_MOST_CHECKED)
        labels = self.grundy_values if grundy else self.outcomes
        positions = list(self)
        order = _smallest_first(positions)
        return lambda: ((positions[i], labels.item(i)) for i in order)


def _smallest_first(positions: list[Any]) -> list[int]:
    """Tuples of numbers go by their sum; positions that have no order stay as they are."""
    order = list(range(len(positions)))
    with suppress(TypeError):
        order = sorted(order, key=positions.__getitem__)
        if all(isinstance(position, tuple) for position in positions):
            order = sorted(order, key=lambda i: sum(positions[i]))
    return order
