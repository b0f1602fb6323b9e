# A hash table of 64-bit keys, a power of two long. A slot is 0, or holds a node plus one in the
# bits of `mask`, and above them the rest of its key's hash. That spares most looks at other keys,
# each of which would wait for memory.

from libc.stdint cimport int32_t, uint32_t, uint64_t


cdef inline uint32_t stirred(uint64_t key) noexcept nogil:
    """Positions are often bitboards or multiples, so every bit must stir every other."""
    key = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15ULL
    return <uint32_t>(((key ^ (key >> 29)) * 0xBF58476D1CE4E5B9ULL) >> 32)


cdef inline uint32_t candidate(
    const uint32_t *slots, uint32_t mask, uint32_t hashed, uint32_t place
) noexcept nogil:
    """The first slot from `place` on that is empty or fits the hash."""
    place &= mask
    while (slots[place] != 0) & ((slots[place] ^ hashed) > mask):
        place = (place + 1) & mask
    return place


cdef inline uint32_t probe(
    const uint32_t *slots, uint32_t mask, const uint64_t *keys, uint64_t key, uint32_t place
) noexcept nogil:
    """The slot that holds `key`, or else the empty one where it belongs, from `place` on."""
    cdef uint32_t hashed = stirred(key)
    place = candidate(slots, mask, hashed, place)
    while slots[place] and keys[(slots[place] & mask) - 1] != key:
        place = candidate(slots, mask, hashed, place + 1)
    return place


cdef inline int32_t intern_key(
    uint32_t *slots, uint32_t mask, uint64_t *keys, Py_ssize_t *size, uint64_t key, uint32_t place
) noexcept nogil:
    """The node of `key`, which is appended to `keys` if it is new."""
    place = probe(slots, mask, keys, key, place)
    if not slots[place]:
        keys[size[0]] = key
        size[0] += 1
        slots[place] = stirred(key) & ~mask | <uint32_t>size[0]
    return <int32_t>(slots[place] & mask) - 1
