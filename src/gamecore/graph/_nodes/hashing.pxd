# A hash table that gives 64-bit keys consecutive numbers, their nodes.
#
# `keys[node]` holds the keys in order of arrival. `slots` is an open-addressed table with linear
# probing, whose length is a power of two; `mask` is that length less one. A slot is 0 if it is
# empty. Otherwise the bits of `mask` hold a node plus one, and the bits above hold those of its
# key's hash. Comparing them spares most reads of other keys, each of which would be a cache miss.
#
# The caller keeps the table at most three fifths full. So every probe ends at an empty slot, and a
# node plus one always fits within `mask`.

from libc.stdint cimport int32_t, uint32_t, uint64_t


cdef inline uint32_t hash_key(uint64_t key) noexcept nogil:
    """Mix the bits of `key`. Positions are often bitboards or multiples, which would cluster.

    Each shift folds high bits into low ones, and each odd multiplier carries low bits upwards.
    """
    key = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15ULL
    return <uint32_t>(((key ^ (key >> 29)) * 0xBF58476D1CE4E5B9ULL) >> 32)


cdef inline uint32_t candidate(
    const uint32_t *slots, uint32_t mask, uint32_t hashed, uint32_t place
) noexcept nogil:
    """The first slot from `place` on that is empty, or whose high bits are those of `hashed`."""
    place &= mask
    # The XOR exceeds `mask` exactly if the two differ in a bit above it.
    while (slots[place] != 0) & ((slots[place] ^ hashed) > mask):
        place = (place + 1) & mask
    return place


cdef inline uint32_t probe(
    const uint32_t *slots, uint32_t mask, const uint64_t *keys, uint64_t key, uint32_t place
) noexcept nogil:
    """The slot that holds `key`, or else the empty one where it belongs, from `place` on."""
    cdef uint32_t hashed = hash_key(key)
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
        # The slot gets the hash's high bits and the new size, which is the node plus one.
        slots[place] = hash_key(key) & ~mask | <uint32_t>size[0]
    return <int32_t>(slots[place] & mask) - 1
