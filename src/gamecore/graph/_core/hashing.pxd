from libc.stdint cimport int32_t, uint64_t


cdef inline uint64_t stirred(uint64_t key) noexcept nogil:
    """32 bits of hash. Positions are often bitboards or multiples, so every bit must count."""
    key = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15ULL
    return ((key ^ (key >> 29)) * 0xBF58476D1CE4E5B9ULL) >> 32


cdef inline uint64_t probe(
    const int32_t *slots, uint64_t mask, const uint64_t *keys, uint64_t key
) noexcept nogil:
    """The slot that holds `key`, or else the empty one where it belongs."""
    cdef uint64_t slot = stirred(key) & mask
    while slots[slot] and keys[slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot
