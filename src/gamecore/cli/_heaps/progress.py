"""Shows long work on heaps as a count on the terminal."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from gamecore.heaps._internal import METER, Show

_QUIET_SECONDS = 1.0


@contextmanager
def progress_on_terminal() -> Iterator[None]:
    with ExitStack() as stack:
        if sys.stderr is not None and sys.stderr.isatty():
            stack.callback(METER.reset, METER.set(_counter))
        yield


@contextmanager
def _counter(unit: str) -> Iterator[Show]:
    """Most loops end at once, and those should not pay for importing tqdm."""
    due, bar = monotonic() + _QUIET_SECONDS, None

    def show(count: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(count - bar.n)
        elif monotonic() >= due:
            from tqdm import tqdm

            bar = tqdm(initial=count, unit=f" {unit}", unit_scale=True, leave=False)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
