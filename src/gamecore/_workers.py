"""The thread pool: the one place where solving threads are started."""

from __future__ import annotations

import mmap
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from gamecore._checks import whole_number

if TYPE_CHECKING:
    from queue import SimpleQueue

MOST_THREADS = 256
_PIECES_PER_THREAD = 4
_LEAST_PIECE = 64  # Anything shorter is done before another thread has woken.
_ROOM_FOR_A_THREAD = 32 << 20  # This covers the default stack on every system, and then some.
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def checked_threads(threads: int) -> int:
    """Return a caller's `threads` argument, if it is a whole number within the limit."""
    return whole_number(threads, "threads", 1, MOST_THREADS)


class Workers:
    """Runs bounded pieces of work on `threads` threads, of which the caller's is one.

    The other threads last for one `with` block, so a fork finds none. If the system refuses some
    of them, the rest do the work, so no piece may wait for one that has not begun. That is why
    this is no ThreadPoolExecutor, which loses track of a task when it cannot start a thread.
    """

    def __init__(self, threads: int) -> None:
        self.threads = checked_threads(threads)
        self._pool: list[threading.Thread] = []
        self._most_in_pool = 0

    def __enter__(self) -> Workers:
        if self.threads > 1:
            from queue import SimpleQueue  # scripts/sah.py has one thread, and must start quickly.

            self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
            self._most_in_pool = self.threads - 1
        return self

    def __exit__(self, *_: object) -> None:
        self._most_in_pool = 0
        if self._pool:
            self._tasks.put(None)
        while self._pool:
            self._pool.pop().join()

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Return `work(item)` for each item, in order.

        Each thread takes the next item until none is left. An item lasts about a millisecond, and
        waking a thread for each would cost a good part of that.
        """
        if not self._most_in_pool:
            return [work(item) for item in items]
        waiting = deque(enumerate(items))
        results: dict[int, _Result] = {}

        def take_items(take: Callable[[], tuple[int, _Item]]) -> None:
            try:
                while item := _next_of(take):
                    results[item[0]] = work(item[1])
            finally:
                waiting.clear()  # After an error or Ctrl-C, the other threads stop too.

        # The caller and the pool take from opposite ends. Neighbouring items often share a fresh
        # page of memory, which two threads would otherwise both have the system clear.
        tasks = [
            _Task(lambda: take_items(waiting.pop)) for _ in range(self._grow(len(waiting) - 1))
        ]
        try:
            for task in tasks:
                self._tasks.put(task)
            take_items(waiting.popleft)
        finally:
            errors = [error for task in tasks if (error := task.cancel_or_wait())]
        if errors:
            raise errors[0]
        return [results[index] for index in range(len(results))]

    def over_ranges(self, work: Callable[[int, int], object], count: int, most: int) -> None:
        """Call `work(first, stop)` on pieces of range(count), each at most `most` long."""
        # Pieces differ in cost, so each thread gets several.
        pieces = 1 if self.threads == 1 else _PIECES_PER_THREAD * self.threads
        step = min(most, max(_LEAST_PIECE, -(-count // pieces)))
        self.map(lambda first: work(first, min(first + step, count)), range(0, count, step))

    def _grow(self, wanted: int) -> int:
        """Start threads until the pool has `wanted`, and return how many of those there are."""
        while len(self._pool) < min(wanted, self._most_in_pool):
            try:
                # Under a cap on memory, a thread may get its stack and then die before its first
                # call, and Thread.start would wait for it for ever. So ask for the room first.
                mmap.mmap(-1, _ROOM_FOR_A_THREAD).close()
                thread = threading.Thread(target=_serve, args=(self._tasks,), daemon=True)
                thread.start()
                self._pool.append(thread)
            except (RuntimeError, MemoryError, OSError):
                self._most_in_pool = len(self._pool)
        return min(wanted, len(self._pool))


class _Task:
    """Work for a thread of the pool. Whoever takes the lock first runs it, or cancels it."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._claimed = threading.Lock()
        self._error: BaseException | None = None

    def run(self) -> None:
        if self._claimed.acquire(blocking=False):
            try:
                self._work()
            except BaseException as error:
                self._error = error
            finally:
                self._claimed.release()

    def cancel_or_wait(self) -> BaseException | None:
        """Wait for the work if it has begun, and return what it raised."""
        self._claimed.acquire()
        return self._error


def _serve(tasks: SimpleQueue[_Task | None]) -> None:
    while task := tasks.get():
        task.run()
        del task  # It may hold a whole table, which an idle thread must not keep alive.
    tasks.put(None)  # One None ends the pool, since each thread passes it on.


def _next_of(take: Callable[[], _Item]) -> _Item | None:
    try:
        return take()
    except IndexError:
        return None
