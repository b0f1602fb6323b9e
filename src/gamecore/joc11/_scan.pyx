"""Checks the rows of a board in a text, and copies them into the grid that the search uses.

Layout. The grid has one byte for each cell, row after row, and a border of walls, so that the
search never has to test whether a step leaves the board. One column of walls serves as both the
left and the right border, since the end of a row is next to the start of the following one. The
stride is therefore width + 1, and the cell in row r and column c, both counted from 0, has the
number (r + 1) * stride + c + 1. A cell holds the character that it has in the text.

Invariant. Each row that `copy_rows` counts has exactly `width` valid cells, and all those rows
together hold at most one A and one B. Nothing here raises an error about the text: the copy stops
before the first bad row, and _contest.py works out what is wrong with it.

Loop. Nearly every row holds only "." and "#". One loop without branches, which the compiler
vectorises, copies a row and checks for that. Only a row that fails the check is read again, cell
by cell, to find the starts.
"""

from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdint cimport uint8_t
from libc.string cimport memset

from gamecore.joc11._layers cimport NOT_FOUND, OPEN, WALL


cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


cdef inline bint is_cell(uint8_t byte) noexcept nogil:
    # Setting bit 0x20 turns an ASCII capital into its lower-case letter.
    return byte == OPEN or byte == WALL or byte | 0x20 == c"a" or byte | 0x20 == c"b"


def skip_blanks(bytes text not None, Py_ssize_t at):
    """The offset of the first byte from `at` on that is not white space."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text)
    with nogil:
        while at < size and is_blank(data[at]):
            at += 1
    return at


def skip_cells(bytes text not None, Py_ssize_t at):
    """The offset of the first byte from `at` on that is not a cell."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text)
    with nogil:
        while at < size and is_cell(data[at]):
            at += 1
    return at


cdef inline bint copy_plain(const uint8_t* row, uint8_t* copy, Py_ssize_t width) noexcept nogil:
    """Copy a row, and return whether it holds only "." and "#"."""
    cdef Py_ssize_t column
    cdef uint8_t byte, others = 0
    for column in range(width):
        byte = row[column]
        copy[column] = byte
        # An XOR is zero only for equal bytes, so the minimum is zero only for "." and "#".
        others |= min(<uint8_t>(byte ^ OPEN), <uint8_t>(byte ^ WALL))
    return others == 0


cdef bint find_starts(
    const uint8_t* cells, Py_ssize_t row, Py_ssize_t width, Py_ssize_t* starts
) noexcept nogil:
    """Store in `starts` the cells of any A and B in the row that begins at the cell `row`.

    If the row holds a bad character or repeats a start, store nothing and return False.
    """
    cdef Py_ssize_t cell, player
    cdef Py_ssize_t[2] found = [starts[0], starts[1]]
    for cell in range(row, row + width):
        if cells[cell] != OPEN and cells[cell] != WALL:
            # This is 0 for "A" or "a", 1 for "B" or "b", and something else for any other byte.
            player = (cells[cell] | 0x20) - c"a"
            if not 0 <= player <= 1 or found[player] != NOT_FOUND:
                return False
            found[player] = cell
    starts[0], starts[1] = found[0], found[1]
    return True


def copy_rows(
    bytes text not None, Py_ssize_t at, Py_ssize_t width, Py_ssize_t maximum, bint row_per_line
):
    """Copy up to `maximum` rows of `width` cells, from offset `at` of `text`, into a new grid.

    White space separates the rows. The copy stops before a bad row. With `row_per_line` it also
    stops before a row that is on the same line of text as the previous one.

    Returns the grid, the number of rows copied, the cell of A, the cell of B (each -1 if it was
    not found), and the offset in `text` at which the copy stopped.
    """
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text), stride = width + 1, height = 0, row
    cdef Py_ssize_t[2] starts = [NOT_FOUND, NOT_FOUND]
    cdef bint new_line = True
    # A short file may declare a huge board, so allocate only the rows that the text could fill.
    maximum = min(maximum, (size - at + 1) // stride)
    cdef bytearray grid = PyByteArray_FromStringAndSize(NULL, (maximum + 2) * stride + 1)
    cdef uint8_t* cells = grid
    with nogil:
        memset(cells, WALL, stride + 1)
        while height < maximum and at + width <= size and (new_line or not row_per_line):
            row = (height + 1) * stride + 1
            if at + width < size and not is_blank(data[at + width]):
                break
            if not copy_plain(data + at, cells + row, width):
                if not find_starts(cells, row, width, starts):
                    break
            cells[row + width] = WALL
            height += 1
            at += width
            new_line = False
            while at < size and is_blank(data[at]):
                new_line |= data[at] == c"\n" or data[at] == c"\r"
                at += 1
        # The rest of the grid, which includes the bottom border, is wall.
        memset(cells + (height + 1) * stride + 1, WALL, (maximum - height + 1) * stride)
    return grid, height, starts[0], starts[1], at
