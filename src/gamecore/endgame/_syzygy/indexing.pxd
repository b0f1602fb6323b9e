# The declarations of indexing.pyx, which explains the index.
from libc.stdint cimport int64_t


cdef enum:
    MOST_MEN = 7


cdef class Indexer:
    cdef int men, groups
    cdef int piece[MOST_MEN]  # the men, in the order in which the subtable lists them
    cdef int group_size[MOST_MEN]
    cdef int64_t stride[MOST_MEN]  # what a step of each group's digit adds to the index

    cdef int64_t locate(self, int* squares) noexcept nogil


cdef int leading_pawn(const int* squares, int pawns) noexcept nogil
