"""The one place where threads are started."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from gamecore.errors import InputError, LimitError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 256
_PIECES_PER_THREAD = 4
_LEAST_PIECE = 64  # anything shorter is done before another thread has woken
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
    """Runs bounded pieces of work. The pool lasts for one `with` block, so a fork finds none."""

    def __init__(self, threads: int) -> None:
        self.threads = checked_threads(threads)
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> Workers:
        if self.threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self.threads - 1)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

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
        pool = self._pool
        helpers = [pool.submit(take_items, waiting.pop) for _ in range(spare)] if pool else []
        take_items(waiting.popleft)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return [results[index] for index in range(len(results))]

    def over_ranges(self, work: Callable[[int, int], object], count: int, most: int) -> None:
        """Call `work(first, stop)` on pieces of range(count), each at most `most` long."""
        # Pieces differ in cost, so each thread gets several.
        pieces = 1 if self.threads == 1 else _PIECES_PER_THREAD * self.threads
        step = min(most, max(_LEAST_PIECE, -(-count // pieces)))
        self.map(lambda first: work(first, min(first + step, count)), range(0, count, step))


def _next_of(take: Callable[[], _Item]) -> _Item | None:
    try:
        return take()
    except IndexError:
        return None
