from collections.abc import Sequence

import numpy as np
from _typeshed import ReadableBuffer, WriteableBuffer
from numpy.typing import NDArray

from gamecore.endgame._index.layout import Layout

# Functions with `first` and `stop` work on that range of blocks, without the GIL.

def swap_colours(
    source: Layout,
    scores: ReadableBuffer,
    target: Layout,
    swapped: WriteableBuffer,
    sources: Sequence[int],
    first: int,
    stop: int,
) -> None:
    """Here the range is of placements of the men other than the kings."""

def find_offsets(
    layout: Layout,
    positions: NDArray[np.uint8],
    sides: NDArray[np.uint8],
    columns: Sequence[int],
    swap_colours: bool,
    offsets: NDArray[np.int64],
) -> None:
    """The offset of each row of squares, or -1 where the position is illegal."""
