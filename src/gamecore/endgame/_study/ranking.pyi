from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gamecore.endgame._study.moves import MoveTables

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
    """Lists each legal row's moves of most score, or the first in UCI's order. Returns a count.

    Below the row come 3 bits each for the start's file and rank, the end's, and the promotion.
    """
