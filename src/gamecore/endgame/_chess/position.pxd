from libc.stdint cimport int8_t, uint64_t


cdef struct Board:
    int8_t piece[64]  # meaningful on occupied squares only
    uint64_t men[2]
    uint64_t castling  # the rooks that may still castle
    int king[2]
    int side
    int en_passant  # the target square if such a capture is legal, else -1
    int halfmoves
    int move_number


cdef class Position:
    cdef Board board
