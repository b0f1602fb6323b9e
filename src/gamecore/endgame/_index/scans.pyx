"""Passes over a finished table: a copy with the colours swapped, and bulk look-ups."""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore.endgame._chess.geometry cimport IMAGE, TRIANGLE, bit
from gamecore.endgame._index.indexing cimport (
    MOST_INDEXED, Shape, check_size, legal_squares, locate, place_block,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport Score


def swap_colours(
    Layout source not None,
    const Score[::1] scores not None,
    Layout target not None,
    Score[::1] swapped not None,
    sources,
    Py_ssize_t first,
    Py_ssize_t stop,
):
    cdef const Shape* shape = &target.shape
    cdef int[MOST_INDEXED] squares, before, source_of
    cdef int kings = 10 if shape.folded else 64, man, king, square, black_king, symmetry
    cdef Py_ssize_t king_stride = shape.slice_blocks * 64 // kings, placement, word
    cdef const Score* row
    cdef Score[64][64] tile
    cdef uint8_t[8][64] king_image
    check_size(&source.shape, scores.shape[0])
    check_size(shape, swapped.shape[0])
    if not 0 <= first <= stop <= shape.slices * king_stride:
        raise ValueError("the placements lie outside the layout")
    for man in range(shape.men):
        source_of[man] = sources[man]
    for symmetry in range(8):
        for king in range(kings):
            square = TRIANGLE[king] if shape.folded else king
            king_image[symmetry][king] = IMAGE[symmetry][square ^ 56]
    with nogil:
        # The kings trade places, so a row of the source is a column of the target.
        for placement in range(first, stop):
            word = placement // king_stride * king_stride * kings + placement % king_stride
            place_block(shape, word >> 6, squares)
            squares[shape.men - 1] = word & 63
            for man in range(shape.men):
                if man != shape.pawns:
                    before[man] = squares[source_of[man]] ^ 56
            for black_king in range(64):
                before[shape.pawns] = black_king ^ 56
                row = &scores[64 * locate(&source.shape, before, &symmetry)]
                for king in range(kings):
                    tile[king][black_king] = row[king_image[symmetry][king]]
            for king in range(kings):
                memcpy(&swapped[64 * (word + king * king_stride)], tile[king], sizeof(tile[0]))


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
    cdef uint64_t taken, clash
    if not positions.shape[0] == sides.shape[0] == offsets.shape[0]:
        raise ValueError("the arrays differ in length")
    for man in range(shape.men + 1):
        column_of[man] = range(positions.shape[1])[columns[man]]
    with nogil:
        for index in range(positions.shape[0]):
            taken = clash = 0
            for man in range(shape.men + 1):
                squares[man] = (positions[index, column_of[man]] ^ flip) & 63
                clash |= bit(squares[man]) & (0xFF000000000000FFULL if man < shape.pawns else 0)
                clash |= bit(squares[man]) & taken
                taken |= bit(squares[man])
            if clash or not legal_squares(shape, squares, sides[index]) & bit(squares[shape.men]):
                offsets[index] = -1
            else:
                word = locate(shape, squares, &symmetry)
                offsets[index] = 64 * word + IMAGE[symmetry][squares[shape.men]]
