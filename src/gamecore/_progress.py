"""Reports how far long work has come.

A solver counts its work on a `Meter`, and does not know who is listening. Whoever starts the
work says that with `listening`: a command passes a bar from `terminal_bar`, and a public function
adapts the `progress` callback that its caller gave. With no listener, a meter does nothing.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, Self

# A listener takes the name of a stage, how much of it is done, and its total if that is known.
Listener = Callable[[str, Any, Any], object]

_LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)
_QUIET_SECONDS = 0.5
_PERCENT_LAYOUT = "{desc:7}{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"


class Meter:
    """Counts one stage of some work, for the listener that was set when the meter was made.

    Work that is not counted in items, such as solving a chess table, has a `total` of 1 and
    reports the share that is done. A `with` block reports the end of a stage of unknown size.
    """

    def __init__(self, stage: str, total: float | None = None) -> None:
        self._stage, self._total = stage, total
        self._listener = _LISTENER.get()
        self._done: float = 0
        self._offset: float = 0
        self._scale: float = 1

    @property
    def has_listener(self) -> bool:
        """Whether `update` runs code of the caller's, which may do anything."""
        return self._listener is not None

    def update(self, done: float) -> None:
        """Report that `done` of the total is finished. The listener may raise, to stop the work."""
        self._done = self._offset + self._scale * done
        if self._listener is not None:
            # A listener that itself calls a solver must not be told of that solver's progress.
            with listening(None):
                self._listener(self._stage, self._done, self._total)

    def part(self, start: float, stop: float) -> "Meter":
        """Return a meter for one step of the work, whose shares 0 to 1 span `start` to `stop`."""
        step = Meter(self._stage, self._total)
        step._listener = self._listener
        step._offset, step._scale = self._offset + self._scale * start, self._scale * (stop - start)
        return step

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None and self._done:
            self._total = self._done
            self.update(self._done)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the reports of the meters that this thread makes inside the block to `listener`."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


@contextmanager
def terminal_bar(unit: str | None = "") -> Iterator[Listener | None]:
    """Yield a listener that draws a bar on standard error, or None if that is no terminal.

    The bar shows the count followed by `unit`, or only a percentage if `unit` is None.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    bar = _Bar(unit)
    try:
        yield bar.show
    finally:
        bar.close()


class _Bar:
    """A tqdm bar that appears once the work has lasted a moment, and goes when a stage ends."""

    def __init__(self, unit: str | None) -> None:
        self._style: dict[str, Any] = (
            {"bar_format": _PERCENT_LAYOUT, "smoothing": 0}
            if unit is None
            else {"unit": f" {unit}".rstrip(), "unit_scale": True}
        )
        self._due: float | None = None
        self._tqdm: Any = None

    def show(self, stage: str, done: float, total: float | None) -> None:
        if done == total:
            self.close()
            self._due = None
            return
        if self._tqdm is not None and (done < self._tqdm.n or total != self._tqdm.total):
            self.close()
        if self._tqdm is not None:
            self._tqdm.set_description_str(stage, refresh=False)
            self._tqdm.update(done - self._tqdm.n)
        elif self._due is None:
            self._due = monotonic() + _QUIET_SECONDS
        elif monotonic() >= self._due:
            from tqdm import tqdm  # Most work ends sooner than this import would.

            # tqdm's own lock is one for processes, whose semaphore Python 3.14 reports as leaked.
            tqdm.set_lock(threading.RLock())
            self._tqdm = tqdm(desc=stage, initial=done, total=total, leave=False, **self._style)

    def close(self) -> None:
        if self._tqdm is not None:
            self._tqdm.close()
            self._tqdm = None
