# Scores the exits: the captures, promotions and pawn pushes, which are the moves that leave a
# slice. _index/indexing.pxd defines the terms.
#
# An exit enters a position whose score is final. A capture or promotion enters the table of another
# ending, a child, and is described by an Exit. A push enters another slice of the table being
# solved, so that slice must have been solved first.
#
# Each function handles a move for a whole word: it finds the row of 64 scores that the move leads
# to, converts them to the mover's view with `scores_before`, and raises the word's own row to them
# wherever the move is legal. Rows start as 0, which no move can score. So afterwards each legal
# position holds the score of its best exit, or 0 if it has none. Illegal positions may hold
# anything.
from libc.stdint cimport uint64_t

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.en_passant cimport en_passant_target, with_en_passant
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BETWEEN, IMAGE, KING, PAWN, bit, colour_of, inverse_image, kind_of, own_rank,
    pawn_step,
)
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, check_size, legal_squares, locate
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport (
    BLESSED_LOSS, CURSED_WIN, DRAW, SLOWEST_LOSS, Score, lost_in, won_in,
)
from gamecore.endgame._solve.simd.vectors cimport (
    Scores, scores_before, scores_equal, scores_gather, scores_load, scores_max, scores_select,
    scores_splat, scores_store, scores_store_where,
)


cdef enum:
    NOBODY = -1  # as a victim: a promotion that captures nothing
    BLACK_KING = -1  # as a mover: the one man that has no index
    MOST_EXITS = 64

# One kind of capture or promotion (a Conversion of material.py), with the table that it enters.
cdef struct Exit:
    int side  # the side that moves
    int mover  # an index among the men before the move, as is the victim
    int victim
    bint promotes
    const Shape* shape  # of the child
    const Score* scores  # of the child, with the other side to move
    int source[MOST_INDEXED]  # for each man of the child, that man's index before the move
    void* too_deep  # a Python list, or NULL: see `merge_move`

cdef struct ExitList:
    int count
    void* too_deep
    Exit at[MOST_EXITS]

# The slice being solved. Only `first_block` changes from one slice to the next: the arrays span the
# whole layout, since pushes read other slices.
cdef struct Slice:
    const Shape* shape
    Py_ssize_t first_block  # the slice's number, times `shape.slice_blocks`
    # The index of the first of two identical outer pieces, or 0 for none: see predecessors.pxd.
    int identical_pair
    Score* table[2]  # the scores by side to move, or NULL if they do not fit in memory
    # Without `table`, pushes read these instead: a set of positions for each side and WDL value.
    # The draws have no set.
    uint64_t* wdl_sets[2][5]
    # The set of stalemates by side to move, kept only if en passant can occur.
    uint64_t* stalemates[2]
    ExitList en_passant  # the captures of a pawn by a pawn; pushes also use its `too_deep`


cdef inline int read_exits(ExitList* exits, list records, list too_deep) except -1:
    """Fill `exits` from tuples of a Conversion, the child's Layout and the child's scores.

    Only pointers are kept, so the caller must keep `records` and `too_deep` alive.
    """
    cdef Exit* exit
    cdef const Score[::1] scores
    cdef Layout layout
    if len(records) > MOST_EXITS:
        raise ValueError("too many exits")
    exits.count, exits.too_deep = 0, NULL if too_deep is None else <void*>too_deep
    for conversion, layout, scores in records:
        exit = &exits.at[exits.count]
        exits.count += 1
        check_size(&layout.shape, scores.shape[0])
        exit.side, exit.mover, exit.victim = conversion.side, conversion.mover, conversion.victim
        exit.promotes, exit.shape, exit.scores = conversion.promotes, &layout.shape, &scores[0]
        exit.too_deep, sources = exits.too_deep, conversion.sources(layout.men)
        for man in range(layout.shape.men):
            exit.source[man] = sources[man]
    return 0


