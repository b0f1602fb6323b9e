# The moves of the men that index a layout, and the tables that they lead into.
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
from gamecore.endgame._index.score cimport SCORES, Score, class_of


cdef enum:
    MOST_INDEXED_MOVES = 27 * MOST_INDEXED
    NOBODY = MOST_INDEXED  # as a victim; as a mover it is Black's king
    NO_SCORE = 1 << 15  # above every score, which has 16 bits
    SIDE_BIT = 40  # a found position is its offset, then its side, then its score


# What a table says of one word's positions, as squares of Black's king.
cdef struct WdlSets:
    uint64_t legal
    uint64_t not_won
    uint64_t lost


# A table with one side to move, entered from a layout whose men are numbered differently.
cdef struct TargetTable:
    const Shape* shape
    int source[MOST_INDEXED]
    const WdlSets* results  # or else the next three
    const Score* entries
    const uint8_t* late
    int16_t score_map[SCORES]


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
    cdef const TargetTable* into[NOBODY + 1][NOBODY + 1][KING]  # by mover, victim and promotion
    cdef const TargetTable* en_passant[MOST_PAWNS][MOST_PAWNS]  # by mover and victim
    cdef list keep_alive


cdef inline Py_ssize_t word_in(
    const TargetTable* target, const int* squares, int* symmetry
) noexcept nogil:
    cdef int[MOST_INDEXED] own
    cdef int man
    for man in range(target.shape.men):
        own[man] = squares[target.source[man]]
    return locate(target.shape, own, symmetry)


cdef inline Py_ssize_t offset_in(
    const TargetTable* target, const int* squares, int king
) noexcept nogil:
    cdef int symmetry
    cdef Py_ssize_t word = word_in(target, squares, &symmetry)
    return 64 * word + IMAGE[symmetry][king]


cdef inline int mapped_score(const TargetTable* target, Py_ssize_t offset) noexcept nogil:
    """The plies past the fifty-move rule take it towards 0."""
    cdef int score = target.score_map[target.entries[offset]]
    if target.late == NULL or class_of(target.entries[offset]) % 2 == 0:  # not cursed or blessed
        return score
    return score - target.late[offset] if score > 0 else score + target.late[offset]


cdef inline int victim_on(const Shape* shape, const int* squares, int square) noexcept nogil:
    cdef int man
    for man in range(shape.men):
        if squares[man] == square:
            return man
    return NOBODY


cdef inline int list_pseudo_legal(
    const Shape* shape, const int* squares, int side, uint64_t blockers, IndexedMove* moves
) noexcept nogil:
    """The moves of that side's indexed men, checks aside. No man enters or passes the `blockers`."""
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
    """Whether that side has no move but en passant. The tables then hold a stalemate or mate."""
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
    cdef int[MOST_INDEXED] own
    cdef int man
    for man in range(target.shape.men):
        own[man] = squares[target.source[man]]
    return legal_squares(target.shape, own, side) & bit(king) != 0


cdef inline int score_if_legal(
    const TargetTable* target, const int* squares, int king, int side
) noexcept nogil:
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
    cdef int pawn
    for pawn in range(shape.pawns):
        if en_passant_target(shape.piece, squares, pawn, pushed) >= 0:
            return True
    return False


cdef inline int score_double_push(
    MoveTables tables, int* squares, int king, int side, int pushed, int score
) noexcept nogil:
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
