# Passes over a whole array of a layout. Each works on units that threads may share out.
from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport prefetch
from gamecore.endgame._chess.geometry cimport FOLD, FOLDED_INDEX, IMAGE, TRIANGLE


cdef enum:
    SIDE_BY_SIDE = 4  # tiles fetched at once, since their rows lie far apart
    ORBIT_ROWS = 8 * 10
    ORBIT_BYTES = ORBIT_ROWS * 64


cdef inline void swap_bytes(uint64_t* rows, int distance, uint64_t low) noexcept nogil:
    """One of the three stages that transpose each 8 by 8 square in eight rows."""
    cdef uint64_t differ
    cdef int row, word
    for row in range(8):
        if not row & distance:
            for word in range(8 * row, 8 * row + 8):
                differ = (rows[word] >> 8 * distance ^ rows[word + 8 * distance]) & low
                rows[word + 8 * distance] ^= differ
                rows[word] ^= differ << 8 * distance


cdef inline void exchange_tiles(
    const uint8_t* source, uint8_t* target, Py_ssize_t stride, int tiles
) noexcept nogil:
    """Transpose neighbouring tiles of 64 rows, each row `stride` bytes after the last."""
    cdef uint64_t[SIDE_BY_SIDE][64 * 8] words
    cdef int row, tile, word
    for row in range(64):
        for tile in range(tiles):
            memcpy(&words[tile][8 * row], source + row * stride + 64 * tile, 64)
    for tile in range(tiles):
        for row in range(8):
            swap_bytes(&words[tile][64 * row], 1, 0x00FF00FF00FF00FFULL)
            swap_bytes(&words[tile][64 * row], 2, 0x0000FFFF0000FFFFULL)
            swap_bytes(&words[tile][64 * row], 4, 0x00000000FFFFFFFFULL)
    for row in range(64):
        for tile in range(tiles):
            for word in range(8):
                memcpy(
                    target + row * stride + 64 * tile + 8 * word,
                    &words[tile][64 * word + 8 * (row & 7) + (row >> 3)], 8,
                )


cdef inline void plan_orbits(uint16_t* sources) noexcept nogil:
    """For each byte of an orbit after the exchange, where it was before."""
    cdef int symmetry, square, both, place
    cdef const uint8_t* fold
    for symmetry in range(8):
        for square in range(64):
            fold, both = IMAGE[FOLD[square]], 0
            while IMAGE[both][1] != fold[IMAGE[symmetry][1]]:  # b1 has eight images
                both += 1
            for place in range(10):
                sources[(10 * symmetry + place) * 64 + square] = (
                    (10 * both + FOLDED_INDEX[square]) * 64 + fold[TRIANGLE[place]]
                )


cdef inline void exchange_orbit(
    const uint8_t* source, uint8_t* target, const uint16_t* sources, int others,
    Py_ssize_t placement,
) noexcept nogil:
    """Exchange the folded man and the row's, for all images of a placement of the others.

    The least of the images does the work for all.
    """
    cdef Py_ssize_t[ORBIT_ROWS] rows
    cdef uint8_t[ORBIT_BYTES] before
    cdef Py_ssize_t image
    cdef int symmetry, man, row, square
    for symmetry in range(8):
        image = 0
        for man in range(others):
            image |= <Py_ssize_t>IMAGE[symmetry][placement >> 6 * man & 63] << 6 * man
        if image < placement:
            return
        for row in range(10):
            rows[10 * symmetry + row] = 64 * (image + (<Py_ssize_t>row << 6 * others))
    for row in range(ORBIT_ROWS):
        prefetch(target + rows[row])
        memcpy(before + 64 * row, source + rows[row], 64)
    for row in range(ORBIT_ROWS):
        for square in range(64):
            target[rows[row] + square] = before[sources[64 * row + square]]


cdef inline void keep_better(uint8_t* row, uint8_t* twin) noexcept nogil:
    cdef uint8_t[64] better
    cdef int square
    for square in range(64):
        better[square] = max(row[square], twin[square])
    memcpy(row, better, 64)
    memcpy(twin, better, 64)


cdef inline void reflect(const uint8_t* row, uint8_t* image) noexcept nogil:
    cdef uint64_t[8] ranks
    cdef uint64_t differ, low
    cdef int stage, rank
    memcpy(ranks, row, 64)
    for stage in range(3):
        low = ~<uint64_t>0 // ((<uint64_t>1 << (8 << stage)) + 1)
        for rank in range(8):
            if not rank & 1 << stage:
                differ = (ranks[rank] >> (8 << stage) ^ ranks[rank + (1 << stage)]) & low
                ranks[rank + (1 << stage)] ^= differ
                ranks[rank] ^= differ << (8 << stage)
    memcpy(image, ranks, 64)


cdef inline void keep_better_reflected(uint8_t* row, uint8_t* twin) noexcept nogil:
    cdef uint8_t[64] image
    reflect(twin, image)
    keep_better(row, image)
    reflect(image, twin)
