"""The one place where threads are started."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from gamecore.errors import InputError, LimitError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 256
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

            self._pool = ThreadPoolExecutor(self.threads)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        return map(work, items) if self._pool is None else self._pool.map(work, items)

    def run(self, work: Callable[[_Item], object], items: Iterable[_Item]) -> None:
        for _ in self.map(work, items):
            pass

    def over_ranges(self, work: Callable[[int, int], object], count: int, most: int) -> None:
        """Call `work(first, stop)` on pieces of range(count), each at most `most` long."""
        step = max(1, min(most, -(-count // self.threads)))
        self.run(lambda first: work(first, min(first + step, count)), range(0, count, step))
