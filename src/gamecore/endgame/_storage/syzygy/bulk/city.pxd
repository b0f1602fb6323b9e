# CityHashCrc256 of CityHash 1.0.3, an algorithm by Geoff Pike and Jyrki Alakuijala (Google, MIT
# licence). Later versions give other results, and the libraries for Python have only those.
from libc.stdint cimport uint32_t, uint64_t, uint8_t


cdef struct State:
    uint64_t[6] ring  # each step moves these along by one
    uint64_t[5] sums


cdef inline void fill_crc_tables(uint32_t* tables) noexcept nogil:
    """CRC-32C of each byte followed by none to seven zero bytes."""
    cdef uint32_t remainder
    cdef int byte, step
    for byte in range(256):
        remainder = byte
        for step in range(64):
            remainder = remainder >> 1 ^ (0x82F63B78U if remainder & 1 else 0)
            tables[step // 8 * 256 + byte] = remainder


cdef inline uint64_t word_at(const uint8_t* data) noexcept nogil:
    cdef uint64_t word = 0
    cdef int at
    for at in range(8):
        word |= <uint64_t>data[at] << 8 * at
    return word


cdef inline uint64_t spread(uint64_t word, uint64_t factor) noexcept nogil:
    word *= factor
    return word ^ word >> 47


cdef inline uint64_t fuse(uint64_t low, uint64_t high) noexcept nogil:
    cdef uint64_t factor = 0x9DDFEA08EB382D69ULL
    return spread(high ^ spread(low ^ high, factor), factor) * factor


cdef inline void absorb(
    State* state, const uint8_t* data, uint64_t factor, int twist, const uint32_t* tables
) noexcept nogil:
    """Forty bytes."""
    cdef int[5] turns = [41, 27, 41, 33, 25]
    cdef uint64_t oldest = state.ring[0], word
    cdef int lane, turn, byte
    for lane in range(5):
        word, turn = state.ring[lane + 1], turns[lane] ^ twist
        state.ring[lane] = (word >> turn | word << 64 - turn) * factor + word_at(data + 8 * lane)
        word, state.sums[lane] = state.ring[lane] ^ state.sums[lane], 0
        for byte in range(8):
            state.sums[lane] ^= tables[256 * (7 - byte) + (word >> 8 * byte & 255)]
    state.ring[5] = oldest


cdef inline void crc_256(
    const uint8_t* data, size_t size, uint64_t seed, const uint32_t* tables, uint64_t* result
) noexcept nogil:
    """Of at least 240 bytes."""
    cdef uint64_t prime = 0xC3A5C85C97CB3127ULL
    cdef State state
    cdef uint64_t* ring = state.ring
    cdef uint64_t* sums = state.sums
    cdef size_t step
    ring[0], ring[1] = word_at(data + 56) + prime, word_at(data + 96) + prime
    ring[2] = result[0] = fuse(ring[1], size)
    ring[3] = result[1] = word_at(data + 120) * prime + size
    ring[4], ring[5] = word_at(data + 184) + seed, ring[2] + ring[3]
    sums[0], sums[1], sums[2], sums[3], sums[4] = seed, 0, 0, 0, 0
    for step in range(size // 40):
        if step % 2 == 0 and step < size // 240 * 6:
            absorb(&state, data + 40 * step, 1, 1, tables)
        else:
            absorb(&state, data + 40 * step, prime, 0, tables)
    if size % 40:
        absorb(&state, data + size - 40, prime, 0, tables)

    cdef uint64_t early = sums[2] + (sums[1] << 32), late = sums[4] + (sums[3] << 32)
    cdef uint64_t head = fuse(ring[0], late), middle = fuse(ring[2], sums[0]) + sums[3]
    cdef uint64_t first = fuse(head, fuse(ring[3], ring[4] + result[0])) + late + ring[4]
    cdef uint64_t second = fuse(ring[1] + early, middle) + head
    cdef uint64_t third = fuse(late + ring[4], sums[3] + fuse(early, ring[5])) + middle
    result[0] = first + second + third + early
    head = spread(head + third, prime) * prime + ring[1] + early
    result[1] += head + result[0]
    head = spread(head, prime) * prime + middle
    result[2] = head + result[1]
    result[3] = spread(head + first, prime) * prime + result[2]
