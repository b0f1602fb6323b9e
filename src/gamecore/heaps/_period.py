"""Proves that a table of Grundy values repeats for ever."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._pickles import as_fields
from gamecore.heaps._rules import Removals

# How many values the search for a repeat matches at first.
_FIRST_NEEDLE = 64


@dataclass(frozen=True)
class Period:
    """A proved period: heap ``n + length`` is like heap ``n`` for every ``n >= start``.

    The two have the same Grundy value or, in a `MisereQuotient`, the same class.

    Attributes
    ----------
    start
        The least heap from which the values repeat, which is also called the preperiod.
    length
        The least number of heaps after which they repeat.

    Examples
    --------
    >>> from gamecore import heaps
    >>> heaps.subtraction([1, 3, 4]).period()
    Period(start=0, length=7)
    """

    start: int
    length: int

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("heaps.Period", self)

    def _reduce_heap(self, heap: int) -> int:
        """Return the least heap that the period makes equal to this one."""
        return heap if heap < self.start else self.start + (heap - self.start) % self.length


def repeat_splits(found: list[int], period: Period, most: int) -> Iterator[int]:
    """Yield the smaller parts, up to `most`, of all the splits whose values have some property.

    `found` lists those up to `period.start + period.length`. If `most` is past that, then so is
    every larger part. Moving `period.length` stones from the larger part to a smaller one that is
    in the cycle then changes neither value, so the property repeats with the period.
    """
    yield from (part for part in found if part <= period.start)
    if repeating := [part for part in found if part > period.start]:
        for shift in range(0, most, period.length):
            yield from (part + shift for part in repeating if part + shift <= most)


def prove_period(backwards: NDArray[np.uint16], rules: Removals) -> Period | None:
    """Return the period that a table proves, if any. `backwards` runs from the last heap to 0.

    Let a move remove at most k stones. Without splits, a value depends on the k values before it,
    so k + 1 repeats in a row go on for ever. With splits, Guy and Smith's theorem asks that
    G(n + p) = G(n) for s <= n < 2s + p + k, with s >= 1; in a table of N heaps that is a run of
    (N + k) / 2 repeats that ends at the last heap and leaves out heap 0.
    """
    size = len(backwards)
    if rules.splits:
        repeat = _first_repeat(backwards[:-1], (size + rules.largest + 1) // 2)
    else:
        repeat = _first_repeat(backwards, rules.largest + 1)
    if repeat is None:
        return None
    # The run of repeats, followed back from the last heap, ends where the period starts.
    return Period(size - repeat - _run_length(backwards, repeat), repeat)


def _first_repeat(values: NDArray[np.uint16], needed: int) -> int | None:
    """Return the least shift at which the first `needed` values occur again, or None."""
    if needed >= len(values):
        return None
    text = values.tobytes()
    # This is a substring search, with two bytes to a value, so a match at an odd offset is false.
    # A short needle is cheap to prepare and nearly always fails. It grows after a partial match,
    # so that a table that nearly repeats is not compared in full again and again.
    needle, offset = min(needed, _FIRST_NEEDLE), 2
    while (
        offset := text.find(text[: 2 * needle], offset, 2 * (len(values) - needed + needle))
    ) > 0:
        if offset % 2 == 0:
            run = _run_length(values, offset // 2)
            if run >= needed:
                return offset // 2
            needle = min(needed, 2 * run)
        offset += 1
    return None


def _run_length(values: NDArray[np.uint16], shift: int) -> int:
    """Return how many of the first values equal the one that comes `shift` places later."""
    differs = values[shift:] != values[:-shift]
    first = int(differs.argmax())
    return first if differs[first] else len(differs)
