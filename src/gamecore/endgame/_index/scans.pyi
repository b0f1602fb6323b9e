from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gamecore.endgame._index.layout import Layout

def find_offsets(
    layout: Layout,
    positions: NDArray[np.uint8],
    sides: NDArray[np.uint8],
    columns: Sequence[int],
    swap_colours: bool,
    offsets: NDArray[np.int64],
) -> None:
    """Write the offset of each row of `positions` to `offsets`, or -1 if the row is illegal.

    `columns` gives the column of each indexed man and then of Black's king. With `swap_colours` the
    ranks are flipped. `columns` and `sides`, the side to move, are in the table's colours.
    """
