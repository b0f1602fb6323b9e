from gamecore._native.intrinsics cimport shared_load, shared_replace
from gamecore.endgame._chess.geometry cimport WHITE
from gamecore.endgame._index.indexing cimport Shape


cdef enum:
    MOST_CHUNKS = 640


cdef class RoundScheduler:
    cdef const Shape* shape
    cdef Py_ssize_t first_block
    cdef bint tiled
    cdef long chunks
    cdef long claimed[MOST_CHUNKS]  # the rounds for which each chunk has been taken
    cdef long chunks_done
    cdef long last_due  # the last round known to have work
    cdef long round_limit

    cdef void start(self, int number, long chunks) noexcept nogil
    cdef bint join_round(self, long first_chunk) noexcept nogil
    cdef int check_depth(self) except -1
    cdef long work(
        self, Py_ssize_t first, Py_ssize_t stop, long round, bint finishing
    ) noexcept nogil


cdef inline Py_ssize_t tiled_block(Py_ssize_t index, int side) noexcept nogil:
    """Orders the blocks of (White's king, a black piece, a white piece) for the cache.

    Blocks that differ only in the side's own men are neighbours, so those men vary fastest.
    """
    if side == WHITE:
        return index // 64 % 10 * 4096 + index // 640 * 64 + index % 64
    return index & ~4095 | (index >> 4 & 63) << 6 | (index >> 10 & 3) << 4 | index & 15


cdef inline void atomic_max(long* cell, long least) noexcept nogil:
    cdef long known = shared_load(cell)
    while known < least and not shared_replace(cell, known, least):
        known = shared_load(cell)
