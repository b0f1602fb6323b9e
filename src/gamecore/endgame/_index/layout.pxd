# A Layout owns a Shape (indexing.pxd) and the arrays that it points to. A kernel that keeps a
# pointer to the Shape must keep the Layout alive.
from gamecore.endgame._index.indexing cimport Shape


cdef class Layout:
    cdef Shape shape
    cdef readonly str men
    cdef readonly object section
    cdef int number_slices(self, int lead, int file, int promoting) except -1
