"""Finds the best moves of many positions by looking one ply ahead in the tables.

A position is an array of squares with Black's king at index NOBODY (moves.pxd). The tables' maps
give each move a score for the mover, so the best moves are those with the highest score.

The time goes into cache misses, so the loop is a pipeline of two stages. `prefetch_moves` lists the
moves of the next position and asks for their entries, while `best_of` ranks those of the current
one, whose entries have arrived. The positions must be legal, but the moves are only pseudo-legal
until `best_of` tests them.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit, prefetch
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BLACK, IMAGE, KING, TRANSPOSE, WHITE, bit, colour_of,
)
from gamecore.endgame._index.indexing cimport Shape
from gamecore.endgame._bulk.moves cimport (
    MOST_INDEXED_MOVES, NOBODY, IndexedMove, MoveTables, TargetTable, is_double_push, is_legal_in,
    list_pseudo_legal, mapped_score, offset_in, score_double_push, victim_on, word_in,
)


cdef enum:
    MOST_LISTED = MOST_INDEXED_MOVES + 8  # with the moves of Black's king
    WORST = -32768

MOST_BEST_MOVES = MOST_LISTED


# A position and its pseudo-legal moves, each with the table and offset that it leads to.
cdef struct Lookups:
    int squares[NOBODY + 1]
    int side
    int count
    IndexedMove moves[MOST_LISTED]
    const TargetTable* targets[MOST_LISTED]
    Py_ssize_t offsets[MOST_LISTED]


cdef inline int list_all(
    const Shape* shape, const int* squares, int side, IndexedMove* moves
) noexcept nogil:
    """Write the pseudo-legal moves, with those of Black's king, and return their number."""
    cdef int king = squares[NOBODY], count = list_pseudo_legal(
        shape, squares, side, bit(king), moves
    )
    cdef int end, victim
    cdef uint64_t ends = ATTACKS[KING][king] if side == BLACK else 0
    while ends:
        end = lowest_bit(ends)
        ends &= ends - 1
        victim = victim_on(shape, squares, end)
        if victim == NOBODY or colour_of(shape.piece[victim]) == WHITE:
            moves[count] = IndexedMove(NOBODY, end, victim, 0)
            count += 1
    return count


cdef inline int code_of(int start, int end, int promotion) noexcept nogil:
    """Return a move as 15 bits that sort as its UCI text does.

    A transposed square is 8 * file + rank, which is the order of the squares' names.
    """
    cdef int squares = IMAGE[TRANSPOSE][start] << 6 | IMAGE[TRANSPOSE][end]
    # The constant is a table with a hex digit for each kind, the lowest first. It numbers the
    # promotions alphabetically: none, b, n, q, r.
    return squares << 3 | (0x34120 >> 4 * promotion & 7)


cdef inline int shift_in(const TargetTable* target, int mover) noexcept nogil:
    """Return the lowest bit of that man's digit in the target's offsets; 0 for Black's king."""
    cdef int man
    for man in range(target.shape.men):
        if target.source[man] == mover:
            return 6 * (target.shape.men - man)
    return 0


cdef void prefetch_moves(MoveTables tables, Lookups* row) noexcept nogil:
    """List the row's moves, find the entry that each leads to, and ask the cache for it."""
    cdef const TargetTable* target
    cdef int* squares = row.squares
    cdef int at, start, placed = -1, symmetry = 0, shift = 0
    cdef Py_ssize_t offset, others = 0
    cdef IndexedMove move
    row.count = list_all(tables.shape, squares, row.side, row.moves)
    for at in range(row.count):
        move = row.moves[at]
        target, start = tables.into[move.mover][move.victim][move.promotion], squares[move.mover]
        # Only the pawns and White's king choose the symmetry. A quiet move of any other man changes
        # just its own digit of the offset, so the rest, `others`, is computed once for that man.
        if move.victim == NOBODY and move.mover > tables.shape.pawns:
            if move.mover != placed:
                placed, shift = move.mover, shift_in(target, move.mover)
                others = 64 * word_in(target, squares, &symmetry)
                others += IMAGE[symmetry][squares[NOBODY]]
                others -= <Py_ssize_t>IMAGE[symmetry][start] << shift
            offset = others + (<Py_ssize_t>IMAGE[symmetry][move.end] << shift)
        else:
            squares[move.mover] = move.end
            offset = offset_in(target, squares, squares[NOBODY])
            squares[move.mover] = start
        row.targets[at], row.offsets[at] = target, offset
        prefetch(target.entries + offset)


cdef int best_of(MoveTables tables, Lookups* row, int flip, bint every, int* codes) noexcept nogil:
    """Write the codes of the best legal moves to `codes`, and return their number.

    Unless `every` is set, only the least code is kept. `flip` is 56 if the caller's ranks are the
    reverse of the table's, and else 0.
    """
    cdef int* squares = row.squares
    cdef int found = 0, best = WORST, at, start, score, code
    cdef bint double_push
    cdef IndexedMove move
    for at in range(row.count):
        move, score = row.moves[at], mapped_score(row.targets[at], row.offsets[at])
        start = squares[move.mover]
        double_push = is_double_push(tables.shape, move.mover, start, move.end)
        # Testing legality costs more than the look-up, so only a move that could be best is tested.
        # A double push always could: en passant may raise its score, by lifting a stalemate.
        if score < best and not double_push:
            continue
        code = code_of(start ^ flip, move.end ^ flip, move.promotion)
        if score == best and not (every or double_push) and code > codes[0]:
            continue
        squares[move.mover] = move.end
        if is_legal_in(row.targets[at], squares, squares[NOBODY], row.side ^ 1):
            if double_push:
                score = score_double_push(
                    tables, squares, squares[NOBODY], row.side, move.mover, score
                )
            if score > best or (score == best and not every and code < codes[0]):
                best, found, codes[0] = score, 1, code
            elif score == best and every:
                codes[found] = code
                found += 1
        squares[move.mover] = start
    return found


def find_best(
    MoveTables tables not None,
    const uint8_t[:, ::1] positions not None,
    const uint8_t[::1] sides not None,
    columns,
    bint swap_colours,
    bint every,
    int64_t[::1] best not None,
):
    cdef const Shape* shape = tables.shape
    cdef int[NOBODY + 1] column_of
    cdef Lookups[2] lookups
    cdef Lookups* ahead
    cdef int[MOST_LISTED] codes
    cdef int flip = 56 if swap_colours else 0, man, found, at
    cdef Py_ssize_t row, count = 0
    if not positions.shape[0] == sides.shape[0] <= best.shape[0] // (MOST_LISTED if every else 1):
        raise ValueError("the arrays differ in length")
    for man in range(shape.men + 1):
        column_of[man] = range(positions.shape[1])[columns[man]]
    with nogil:
        # The two Lookups take turns. The first pass only fills the pipeline.
        for row in range(-1, positions.shape[0]):
            if row + 1 < positions.shape[0]:
                ahead = &lookups[row + 1 & 1]
                for man in range(shape.men + 1):
                    ahead.squares[man] = positions[row + 1, column_of[man]] ^ flip
                ahead.squares[NOBODY], ahead.side = ahead.squares[shape.men], sides[row + 1]
                prefetch_moves(tables, ahead)
            found = best_of(tables, &lookups[row & 1], flip, every, codes) if row >= 0 else 0
            for at in range(found):
                best[count + at] = row << 15 | codes[at]
            count += found
    return count
