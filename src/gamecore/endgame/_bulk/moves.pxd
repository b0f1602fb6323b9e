# Forward moves of the indexed men, and look-ups in the tables that those moves lead into. The
# filters and the ranking of moves share them. _index/indexing.pxd defines the terms.
#
# A position is an array `squares` in the order of the ending's own layout, with Black's king apart.
# A move is made by changing the mover's square only. A captured man keeps its square, since the
# table that the move enters picks just the men that it has, through `TargetTable.source`.
#
# A table is given in one of two forms: as WDL sets, which answer for 64 positions at once, or as
# entries with a map from each entry to a 16-bit score. The caller chooses that map, so the same
# kernels serve depth to mate and distance to zeroing.
from libc.stdint cimport int16_t, uint64_t, uint8_t
from libc.string cimport memset

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.en_passant cimport en_passant_target, with_en_passant
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BETWEEN, IMAGE, KINDS, KING, KNIGHT, PAWN, bit, colour_of, kind_of, own_rank,
    pawn_step,
)
from gamecore.endgame._chess.rules cimport MOST_MOVES, Board, Move, list_moves, put
from gamecore.endgame._index.indexing cimport MOST_INDEXED, MOST_PAWNS, Shape, legal_squares, locate
from gamecore.endgame._index.score cimport SCORES, Score, wdl_index


cdef enum:
    MOST_INDEXED_MOVES = 27 * MOST_INDEXED  # no man has more than 27 moves
    NOBODY = MOST_INDEXED  # as a victim, no capture; as a mover, Black's king
    NO_SCORE = 1 << 15  # above every score, which has 16 bits
    # A found position is 64 bits: its offset below this bit, the side to move in it, and its score
    # above it.
    SIDE_BIT = 40


# The results of one word's positions for the side to move, as bitboards of Black's king. `lost` is
# a subset of `not_won`, which is a subset of `legal`.
cdef struct WdlSets:
    uint64_t legal
    uint64_t not_won
    uint64_t lost


# A table with one side to move, as seen from a layout whose men are numbered differently.
cdef struct TargetTable:
    const Shape* shape
    int source[MOST_INDEXED]  # for each of its men, that man's index in `squares`
    const WdlSets* results  # by word; if it is NULL, the next three fields are used
    const Score* entries  # by offset
    const uint8_t* late  # by offset: the plies past the fifty-move rule; may be NULL
    int16_t score_map[SCORES]  # by entry


# A move whose mover and victim are given by their numbers in the layout.
cdef struct IndexedMove:
    int mover
    int end
    int victim
    int promotion  # a kind, or 0 for none


cdef class TableView:
    cdef TargetTable target
    cdef list keep_alive


cdef class MoveTables:
    cdef const Shape* shape
    # The table after each move, by mover, victim and promotion.
    cdef const TargetTable* into[NOBODY + 1][NOBODY + 1][KING]
    # The table after an en passant reply, by capturer and victim. The pusher is to move in it.
    cdef const TargetTable* en_passant[MOST_PAWNS][MOST_PAWNS]
    cdef list keep_alive


cdef inline Py_ssize_t word_in(
    const TargetTable* target, const int* squares, int* symmetry
) noexcept nogil:
    """Return the target's word for these men, and set the symmetry, as `locate` does."""
    cdef int[MOST_INDEXED] own
    cdef int man
    for man in range(target.shape.men):
        own[man] = squares[target.source[man]]
    return locate(target.shape, own, symmetry)


cdef inline Py_ssize_t offset_in(
    const TargetTable* target, const int* squares, int king
) noexcept nogil:
    """Return the target's offset for these men, with Black's king on `king`."""
    cdef int symmetry
    cdef Py_ssize_t word = word_in(target, squares, &symmetry)
    return 64 * word + IMAGE[symmetry][king]


cdef inline int mapped_score(const TargetTable* target, Py_ssize_t offset) noexcept nogil:
    """Return the score that the target's map gives to the entry at `offset`.

    A cursed win or blessed loss moves one point towards 0 for each ply past the fifty-move rule,
    since its entry does not hold the distance.
    """
    cdef int score = target.score_map[target.entries[offset]]
    if target.late == NULL or wdl_index(target.entries[offset]) % 2 == 0:  # not cursed or blessed
        return score
    return score - target.late[offset] if score > 0 else score + target.late[offset]


cdef inline int victim_on(const Shape* shape, const int* squares, int square) noexcept nogil:
    """Return the number of the indexed man on `square`, or NOBODY."""
    cdef int man
    for man in range(shape.men):
        if squares[man] == square:
            return man
    return NOBODY


