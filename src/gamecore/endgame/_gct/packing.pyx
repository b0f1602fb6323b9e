"""Prepares scores for compression in a .gct file, and undoes that (docs/table-format.md).

Data layout: An offset into the solver's array is a number in base 64, with a digit for each man's
square. The last digit is that of Black's king, and the rest is the number of a word: a row of 64
scores. The leading part numbers a slab, which fixes the pawns or, without pawns, White's king in
the a1-d1-d4 triangle. The digits after it are the slab's axes.

Idea: Many scores need not be stored. Some positions are illegal, and others repeat a position with
identical pieces in another order, or reflected in the a1-h8 diagonal. These don't-care scores are
first marked with a byte that the table does not use. Then the axes of each slab are put in the
order that compresses best. Last, each marked byte takes the value before it, which lengthens the
runs. Unpacking restores the order of the axes, and copies the repeats from the positions that were
kept.

Invariant: A legal position is kept if its identical pieces stand on rising squares and, when
White's king is on the diagonal of a table without pawns, Black's king is not above it.
`packed_offset` takes every legal position to a kept one, so no probe reads a don't-care score.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memchr, memcpy

from gamecore.endgame._chess.geometry cimport TRIANGLE, bit, on_diagonal
from gamecore.endgame._index.indexing cimport (
    MOST_INDEXED, Shape, check_blocks, check_offset, check_size, legal_squares, place_block,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport DRAW, Score


cdef enum:
    MOST_AXES = 4

# This is the bitboard of the squares on the a8 side of the a1-h8 diagonal.
cdef uint64_t ABOVE_DIAGONAL = 0x7F3F1F0F07030100ULL


cdef inline Py_ssize_t with_sorted_pieces(const Shape* shape, Py_ssize_t word) noexcept nogil:
    """Return the word that has the same position with identical pieces on rising squares.

    Five men include at most three identical pieces, which two passes of bubble sort put in order.
    """
    cdef int _, man, shift
    cdef Py_ssize_t first, second
    for _ in range(2):
        for man in range(shape.pawns + 1, shape.men - 1):
            if shape.piece[man] == shape.piece[man + 1]:
                shift = 6 * (shape.men - 2 - man)
                first, second = word >> shift + 6 & 63, word >> shift & 63
                if first > second:
                    # Times 65 puts the difference in both digits, so the XOR swaps them.
                    word ^= (first ^ second) * 65 << shift
    return word


cdef inline bint has_diagonal_king(const Shape* shape, Py_ssize_t word) noexcept nogil:
    """Say whether the layout has no pawns and this word has White's king on the diagonal."""
    return shape.folded and on_diagonal(TRIANGLE[word >> 6 * (shape.men - 1)])


cdef inline Py_ssize_t transposed(Py_ssize_t squares, int count) noexcept nogil:
    """Reflect in the a1-h8 diagonal each of the last `count` squares packed in a number.

    That swaps each square's three bits of file with its three bits of rank. `digits // 63` has a 1
    in each digit, so `files` is the mask of all the bits of file.
    """
    cdef Py_ssize_t digits = (<Py_ssize_t>1 << 6 * count) - 1, files = digits // 63 * 7
    return squares & ~digits | (squares & files) << 3 | squares >> 3 & files


cdef inline Py_ssize_t reordered(Py_ssize_t offset, const uint8_t* order, int axes) noexcept nogil:
    """Return the offset with its last `axes` digits permuted: new digit i is old `order[i]`."""
    cdef Py_ssize_t result = offset >> 6 * axes
    cdef int axis
    for axis in range(axes):
        result = result * 64 + (offset >> 6 * (axes - 1 - order[axis]) & 63)
    return result


cdef int check_order(bytes order) except -1:
    if not 2 <= len(order) <= MOST_AXES or sorted(order) != list(range(len(order))):
        raise ValueError("not an order of axes")
    return 0


def packed_offset(Layout layout not None, Py_ssize_t offset, bytes order not None):
    cdef const Shape* shape = &layout.shape
    check_offset(shape, offset)
    if has_diagonal_king(shape, offset >> 6) and ABOVE_DIAGONAL & bit(offset & 63):
        offset = transposed(offset, shape.men)
    return reordered(with_sorted_pieces(shape, offset >> 6) << 6 | offset & 63, order, len(order))


def holds_score(const Score[::1] scores not None, int score):
    cdef bint found
    with nogil:
        found = memchr(&scores[0], score, scores.shape[0]) != NULL
    return found


def mark_dont_cares(
    Layout layout not None,
    const Score[::1] scores not None,
    int side,
    Score marker,
    Score[::1] copy not None,
    Py_ssize_t first,
    Py_ssize_t stop,
):
    cdef const Shape* shape = &layout.shape
    cdef int[MOST_INDEXED] squares
    cdef Py_ssize_t block, word
    cdef uint64_t taken, needed, ranks, kept
    cdef uint64_t markers = marker * 0x0101010101010101ULL  # the marker in all eight bytes
    cdef int place, rank
    check_size(shape, scores.shape[0])
    check_size(shape, copy.shape[0])
    check_blocks(shape, first, stop)
    with nogil:
        for block in range(first, stop):
            taken = place_block(shape, block, squares)
            for place in range(64):
                word, needed = 64 * block + place, 0
                # `needed` gets the squares of Black's king whose scores this word keeps.
                if taken and not taken & bit(place) and with_sorted_pieces(shape, word) == word:
                    squares[shape.men - 1] = place
                    needed = legal_squares(shape, squares, side)
                    if has_diagonal_king(shape, word):
                        needed &= ~ABOVE_DIAGONAL
                # Choose between score and marker for eight squares at once.
                for rank in range(8):
                    memcpy(&ranks, &scores[64 * word + 8 * rank], 8)
                    kept = byte_for_each_bit(needed >> 8 * rank & 255)
                    ranks = ranks & kept | markers & ~kept
                    memcpy(&copy[64 * word + 8 * rank], &ranks, 8)


