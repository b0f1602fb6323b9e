# Passes over the solver's whole array: swapping two axes, and filling in symmetric positions.
#
# Data layout: An offset into the array is a number in base 64 with a digit, or axis, for each man.
# The last axis is a row of 64 bytes, and 64 rows make a block. The pawns together share the first
# axis. Without pawns the layout is folded: the board is turned or reflected until the man in slot 0
# is in the a1-d1-d4 triangle, so his axis has only ten places.
#
# Idea: Swapping an ordinary axis with the last transposes tiles of 64 by 64 bytes. Swapping the
# folded axis is harder, since the man who moves into slot 0 must be brought into the triangle,
# which moves all the other men too. That is done one orbit at a time. An orbit is the rows in which
# the men of the middle axes stand on one of the eight symmetric images of a placement.
#
# Invariant: A tile or an orbit maps onto itself, and is read whole before any of it is written. So
# source and target may be one array. Each pass takes a range of blocks as its share, and no two
# shares touch the same tile, orbit or pair of rows, so threads need no locks.
from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport prefetch
from gamecore.endgame._chess.geometry cimport (
    FOLD, FOLDED_INDEX, IMAGE, TRANSPOSE, TRIANGLE, on_diagonal,
)
from gamecore.endgame._index.indexing cimport Shape


cdef enum:
    # A tile's rows lie far apart, so neighbouring tiles are fetched together to read longer
    # stretches.
    TILES_AT_ONCE = 4
    # An orbit has a row for each of eight symmetries and each of ten squares of the triangle.
    ORBIT_ROWS = 8 * 10
    ORBIT_BYTES = ORBIT_ROWS * 64


cdef inline void transpose_stage(uint64_t* rows, int distance, uint64_t low) noexcept nogil:
    """Do one of the three stages that transpose each 8 by 8 square of bytes in eight rows.

    A row is eight words. In every sub-square of side `2 * distance`, the stage swaps the two
    quarters that are off the diagonal. `low` marks the bytes of a word in the left quarters.
    """
    cdef uint64_t differ
    cdef int row, word
    for row in range(8):
        if not row & distance:
            for word in range(8 * row, 8 * row + 8):
                # This is a delta swap: XORing both sides with their difference swaps them.
                differ = (rows[word] >> 8 * distance ^ rows[word + 8 * distance]) & low
                rows[word + 8 * distance] ^= differ
                rows[word] ^= differ << 8 * distance


cdef inline void transpose_tiles(
    const uint8_t* source, uint8_t* target, Py_ssize_t stride, int tiles
) noexcept nogil:
    """Transpose neighbouring tiles of 64 rows, each row `stride` bytes after the last.

    First each 8 by 8 square of bytes is transposed where it lies. Then the squares themselves
    change places as they are written out, a word at a time.
    """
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
    """Set `sources[b]` to the byte of an orbit that moves to byte b when the axes are swapped.

    An orbit's bytes are numbered by symmetry, place in the triangle, and square on the last axis.
    Before the swap, the man on that square was the folded one, so the position was stored under the
    symmetry `fold` that takes his square into the triangle.
    """
    cdef int symmetry, square, both, place
    cdef const uint8_t* fold
    for symmetry in range(8):
        for square in range(64):
            fold, both = IMAGE[FOLD[square]], 0
            # Find the symmetry that is `symmetry` followed by `fold`. Square 1 (b1) has eight
            # different images, so its image tells the symmetries apart.
            while IMAGE[both][1] != fold[IMAGE[symmetry][1]]:
                both += 1
            for place in range(10):
                sources[(10 * symmetry + place) * 64 + square] = (
                    (10 * both + FOLDED_INDEX[square]) * 64 + fold[TRIANGLE[place]]
                )


cdef inline void swap_in_orbit(
    const uint8_t* source, uint8_t* target, const uint16_t* sources, int others,
    Py_ssize_t placement,
) noexcept nogil:
    """Swap the folded axis with the last in one orbit.

    `placement` has the squares of the `others` men on the middle axes, six bits each. Only the
    least of a placement's eight images does the work, so that each orbit is done once.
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
    """Set both rows to their bytewise maximum."""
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
    """Swap axis `slot` with the last, for the share of the blocks from `first` to `stop`.

    There are as many tiles as blocks, so a block's number serves as a tile's.
    """
    cdef uint16_t[ORBIT_BYTES] sources
    # The slot's digit starts at bit `shift` of a row's number.
    cdef int shift = 6 * (shape.men - 1 - slot), tiles = TILES_AT_ONCE if shift else 1
    cdef Py_ssize_t unit, at
    if shape.folded and slot == 0:
        plan_orbits(sources)
        # There are 64 rows in a block, and ten rows for each placement of the middle men.
        for unit in range(64 * first // 10, 64 * stop // 10):
            swap_in_orbit(source, target, sources, shape.men - 1, unit)
        return
    for unit in range(first, stop):
        if unit % tiles == 0:
            # Inserting a zero digit at bit `shift` of the tile's number gives its first row.
            at = 64 * ((unit >> shift << shift + 6) + (unit & (1 << shift) - 1))
            transpose_tiles(source + at, target + at, <Py_ssize_t>64 << shift, tiles)


cdef inline void merge_swapped_rows(
    const Shape* shape, uint8_t* scores, int slot, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    """Give their maximum to each two rows that differ by a swap of axes `slot` and `slot + 1`."""
    cdef int shift = 6 * (shape.men - 2 - slot)
    cdef Py_ssize_t row, gap
    for row in range(64 * first, 64 * stop):
        # This is the square on axis `slot + 1`, less the one on axis `slot`.
        gap = (row >> shift & 63) - (row >> shift + 6 & 63)
        # The row with the smaller digit first does the pair. Swapping the digits adds `gap` to the
        # upper one and takes it from the lower, which adds 63 times `gap`.
        if gap > 0:
            keep_maximum(scores + 64 * row, scores + 64 * (row + (63 * gap << shift)))


cdef inline void reflect(const uint8_t* row, uint8_t* image) noexcept nogil:
    """Copy a row, reflecting its squares in the a1-h8 diagonal."""
    cdef int rank, file
    for rank in range(8):
        for file in range(8):
            image[8 * rank + file] = row[8 * file + rank]


cdef inline void merge_reflected_rows(
    const Shape* shape, uint8_t* scores, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    """Give their maximum to each position and its reflection in the a1-h8 diagonal.

    The layout has both only if it is folded and the man in slot 0 is on that diagonal.
    """
    cdef uint8_t[64] image
    cdef uint8_t* other_row
    cdef Py_ssize_t block, row, other
    cdef int man
    for block in range(first, stop if shape.folded else first):
        # The block's reflection keeps the leading digit, a place in the triangle, and reflects each
        # later one. The lower of the two blocks does the pair.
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
