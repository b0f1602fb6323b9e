"""A table of Grundy values that grows on demand, until its period is proved."""

import os
import threading
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gamecore._native import kernel
from gamecore._progress import Meter
from gamecore.errors import LimitError
from gamecore.heaps._period import Period, prove_period, repeat_splits
from gamecore.heaps._rules import Removals
from gamecore.heaps._sparse_space import choose_sparse_space

MAX_TABLE_HEAP = 100_000_000
# Values are stored in 16 bits, and the AVX2 sieve reads them as signed.
MAX_VALUE = (1 << 15) - 1
# Where a search for a period ends by default. The work is a count, in splits tried, rather than
# a time, so that every machine gives the same answer.
SEARCH_HEAPS = 1 << 25
SEARCH_WORK = 15_000_000_000
# The kernel returns after this much work, so that progress is shown and Ctrl-C is noticed.
_SLICE_WORK = 30_000_000
# The fewest heaps by which the table grows between two attempts to prove a period.
_LEAST_STEP = 64


class GrundyTable:
    """The values of heaps 0 to `_size - 1`, and their period once it is proved.

    `_values` has them at its start, and `_backwards` has them in reverse at its end, as the kernel
    needs. One thread at a time grows the table, and values that are in it never change.

    With `misere`, a heap with no move has the value 1, and 0 still means lost. Such values do not
    add up by XOR, so they need rules that never split.
    """

    def __init__(self, rules: Removals, misere: bool = False) -> None:
        self._rules = rules
        self._misere = misere
        self._clears, self._takes, self._splits = (
            np.array([amount for amount in amounts if amount <= MAX_TABLE_HEAP], np.int64)
            for amounts in (rules.clears, rules.takes, rules.splits)
        )
        self._values = np.full(1, misere, np.uint16)
        self._backwards = self._values.copy()
        self._size = 1
        self._work = self._rare_count = 0
        self._choose_space()
        # No periodicity theorem covers unequal splits.
        self._provable = not rules.unequal and rules.largest < MAX_TABLE_HEAP
        self._period: Period | None = None
        self._next_proof = _LEAST_STEP
        self._search_size = SEARCH_HEAPS
        self._locks: dict[int, threading.Lock] = {}

    def value(self, heap: int) -> int:
        """Return the value of a heap, from the table or by the period."""
        if heap >= self._size:
            self._cover(heap)
            if self._period is not None:
                heap = self._period._reduce_heap(heap)
        return int(self._values[heap])

    def values(self, last: int) -> NDArray[np.uint16]:
        """Return the values of heaps 0 to `last`. The result may be a view of the table."""
        self._cover(last)
        if last < self._size or self._period is None:
            return self._values[: last + 1]
        start, length = self._period.start, self._period.length
        cycles = np.tile(self._values[start : start + length], (last - start) // length + 1)
        return np.concatenate([self._values[:start], cycles[: last + 1 - start]])

    def splits_with_value(self, stones: int, most: int, value: int) -> Iterator[int]:
        """Yield each smaller part, from 1 to `most`, whose split of `stones` has this value."""
        if not most:
            return
        period = self._cover(stones)
        if period is None or most <= period.start + period.length:
            values = self.values(stones)
            sums = values[1 : most + 1] ^ values[stones - most : stones][::-1]
            yield from (np.flatnonzero(sums == value) + 1).tolist()
            return
        start, length = period.start, period.length
        # The heap may be huge, so try the smaller parts to the end of the first cycle, with each
        # larger part reduced by the period, and repeat what is found.
        small = np.arange(1, start + length + 1)
        large = start + ((stones - start) % length - small) % length
        values = self.values(start + length)
        yield from repeat_splits(
            small[values[small] ^ values[large] == value].tolist(), period, most
        )

    def _cover(self, heap: int) -> Period | None:
        """Grow until `heap` can be answered; return the period if it is known by then."""
        if self._period is not None:
            return self._period
        if heap <= MAX_TABLE_HEAP:
            self._grow(heap + 1)
        elif self.period() is None:
            raise LimitError(
                f"no period is proved for this game, so heaps are limited to {MAX_TABLE_HEAP:,}"
            )
        return self._period

    def period(self, last: int | None = None) -> Period | None:
        """Return the period if heaps 0 to `last` prove it, however far the table has grown."""
        if not self._provable:
            return None
        self._grow(None if last is None else last + 1)
        size = self._search_size if last is None else last + 1
        with self._lock():
            # If the table is longer than was asked for, its further heaps must not help the proof,
            # or the answer would depend on earlier calls.
            if size < self._size:
                return prove_period(self._backwards[-size:], self._rules)
            self._try_proof()
            return self._period

    def _lock(self) -> threading.Lock:
        # Each process has its own lock, because a fork may copy one that another thread holds.
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _grow(self, size: int | None) -> None:
        """Grow to `size` heaps, or to the end of the default search, unless a period comes first.

        Proofs are tried and rare values are chosen at sizes that depend on the rules alone. So the
        work, and with it the end of the search, is the same in whatever steps the table is grown.
        """
        with self._lock(), Meter("heaps") as meter:
            while self._size < (end := size or self._search_size) and self._period is None:
                self._fill_slice(min(end, self._next_proof))
                meter.update(self._size)
                if self._size >= self._next_proof:
                    self._try_proof()
                    if self._period is None and self._space_is_stale():
                        self._choose_space()
                    self._next_proof = self._size + max(_LEAST_STEP, self._size // 8)

    def _try_proof(self) -> None:
        if self._provable and self._period is None:
            self._period = prove_period(self._backwards[-self._size :], self._rules)

    def _fill_slice(self, end: int) -> None:
        """Call the kernel once. It adds heaps below `end`, but may stop before it gets there."""
        if end > min(len(self._values), len(self._backwards)):
            self._make_room(min(2 * end, MAX_TABLE_HEAP + 1))
        space = self._space
        # The kernel stops when a value outgrows its arrays or the list of rare heaps is full.
        if self._values[self._size - 1] >= space.width or self._rare_count == len(space.heaps):
            self._choose_space()
        space, search_left = self._space, SEARCH_WORK - self._work
        self._size, self._rare_count, work = kernel("gamecore.heaps._mex.fill").fill(
            self._values,
            self._backwards,
            self._size,
            end,
            self._clears,
            self._takes,
            self._splits,
            self._rules.unequal,
            self._misere,
            space.is_rare,
            space.rare_values,
            space.heaps,
            space.heap_values,
            self._rare_count,
            space.sparse,
            np.empty(space.width + 1, np.uint8),
            np.empty(space.width + 1, np.uint16),
            search_left if 0 < search_left < _SLICE_WORK else _SLICE_WORK,
        )
        self._work += work
        # The default search for a period ends at the heap where its work ran out. The last argument
        # above makes the kernel stop exactly there.
        if self._work >= SEARCH_WORK:
            self._search_size = min(self._search_size, self._size)

    def _make_room(self, capacity: int) -> None:
        values, backwards = np.empty(capacity, np.uint16), np.empty(capacity, np.uint16)
        values[: self._size] = self._values[: self._size]
        backwards[-self._size :] = self._backwards[-self._size :]
        self._values, self._backwards = values, backwards

    def _space_is_stale(self) -> bool:
        """Return whether another mask may be better than the one in use.

        None is sought while no new rare heap turns up. Choosing reads the whole table, so it also
        waits until the table has doubled.
        """
        settled = self._space.sparse and self._rare_count == self._space.count
        return bool(self._rules.splits) and not settled and self._size >= 2 * self._chosen_at

    def _choose_space(self) -> None:
        if self._values[self._size - 1] > MAX_VALUE:
            raise LimitError(
                f"heap {self._size - 1:,} has a Grundy value above the limit of {MAX_VALUE:,}"
            )
        space = choose_sparse_space(self._values[: self._size], self._rules)
        self._space, self._rare_count, self._chosen_at = space, space.count, self._size


Table = GrundyTable  # Pickles of the first two releases know the class by this name.
