"""Turns an array of positions into offsets in a table, for probes in bulk.

Each row of the input has one square for each man. The loop copies a row into the order of the
layout (indexing.pxd), tests that it is legal, and only then locates it, so that bad input never
indexes outside a table.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from gamecore.endgame._chess.geometry cimport IMAGE, bit
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, legal_squares, locate
from gamecore.endgame._index.layout cimport Layout


def find_offsets(
    Layout layout not None,
    const uint8_t[:, ::1] positions not None,
    const uint8_t[::1] sides not None,
    columns,
    bint swap_colours,
    int64_t[::1] offsets not None,
):
    cdef const Shape* shape = &layout.shape
    cdef int[MOST_INDEXED + 1] squares, column_of
    cdef int flip = 56 if swap_colours else 0, man, symmetry
    cdef Py_ssize_t index, word
    cdef uint64_t occupied, clash
    if not positions.shape[0] == sides.shape[0] == offsets.shape[0]:
        raise ValueError("the arrays differ in length")
    for man in range(shape.men + 1):
        # Indexing a range checks the column's bounds, which the kernel's own arrays do not.
        column_of[man] = range(positions.shape[1])[columns[man]]
    with nogil:
        for index in range(positions.shape[0]):
            occupied = clash = 0
            for man in range(shape.men + 1):
                squares[man] = (positions[index, column_of[man]] ^ flip) & 63
                # A clash is a pawn on the first or last rank, or a man on an occupied square.
                clash |= bit(squares[man]) & (0xFF000000000000FFULL if man < shape.pawns else 0)
                clash |= bit(squares[man]) & occupied
                occupied |= bit(squares[man])
            if clash or not legal_squares(shape, squares, sides[index]) & bit(squares[shape.men]):
                offsets[index] = -1
            else:
                word = locate(shape, squares, &symmetry)
                offsets[index] = 64 * word + IMAGE[symmetry][squares[shape.men]]
