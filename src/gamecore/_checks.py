"""The input checks and the wording of errors that graph and heaps share."""

import operator
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore.errors import InputError, LimitError

DEFAULT_LIMIT = 10_000_000
# The kernel keeps an outcome and a count of plies in 32 bits, and numbers moves in 32 bits.
MAX_POSITIONS = 500_000_000
MAX_MOVES = 2_000_000_000
_MOST_SHOWN_BITS = 256


class UnknownPositionError(InputError, KeyError):
    """A lookup of a position that the solved game does not hold."""

    def __str__(self) -> str:
        return str(self.args[0])


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print very long integers.
        return "<a huge number>" if x.bit_length() > _MOST_SHOWN_BITS else repr(x)


def brief(thing: object) -> str:
    """A repr that fits a one-line message."""
    printer = _Brief()
    printer.maxtuple = printer.maxlist = 12
    printer.maxstring = printer.maxother = 60
    return " ".join(printer.repr(thing).splitlines())


def whole_number(number: Any, what: str, least: int = 0, most: int | None = None) -> int:
    try:
        whole = operator.index(number)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {brief(number)}") from None
    if whole < least:
        raise InputError(f"{what} must be at least {least}, not {brief(whole)}")
    if most is not None and whole > most:
        raise LimitError(f"{what} is {brief(whole)}, past the limit of {most:,}")
    return whole


def position_limit(limit: int) -> int:
    return whole_number(limit, "limit", 1, MAX_POSITIONS)


def require_function(function: object, name: str, optional: bool = False) -> None:
    if not callable(function) and not (optional and function is None):
        raise InputError(f"{name} must be a function, not {brief(function)}")


def too_many_positions(limit: int) -> LimitError:
    return LimitError(
        f"the game has more than the limit of {limit:,} positions; "
        "if it is not endless, raise limit="
    )


def too_many_moves() -> LimitError:
    return LimitError(f"the game has more than the limit of {MAX_MOVES:,} moves")


def moves_allowed(limit: int) -> int:
    """From one position. Moves may repeat, so even a tiny limit of positions allows many."""
    return max(limit, 1 << 20)


def too_many_starts(limit: int) -> LimitError:
    return LimitError(f"more than the limit of {moves_allowed(limit):,} starts")


def endless_moves(position: object, limit: int) -> LimitError:
    return LimitError(
        f"position {brief(position)} has more than the limit of {moves_allowed(limit):,} moves"
    )


def unhashable(position: object) -> InputError:
    return InputError(
        f"position {brief(position)} is unhashable; use tuples, strings or frozensets"
    )


def plain_array(data: object, what: str) -> NDArray[Any]:
    """`data` as an array, unless that would lose something."""
    if hasattr(data, "mask") and np.ma.is_masked(data):
        raise InputError(f"{what} has masked entries")
    try:
        return np.asarray(data)
    except ValueError:
        raise InputError(f"{what} must be a flat array, not {brief(data)}") from None


def integer_array(data: object, what: str) -> NDArray[Any]:
    """A flat array of integers, of whichever integer type it came in."""
    array = plain_array(data, what)
    if array.ndim != 1:
        raise InputError(f"{what} must be a flat array, not one of shape {array.shape}")
    if not array.size:
        return np.empty(0, np.int64)
    if array.dtype.kind not in "iu":
        raise InputError(f"{what} must hold integers of up to 64 bits, not {array.dtype}")
    return array
