# Quiet moves between the blocks of a slice: the step of every ply.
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
    """The same positions with the identical_pair exchanged."""
    cdef int shift = 6 * (slice.shape.men - 3 - slice.identical_pair)
    return block ^ (
        (block >> 6 ^ block) >> shift & 63
    ) * 65 << shift if slice.identical_pair else block


cdef inline Py_ssize_t canonical_block(const Slice* slice, Py_ssize_t block) noexcept nogil:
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
    """Find the block's positions from which `side` has a quiet move into `goal`.

    Only blocks flagged in `nonempty` are read, if it is given. Stops early, returning True, once
    all of `wanted` are found.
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
    """Flag the blocks from which `side` can move into this one."""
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
                # With the king on the diagonal, a position and its mirror image are both kept.
                if on_diagonal(TRIANGLE[FOLDED_INDEX[end]]):
                    shared_flag(&dirty[canonical_block(slice, other)])
                    other = folded_block(shape, squares, end, FOLD[end] ^ TRANSPOSE)
            shared_flag(&dirty[canonical_block(slice, other)])


cdef inline void remove(uint64_t* words, Lanes positions) noexcept nogil:
    lanes_store(words, lanes_without(lanes_load(words), positions))
