import numpy as np
from numpy.typing import NDArray

def fill(
    values: NDArray[np.uint16],
    backwards: NDArray[np.uint16],
    heap: int,
    end: int,
    clears: NDArray[np.int64],
    takes: NDArray[np.int64],
    splits: NDArray[np.int64],
    unequal: bool,
    misere: bool,
    is_rare: NDArray[np.uint8],
    rare_values: NDArray[np.uint16],
    rare_heaps: NDArray[np.int32],
    rare_heap_values: NDArray[np.uint16],
    rare_count: int,
    sparse: bool,
    marks: NDArray[np.uint8],
    wanted: NDArray[np.uint16],
    most_work: int,
) -> tuple[int, int, int]:
    """Fill `values` from `heap` on; return the next heap, the rare count and the work done.

    It stops at `end`, after `most_work`, when `rare_heaps` is full, or after a value that is too
    large for `marks`.
    """
