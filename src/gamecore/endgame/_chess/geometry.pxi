# The board's geometry. Each kernel includes its own copy, so that look-ups need no indirection.
from libc.stdint cimport uint8_t, uint64_t


cdef extern from "gamecore/_native/intrinsics.h" nogil:
    int lowest_bit(uint64_t word)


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

cdef uint64_t REACH[12][64]  # a piece's attacks on an empty board
cdef uint64_t BETWEEN[64][64]
cdef uint64_t BEHIND[64][64]  # the squares that the second hides from the first
cdef uint8_t IMAGE[8][64]  # a square under each symmetry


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


cdef void trace_line(int start, int end) noexcept:
    cdef int files = (end & 7) - (start & 7), ranks = (end >> 3) - (start >> 3)
    cdef int distance = max(abs(files), abs(ranks)), file, rank, steps
    if abs(files * ranks) == 2:
        REACH[KNIGHT][start] |= bit(end)
    if distance == 0 or (files and ranks and abs(files) != abs(ranks)):
        return
    REACH[BISHOP if files and ranks else ROOK][start] |= bit(end)
    REACH[QUEEN][start] |= bit(end)
    if distance == 1:
        REACH[KING][start] |= bit(end)
        if files and ranks:
            REACH[PAWN if ranks > 0 else PAWN + KINDS][start] |= bit(end)
    for steps in range(1, 8):
        file = (start & 7) + steps * (files // distance)
        rank = (start >> 3) + steps * (ranks // distance)
        if not (0 <= file < 8 and 0 <= rank < 8):
            break
        if steps < distance:
            BETWEEN[start][end] |= bit(rank * 8 + file)
        elif steps > distance:
            BEHIND[start][end] |= bit(rank * 8 + file)


cdef void fill_geometry() noexcept:
    cdef int start, end, kind, symmetry
    for start in range(64):
        for end in range(64):
            trace_line(start, end)
        for kind in range(KNIGHT, KINDS):
            REACH[kind + KINDS][start] = REACH[kind][start]
        for symmetry in range(8):
            end = start ^ (7 if symmetry & FLIP_FILES else 0) ^ (56 if symmetry & FLIP_RANKS else 0)
            IMAGE[symmetry][start] = (end >> 3 | (end & 7) << 3) if symmetry & TRANSPOSE else end


fill_geometry()
