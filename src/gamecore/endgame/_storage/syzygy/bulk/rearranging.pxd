# Passes over a whole array of a layout. Each takes a range of blocks, as its share of the work.
from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport prefetch
from gamecore.endgame._chess.geometry cimport (
    FOLD, FOLDED_INDEX, IMAGE, TRANSPOSE, TRIANGLE, on_diagonal,
)
from gamecore.endgame._index.indexing cimport Shape


cdef enum:
    TILES_AT_ONCE = 4  # tiles fetched at once, since their rows lie far apart
    ORBIT_ROWS = 8 * 10
    ORBIT_BYTES = ORBIT_ROWS * 64


cdef inline void transpose_stage(uint64_t* rows, int distance, uint64_t low) noexcept nogil:
    """One of the three stages that transpose each 8 by 8 square in eight rows."""
    cdef uint64_t differ
    cdef int row, word
    for row in range(8):
        if not row & distance:
            for word in range(8 * row, 8 * row + 8):
                differ = (rows[word] >> 8 * distance ^ rows[word + 8 * distance]) & low
                rows[word + 8 * distance] ^= differ
                rows[word] ^= differ << 8 * distance


cdef inline void transpose_tiles(
    const uint8_t* source, uint8_t* target, Py_ssize_t stride, int tiles
) noexcept nogil:
    """Transpose neighbouring tiles of 64 rows, each row `stride` bytes after the last."""
    cdef uint64_t[TILES_AT_ONCE][64 * 8] words
    cdef int row, tile, word
    for row in range(64):
        for tile in range(tiles):
            memcpy(&words[tile][8 * row], source + row * stride + 64 * tile, 64)
    for tile in range(tiles):
        for row in range(8):
            transpose_stage(&words[tile][64 * row], 1, 0x00FF00FF00FF00FFULL)
            transpose_stage(&words[tile][64 * row], 2, 0x0000FFFF0000FFFFULL)
            transpose_stage(&words[tile][64 * row], 4, 0x00000000FFFFFFFFULL)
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


cdef inline void swap_in_orbit(
    const uint8_t* source, uint8_t* target, const uint16_t* sources, int others,
    Py_ssize_t placement,
) noexcept nogil:
    """Exchange the folded man and the row's, for all images of a placement of the others.

    The least of the images does the work for all.
    """
    cdef Py_ssize_t[ORBIT_ROWS] rows
    cdef uint8_t[ORBIT_BYTES] before
    cdef Py_ssize_t image
    cdef uint64_t word
    cdef int symmetry, man, row, rank, file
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
        for rank in range(8):
            word = 0
            for file in range(8):
                word |= <uint64_t>before[sources[64 * row + 8 * rank + file]] << 8 * file
            memcpy(target + rows[row] + 8 * rank, &word, 8)


cdef inline void keep_maximum(uint8_t* row, uint8_t* other) noexcept nogil:
    cdef uint8_t[64] maximum
    cdef int square
    for square in range(64):
        maximum[square] = max(row[square], other[square])
    memcpy(row, maximum, 64)
    memcpy(other, maximum, 64)


cdef inline void swap_with_last_axis(
    const Shape* shape, const uint8_t* source, uint8_t* target, int slot, Py_ssize_t first,
    Py_ssize_t stop,
) noexcept nogil:
    cdef uint16_t[ORBIT_BYTES] sources
    cdef int shift = 6 * (shape.men - 1 - slot), tiles = TILES_AT_ONCE if shift else 1
    cdef Py_ssize_t unit, at
    if shape.folded and slot == 0:
        plan_orbits(sources)
        for unit in range(64 * first // 10, 64 * stop // 10):
            swap_in_orbit(source, target, sources, shape.men - 1, unit)
        return
    for unit in range(first, stop):
        if unit % tiles == 0:
            at = 64 * ((unit >> shift << shift + 6) + (unit & (1 << shift) - 1))
            transpose_tiles(source + at, target + at, <Py_ssize_t>64 << shift, tiles)


cdef inline void merge_swapped_rows(
    const Shape* shape, uint8_t* scores, int slot, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    cdef int shift = 6 * (shape.men - 2 - slot)
    cdef Py_ssize_t row, gap
    for row in range(64 * first, 64 * stop):
        gap = (row >> shift & 63) - (row >> shift + 6 & 63)
        if gap > 0:
            keep_maximum(scores + 64 * row, scores + 64 * (row + (63 * gap << shift)))


cdef inline void reflect(const uint8_t* row, uint8_t* image) noexcept nogil:
    cdef int rank, file
    for rank in range(8):
        for file in range(8):
            image[8 * rank + file] = row[8 * file + rank]


cdef inline void merge_reflected_rows(
    const Shape* shape, uint8_t* scores, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    cdef uint8_t[64] image
    cdef uint8_t* other_row
    cdef Py_ssize_t block, row, other
    cdef int man
    for block in range(first, stop if shape.folded else first):
        other = 64 * block >> 6 * (shape.men - 1)
        if not on_diagonal(TRIANGLE[other]):
            continue
        for man in range(shape.men - 3, -1, -1):
            other = 64 * other + IMAGE[TRANSPOSE][block >> 6 * man & 63]
        for row in range(64 if other >= block else 0):
            other_row = scores + 64 * (64 * other + IMAGE[TRANSPOSE][row])
            reflect(other_row, image)
            keep_maximum(scores + 64 * (64 * block + row), image)
            reflect(image, other_row)
