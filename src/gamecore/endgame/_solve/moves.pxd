# Quiet moves on sets of positions. Such a move can be occupied back, so the positions that reach a
# set are those that the set reaches. `reached` is a block's eight ranks, and is only added to.
from libc.stdint cimport uint64_t, uint8_t

from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BEHIND, BISHOP, FLIP_FILES, FLIP_RANKS, FOLDED_INDEX, IMAGE, KING, KNIGHT,
    OTHER_SQUARES, ROOK, TRANSPOSE,
)
from gamecore.endgame._index.indexing cimport Shape
from gamecore.endgame._solve.simd.vectors cimport (
    Lanes, lanes_and, lanes_east, lanes_flip_files, lanes_flip_ranks, lanes_gather, lanes_keep,
    lanes_load, lanes_nonzero, lanes_or, lanes_shift_down, lanes_shift_up, lanes_splat,
    lanes_transpose, lanes_west, lanes_without,
)


cdef inline void add(Lanes* rank, Lanes positions) noexcept nogil:
    rank[0] = lanes_or(rank[0], positions)


cdef inline Lanes sideways(Lanes rank) noexcept nogil:
    return lanes_or(lanes_east(rank, 1), lanes_west(rank, 1))


cdef inline void move_black_king(const uint64_t* block, Lanes* reached) noexcept nogil:
    cdef Lanes kings, beside, not_a_file = lanes_splat(0xFEFEFEFEFEFEFEFEULL)
    cdef int rank
    for rank in range(8):
        kings = lanes_load(block + 8 * rank)
        beside = lanes_or(
            lanes_and(lanes_shift_up(kings, 1), not_a_file),
            lanes_shift_down(lanes_and(kings, not_a_file), 1),
        )
        kings = lanes_or(kings, beside)
        add(&reached[rank], beside)
        add(&reached[rank], lanes_or(lanes_shift_up(kings, 8), lanes_shift_down(kings, 8)))


cdef inline void move_last_king(const uint64_t* block, Lanes* reached) noexcept nogil:
    cdef Lanes kings
    cdef int rank
    for rank in range(8):
        kings = lanes_load(block + 8 * rank)
        add(&reached[rank], sideways(kings))
        kings = lanes_or(kings, sideways(kings))
        if rank > 0:
            add(&reached[rank - 1], kings)
        if rank < 7:
            add(&reached[rank + 1], kings)


cdef inline void move_last_knight(const uint64_t* block, Lanes* reached) noexcept nogil:
    cdef Lanes knights, one_file, two_files
    cdef int rank
    for rank in range(8):
        knights = lanes_load(block + 8 * rank)
        one_file = sideways(knights)
        two_files = lanes_or(lanes_east(knights, 2), lanes_west(knights, 2))
        if rank > 0:
            add(&reached[rank - 1], two_files)
        if rank > 1:
            add(&reached[rank - 2], one_file)
        if rank < 7:
            add(&reached[rank + 1], two_files)
        if rank < 6:
            add(&reached[rank + 2], one_file)


cdef inline Lanes passable(int rank, uint64_t occupied) noexcept nogil:
    """Where neither Black's king nor an outer man stops the last man on that rank."""
    return lanes_keep(lanes_load(&OTHER_SQUARES[8 * rank]), <uint8_t>(~occupied >> 8 * rank))


cdef inline Lanes slide(Lanes men, Lanes arriving, Lanes free) noexcept nogil:
    return lanes_or(men, lanes_and(arriving, free))


cdef inline void move_last_bishop(
    const uint64_t* block, uint64_t occupied, Lanes* reached
) noexcept nogil:
    cdef Lanes men, free, east, west
    cdef int downward, step, rank
    for downward in range(2):
        east = west = lanes_splat(0)
        for step in range(8):
            rank = 7 - step if downward else step
            men, free = lanes_load(block + 8 * rank), passable(rank, occupied)
            add(&reached[rank], lanes_or(east, west))
            east = lanes_east(slide(men, east, free), 1)
            west = lanes_west(slide(men, west, free), 1)


