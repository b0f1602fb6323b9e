"""Lets a command show how far a long loop has come. The library itself shows nothing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

Show = Callable[[int], None]  # takes the count so far
Meter = Callable[[str], AbstractContextManager[Show]]  # takes the name of what is counted

METER: ContextVar[Meter] = ContextVar("meter", default=lambda unit: nullcontext(lambda count: None))
