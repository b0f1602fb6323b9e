from gamecore._native.intrinsics cimport shared_load, shared_replace
from gamecore.endgame._chess.geometry cimport WHITE
from gamecore.endgame._index.indexing cimport Shape


cdef enum:
    MOST_SHARES = 640


cdef class Rounds:
    cdef const Shape* shape
    cdef Py_ssize_t first_block
    cdef bint tiled
    cdef long shares
    cdef long claimed[MOST_SHARES]  # the rounds for which each share has been taken
    cdef long shares_done
    cdef long horizon  # the last round known to have work
    cdef long last_round

    cdef void start(self, int number, long shares) noexcept nogil
    cdef bint join_round(self, long first_share) noexcept nogil
    cdef int check_depth(self) except -1
    cdef long work(self, Py_ssize_t first, Py_ssize_t stop, long round, bint closing) noexcept nogil


cdef inline Py_ssize_t block_in_turn(Py_ssize_t turn, int side) noexcept nogil:
    """Orders the blocks of (White's king, a black piece, a white piece) for the cache.

    Blocks that differ only in the side's own men are neighbours, so those men vary fastest.
    """
    if side == WHITE:
        return turn // 64 % 10 * 4096 + turn // 640 * 64 + turn % 64
    return turn & ~4095 | (turn >> 4 & 63) << 6 | (turn >> 10 & 3) << 4 | turn & 15


cdef inline void raise_to(long* cell, long least) noexcept nogil:
    cdef long known = shared_load(cell)
    while known < least and not shared_replace(cell, known, least):
        known = shared_load(cell)
