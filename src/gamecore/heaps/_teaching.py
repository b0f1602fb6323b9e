"""Tables, claims, patterns and formulas for a heap game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore._teaching.chart import Chart, require_chart_size
from gamecore._teaching.claims import Verdict, check_claim, read_claim
from gamecore._teaching.fit import Fit, find_formula
from gamecore._teaching.formula import Cycle, Formula, common_cycle
from gamecore._teaching.pattern import Pattern, exact_pattern, suggest_pattern
from gamecore._teaching.words import words_for
from gamecore.errors import InputError, LimitError
from gamecore.value import Outcome

MAX_CHECKED = 5_000_000
MAX_CLAIM_HEAPS = 12
# Default bounds: for a lone heap, for the positions of several, and for the stones in a search.
_HEAPS_CHECKED = 1000
_POSITIONS_CHECKED = 5000
_STONES_SEARCHED = 30
# A period is looked for at least this far, since it turns a check into a proof.
_PERIOD_SOUGHT = 20_000
_BATCH = 4096


class TeachingMethods(ABC):
    """The teaching methods of `heaps.Game`, and what they need of it."""

    @abstractmethod
    def _values(self, last: int) -> NDArray[Any]:
        """The Grundy values of heaps 0 to `last`."""

    @abstractmethod
    def _losses(self, lasts: list[int], misere: bool) -> NDArray[np.bool_]:
        """Whether each position is lost, in the order of `product` over heaps 0 to each last."""

    @abstractmethod
    def _needs_search(self, heaps: int) -> bool:
        """Whether misere play with this many heaps takes a search."""

    @abstractmethod
    def _period(self, up_to: int | None) -> Any:
        """The `start` and `length` of the Grundy values' proved period, or None."""

    @abstractmethod
    def _outcome_cycle(self, up_to: int, misere: bool) -> Cycle | None:
        """How the outcome of a lone heap is proved to repeat."""

    def chart(
        self,
        n: int,
        second: int | None = None,
        *,
        misere: bool = False,
        grundy: bool | None = None,
        lang: str = "en",
    ) -> Chart:
        """The labels of heaps 0 to `n`, or with `second` a grid of two heaps.

        By default a strip of normal play shows the Grundy values, and a grid does not.
        """
        words = words_for(lang)
        lasts = [whole_number(size, "a heap") for size in ([n] if second is None else [n, second])]
        require_chart_size((lasts[0] + 1) * (1 if second is None else lasts[1] + 1))
        columns = {}
        if grundy or (grundy is None and not misere):
            columns["grundy"] = self._labels(lasts, misere, grundy=True).tolist()
        outcomes = self._labels(lasts, misere, grundy=False).tolist()
        ranges = [range(last + 1) for last in lasts]
        positions = ranges[0] if second is None else list(product(*ranges))
        axes = words("heap_number", 1), words("heap_number", 2)
        return Chart(
            positions, outcomes, columns, (), None, lang, axes=axes, grundy_in_grid=bool(grundy)
        )

    def check(
        self,
        claim: str | Callable[..., object],
        *,
        heaps: int = 1,
        up_to: int | None = None,
        misere: bool = False,
    ) -> Verdict:
        """Test "lost when n % 4 == 0", "grundy == n % 4", or a function that tells lost heaps.

        Several heaps are a, b, c and so on. A claim in text about one heap is proved for all heaps
        when both it and the game are known to repeat.
        """
        lasts, read = self._bounds(up_to, heaps, misere), read_claim(claim)
        if len(lasts) > 1 and callable(claim):
            read = read._replace(condition=lambda sizes: claim(*sizes))
        proves = False
        if len(lasts) == 1 and isinstance(read.condition, Formula):
            own = read.condition.cycle()
            cycle = own and common_cycle([own, self._cycle(lasts[0], misere, read.uses_grundy)])
            if cycle is not None and sum(cycle) <= MAX_CHECKED:
                # Past one common cycle, both the claim and the game only repeat themselves.
                lasts, proves = [sum(cycle)], True
        labels = self._labels(lasts, misere, read.uses_grundy)
        verdict = check_claim(read, _smallest_first(lasts, labels))
        return replace(verdict, proved=True, bound=None) if proves else verdict

    def pattern(self, *, up_to: int | None = None, misere: bool = False) -> Pattern | None:
        """The rule on remainders for lost heaps: proved from a period, or else suggested.

        Where there is none, `formula` tries other kinds of rule, and says what it saw.
        """
        (last,) = self._bounds(up_to, 1, misere)
        if cycle := self._cycle(last, misere, grundy=False):
            return exact_pattern(self._losses([sum(cycle) - 1], bool(misere)), cycle.start)
        return suggest_pattern(np.arange(last + 1), self._losses([last], bool(misere)))

    def formula(
        self,
        *,
        grundy: bool = False,
        heaps: int = 1,
        up_to: int | None = None,
        misere: bool = False,
    ) -> Fit:
        """The simplest formula for the lost positions, or with `grundy` for the Grundy values.

        The result is false if nothing fits. It is proved when `check` can prove it.
        """
        lasts = self._bounds(up_to, heaps, misere)
        labels = self._labels(lasts, misere, grundy)
        return find_formula(
            lambda: _smallest_first(lasts, labels),
            bool(grundy),
            (lambda claim: self.check(claim, up_to=up_to, misere=misere)) if heaps == 1 else None,
        )

    def _bounds(self, up_to: int | None, heaps: int, misere: bool) -> list[int]:
        """The largest size of each heap."""
        heaps = whole_number(heaps, "the number of heaps", 1, MAX_CLAIM_HEAPS)
        if up_to is not None:
            last = whole_number(up_to, "the largest heap to look at", 0, MAX_CHECKED)
        elif misere and self._needs_search(heaps):
            last = _STONES_SEARCHED // heaps
        elif heaps == 1:
            last = _HEAPS_CHECKED
        else:
            last = max(1, int(_POSITIONS_CHECKED ** (1 / heaps)) - 1)
        if heaps > 1 and (last + 1) ** heaps > MAX_CHECKED:
            raise LimitError(f"a check is limited to {MAX_CHECKED:,} positions; lower the bound")
        return [last] * heaps

    def _cycle(self, last: int, misere: bool, grundy: bool) -> Cycle | None:
        sought = max(last, _PERIOD_SOUGHT)
        if not grundy:
            return self._outcome_cycle(sought, bool(misere))
        period = self._period(sought)
        return None if period is None else Cycle(period.start, period.length)

    def _labels(self, lasts: list[int], misere: bool, grundy: bool) -> NDArray[Any]:
        """Each position's Grundy value, or else its `Outcome.value`."""
        if not grundy:
            return np.where(
                self._losses(lasts, bool(misere)), Outcome.LOSS.value, Outcome.WIN.value
            )
        if misere:
            raise InputError("Grundy values do not decide misere play")
        return reduce(np.bitwise_xor.outer, [self._values(last) for last in lasts]).ravel()


def _smallest_first(lasts: list[int], labels: NDArray[Any]) -> Iterator[tuple[Any, int]]:
    """The labelled positions by their sum, made a batch at a time to save memory."""
    ranges = [np.arange(last + 1, dtype=np.int32) for last in lasts]
    order = reduce(np.add.outer, ranges).ravel().argsort(kind="stable")
    for first in range(0, len(order), _BATCH):
        batch = order[first : first + _BATCH]
        sizes = [each.tolist() for each in np.unravel_index(batch, tuple(map(len, ranges)))]
        positions = sizes[0] if len(lasts) == 1 else zip(*sizes, strict=True)
        yield from zip(positions, labels[batch].tolist(), strict=True)
