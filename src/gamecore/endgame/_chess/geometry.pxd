# The men, the board's lines and its symmetries.
from libc.stdint cimport uint64_t, uint8_t

# A piece is its kind, plus KINDS if it is black.
cdef enum:
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS

cdef enum:
    WHITE, BLACK

# A symmetry is a sum of these, applied in this order.
cdef enum:
    FLIP_FILES = 1
    FLIP_RANKS = 2
    TRANSPOSE = 4

cdef uint64_t ATTACKS[12][64]  # a piece's attacks on an empty board
cdef uint64_t BETWEEN[64][64]
cdef uint64_t BEHIND[64][64]  # the squares that the second hides from the first
cdef uint8_t IMAGE[8][64]  # a square under each symmetry
cdef uint8_t TRIANGLE[10]  # the squares of a1-d1-d4
cdef uint8_t FOLD[64]  # the symmetry that takes a square into the triangle
cdef uint8_t FOLDED_INDEX[64]  # and its place there
cdef uint64_t OTHER_SQUARES[64]


cdef inline uint64_t bit(int square) noexcept nogil:
    return <uint64_t>1 << square


cdef inline int colour_of(int piece) noexcept nogil:
    return piece >= KINDS


cdef inline int kind_of(int piece) noexcept nogil:
    return piece - KINDS if piece >= KINDS else piece


cdef inline int pawn_step(int side) noexcept nogil:
    return 8 if side == WHITE else -8


cdef inline int own_rank(int side, int square) noexcept nogil:
    """The rank from 0 to 7, counted from that side's end of the board."""
    return square >> 3 if side == WHITE else 7 - (square >> 3)


cdef inline bint on_diagonal(int square) noexcept nogil:
    return square & 7 == square >> 3


cdef inline uint64_t delta_swap(uint64_t squares, uint64_t low, int distance) noexcept nogil:
    cdef uint64_t differing = (squares ^ squares >> distance) & low
    return squares ^ differing ^ differing << distance


cdef inline uint64_t inverse_image(uint64_t squares, int symmetry) noexcept nogil:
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
