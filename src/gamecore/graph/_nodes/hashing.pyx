"""Fills and probes the hash table that hashing.pxd lays out, many keys at a time.

A large table is bound by cache misses, so each loop prefetches the slots of later keys.
"""

from gamecore._native.intrinsics cimport prefetch


cdef enum:
    KEYS_AT_ONCE = 128
    AHEAD = 64  # `rehash` prefetches the slot of the key that is this many places further on.


def intern_keys(
    const uint64_t[::1] batch, uint32_t[::1] slots, uint64_t[::1] keys, Py_ssize_t size,
    int32_t[::1] nodes,
):
    cdef uint32_t held, mask = <uint32_t>(slots.shape[0] - 1)
    cdef uint32_t[KEYS_AT_ONCE] places
    cdef Py_ssize_t i, count, first = 0
    with nogil:
        while first < batch.shape[0]:
            # A lookup misses the cache twice, at its slot and then at that slot's key. The first
            # pass prefetches all the slots, the second all the keys, and the third finds them.
            count = min(<Py_ssize_t>KEYS_AT_ONCE, batch.shape[0] - first)
            for i in range(count):
                places[i] = hash_key(batch[first + i])
                prefetch(&slots[places[i] & mask])
                prefetch(&slots[(places[i] + 3) & mask])  # A probe may run into the next line.
            for i in range(count):
                places[i] = candidate(&slots[0], mask, places[i], places[i])
                held = slots[places[i]] & mask
                prefetch(&keys[held - (held > 0)])  # An empty slot prefetches key 0.
            for i in range(count):
                nodes[first + i] = intern_key(
                    &slots[0], mask, &keys[0], &size, batch[first + i], places[i]
                )
            first += count
    return size


def rehash(const uint64_t[::1] keys, uint32_t[::1] slots, Py_ssize_t begin, Py_ssize_t end):
    cdef uint32_t hashed, place, mask = <uint32_t>(slots.shape[0] - 1)
    cdef Py_ssize_t node
    with nogil:
        for node in range(begin, end):
            if node + AHEAD < end:
                prefetch(&slots[hash_key(keys[node + AHEAD]) & mask])
            hashed = hash_key(keys[node])
            place = hashed & mask
            while slots[place]:
                place = (place + 1) & mask
            slots[place] = hashed & ~mask | <uint32_t>(node + 1)


def find_key(uint64_t key, const uint32_t[::1] slots, const uint64_t[::1] keys):
    cdef uint32_t mask = <uint32_t>(slots.shape[0] - 1)
    return <int32_t>(slots[probe(&slots[0], mask, &keys[0], key, hash_key(key))] & mask) - 1
