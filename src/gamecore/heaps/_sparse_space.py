"""Chooses which Grundy values count as rare. Any choice is right; a good one is fast."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gamecore.heaps._rules import Removals

# Trying every split costs half the heap, so rare heaps must be a good deal fewer than that.
_WORTHWHILE_SHARE = 1 / 3
_SPARE_ROOM = 256


@dataclass(frozen=True)
class SparseSpace:
    """The kernel's view of one choice. Row 0 is for even heaps and row 1 for odd ones."""

    sparse: bool  # False: try every split
    is_rare: NDArray[np.uint8]  # by value, up to and including the width
    rare_values: NDArray[np.uint16]  # ascending, closed by the width
    heaps: NDArray[np.int32]  # the rare heaps, with room for more
    heap_values: NDArray[np.uint16]
    count: int

    @property
    def width(self) -> int:
        """A power of two above every value."""
        return int(self.is_rare.shape[1]) - 1


def choose_sparse_space(values: NDArray[np.uint16], rules: Removals) -> SparseSpace:
    """A value is rare when an even number of its bits lie in a mask; find the best mask."""
    width = max(2, 1 << int(values.max()).bit_length())
    is_rare = np.zeros((2, width + 1), np.uint8)
    rare = np.zeros(len(values), np.bool_)
    if rules.splits:
        is_rare[:, :width] = _best_classes(values, width, rules)
        for parity in (0, 1):
            rare[parity::2] = is_rare[parity].take(values[parity::2])
        rare[0] = False
    sparse = bool(rules.splits) and rare.sum() < _WORTHWHILE_SHARE * len(values)
    heaps = np.flatnonzero(rare if sparse else rare[:0])
    rare_values = np.full((2, width + 1), width, np.uint16)
    for row, flags in zip(rare_values, is_rare, strict=True):
        row[: flags.sum()] = np.flatnonzero(flags)
    room = np.zeros(len(heaps) // 4 + _SPARE_ROOM, np.intp)
    padded = np.concatenate([heaps, room])
    return SparseSpace(
        bool(sparse), is_rare, rare_values, padded.astype(np.int32), values[padded], len(heaps)
    )


def _best_classes(values: NDArray[np.uint16], width: int, rules: Removals) -> NDArray[np.bool_]:
    even, odd = (_walsh(np.bincount(values[parity::2], minlength=width)) for parity in (0, 1))
    # Each entry is the count of rare heaps less the count of common ones, under one mask.
    choices = [(even + odd, (1, 1))]
    removed = {amount % 2 for amount in rules.splits}
    if len(removed) == 1:
        # The parts' parities then follow from the heap's, so parity can join the mask.
        sign = -1 if removed == {1} else 1
        choices.append((sign * (even - odd), (sign, -sign)))
    excess, signs = min(choices, key=lambda choice: choice[0].min())
    mask = np.arange(width) == excess.argmin()
    return np.outer(signs, _walsh(mask.astype(np.intp))) > 0


def _walsh(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """For every mask: the counts of values with an even number of bits in it, less the rest."""
    span = 1
    while span < len(counts):
        low, high = counts.reshape(-1, 2, span).transpose(1, 0, 2)
        counts = np.stack([low + high, low - high], axis=1).ravel()
        span *= 2
    return counts
