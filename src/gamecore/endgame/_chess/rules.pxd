# The rules of chess on a whole board. They cover any number of men and castling, since a GUI sends
# the game from its first move. The solver has its own moves, on sets of positions.
#
# A Board is a mailbox with an occupancy bitboard for each side. The bitboards decide which squares
# are occupied: a vacated square keeps its old entry in the mailbox. A Board is small, so a move is
# tried on a copy and is never unmade. The generator lists pseudo-legal moves from the attacks on an
# empty board, and drops those that are blocked or leave the king in check.
from libc.stdint cimport int8_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BETWEEN, BLACK, KINDS, KING, PAWN, QUEEN, ROOK, WHITE, bit, colour_of, kind_of,
    own_rank, pawn_step,
)


cdef struct Board:
    int8_t piece[64]  # meaningful on occupied squares only
    uint64_t men[2]  # by colour: the occupied squares
    uint64_t castling  # the squares of the rooks that may still castle
    int king[2]
    int side  # to move
    int en_passant  # the target square if such a capture is legal, else -1
    int halfmoves  # the halfmove clock of the fifty-move rule
    int move_number

cdef struct Move:
    uint8_t start
    uint8_t end
    uint8_t promotion  # a kind, or 0 for none

cdef enum:
    MOST_MOVES = 27 * 32  # a loose bound: no man has more than 27 moves, and a FEN has 32 men


cdef inline uint64_t occupied(const Board* board) noexcept nogil:
    return board.men[WHITE] | board.men[BLACK]


cdef inline bint holds(const Board* board, int square, int piece) noexcept nogil:
    return occupied(board) & bit(square) and board.piece[square] == piece


cdef inline uint64_t material_key(const Board* board) noexcept nogil:
    """Return the count of each of the twelve pieces, packed into five bits each."""
    cdef uint64_t squares = occupied(board), key = 0
    while squares:
        key += bit(5 * board.piece[lowest_bit(squares)])
        squares &= squares - 1
    return key


cdef inline bint is_zeroing(const Board* board, Move move) noexcept nogil:
    """Return whether the move resets the halfmove clock: a pawn move or a capture."""
    return kind_of(board.piece[move.start]) == PAWN or occupied(board) & bit(move.end) != 0


cdef inline bint is_attacked(const Board* board, int square, int by_side) noexcept nogil:
    cdef uint64_t attackers = board.men[by_side]
    cdef int start
    while attackers:
        start = lowest_bit(attackers)
        attackers &= attackers - 1
        if ATTACKS[board.piece[start]][start] & bit(square):
            if not BETWEEN[start][square] & occupied(board):
                return True
    return False


cdef inline bint is_in_check(const Board* board, int side) noexcept nogil:
    return is_attacked(board, board.king[side], side ^ 1)


cdef inline void put(Board* board, int square, int piece) noexcept nogil:
    """Put a piece on a square that no man of the other colour occupies."""
    board.piece[square] = piece
    board.men[colour_of(piece)] |= bit(square)
    if kind_of(piece) == KING:
        board.king[colour_of(piece)] = square


