from libc.stdint cimport int32_t, uint8_t


cdef enum:
    MOST_INDEXED = 4  # every man but Black's king, which has the bits of a word
    MOST_PAWNS = 3


# Where each position lies. The indexed men are the pawns, White's king, then the pieces.
cdef struct Shape:
    int men
    int pawns  # also the index of White's king
    int piece[MOST_INDEXED]
    bint folded  # no pawns: White's king stays in the a1-d1-d4 triangle
    int slices  # placements of the pawns
    Py_ssize_t slice_blocks  # a block is 64 words, one for each square of the last man
    int32_t* slice_of  # by the pawns' squares: twice the slice, plus 1 if it is mirrored
    uint8_t* pawn_squares  # MOST_PAWNS for each slice


cdef class Layout:
    cdef Shape shape
    cdef int number_slices(self) except -1
