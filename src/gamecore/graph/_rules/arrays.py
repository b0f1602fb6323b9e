"""Checks of the arrays that users pass, or that their rules return."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import brief
from gamecore.errors import InputError
from gamecore.graph._nodes.digraph import OPEN
from gamecore.value import Outcome


def plain_array(data: object, what: str) -> NDArray[Any]:
    """Return `data` as an array, unless that would lose a mask or its rows differ in length."""
    if hasattr(data, "mask") and np.ma.is_masked(data):
        raise InputError(f"{what} has masked entries")
    try:
        return np.asarray(data)
    except ValueError:
        raise InputError(f"{what} must be a flat array, not {brief(data)}") from None


def integer_array(data: object, what: str) -> NDArray[Any]:
    """Return `data` as a flat array of integers, of whichever integer type it came in."""
    array = plain_array(data, what)
    if array.ndim != 1:
        raise InputError(f"{what} must be a flat array, not one of shape {array.shape}")
    if not array.size:
        return np.empty(0, np.int64)
    if array.dtype.kind not in "iu":
        raise InputError(f"{what} must hold integers of up to 64 bits, not {array.dtype}")
    return array


def outcome_items(endings: object) -> list[tuple[Outcome, Any]]:
    if not isinstance(endings, Mapping) or not all(isinstance(key, Outcome) for key in endings):
        raise InputError(
            f"terminal must give a dict such as {{Outcome.LOSS: mask}}, not {brief(endings)}"
        )
    return list(endings.items())


def mark_ending(endings: NDArray[np.int8], outcome: Outcome, mask: NDArray[np.bool_]) -> None:
    """Where masks overlap, the first outcome holds, as in a chain of ifs."""
    endings[mask & (endings == OPEN)] = outcome.value