cdef inline void move_men(Board* board, Move move) noexcept nogil:
    """Move the men, with en passant and castling, but leave the turn, rights and clocks alone."""
    cdef int side = board.side, piece = board.piece[move.start]
    board.men[side] &= ~bit(move.start)
    board.men[side ^ 1] &= ~bit(move.end)
    put(board, move.end, move.promotion + side * KINDS if move.promotion else piece)
    if kind_of(piece) == PAWN and move.end == board.en_passant:
        board.men[side ^ 1] &= ~bit(move.end - pawn_step(side))
    elif kind_of(piece) == KING and abs(move.end - move.start) == 2:
        board.men[side] &= ~bit(move.start + 3 if move.end > move.start else move.start - 4)
        put(board, (move.start + move.end) // 2, ROOK + side * KINDS)


cdef inline bint keeps_king_safe(const Board* board, int start, int end) noexcept nogil:
    """Return whether the side to move is out of check after this pseudo-legal move."""
    cdef Board after = board[0]
    move_men(&after, Move(start, end, 0))
    return not is_in_check(&after, board.side)


cdef inline void set_en_passant(Board* board, int target) noexcept nogil:
    """Give the side to move the right to take en passant on `target`, if that is legal."""
    cdef int pawn = PAWN + board.side * KINDS, start
    # Our pawns attack the target from the squares that an enemy pawn on it would attack.
    cdef uint64_t starts = ATTACKS[PAWN + (board.side ^ 1) * KINDS][target]
    board.en_passant = target
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        if holds(board, start, pawn) and keeps_king_safe(board, start, target):
            return
    board.en_passant = -1


cdef inline void play(Board* board, Move move) noexcept nogil:
    """Play a legal move in place, and update the turn, the rights and the clocks."""
    cdef int kind = kind_of(board.piece[move.start])
    cdef bint resets_clock = is_zeroing(board, move)
    move_men(board, move)
    board.castling &= ~(bit(move.start) | bit(move.end))
    if kind == KING:
        # The mover loses both rights. After castling, one is on the square that the rook has left.
        board.castling &= ~board.men[board.side]
        board.castling &= occupied(board)
    board.halfmoves = 0 if resets_clock else board.halfmoves + 1
    board.move_number += board.side
    board.side ^= 1
    board.en_passant = -1
    if kind == PAWN and abs(move.end - move.start) == 16:
        set_en_passant(board, (move.start + move.end) // 2)


cdef inline uint64_t pawn_targets(const Board* board, int start) noexcept nogil:
    """Return the squares of a pawn's pseudo-legal pushes and captures, en passant included."""
    cdef int step = pawn_step(board.side)
    cdef uint64_t victims = board.men[board.side ^ 1], targets
    if board.en_passant >= 0:
        victims |= bit(board.en_passant)
    targets = ATTACKS[board.piece[start]][start] & victims
    if not occupied(board) & bit(start + step):
        targets |= bit(start + step)
        if own_rank(board.side, start) == 1:
            targets |= bit(start + 2 * step) & ~occupied(board)
    return targets


cdef inline uint64_t castling_targets(const Board* board) noexcept nogil:
    """Return where the king may castle to. The caller tests that square itself for check."""
    cdef int king = board.king[board.side], rook, step
    cdef uint64_t rooks = board.castling & board.men[board.side], targets = 0
    while rooks:
        rook = lowest_bit(rooks)
        rooks &= rooks - 1
        step = 1 if rook > king else -1
        # Only standard castling is played; a Chess960 right is kept so that it can be refused.
        # `& 7` is a square's file: the king must be on the e-file, and the rook in a corner.
        if king & 7 != 4 or 0 < rook & 7 < 7 or BETWEEN[king][rook] & occupied(board):
            continue
        if not is_in_check(board, board.side) and keeps_king_safe(board, king, king + step):
            targets |= bit(king + 2 * step)
    return targets


cdef inline int generate_moves(const Board* board, Move* moves, bint captures_only) noexcept nogil:
    """Write the legal moves, or only the captures, to `moves`, and return their number.

    `moves` needs room for MOST_MOVES. A promotion gives four moves, the queen's first.
    """
    cdef uint64_t starts = board.men[board.side], targets
    cdef int count = 0, start, end, kind, promotion
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        kind = kind_of(board.piece[start])
        if kind == PAWN:
            targets = pawn_targets(board, start)
        else:
            targets = ATTACKS[kind][start] & ~board.men[board.side]
        if kind == KING:
            targets |= castling_targets(board)
        if captures_only:  # A pawn captures on any diagonal move, so this keeps en passant.
            targets &= ATTACKS[board.piece[start]][start] if kind == PAWN else occupied(board)
        while targets:
            end = lowest_bit(targets)
            targets &= targets - 1
            if BETWEEN[start][end] & occupied(board) or not keeps_king_safe(board, start, end):
                continue
            if kind == PAWN and own_rank(board.side, end) == 7:
                for promotion in range(QUEEN, PAWN, -1):
                    moves[count] = Move(start, end, promotion)
                    count += 1
            else:
                moves[count] = Move(start, end, 0)
                count += 1
    return count


cdef inline int list_moves(const Board* board, Move* moves) noexcept nogil:
    return generate_moves(board, moves, False)


cdef inline int list_captures(const Board* board, Move* moves) noexcept nogil:
    return generate_moves(board, moves, True)