cdef inline void move_last_rook(
    const uint64_t* block, uint64_t occupied, Lanes* reached
) noexcept nogil:
    cdef Lanes men, free, free2, east, west, up = lanes_splat(0), down = lanes_splat(0)
    cdef int rank
    for rank in range(8):
        men, free = lanes_load(block + 8 * rank), passable(rank, occupied)
        # Along the rank, each step doubles the distance covered.
        free2 = lanes_and(free, lanes_east(free, 1))
        east = slide(men, lanes_east(men, 1), free)
        east = slide(east, lanes_east(east, 2), free2)
        east = slide(east, lanes_east(east, 4), lanes_and(free2, lanes_east(free2, 2)))
        free2 = lanes_and(free, lanes_west(free, 1))
        west = slide(men, lanes_west(men, 1), free)
        west = slide(west, lanes_west(west, 2), free2)
        west = slide(west, lanes_west(west, 4), lanes_and(free2, lanes_west(free2, 2)))
        add(&reached[rank], lanes_or(up, lanes_or(lanes_east(east, 1), lanes_west(west, 1))))
        up = slide(men, up, free)
    for rank in range(7, -1, -1):
        add(&reached[rank], down)
        down = slide(lanes_load(block + 8 * rank), down, passable(rank, occupied))


cdef inline void move_last_man(
    int kind, const uint64_t* block, uint64_t occupied, Lanes* reached
) noexcept nogil:
    if kind == KING:
        move_last_king(block, reached)
    elif kind == KNIGHT:
        move_last_knight(block, reached)
    else:
        if kind != ROOK:
            move_last_bishop(block, occupied, reached)
        if kind != BISHOP:
            move_last_rook(block, occupied, reached)


cdef inline void add_block(const uint64_t* block, uint64_t path, Lanes* reached) noexcept nogil:
    """Add another block's positions, but not those with Black's king or the last man on `path`."""
    cdef Lanes free = lanes_splat(~path), men
    cdef int rank
    if not path:
        for rank in range(8):
            add(&reached[rank], lanes_load(block + 8 * rank))
        return
    for rank in range(8):
        men = lanes_and(lanes_load(block + 8 * rank), free)
        add(&reached[rank], lanes_keep(men, <uint8_t>(~path >> 8 * rank)))


cdef inline void add_image(const uint64_t* block, int symmetry, Lanes* reached) noexcept nogil:
    """Add the positions whose images under `symmetry` are in `block`."""
    cdef Lanes men
    cdef int rank
    for rank in range(8):
        men = lanes_gather(block, &IMAGE[symmetry][8 * rank])
        if symmetry & TRANSPOSE:
            men = lanes_transpose(men)
        if symmetry & FLIP_RANKS:
            men = lanes_flip_ranks(men)
        if symmetry & FLIP_FILES:
            men = lanes_flip_files(men)
        add(&reached[rank], men)


cdef inline bint covers(const Lanes* reached, const uint64_t* wanted) noexcept nogil:
    cdef Lanes left = lanes_splat(0)
    cdef int rank
    for rank in range(8):
        add(&left, lanes_without(lanes_load(wanted + 8 * rank), reached[rank]))
    return not lanes_nonzero(left)


cdef inline uint64_t quiet_targets(
    const Shape* shape, const int* squares, int man, uint64_t occupied
) noexcept nogil:
    """Where a man outside the block may go, if Black's king and the last man are not in the record."""
    cdef uint64_t targets = ATTACKS[shape.piece[man]][squares[man]] & ~occupied
    cdef int other
    for other in range(shape.men - 1):
        targets &= ~BEHIND[squares[man]][squares[other]]
    return targets


cdef inline Py_ssize_t block_stride(const Shape* shape, int man) noexcept nogil:
    return <Py_ssize_t>1 << 6 * (shape.men - 2 - man)


cdef inline Py_ssize_t folded_block(
    const Shape* shape, const int* squares, int king, int symmetry
) noexcept nogil:
    cdef Py_ssize_t block = FOLDED_INDEX[king]
    cdef int man
    for man in range(1, shape.men - 1):
        block = block * 64 + IMAGE[symmetry][squares[man]]
    return block
