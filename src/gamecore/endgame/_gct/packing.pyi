from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._index.layout import Layout

# A function with `first` and `stop` works on that range of the layout's blocks, without the GIL.

def packed_offset(layout: Layout, offset: int, order: bytes) -> int:
    """Return where a file with this order of axes has the score at the layout's `offset`."""

def holds_score(scores: ReadableBuffer, score: int) -> bool:
    """Say whether any of the scores equals `score`."""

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
    """Replace each marker by the last real score before it, or by a draw if there is none."""

def restore_identical_pieces(
    layout: Layout, scores: WriteableBuffer, first: int, stop: int
) -> None:
    """Copy the scores of identical pieces on rising squares to their other orders."""

def restore_reflections(layout: Layout, scores: WriteableBuffer, first: int, stop: int) -> None:
    """Fill in the positions with White's king on the diagonal and Black's above it.

    The identical pieces must have been restored in the whole table first.
    """

def reorder(scores: ReadableBuffer, order: bytes, copy: WriteableBuffer) -> None:
    """Copy whole slabs, so that axis i of the copy is axis `order[i]` of the scores."""

def sample_reordered(
    scores: ReadableBuffer, inverse: bytes, first: int, sample: WriteableBuffer
) -> None:
    """Fill `sample` with what `reorder` would give from offset `first` on.

    `inverse` is the inverse of the permutation that `reorder` would take.
    """
