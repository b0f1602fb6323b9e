"""Divides the Grundy values into rare and common ones, for the kernel in `_mex/fill.pxi`.

Given a mask, a value is rare if an even number of its bits lie in the mask, and common otherwise.
The XOR of two common values is then rare, which is all that the kernel relies on. The rare values
are known as the sparse space, and the others as its common coset. Any mask gives the right table,
and one under which few heaps are rare gives it fast.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gamecore.heaps._rules import Removals

# Trying every split costs half the heap, so rare heaps must be a good deal fewer than that.
_WORTHWHILE_SHARE = 1 / 3
_SPARE_ROOM = 256


@dataclass(frozen=True)
class SparseSpace:
    """One division into rare and common values, as the arrays that the kernel takes.

    In `is_rare` and `rare_values`, row 0 is for even heaps and row 1 for odd ones.
    """

    sparse: bool  # False if too many heaps are rare, so that the kernel should try every split
    is_rare: NDArray[np.uint8]  # by value, up to and including the width
    rare_values: NDArray[np.uint16]  # ascending, closed by the width
    heaps: NDArray[np.int32]  # the rare heaps, with room for more
    heap_values: NDArray[np.uint16]  # the value of each of those
    count: int  # how many heaps were rare when the choice was made

    @property
    def width(self) -> int:
        """A power of two above every value."""
        return int(self.is_rare.shape[1]) - 1


def choose_sparse_space(values: NDArray[np.uint16], rules: Removals) -> SparseSpace:
    """Return the division under which the fewest of the heaps so far are rare."""
    width = max(2, 1 << int(values.max()).bit_length())
    is_rare = np.zeros((2, width + 1), np.uint8)
    rare = np.zeros(len(values), np.bool_)
    if rules.splits:
        is_rare[:, :width] = _best_classes(values, width, rules)
        for parity in (0, 1):
            rare[parity::2] = is_rare[parity].take(values[parity::2])
        # The empty heap is never a part of a split.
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
    """Return whether each value is rare under the best mask, for even heaps and for odd ones."""
    even, odd = (_walsh(np.bincount(values[parity::2], minlength=width)) for parity in (0, 1))
    # A choice has, for every mask, the count of rare heaps less the count of common ones. It also
    # has a sign for even heaps and one for odd heaps, where -1 swaps rare and common.
    choices = [(even + odd, (1, 1))]
    removed = {amount % 2 for amount in rules.splits}
    if len(removed) == 1:
        # If the amounts are all even or all odd, a heap's parity follows from those of its two
        # parts, as a split's value does. So the parity can count as one more bit in the mask. With
        # odd amounts the bit is inverted, so that two common parts still give a rare value.
        sign = -1 if removed == {1} else 1
        choices.append((sign * (even - odd), (sign, -sign)))
    excess, signs = min(choices, key=lambda choice: choice[0].min())
    # The transform of a single 1 at the best mask is 1 for each value with an even number of bits
    # in that mask, and -1 for the others.
    mask = np.arange(width) == excess.argmin()
    return np.outer(signs, _walsh(mask.astype(np.intp))) > 0


def _walsh(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the Walsh-Hadamard transform of a histogram whose length is a power of two.

    Entry m is the count of values with an even number of bits in mask m, less the count of the
    others. So one transform scores every mask.
    """
    span = 1
    while span < len(counts):
        low, high = counts.reshape(-1, 2, span).transpose(1, 0, 2)
        counts = np.stack([low + high, low - high], axis=1).ravel()
        span *= 2
    return counts
