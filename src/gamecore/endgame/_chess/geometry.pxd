# Pieces, squares, attack tables and the symmetries of the board.
#
# A square is 8 * rank + file, so a1 is 0, h1 is 7 and h8 is 63. A bitboard is a 64-bit word with
# the bit of each square in a set. The tables are filled once, when geometry.pyx is imported, and
# are only read after that, so threads share them freely.
from libc.stdint cimport uint64_t, uint8_t

cdef enum:
    # A kind is a piece type without its colour. A piece is its kind, plus KINDS if it is black.
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS

cdef enum:
    WHITE, BLACK

cdef enum:
    # A symmetry is a number from 0 to 7: a sum of these reflections, applied in this order.
    # FLIP_FILES exchanges a1 with h1, FLIP_RANKS a1 with a8, and TRANSPOSE h1 with a8.
    FLIP_FILES = 1
    FLIP_RANKS = 2
    TRANSPOSE = 4

cdef uint64_t ATTACKS[12][64]  # by piece and square: its attacks on an empty board
cdef uint64_t BETWEEN[64][64]  # the squares strictly between two on a line, else 0
cdef uint64_t BEHIND[64][64]  # the squares on that line that the second hides from the first
cdef uint8_t IMAGE[8][64]  # by symmetry and square: the square that it is mapped to
cdef uint8_t TRIANGLE[10]  # the squares of the triangle a1-d1-d4, in ascending order
cdef uint8_t FOLD[64]  # the lowest symmetry that maps a square into the triangle
cdef uint8_t FOLDED_INDEX[64]  # the index in TRIANGLE of the square that FOLD maps it to
cdef uint64_t OTHER_SQUARES[64]  # ~bit(square), as a table so that a vector can load a rank


cdef inline uint64_t bit(int square) noexcept nogil:
    return <uint64_t>1 << square


cdef inline int colour_of(int piece) noexcept nogil:
    return piece >= KINDS


cdef inline int kind_of(int piece) noexcept nogil:
    return piece - KINDS if piece >= KINDS else piece


cdef inline int pawn_step(int side) noexcept nogil:
    return 8 if side == WHITE else -8


cdef inline int own_rank(int side, int square) noexcept nogil:
    """Return the rank from 0 to 7, counted from that side's end of the board."""
    return square >> 3 if side == WHITE else 7 - (square >> 3)


cdef inline bint on_diagonal(int square) noexcept nogil:
    """Return whether the square is on a1-h8, which TRANSPOSE leaves in place."""
    return square & 7 == square >> 3


cdef inline uint64_t delta_swap(uint64_t squares, uint64_t low, int distance) noexcept nogil:
    """Exchange each bit that is selected by `low` with the bit `distance` above it."""
    cdef uint64_t differing = (squares ^ squares >> distance) & low
    return squares ^ differing ^ differing << distance


cdef inline uint64_t inverse_image(uint64_t squares, int symmetry) noexcept nogil:
    """Return the bitboard of the squares that `symmetry` maps into `squares`.

    This turns a bitboard that was read from a table back to the caller's view of the board. The
    reflections are undone in reverse order, each by three swaps of groups of 1, 2 and 4 files,
    ranks or, for TRANSPOSE, square blocks on either side of the diagonal.
    """
    if symmetry & TRANSPOSE:
        squares = delta_swap(squares, 0x00000000F0F0F0F0ULL, 28)
        squares = delta_swap(squares, 0x0000CCCC0000CCCCULL, 14)
        squares = delta_swap(squares, 0x00AA00AA00AA00AAULL, 7)
    if symmetry & FLIP_RANKS:
        squares = delta_swap(squares, 0x00FF00FF00FF00FFULL, 8)
        squares = delta_swap(squares, 0x0000FFFF0000FFFFULL, 16)
        squares = squares << 32 | squares >> 32
    if symmetry & FLIP_FILES:
        squares = delta_swap(squares, 0x5555555555555555ULL, 1)
        squares = delta_swap(squares, 0x3333333333333333ULL, 2)
        squares = delta_swap(squares, 0x0F0F0F0F0F0F0F0FULL, 4)
    return squares
