from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t


cdef enum:
    LARGEST_BLOCK = 1024
    BLOCK_SLACK = 8  # readable bytes that `Codebook.entry` needs after a block
    LONGEST_CODE = 32
    LEAF = 4095
    PREFIX_BITS = 10


cdef class Codebook:
    cdef int symbols
    cdef uint64_t lowest[LONGEST_CODE + 1]  # the first code of each length, at the top of a word
    cdef uint16_t first[LONGEST_CODE + 1]  # and its symbol
    cdef uint8_t shortest[1 << PREFIX_BITS]  # of the codes that start with these bits
    cdef uint16_t left[LEAF]
    cdef uint16_t right[LEAF]
    cdef uint16_t length[LEAF]  # in entries

    cdef int measure(self, int symbol, int depth) except -1
    cdef inline int next_symbol(self, const uint8_t* block, int* at) noexcept nogil
    cdef int entry(self, const uint8_t* block, int size, int offset) noexcept nogil


cdef class BlockDecoder:
    cdef Codebook code
    cdef int block_size
    cdef bytes expansions
    cdef uint32_t start[LEAF]

    cdef bint decode_block(
        self, const uint8_t* expansions, const uint8_t* block, uint8_t* out, int count
    ) noexcept nogil
