from collections.abc import Sequence
from typing import final

import numpy as np
from _typeshed import ReadableBuffer, WriteableBuffer
from numpy.typing import NDArray

from gamecore.endgame._chess.position import Position

# Functions with `first` and `stop` work on that range of blocks, without the GIL.

def vector_level() -> int:
    """0 for portable code only, 1 for AVX2, 2 for AVX-512."""

@final
class Layout:
    def __new__(cls, men: str) -> Layout: ...
    @property
    def blocks(self) -> int: ...
    @property
    def slice_blocks(self) -> int: ...
    @property
    def axes(self) -> int:
        """How many squares index a slab, the unit within which a file reorders them."""
    def stages(self) -> list[list[int]]:
        """The slices in groups, so that each pawn push enters an earlier group."""
    def offset(self, position: Position, swap_colours: bool) -> int: ...
    def squares(self, offset: int) -> list[int]:
        """Those of the indexed men, then Black's king. The offset must be of a legal position."""

def count_scores(
    layout: Layout,
    scores: ReadableBuffer,
    side: int,
    counts: WriteableBuffer,
    examples: WriteableBuffer,
    first: int,
    stop: int,
) -> None:
    """Add to each score's count on the whole board, and note an offset that has it."""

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

def packed_offset(layout: Layout, offset: int, order: bytes) -> int: ...
def holds_score(scores: ReadableBuffer, score: int) -> bool: ...
def blank_unneeded(
    layout: Layout,
    scores: ReadableBuffer,
    side: int,
    blank: int,
    copy: WriteableBuffer,
    first: int,
    stop: int,
) -> None:
    """Copy the scores, with `blank` for illegal positions and for repeats of another position."""

def fill_blanks(scores: WriteableBuffer, blank: int) -> None:
    """Repeat the last real score over each blank."""

def restore_twins(layout: Layout, scores: WriteableBuffer, first: int, stop: int) -> None: ...
def restore_reflections(layout: Layout, scores: WriteableBuffer, first: int, stop: int) -> None:
    """Needs the twins of the whole table restored first."""

def reorder(scores: ReadableBuffer, order: bytes, copy: WriteableBuffer) -> None: ...
def sample_reordered(
    scores: ReadableBuffer, inverse: bytes, first: int, sample: WriteableBuffer
) -> None:
    """A piece of what `reorder` would give for the order whose inverse this is."""
