# CityHashCrc256 of CityHash 1.0.3, an algorithm by Geoff Pike and Jyrki Alakuijala (Google, MIT
# licence). Syzygy's checksum needs this version. Later ones give other results, and the libraries
# for Python have only those.
#
# Data layout: The state is a ring of six words and five running CRC-32C sums.
#
# Idea: The input is taken 40 bytes at a time, a word for each of five lanes. A lane rotates and
# multiplies a word of the ring, adds its word of input, and feeds the result to its CRC. At the end
# the eleven words are mixed down to four.
#
# Invariant: All arithmetic wraps at 64 bits, and the input is read as little-endian. The constants
# and the order of the steps are CityHash's, and none has a meaning of its own. The CRC comes from
# tables and not from the SSE 4.2 instruction, so it is the same on every CPU.
from libc.stdint cimport uint32_t, uint64_t, uint8_t


cdef struct State:
    uint64_t[6] ring  # each chunk moves these along by one
    uint64_t[5] sums


cdef inline void fill_crc_tables(uint32_t* tables) noexcept nogil:
    """Fill eight tables of 256, with the CRC-32C of each byte followed by 0 to 7 zero bytes.

    The CRC of a word is then the XOR of one lookup for each byte, which is called slicing by 8.
    """
    cdef uint32_t remainder
    cdef int byte, step
    for byte in range(256):
        remainder = byte
        for step in range(64):
            # One step of the division by CRC-32C's polynomial, whose bits are in reverse order.
            remainder = remainder >> 1 ^ (0x82F63B78U if remainder & 1 else 0)
            tables[step // 8 * 256 + byte] = remainder


cdef inline uint64_t word_at(const uint8_t* data) noexcept nogil:
    cdef uint64_t word = 0
    cdef int at
    for at in range(8):
        word |= <uint64_t>data[at] << 8 * at
    return word


cdef inline uint64_t shift_mix(uint64_t word) noexcept nogil:
    """CityHash's ShiftMix, which folds the high bits into the low ones."""
    return word ^ word >> 47


cdef inline uint64_t hash_len_16(uint64_t low, uint64_t high) noexcept nogil:
    """CityHash's HashLen16, which hashes two words to one."""
    cdef uint64_t factor = 0x9DDFEA08EB382D69ULL
    return shift_mix((high ^ shift_mix((low ^ high) * factor)) * factor) * factor


cdef inline void hash_chunk(
    State* state, const uint8_t* data, uint64_t factor, int rotation_xor, const uint32_t* tables
) noexcept nogil:
    """Mix 40 bytes into the state. `rotation_xor` is 1 to change each lane's rotation by one."""
    cdef int[5] rotations = [41, 27, 41, 33, 25]
    cdef uint64_t oldest = state.ring[0], word
    cdef int lane, rotation, byte
    for lane in range(5):
        word, rotation = state.ring[lane + 1], rotations[lane] ^ rotation_xor
        word = word >> rotation | word << 64 - rotation  # a rotation to the right
        state.ring[lane] = word * factor + word_at(data + 8 * lane)
        word, state.sums[lane] = state.ring[lane] ^ state.sums[lane], 0
        for byte in range(8):
            state.sums[lane] ^= tables[256 * (7 - byte) + (word >> 8 * byte & 255)]
    state.ring[5] = oldest


cdef inline void crc_256(
    const uint8_t* data, size_t size, uint64_t seed, const uint32_t* tables, uint64_t* result
) noexcept nogil:
    """Set the four words of `result` to the hash of `size` bytes, which must be at least 240."""
    cdef uint64_t k0 = 0xC3A5C85C97CB3127ULL
    cdef State state
    cdef uint64_t* ring = state.ring
    cdef uint64_t* sums = state.sums
    cdef size_t step
    ring[0], ring[1] = word_at(data + 56) + k0, word_at(data + 96) + k0
    ring[2] = result[0] = hash_len_16(ring[1], size)
    ring[3] = result[1] = word_at(data + 120) * k0 + size
    ring[4], ring[5] = word_at(data + 184) + seed, ring[2] + ring[3]
    sums[0], sums[1], sums[2], sums[3], sums[4] = seed, 0, 0, 0, 0
    # Within whole rounds of 240 bytes, every other chunk skips the multiplication.
    for step in range(size // 40):
        if step % 2 == 0 and step < size // 240 * 6:
            hash_chunk(&state, data + 40 * step, 1, 1, tables)
        else:
            hash_chunk(&state, data + 40 * step, k0, 0, tables)
    # The last chunk overlaps the one before, so that it ends with the data.
    if size % 40:
        hash_chunk(&state, data + size - 40, k0, 0, tables)

    cdef uint64_t early = sums[2] + (sums[1] << 32), late = sums[4] + (sums[3] << 32)
    cdef uint64_t head = hash_len_16(ring[0], late)
    cdef uint64_t middle = hash_len_16(ring[2], sums[0]) + sums[3]
    cdef uint64_t first = hash_len_16(head, hash_len_16(ring[3], ring[4] + result[0]))
    first += late + ring[4]
    cdef uint64_t second = hash_len_16(ring[1] + early, middle) + head
    cdef uint64_t third = hash_len_16(late + ring[4], sums[3] + hash_len_16(early, ring[5]))
    third += middle
    result[0] = first + second + third + early
    head = shift_mix((head + third) * k0) * k0 + ring[1] + early
    result[1] += head + result[0]
    head = shift_mix(head * k0) * k0 + middle
    result[2] = head + result[1]
    result[3] = shift_mix((head + first) * k0) * k0 + result[2]
