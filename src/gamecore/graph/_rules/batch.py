"""Rules that are numpy functions over many integer positions at once."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore import _checks
from gamecore._checks import brief
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.digraph import OPEN
from gamecore.graph._rules.arrays import integer_array, mark_ending, outcome_items, plain_array
from gamecore.graph._rules.protocol import Rules

Positions = NDArray[Any]

_MOST_KINDS = 1 << 20  # This many pairs from `moves` stop a generator that never ends.


class BatchRules(Rules):
    """Rules as `solve_batch` takes them. Their kind is the type of a position: int64 or uint64.

    The user's functions may change the arrays that they are given, so they get copies.
    """

    def __init__(self, kind: str, *functions: Any) -> None:
        super().__init__(*functions)
        self.kind, self.dtype = kind, np.dtype(kind)

    def ending(self, position: int) -> int:
        return int(self.endings(np.array([position], self.dtype))[0])

    def moves(self, position: int) -> list[int]:
        return list(self.next_positions(np.array([position], self.dtype))[1].tolist())

    def canonical(self, position: int) -> int:
        try:
            alone = np.array([operator.index(position)], self.dtype)
        except (TypeError, OverflowError):
            return position  # The lookup will report that it is no position.
        return int(self.canonical_forms(alone)[0])

    def endings(self, batch: Positions) -> NDArray[np.int8]:
        endings = np.full(len(batch), OPEN, np.int8)
        if (terminal := self.given[1]) is not None:
            for outcome, mask in outcome_items(terminal(batch.copy())):
                mark_ending(endings, outcome, _mask(mask, len(batch), "a mask from terminal"))
        return endings

    def next_positions(self, batch: Positions) -> tuple[NDArray[np.intp], Positions]:
        """Return every legal move, as its place in the batch and the position that it leads to."""
        sources, targets = [np.empty(0, np.intp)], [np.empty(0, self.dtype)]
        given = self.given[0](batch) if len(batch) else ()
        if not isinstance(given, Iterable):
            raise _not_pairs(given)
        count = 0
        for kind in given:
            if not isinstance(kind, tuple | list) or len(kind) != 2:
                raise _not_pairs(kind)
            legal = np.flatnonzero(_mask(kind[1], len(batch), "the mask from moves"))
            reached = _one_each(kind[0], len(batch), "the next positions from moves")
            sources.append(legal)
            targets.append(self._converted(reached.take(legal), "moves"))
            count += len(legal)
            if count > _checks.MAX_MOVES // 16 or len(sources) > _MOST_KINDS:
                raise LimitError(
                    f"moves gave more than the limit of {_MOST_KINDS:,} pairs, or of "
                    f"{_checks.MAX_MOVES // 16:,} moves, for one batch"
                )
        return np.concatenate(sources), np.concatenate(targets)

    def canonical_forms(self, positions: Positions) -> Positions:
        positions = self._converted(positions, "start")
        if (canonical := self.given[2]) is None:
            return positions
        forms = _one_each(canonical(positions.copy()), len(positions), "canonical's result")
        return self._converted(forms, "canonical")

    def _converted(self, positions: Positions, origin: str) -> Positions:
        if positions.dtype != self.dtype and len(positions):
            bounds = np.iinfo(self.dtype)
            for extreme in int(positions.min()), int(positions.max()):
                if not bounds.min <= extreme <= bounds.max:
                    raise InputError(f"{origin} gave {extreme}, which does not fit {self.dtype}")
        return np.ascontiguousarray(positions, self.dtype)


def _one_each(data: object, length: int, what: str) -> Positions:
    array = integer_array(data, what)
    if len(array) != length:
        raise InputError(f"{what}: expected {length:,} entries, not {len(array):,}")
    return array


def _mask(data: object, length: int, what: str) -> NDArray[np.bool_]:
    mask = plain_array(data, what)
    if mask.dtype != np.bool_ or mask.shape not in ((), (length,)):
        raise InputError(
            f"{what} must be {length:,} booleans, not {mask.dtype} of shape {mask.shape}"
        )
    return mask if mask.shape else np.full(length, mask)


def _not_pairs(given: object) -> InputError:
    return InputError(
        f"moves must yield pairs (next positions, legal mask), not {type(given).__name__} "
        f"{brief(given)}"
    )
