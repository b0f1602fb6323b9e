"""Copies the rows of a board out of a text, at the speed of memory."""

from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdint cimport uint8_t
from libc.string cimport memset

from gamecore.joc11._layers cimport NOT_FOUND, OPEN, WALL


cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


cdef inline bint is_cell(uint8_t byte) noexcept nogil:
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
    """Copy a row and tell whether it is all "." and "#". Without a branch, this vectorises."""
    cdef Py_ssize_t column
    cdef uint8_t byte, others = 0
    for column in range(width):
        byte = row[column]
        copy[column] = byte
        others |= min(<uint8_t>(byte ^ OPEN), <uint8_t>(byte ^ WALL))
    return others == 0


cdef bint find_starts(
    const uint8_t* cells, Py_ssize_t row, Py_ssize_t width, Py_ssize_t* starts
) noexcept nogil:
    """Note the starts in a row. If the row is faulty, note nothing and return False."""
    cdef Py_ssize_t cell, player
    cdef Py_ssize_t[2] found = [starts[0], starts[1]]
    for cell in range(row, row + width):
        if cells[cell] != OPEN and cells[cell] != WALL:
            player = (cells[cell] | 0x20) - c"a"
            if not 0 <= player <= 1 or found[player] != NOT_FOUND:
                return False
            found[player] = cell
    starts[0], starts[1] = found[0], found[1]
    return True


def copy_rows(
    bytes text not None, Py_ssize_t at, Py_ssize_t width, Py_ssize_t maximum, bint row_per_line
):
    """Copy up to `maximum` rows into a walled grid whose stride is `width` + 1.

    Stops before a faulty row, and, with `row_per_line`, before one on the last row's line.
    Returns the grid, its height, the cells of A and B or -1, and the offset of what comes next.
    """
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text), stride = width + 1, height = 0, row
    cdef Py_ssize_t[2] starts = [NOT_FOUND, NOT_FOUND]
    cdef bint new_line = True
    # A declared size claims no more memory than the text could fill.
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
        memset(cells + (height + 1) * stride + 1, WALL, (maximum - height + 1) * stride)
    return grid, height, starts[0], starts[1], at
