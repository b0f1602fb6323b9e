"""What the kernels need from the compiler and the CPU, and the choice among a kernel's builds."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

from gamecore._native.cpu import INSTRUCTION_SETS


def usable_instruction_sets() -> tuple[str, ...]:
    """Return the instruction sets that are built and that this CPU can run, the best last."""
    return ("portable",) if os.environ.get("GAMECORE_PORTABLE") == "1" else INSTRUCTION_SETS


def kernel(prefix: str, instruction_set: str | None = None) -> ModuleType:
    """Import the build of a kernel for one instruction set, as the module `prefix_set`.

    By default the set is the best usable one for which this kernel has a build.
    """
    if instruction_set is None:
        return _best_of(prefix, usable_instruction_sets())
    # Even importing a build for another CPU could run an illegal instruction.
    if instruction_set not in INSTRUCTION_SETS:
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
