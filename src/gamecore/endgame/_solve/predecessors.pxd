# The step of retrograde analysis: which positions of a block have a quiet move into a given set?
#
# A set has a word for each word of one slice (_index/indexing.pxd), and blocks are numbered from
# the start of that slice. A block pulls its answer from its neighbours, the blocks that its moves
# lead to, and writes only to itself. So threads need no locks, provided that nobody changes the set
# while it is read. The rounds of rounds.pyx ensure that.
#
# Most blocks do not change in most plies. So a block that does change marks its neighbours dirty,
# in an array with a byte for each block, and the next ply skips the blocks that are not dirty.
#
# With two identical outer pieces, exchanging them gives another block with the same contents. If
# `Slice.identical_pair` is set, only the lower of the two, the canonical block, is solved, and all
# reads and dirty marks are redirected to it.
from libc.stdint cimport uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit, shared_flag
from gamecore.endgame._chess.geometry cimport (
    BETWEEN, BLACK, FOLD, FOLDED_INDEX, TRANSPOSE, TRIANGLE, colour_of, kind_of, on_diagonal,
)
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, place_block
from gamecore.endgame._solve.exits cimport Slice
from gamecore.endgame._solve.moves cimport (
    add_block, add_image, block_stride, covers, folded_block, move_black_king, move_last_man,
    quiet_targets,
)
from gamecore.endgame._solve.simd.vectors cimport (
    Lanes, lanes_load, lanes_splat, lanes_store, lanes_without,
)


cdef inline Py_ssize_t exchanged_block(const Slice* slice, Py_ssize_t block) noexcept nogil:
    """Return the block with the identical pair exchanged, or the same block if there is no pair.

    The pair's squares are adjacent six-bit digits, the lower at `shift`. Their XOR, times 65,
    stands in both digits, and XOR with that swaps them.
    """
    cdef int shift = 6 * (slice.shape.men - 3 - slice.identical_pair)
    return block ^ (
        (block >> 6 ^ block) >> shift & 63
    ) * 65 << shift if slice.identical_pair else block


cdef inline Py_ssize_t canonical_block(const Slice* slice, Py_ssize_t block) noexcept nogil:
    """Return the block that is solved in place of this one, which may be the block itself."""
    return min(block, exchanged_block(slice, block)) if slice.identical_pair else block


cdef inline bint find_predecessors(
    const Slice* slice,
    int side,
    Py_ssize_t block,
    const uint64_t* goal,
    const uint8_t* nonempty,
    const uint64_t* wanted,
    Lanes* reached,
) noexcept nogil:
    """Set `reached` to the block's positions from which `side` has a quiet move into `goal`.

    `goal` is a set of legal positions with the other side to move. If `nonempty` is not NULL,
    blocks whose byte in it is 0 count as empty and are not read. `wanted` is the 64 words of the
    positions that the caller cares about: outside them, `reached` means nothing.

    Returns True if it stopped early, because all of `wanted` were reached. False does not promise
    that one is missing.
    """
    cdef const Shape* shape = slice.shape
    cdef int[MOST_INDEXED] squares
    cdef int last = shape.men - 1, rank, man, end, symmetry
    cdef uint64_t occupied = place_block(shape, slice.first_block + block, squares), targets
    cdef Py_ssize_t other
    for rank in range(8):
        reached[rank] = lanes_splat(0)
    if covers(reached, wanted):
        return True
    if nonempty == NULL or nonempty[block]:
        if side == BLACK:
            move_black_king(goal + 64 * block, reached)
        if colour_of(shape.piece[last]) == side:
            move_last_man(kind_of(shape.piece[last]), goal + 64 * block, occupied, reached)
    for man in range(last - 1, shape.pawns - 1, -1):
        if colour_of(shape.piece[man]) != side:
            continue
        if covers(reached, wanted):
            return True
        targets = quiet_targets(shape, squares, man, occupied)
        while targets:
            end = lowest_bit(targets)
            targets &= targets - 1
            if shape.folded and man == 0:
                symmetry = FOLD[end]
                other = folded_block(shape, squares, end, symmetry)
            else:
                symmetry = 0
                other = block + (end - squares[man]) * block_stride(shape, man)
            other = canonical_block(slice, other)
            if nonempty != NULL and not nonempty[other]:
                continue
            if symmetry:
                add_image(goal + 64 * other, symmetry, reached)
            else:
                add_block(goal + 64 * other, BETWEEN[squares[man]][end], reached)
    return False


cdef inline void mark_dirty(
    const Slice* slice, int side, Py_ssize_t block, uint8_t* dirty
) noexcept nogil:
    """Mark as dirty every block from which `side` has a quiet move into this one.

    That includes the block itself, for the moves of Black's king and the last man. Several threads
    may mark one block at once. The marks are read only in a later round.
    """
    cdef const Shape* shape = slice.shape
    cdef int[MOST_INDEXED] squares
    cdef uint64_t occupied = place_block(shape, slice.first_block + block, squares), targets
    cdef int man, end
    cdef Py_ssize_t other
    shared_flag(&dirty[block])
    for man in range(shape.pawns, shape.men - 1):
        if colour_of(shape.piece[man]) != side:
            continue
        targets = quiet_targets(shape, squares, man, occupied)
        while targets:
            end = lowest_bit(targets)
            targets &= targets - 1
            if not (shape.folded and man == 0):
                other = block + (end - squares[man]) * block_stride(shape, man)
            else:
                other = folded_block(shape, squares, end, FOLD[end])
                # With White's king on the diagonal, a position and its reflection are both stored,
                # and each of them can move here.
                if on_diagonal(TRIANGLE[FOLDED_INDEX[end]]):
                    shared_flag(&dirty[canonical_block(slice, other)])
                    other = folded_block(shape, squares, end, FOLD[end] ^ TRANSPOSE)
            shared_flag(&dirty[canonical_block(slice, other)])


cdef inline void remove(uint64_t* words, Lanes positions) noexcept nogil:
    """Remove `positions` from eight words of a set: one rank of a block."""
    lanes_store(words, lanes_without(lanes_load(words), positions))
