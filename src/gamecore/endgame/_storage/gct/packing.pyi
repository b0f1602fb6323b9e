from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._index.layout import Layout

# Functions with `first` and `stop` work on that range of blocks, without the GIL.

def packed_offset(layout: Layout, offset: int, order: bytes) -> int: ...
def holds_score(scores: ReadableBuffer, score: int) -> bool: ...
def mark_dont_cares(
    layout: Layout,
    scores: ReadableBuffer,
    side: int,
    marker: int,
    copy: WriteableBuffer,
    first: int,
    stop: int,
) -> None:
    """Copy the scores, with `marker` for illegal positions and for repeats of another position."""

def fill_dont_cares(scores: WriteableBuffer, marker: int) -> None:
    """Repeat the last real score over each marker."""

def restore_identical_pieces(
    layout: Layout, scores: WriteableBuffer, first: int, stop: int
) -> None: ...
def restore_reflections(layout: Layout, scores: WriteableBuffer, first: int, stop: int) -> None:
    """Needs the twins of the whole table restored first."""

def reorder(scores: ReadableBuffer, order: bytes, copy: WriteableBuffer) -> None: ...
def sample_reordered(
    scores: ReadableBuffer, inverse: bytes, first: int, sample: WriteableBuffer
) -> None:
    """A piece of what `reorder` would give for the order whose inverse this is."""
