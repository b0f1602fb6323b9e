"""What the kernels need from the compiler and the CPU, and the choice among a kernel's builds."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

from gamecore._native.cpu import INSTRUCTION_SETS


def usable_instruction_sets() -> tuple[str, ...]:
    """Return the instruction sets that are built and that this CPU can run, the best last."""
    return ("portable",) if os.environ.get("GAMECORE_PORTABLE") == "1" else INSTRUCTION_SETS


def kernel(prefix: str) -> ModuleType:
    """Import the best usable build of a kernel, which is the module `prefix_set` for some set."""
    return _best_of(prefix, usable_instruction_sets())


@cache
def _best_of(prefix: str, instruction_sets: tuple[str, ...]) -> ModuleType:
    # Even importing a build for another CPU could run an illegal instruction, so only these are
    # tried. A kernel need not have a build for each of them.
    *others, best = instruction_sets
    try:
        return import_module(f"{prefix}_{best}")
    except ModuleNotFoundError as error:
        if error.name != f"{prefix}_{best}" or not others:
            raise
    return _best_of(prefix, tuple(others))
