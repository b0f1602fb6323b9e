from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._index.layout import Layout

FEN_BYTES: int

def write_fens(
    layout: Layout, swap_colours: bool, found: ReadableBuffer, text: WriteableBuffer
) -> int:
    """A line for each position that a FilterScan found. Returns the length of the text."""
