"""Writes the positions that a FilterScan found as lines of FEN, tens of millions a second.

A found position is 64 bits, as SIDE_BIT in moves.pxd describes. An endgame's FEN is a few letters
with gaps of digits and slashes between them, and a gap depends only on the squares at its two ends.
So all gaps are prepared in a table, and the loop copies a gap and a letter for each man. It always
copies 16 bytes, which is fastest, and the next write covers the excess.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport KINDS, KING, bit
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, check_offset, place_block
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._bulk.moves cimport SIDE_BIT


cdef enum:
    LONGEST_FEN = 64  # includes room for the excess of the last copy

FEN_BYTES = LONGEST_FEN

# The text between two men. Squares are numbered in the order of a FEN, from a8 = 1 to h1 = 64, and
# 0 and 65 stand for its start and its end.
cdef char[65][66][16] GAP
cdef uint8_t[65][66] GAP_LENGTH


cdef void fill_gaps() noexcept:
    cdef int before, after, place, length, empty
    for before in range(65):
        for after in range(before + 1, 66):
            length = empty = 0
            for place in range(before + 1, after + 1):
                if empty and (place == after or place % 8 == 1):
                    GAP[before][after][length], empty = ord("0") + empty, 0
                    length += 1
                if place % 8 == 1 and 1 < place < 65:
                    GAP[before][after][length] = ord("/")
                    length += 1
                empty += 1
            GAP_LENGTH[before][after] = length


fill_gaps()


def write_fens(
    Layout layout not None, bint swap_colours, const int64_t[::1] found not None,
    uint8_t[::1] text not None,
):
    cdef const Shape* shape = &layout.shape
    cdef const char* letters = b"pnbrqkPNBRQK" if swap_colours else b"PNBRQKpnbrqk"
    cdef const char* turns = b" w - - 0 1\n b - - 0 1\n"
    cdef int[MOST_INDEXED] squares
    cdef char[64] letter
    cdef uint64_t indexed = 0, men
    # XOR with 56 flips the ranks into the order of a FEN. Swapping the colours flips them back.
    cdef int flip = 0 if swap_colours else 56, man, place, before
    cdef Py_ssize_t at, offset, word = -1, size = 0
    if text.shape[0] < LONGEST_FEN * found.shape[0]:
        raise ValueError("the buffer is too small")
    for at in range(found.shape[0]):
        offset = found[at] & (bit(SIDE_BIT) - 1)
        # Neighbours in the list often differ only in Black's king, so the other men are kept.
        if offset >> 6 != word:
            check_offset(shape, offset)
            word, indexed = offset >> 6, 0
            place_block(shape, word >> 6, squares)
            squares[shape.men - 1] = word & 63
            for man in range(shape.men):
                letter[squares[man] ^ flip] = letters[shape.piece[man]]
                indexed |= bit(squares[man] ^ flip)
        letter[offset & 63 ^ flip] = letters[KING + KINDS]
        men, before = indexed | bit(offset & 63 ^ flip), 0
        while men:
            place = lowest_bit(men) + 1
            men &= men - 1
            memcpy(&text[size], GAP[before][place], 16)
            size += GAP_LENGTH[before][place] + 1
            text[size - 1] = letter[place - 1]
            before = place
        memcpy(&text[size], GAP[before][65], 16)
        size += GAP_LENGTH[before][65]
        # `turns` is two endings of 11 bytes. Swapping the colours also swaps the side to move.
        memcpy(&text[size], turns + 11 * (found[at] >> SIDE_BIT & 1 ^ swap_colours), 11)
        size += 11
    return size
