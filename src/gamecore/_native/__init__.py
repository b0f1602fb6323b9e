"""What the kernels need from the compiler and the CPU, and the choice among a kernel's builds."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

from gamecore._native.cpu import INSTRUCTION_SETS


def usable_instruction_sets() -> tuple[str, ...]:
    """Those that this CPU has, the best last."""
    return ("portable",) if os.environ.get("GAMECORE_PORTABLE") == "1" else INSTRUCTION_SETS


def kernel(prefix: str, instruction_set: str | None = None) -> ModuleType:
    """The module `prefix_set`; by default for the best usable set that this kernel is made for."""
    if instruction_set is None:
        return _best_of(prefix, usable_instruction_sets())
    if instruction_set not in INSTRUCTION_SETS:  # even the import could crash
        raise ValueError(f"this machine has no instruction set {instruction_set!r}")
    return import_module(f"{prefix}_{instruction_set}")


@cache
def _best_of(prefix: str, instruction_sets: tuple[str, ...]) -> ModuleType:
    *others, best = instruction_sets
    try:
        return kernel(prefix, best)
    except ModuleNotFoundError as error:
        if error.name != f"{prefix}_{best}" or not others:
            raise
    return _best_of(prefix, tuple(others))
