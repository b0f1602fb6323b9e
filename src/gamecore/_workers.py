"""The one place where threads are started."""

from __future__ import annotations

import _thread
import operator
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from gamecore.errors import InputError, LimitError

MOST_THREADS = 256
_PIECES_PER_THREAD = 4
_LEAST_PIECE = 64  # anything shorter is done before another thread has woken
_SECONDS_TO_START = 2
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def checked_threads(threads: int) -> int:
    try:
        count = operator.index(threads)
    except TypeError:
        raise InputError(f"threads must be a whole number, not {threads!r}") from None
    if count < 1:
        raise InputError(f"threads must be at least 1, not {count}")
    if count > MOST_THREADS:
        raise LimitError(f"{count} threads are more than the limit of {MOST_THREADS}")
    return count


class Workers:
    """Runs bounded pieces of work. The threads last for one `with` block, so a fork finds none.

    If the system refuses some of them, the others do the work, so no piece may wait for one that
    has not begun.
    """

    def __init__(self, threads: int) -> None:
        self.threads = checked_threads(threads)
        self._crew: _Crew | None = None

    def __enter__(self) -> Workers:
        if self.threads > 1:
            self._crew = _Crew()
        return self

    def __exit__(self, *_: object) -> None:
        if self._crew is not None:
            self._crew.dismiss()
            self._crew = None

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Each thread takes the next item until none is left.

        The caller is one of them: pieces last about a millisecond, and waking a thread for each
        would cost a good part of that.
        """
        waiting = deque(enumerate(items))
        results: dict[int, _Result] = {}

        def take_items(take: Callable[[], tuple[int, _Item]]) -> None:
            try:
                while item := _next_of(take):
                    results[item[0]] = work(item[1])
            finally:
                waiting.clear()  # after an error or Ctrl-C, the others stop too

        spare = min(self.threads, len(waiting)) - 1
        # From opposite ends, or two threads would each clear the same fresh page of memory.
        offers = self._crew.offer(lambda: take_items(waiting.pop), spare) if self._crew else []
        try:
            take_items(waiting.popleft)
        finally:
            errors = [error for offer in offers if (error := offer.withdraw())]
        if errors:
            raise errors[0]
        return [results[index] for index in range(len(results))]

    def over_ranges(self, work: Callable[[int, int], object], count: int, most: int) -> None:
        """Call `work(first, stop)` on pieces of range(count), each at most `most` long."""
        # Pieces differ in cost, so each thread gets several.
        pieces = 1 if self.threads == 1 else _PIECES_PER_THREAD * self.threads
        step = min(most, max(_LEAST_PIECE, -(-count // pieces)))
        self.map(lambda first: work(first, min(first + step, count)), range(0, count, step))


class _Offer:
    """Work that another thread may take up, until it is withdrawn."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._taken = _thread.allocate_lock()
        self._error: BaseException | None = None

    def take_up(self) -> None:
        if self._taken.acquire(blocking=False):
            try:
                self._work()
            except BaseException as error:
                self._error = error
            finally:
                self._taken.release()

    def withdraw(self) -> BaseException | None:
        """Waits if the work has begun. Returns what it raised."""
        self._taken.acquire()
        return self._error


class _Crew:
    """Threads that take up offers.

    A ThreadPoolExecutor loses track of the work for which it cannot start a thread, and
    Thread.start waits for ever if the new thread has no memory for its first call.
    """

    def __init__(self) -> None:
        from queue import SimpleQueue

        self._offers: SimpleQueue[_Offer | None] = SimpleQueue()
        self._shifts: list[_thread.LockType] = []  # each is held while its thread lives
        self._refused = False

    def offer(self, work: Callable[[], None], count: int) -> list[_Offer]:
        """To that many threads, or to as many as will start."""
        while len(self._shifts) < count and not self._refused:
            self._refused = not self._start_thread()
        offers = [_Offer(work) for _ in self._shifts[: max(0, count)]]
        for offer in offers:
            self._offers.put(offer)
        return offers

    def dismiss(self) -> None:
        self._offers.put(None)
        for shift in self._shifts:
            shift.acquire()

    def _start_thread(self) -> bool:
        try:
            started, shift = _thread.allocate_lock(), _thread.allocate_lock()
            started.acquire()
            _thread.start_new_thread(self._serve, (started, shift))
        except (RuntimeError, MemoryError):
            return False
        self._shifts.append(shift)
        return started.acquire(timeout=_SECONDS_TO_START)

    def _serve(self, started: _thread.LockType, shift: _thread.LockType) -> None:
        if shift.acquire(blocking=False):
            try:
                started.release()
                while offer := self._offers.get():
                    offer.take_up()
                    del offer  # it may hold a whole table
                self._offers.put(None)
            finally:
                shift.release()


def _next_of(take: Callable[[], _Item]) -> _Item | None:
    try:
        return take()
    except IndexError:
        return None