cdef inline int list_pseudo_legal(
    const Shape* shape, const int* squares, int side, uint64_t blockers, IndexedMove* moves
) noexcept nogil:
    """Write the pseudo-legal moves of that side's indexed men to `moves`, and return their number.

    No man enters or passes the squares in `blockers`. En passant and the moves of Black's king are
    left out.
    """
    cdef uint64_t occupied = blockers, victims = 0, ends
    cdef int count = 0, man, start, end, victim, kind, promotion
    for man in range(shape.men):
        occupied |= bit(squares[man])
        if colour_of(shape.piece[man]) != side and man != shape.pawns:
            victims |= bit(squares[man])
    for man in range(shape.men):
        if colour_of(shape.piece[man]) != side:
            continue
        start, kind = squares[man], kind_of(shape.piece[man])
        ends = ATTACKS[shape.piece[man]][start] & (victims if kind == PAWN else victims | ~occupied)
        if kind == PAWN:
            ends |= bit(start + pawn_step(side)) & ~occupied
            if own_rank(side, start) == 1:
                ends |= bit(start + 2 * pawn_step(side)) & ~occupied
        while ends:
            end = lowest_bit(ends)
            ends &= ends - 1
            if BETWEEN[start][end] & occupied:
                continue
            victim = victim_on(shape, squares, end) if victims & bit(end) else NOBODY
            if kind == PAWN and own_rank(side, end) == 7:
                for promotion in range(KNIGHT, KING):
                    moves[count] = IndexedMove(man, end, victim, promotion)
                    count += 1
            else:
                moves[count] = IndexedMove(man, end, victim, 0)
                count += 1
    return count


cdef inline bint is_double_push(const Shape* shape, int mover, int start, int end) noexcept nogil:
    return mover < shape.pawns and abs(end - start) == 16


cdef inline bint has_no_move(
    const Shape* shape, const int* squares, int king, int side
) noexcept nogil:
    """Return whether `side` has no legal move, en passant aside. Black's king is on `king`."""
    cdef Board board
    cdef Move[MOST_MOVES] moves
    cdef int man
    memset(&board, 0, sizeof(board))
    board.side, board.en_passant = side, -1
    for man in range(shape.men):
        put(&board, squares[man], shape.piece[man])
    put(&board, king, KING + KINDS)
    return list_moves(&board, moves) == 0


cdef inline bint is_legal_in(
    const TargetTable* target, const int* squares, int king, int side
) noexcept nogil:
    """Return whether the men that the target has make a legal position with `side` to move."""
    cdef int[MOST_INDEXED] own
    cdef int man
    for man in range(target.shape.men):
        own[man] = squares[target.source[man]]
    return legal_squares(target.shape, own, side) & bit(king) != 0


cdef inline int score_if_legal(
    const TargetTable* target, const int* squares, int king, int side
) noexcept nogil:
    """Return the position's score with `side` to move, or NO_SCORE if it is illegal.

    WDL sets give 1, 0 or -1 for a win, a draw or a loss of that side.
    """
    cdef Py_ssize_t offset = offset_in(target, squares, king)
    cdef const WdlSets* sets
    cdef uint64_t position = bit(offset & 63)
    if target.results == NULL:
        if not is_legal_in(target, squares, king, side):
            return NO_SCORE
        return mapped_score(target, offset)
    sets = &target.results[offset >> 6]
    if not sets.legal & position:
        return NO_SCORE
    return -1 if sets.lost & position else 0 if sets.not_won & position else 1


cdef inline bint allows_en_passant(
    const Shape* shape, const int* squares, int pushed
) noexcept nogil:
    """Return whether an enemy pawn stands beside the pawn that has just made a double push."""
    cdef int pawn
    for pawn in range(shape.pawns):
        if en_passant_target(shape.piece, squares, pawn, pushed) >= 0:
            return True
    return False


cdef inline int score_double_push(
    MoveTables tables, int* squares, int king, int side, int pushed, int score
) noexcept nogil:
    """Return the score of a double push for `side`, which made it, allowing for en passant.

    `squares` is the position after pawn number `pushed` has moved. `score` is what the table gives
    the move, in which 0 must be a draw. The en passant tables must use the same scale.
    """
    cdef int pawn, start, end, worst = NO_SCORE
    cdef bint stalemate
    for pawn in range(tables.shape.pawns):
        end = en_passant_target(tables.shape.piece, squares, pawn, pushed)
        if end >= 0:
            start, squares[pawn] = squares[pawn], end
            worst = min(worst, score_if_legal(tables.en_passant[pawn][pushed], squares, king, side))
            squares[pawn] = start
    if worst == NO_SCORE:
        return score
    # Generating moves is slow. A stalemate is stored as a draw, and matters only if captures lose.
    stalemate = score == 0 and worst > 0 and has_no_move(tables.shape, squares, king, side ^ 1)
    # The rule takes the opponent's view, so the scores change sign on the way in and out.
    return -with_en_passant(-score, -worst, stalemate)
