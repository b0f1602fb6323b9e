import numpy as np
from numpy.typing import NDArray

_Keys = NDArray[np.int64]
_Codes = NDArray[np.uint32]
_Slots = NDArray[np.int32]

def fill(table: _Slots, keys: _Keys, codes: _Codes) -> None:
    """Make a hash table of distinct keys. Its shape is (slots, 3), with more slots than keys."""

def solve_parents(
    table: _Slots,
    firsts: _Keys,
    bounds: _Keys,
    states: NDArray[np.int16],
    children: _Keys,
    codes: _Codes,
) -> int:
    """Write each parent's code, spoiling `children`. Returns one with an unknown child, or -1.

    `table[bounds[i] : bounds[i + 1]]` was filled with the keys from `firsts[i]` on.
    """