cdef inline const Score* locate_exit(
    const Exit* exit, const int* squares, int end, uint64_t* legal, int* symmetry
) noexcept nogil:
    """Return the child's row after the mover goes to `end`, and set the symmetry of that row.

    `legal` loses the squares of Black's king for which the position after the move is illegal. If
    the child's layout leaves that slice out, it loses them all, and the row is a dummy.
    """
    cdef int[MOST_INDEXED] after
    cdef int man
    after[0] = 0  # always overwritten, but compilers warn because they cannot see that
    for man in range(exit.shape.men):
        after[man] = end if exit.source[man] == exit.mover else squares[exit.source[man]]
    cdef Py_ssize_t word = locate(exit.shape, after, symmetry)
    legal[0] &= legal_squares(exit.shape, after, exit.side ^ 1) if word >= 0 else 0
    return exit.scores + 64 * max(word, 0)


cdef inline Scores row_after(
    const Exit* exit, const int* squares, int end, uint64_t* legal
) noexcept nogil:
    """Return the scores that `locate_exit` finds, by the square of Black's king in our view."""
    cdef int symmetry
    cdef const Score* row = locate_exit(exit, squares, end, legal, &symmetry)
    return scores_gather(row, IMAGE[symmetry]) if symmetry else scores_load(row)


cdef inline void note_too_deep(void* notes, const Score* row, uint64_t positions) noexcept with gil:
    (<list>notes).append((<size_t>row, positions))


cdef inline void merge_move(
    Score* row, uint64_t legal, Scores after, void* too_deep
) noexcept nogil:
    """Raise `row`, at the squares in `legal`, to the score of a move that leads to `after`.

    For depth to mate, a move into SLOWEST_LOSS wins too slowly for a score and comes out as a draw.
    That is harmless only if another move wins, so such positions are noted in `too_deep`, for
    `check_too_deep` to look at once the table is solved.
    """
    if too_deep != NULL and legal & scores_equal(after, SLOWEST_LOSS):
        note_too_deep(too_deep, row, legal & scores_equal(after, SLOWEST_LOSS))
    scores_store_where(row, legal, scores_max(scores_load(row), scores_before(after)))


cdef inline void capture_with_black_king(
    const Exit* exit, const int* squares, Score* row
) noexcept nogil:
    """Merge a capture by Black's king into one row.

    Wherever the king starts, it ends on the victim's square. So one score of the child serves for
    all the squares next to the victim.
    """
    cdef int end = squares[exit.victim], symmetry
    cdef uint64_t legal = bit(end)
    cdef const Score* after = locate_exit(exit, squares, end, &legal, &symmetry)
    if legal:
        merge_move(
            row, ATTACKS[KING][end], scores_splat(after[IMAGE[symmetry][end]]), exit.too_deep
        )


cdef inline uint64_t last_squares_with_exit(
    const Shape* shape, const Exit* exit, const int* squares
) noexcept nogil:
    """Return the squares of the block's last man for which the exit is possible, blockers aside."""
    cdef int last = shape.men - 1, piece, start
    if exit.mover == BLACK_KING:
        return ~<uint64_t>0
    piece = shape.piece[exit.mover]
    if exit.mover == last:
        # The last man is never a pawn, so it attacks the victim from where it would be attacked.
        return ATTACKS[piece][squares[exit.victim]]
    start = squares[exit.mover]
    # A pawn promotes from its seventh rank, and only from there.
    if kind_of(piece) == PAWN and exit.promotes != (own_rank(exit.side, start) == 6):
        return 0
    if exit.victim == last:
        return ATTACKS[piece][start]
    if exit.victim == NOBODY or ATTACKS[piece][start] & bit(squares[exit.victim]):
        return ~<uint64_t>0
    return 0


cdef inline void merge_exit(
    const Shape* shape, const Exit* exit, int* squares, uint64_t occupied, Score* rows
) noexcept nogil:
    """Merge one kind of capture or promotion into the 64 `rows` of a block.

    `squares` and `occupied` come from `place_block`. The last man's square is overwritten.
    """
    cdef uint64_t places = last_squares_with_exit(shape, exit, squares) & ~occupied, path, legal
    cdef int place, start, end
    cdef Scores after
    while places:
        place = lowest_bit(places)
        places &= places - 1
        squares[shape.men - 1] = place
        if exit.mover == BLACK_KING:
            capture_with_black_king(exit, squares, rows + 64 * place)
            continue
        start = squares[exit.mover]
        if exit.victim == NOBODY:
            end = start + pawn_step(exit.side)
            path = bit(end)
        else:
            end = squares[exit.victim]
            path = BETWEEN[start][end]
        # `path` must be empty. An indexed man on it blocks the move for the whole word, and Black's
        # king only for its own bit.
        if not path & (occupied | bit(place)):
            legal = ~path
            after = row_after(exit, squares, end, &legal)
            merge_move(rows + 64 * place, legal, after, exit.too_deep)


