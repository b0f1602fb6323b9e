# The tables of decoding.pyx, which explains the code and the grammar.
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t


cdef enum:
    LARGEST_BLOCK = 1024
    BLOCK_SLACK = 8  # this many bytes after a block must be readable, since codes are read in words
    LONGEST_CODE = 32
    LEAF = 4095  # the right half of a leaf, and so also the most symbols that there can be
    PREFIX_BITS = 10


cdef class Codebook:
    cdef int symbols
    # For each length in bits, these are its lowest code, at the top of a word, and that code's
    # symbol.
    cdef uint64_t lowest[LONGEST_CODE + 1]
    cdef uint16_t first[LONGEST_CODE + 1]
    # No code that starts with these PREFIX_BITS bits is shorter than this.
    cdef uint8_t shortest[1 << PREFIX_BITS]
    # These are each symbol's halves and its number of entries. A leaf has its entry on the left.
    cdef uint16_t left[LEAF]
    cdef uint16_t right[LEAF]
    cdef uint16_t length[LEAF]

    cdef int measure(self, int symbol, int depth) except -1
    cdef inline int next_symbol(self, const uint8_t* block, int* at) noexcept nogil
    cdef int entry(self, const uint8_t* block, int size, int offset) noexcept nogil


cdef class BlockDecoder:
    cdef Codebook code
    cdef int block_size
    # The entries of all symbols lie end to end here, and `start` says where each symbol's begin.
    cdef bytes expansions
    cdef uint32_t start[LEAF]

    cdef bint decode_block(
        self, const uint8_t* expansions, const uint8_t* block, uint8_t* out, int count
    ) noexcept nogil
