"""Turns whatever the caller has, be it text, rows or an array, into a checked board.

Every form is turned into text, so that one reader checks them all. numpy is imported only when
the caller passes an array, because the import takes longer than solving a board.
"""

import copyreg
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from gamecore.errors import InputError, LimitError
from gamecore.joc11._board import MAX_SIDE, Board, Source
from gamecore.joc11._contest import read_bare_board, read_boards
from gamecore.joc11._scan import skip_cells

if TYPE_CHECKING:
    from numpy.typing import NDArray

Text: TypeAlias = str | bytes | bytearray | memoryview
BoardLike: TypeAlias = Union[Text, Sequence[Text | Sequence[str | bytes]], "NDArray[Any]"]

_BLOCK_CELLS = 1 << 20


def to_board(board: BoardLike) -> Board:
    if isinstance(board, memoryview) and board.ndim > 1:
        raise InputError("a memoryview of a board has one dimension; pass the array itself")
    if isinstance(board, Text):
        boards = read_boards(_to_bytes(board), "board", "line ")
        first = next(boards)
        for second in boards:
            raise second.source.error_at(second.offset, "a second board; pass one at a time")
        return first
    if isinstance(board, list | tuple):
        return _from_rows(board)
    if _is_array(board):
        return _from_array(board)
    raise InputError(f"a board is text, bytes, a list of rows or an array, not {_kind(board)}")


# A position's board is pickled as its rows, without the text that it came from. Stored pickles
# therefore name `to_board`, which has to stay in this module.
copyreg.pickle(Board, lambda board: (to_board, (board.rows(),)))


def _is_array(value: object) -> bool:
    # If numpy has not been imported, the value cannot be an array.
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def _kind(value: object) -> str:
    return type(value).__name__


def _to_bytes(text: Text) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else bytes(text)


def _check_size(count: int, what: str) -> None:
    if count > MAX_SIDE:
        raise LimitError(f"the board has {count:,} {what}; the limit is {MAX_SIDE:,}")


def _from_rows(rows: Sequence[Any]) -> Board:
    _check_size(len(rows), "rows")
    lines = [_row_text(row, number) for number, row in enumerate(rows, 1)]
    while lines and not lines[-1]:
        lines.pop()
    if not lines:
        raise InputError("the board has no cells")
    first = next(number for number, line in enumerate(lines) if line)
    return read_bare_board(Source(b"\n".join(lines), "row "), first)


def _row_text(row: Any, number: int) -> bytes:
    if isinstance(row, Text):
        text = _to_bytes(row).removeprefix(b"\xef\xbb\xbf").strip()
        _check_size(len(text), "columns")
        if len(text.split(None, 1)) > 1:
            raise InputError(f"row {number}: a blank inside a row")
        return text
    if not isinstance(row, list | tuple) and not (_is_array(row) and row.ndim == 1):
        raise InputError(f"row {number}: a row is text or a list of cells, not {_kind(row)}")
    _check_size(len(row), "columns")
    cells = [_to_bytes(cell) if isinstance(cell, str | bytes) else b"" for cell in row]
    for column, cell in enumerate(cells):
        if len(cell) != 1 or not skip_cells(cell, 0):
            raise _bad_cell(number, column + 1, " ".join(f"{row[column]!r:.40}".split()))
    return b"".join(cells)


def _bad_cell(row: int, column: int, shown: str) -> InputError:
    return InputError(f"row {row}: column {column} holds {shown}; a cell is '.', '#', 'A' or 'B'")


def _from_array(array: Any) -> Board:
    import numpy as np

    # The kinds are bytes (S), str (U and T), objects (O) and integers (i and u).
    kind = array.dtype.kind
    if not (array.ndim == 1 and kind in "SUOT") and not (array.ndim == 2 and kind in "SUOTiu"):
        raise InputError(
            "an array holds rows of text, or a grid of characters or of their codes, "
            f"not {array.dtype} of shape {array.shape}"
        )
    for count, what in zip(array.shape, ("rows", "columns"), strict=False):
        _check_size(count, what)
    if hasattr(array, "mask") and np.any(array.mask):
        raise InputError("the array has masked cells; fill them first")
    array = np.asarray(array)
    if kind in "SU" and array.ndim == 2 and array.itemsize == (1 if kind == "S" else 4):
        # An array of single characters can be read as their integer codes without a copy.
        codes = array.view(f"{array.dtype.byteorder}u{array.itemsize}")
    elif kind in "iu":
        codes = array
    else:
        return _from_rows(list(array))
    if array.size == 0:
        raise InputError("the board has no cells")
    return read_bare_board(Source(_codes_text(codes), "row "), 0)


def _codes_text(codes: Any) -> bytes:
    """Turn a grid of character codes into lines of text, in blocks that keep temporaries small."""
    import numpy as np

    height, width = codes.shape
    lines = np.full((height, width + 1), ord("\n"), np.uint8)
    rows_at_once = _BLOCK_CELLS // width
    for top in range(0, height, rows_at_once):
        block = codes[top : top + rows_at_once]
        # A small code would be read as white space, and a large one could wrap round to a valid
        # cell when it is cut to a byte. The reader of text reports every other bad code.
        if block.min() <= ord(" ") or block.max() > ord("~"):
            row, column = np.argwhere((block <= ord(" ")) | (block > ord("~")))[0]
            raise _bad_cell(top + row + 1, column + 1, f"the code {block[row, column]}")
        lines[top : top + rows_at_once, :width] = block
    return lines.tobytes()
