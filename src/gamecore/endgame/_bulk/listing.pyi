from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._index.layout import Layout

FEN_BYTES: int

def write_fens(
    layout: Layout, swap_colours: bool, found: ReadableBuffer, text: WriteableBuffer
) -> int:
    """Write a line of FEN for each position that a FilterScan found. Return the text's length.

    `text` needs FEN_BYTES for each position.
    """
