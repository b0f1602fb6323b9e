from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gamecore.endgame._bulk.moves import MoveTables

MOST_BEST_MOVES: int

def find_best(
    tables: MoveTables,
    positions: NDArray[np.uint8],
    sides: NDArray[np.uint8],
    columns: Sequence[int],
    swap_colours: bool,
    every: bool,
    best: NDArray[np.int64],
) -> int:
    """Write the best moves of each row to `best`, and return how many were written.

    The rows must be legal, and are given as for `scans.find_offsets`. With `every`, all moves of
    the highest score are written, and `best` needs MOST_BEST_MOVES places a row. Otherwise it is
    the first of them in the order of UCI text. An entry is the row's number, followed by three bits
    each for the start's file and rank, the end's file and rank, and the promotion.
    """
