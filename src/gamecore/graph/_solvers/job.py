"""What both solvers share: threads, the limits on positions and memory, and progress."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import too_many_positions
from gamecore._machine import free_memory
from gamecore._workers import Workers
from gamecore.errors import LimitError
from gamecore.graph._nodes.index import Keys
from gamecore.graph._rules.compiled import Rules, move_buffer
from gamecore.graph._values.table import Segment, Table, merged

Progress = Callable[[str, int, int | None], object]
States = NDArray[np.int16]

DRAWN = -2  # among the States of `Calls.expand`
MOVES_AT_ONCE = 1 << 19
_SECONDS_BETWEEN_REPORTS = 0.1
_SPARE_BYTES = 64 << 20  # for each thread: what it may take between two looks at the memory
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _StoppedError(Exception):
    """Ends a thread's piece of work once another thread has failed."""


class Job:
    def __init__(
        self, rules: Rules, workers: Workers, limit: int, progress: Progress | None
    ) -> None:
        self.rules, self.threads, self.limit = rules, workers.threads, limit
        self.found = 0
        self._workers, self._progress = workers, progress
        self._caller, self._lock = threading.get_ident(), threading.Lock()
        self._own = threading.local()
        self._stopped = False
        self.begin("exploring", None)

    def begin(self, stage: str, total: int | None) -> None:
        self._stage, self._done, self._total = stage, 0, total
        self._next_report = 0.0
        self.advance(0)

    def advance(self, count: int) -> None:
        """Any thread may call this, and must do so often. Only the caller's thread reports."""
        if self._stopped:
            raise _StoppedError
        with self._lock:
            self._done += count
        if threading.get_ident() == self._caller and time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            if self._progress is not None:
                self._progress(self._stage, self._done, self._total)
            if self._done:
                self._require_free(0)

    def finish(self) -> None:
        if self._progress is not None:
            self._progress(self._stage, self.found, self.found)

    def count(self, found: int) -> None:
        self.found = found
        if found > self.limit:
            raise too_many_positions(self.limit)

    def require_memory(self, size: int) -> None:
        """Before an allocation. Small ones are left to the regular look in `advance`."""
        if size > _SPARE_BYTES // 4:
            self._require_free(size)

    def short_of_memory(self) -> LimitError:
        return LimitError(f"not enough memory, with {self.found:,} positions found")

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        def guarded(item: _Item) -> Any:
            try:
                return work(item)
            except _StoppedError:
                return None  # the thread that failed raises its own error
            except BaseException:
                self._stopped = True
                raise

        try:
            return self._workers.map(guarded, items)
        except BaseException:
            self._stopped = True
            raise

    def buffer(self) -> Keys:
        """This thread's room for moves."""
        if not hasattr(self._own, "buffer"):
            self._own.buffer = move_buffer(MOVES_AT_ONCE)
        buffer: Keys = self._own.buffer
        return buffer

    def expand(self, positions: Keys) -> Iterator[tuple[slice, States, Keys]]:
        """A part of the positions at a time, with states and children that last until the next."""
        states, children, first = np.empty(len(positions), np.int16), self.buffer(), 0
        while first < len(positions):
            done, moves = self.rules.calls.expand(
                positions[first:], states[first:], children, MOVES_AT_ONCE
            )
            part = slice(first, first + done)
            yield part, states[part], children[:moves]
            first += done
            self.advance(done)

    def table(self, segments: list[Segment]) -> Table:
        self.begin("packing", self.found)
        return merged(segments, True, self.map, self.advance)

    def _require_free(self, size: int) -> None:
        if free_memory() < size + _SPARE_BYTES * min(self.threads, 8):
            raise self.short_of_memory()
