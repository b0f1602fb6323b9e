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
    """The offset of each row of squares, or -1 where the position is illegal."""