cdef inline uint64_t byte_for_each_bit(uint64_t bits) noexcept nogil:
    """Widen eight bits to eight bytes: byte i is 255 if bit i is set, and otherwise 0.

    The product copies the bits to every byte, and the mask leaves only bit i in byte i. Adding 127
    sets a byte's top bit unless the byte is 0, and that bit is moved down and multiplied by 255.
    """
    bits = bits * 0x0101010101010101ULL & 0x8040201008040201ULL
    return ((bits + 0x7F7F7F7F7F7F7F7FULL) >> 7 & 0x0101010101010101ULL) * 255


def fill_dont_cares(Score[::1] scores not None, Score marker):
    cdef Score last = DRAW, score
    cdef Py_ssize_t index
    with nogil:
        for index in range(scores.shape[0]):
            score = scores[index]
            # This sets `last = score` unless it is the marker. The mask is all ones or all zeros,
            # which avoids a branch that could not be predicted.
            last ^= (last ^ score) & -<uint8_t>(score != marker)
            scores[index] = last


def restore_identical_pieces(
    Layout layout not None, Score[::1] scores not None, Py_ssize_t first, Py_ssize_t stop
):
    cdef const Shape* shape = &layout.shape
    cdef Py_ssize_t word, kept
    check_size(shape, scores.shape[0])
    check_blocks(shape, first, stop)
    with nogil:
        for word in range(64 * first, 64 * stop):
            kept = with_sorted_pieces(shape, word)
            if kept != word:
                memcpy(&scores[64 * word], &scores[64 * kept], 64)


def restore_reflections(
    Layout layout not None, Score[::1] scores not None, Py_ssize_t first, Py_ssize_t stop
):
    cdef const Shape* shape = &layout.shape
    cdef Py_ssize_t word
    cdef uint8_t* row
    cdef const uint8_t* kept
    cdef int rank, file
    check_size(shape, scores.shape[0])
    check_blocks(shape, first, stop)
    with nogil:
        for word in range(64 * first, 64 * stop):
            if has_diagonal_king(shape, word):
                # A square is above the diagonal if its file is less than its rank. Its score is
                # that of the reflected square, below the diagonal, in the reflected word.
                row, kept = &scores[64 * word], &scores[64 * transposed(word, shape.men - 1)]
                for rank in range(8):
                    for file in range(rank):
                        row[8 * rank + file] = kept[8 * file + rank]


def reorder(const Score[::1] scores not None, bytes order not None, Score[::1] copy not None):
    cdef const uint8_t* axes = order
    cdef int count = len(order), row, column
    cdef uint8_t[64][64] tile, flipped
    cdef Py_ssize_t corner, target, row_stride, column_stride
    check_order(order)
    if scores.shape[0] != copy.shape[0] or scores.shape[0] % (1 << 6 * count):
        raise ValueError("the buffers are not whole slabs")
    # `row_stride` is the step in `scores` of the axis that becomes the last, and `column_stride` is
    # the step in `copy` of the axis that was the last. If those are one axis, whole rows move.
    # Otherwise the two span tiles of 64 by 64, which are transposed.
    row_stride = 1 << 6 * (count - 1 - axes[count - 1])
    column_stride = reordered(1, axes, count)
    with nogil:
        for corner in range(0, scores.shape[0], 64):
            if row_stride == 1:
                memcpy(&copy[reordered(corner, axes, count)], &scores[corner], 64)
            elif not corner & 63 * row_stride:
                # The digit of the axis that becomes the last is 0, so this row is the first of a
                # tile. The tile goes through local copies, because rows that are a power of two
                # apart would all compete for one set of the cache.
                target = reordered(corner, axes, count)
                for row in range(64):
                    memcpy(tile[row], &scores[corner + row * row_stride], 64)
                for column in range(64):
                    for row in range(64):
                        flipped[column][row] = tile[row][column]
                for column in range(64):
                    memcpy(&copy[target + column * column_stride], flipped[column], 64)


def sample_reordered(
    const Score[::1] scores not None,
    bytes inverse not None,
    Py_ssize_t first,
    Score[::1] sample not None,
):
    cdef const uint8_t* axes = inverse
    cdef int count = len(inverse)
    cdef Py_ssize_t index
    check_order(inverse)
    if not 0 <= first <= scores.shape[0] - sample.shape[0] or scores.shape[0] % (1 << 6 * count):
        raise ValueError("the sample lies outside the scores")
    with nogil:
        for index in range(sample.shape[0]):
            sample[index] = scores[reordered(first + index, axes, count)]