cdef inline void add_en_passant(
    const Slice* slice, int pushed, const int* squares, uint64_t stalemates, Score* row
) noexcept nogil:
    """Correct `row`, the opponent's scores after a double push, for the right of en passant.

    `squares` has pawn number `pushed` on its new square. `stalemates` has the positions of the row
    in which the opponent has no other move and is not in check.
    """
    cdef const Exit* capture
    cdef Scores after, best = scores_splat(0)
    cdef Score[64] best_capture
    cdef uint64_t legal, can_capture = 0
    cdef int index, end, king
    for index in range(slice.en_passant.count):
        capture = &slice.en_passant.at[index]
        end = en_passant_target(slice.shape.piece, squares, capture.mover, pushed)
        if capture.victim != pushed or end < 0:
            continue
        legal = ~<uint64_t>0
        after = scores_before(row_after(capture, squares, end, &legal))
        best = scores_select(legal, scores_max(best, after), best)
        can_capture |= legal
    scores_store(best_capture, best)
    while can_capture:
        king = lowest_bit(can_capture)
        can_capture &= can_capture - 1
        row[king] = with_en_passant(row[king], best_capture[king], stalemates >> king & 1)


cdef inline Scores class_row(const Slice* slice, int side, Py_ssize_t word) noexcept nogil:
    """Return a row with a score of the right WDL value for each position of a solved word.

    It stands in for the scores when they are not in memory. A push resets the halfmove clock, so
    only the WDL value matters.
    """
    cdef Scores row = scores_splat(DRAW)
    row = scores_select(slice.wdl_sets[side][0][word], scores_splat(lost_in(0)), row)
    row = scores_select(slice.wdl_sets[side][1][word], scores_splat(BLESSED_LOSS), row)
    row = scores_select(slice.wdl_sets[side][3][word], scores_splat(CURSED_WIN), row)
    return scores_select(slice.wdl_sets[side][4][word], scores_splat(won_in(1)), row)


cdef inline void push_pawn(
    const Slice* slice, int pawn, int* squares, uint64_t occupied, Score* row
) noexcept nogil:
    """Merge a pawn's single and double push into the `row` of one word.

    `squares` and `occupied` cover all the indexed men, and `squares` is restored. The slices that
    the pushes enter must be solved. A push from the seventh rank is left out: it is an Exit.
    """
    cdef const Shape* shape = slice.shape
    cdef int side = colour_of(shape.piece[pawn]), start = squares[pawn], symmetry, steps
    cdef int rank = own_rank(side, start)
    cdef uint64_t path = 0, stalemates
    cdef Py_ssize_t word
    cdef const Score* values
    cdef Score[64] copy
    cdef Scores after
    for steps in range(2 if rank == 1 else 1 if rank < 6 else 0):
        squares[pawn] += pawn_step(side)
        path |= bit(squares[pawn])
        if path & occupied:
            break
        word = locate(shape, squares, &symmetry)
        if slice.table[side] == NULL:
            scores_store(copy, class_row(slice, side ^ 1, word))
        values = &copy[0] if slice.table[side] == NULL else slice.table[side ^ 1] + 64 * word
        after = scores_gather(values, IMAGE[symmetry]) if symmetry else scores_load(values)
        if steps and slice.en_passant.count:
            stalemates = inverse_image(slice.stalemates[side ^ 1][word], symmetry)
            scores_store(copy, after)
            add_en_passant(slice, pawn, squares, stalemates, copy)
            after = scores_load(copy)
        merge_move(
            row, legal_squares(shape, squares, side ^ 1) & ~path, after, slice.en_passant.too_deep
        )
    squares[pawn] = start
