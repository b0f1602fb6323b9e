"""The best moves of many positions."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit, prefetch
from gamecore.endgame._chess.geometry cimport (
    BLACK, IMAGE, KING, REACH, TRANSPOSE, WHITE, bit, colour_of, pawn_step,
)
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, legal_squares
from gamecore.endgame._study.moves cimport (
    MOST_STEPS, NOBODY, Moves, Step, Target, is_leap, is_stuck, list_steps, offset_in,
    stands_beside, victim_on, word_in, worth_at,
)


cdef enum:
    MOST = MOST_STEPS + 8
    WORST = -32768

MOST_BEST_MOVES = MOST


# A position, and where each of its moves leads.
cdef struct Lookups:
    int squares[NOBODY + 1]
    int side
    int count
    Step steps[MOST]
    const Target* targets[MOST]
    Py_ssize_t offsets[MOST]


cdef inline bint is_legal_in(
    const Target* target, const int* squares, int king, int side
) noexcept nogil:
    cdef int[MOST_INDEXED] own
    cdef int man
    for man in range(target.shape.men):
        own[man] = squares[target.source[man]]
    return legal_squares(target.shape, own, side) & bit(king) != 0


cdef int after_leap(
    Moves moves, int* squares, int king, int side, int leaper, int worth
) noexcept nogil:
    """The worth of a double push, once the other side has had its chance en passant."""
    cdef const Target* target
    cdef int pawn, start, taken, least = -WORST
    for pawn in range(moves.shape.pawns):
        if stands_beside(moves.shape, squares, pawn, leaper):
            target, start = moves.en_passant[pawn][leaper], squares[pawn]
            squares[pawn] = squares[leaper] - pawn_step(side)
            if is_legal_in(target, squares, king, side):
                taken = worth_at(target, offset_in(target, squares, king))
                least = min(least, taken)
            squares[pawn] = start
    if worth == 0 and 0 < least < -WORST and is_stuck(moves.shape, squares, king, side ^ 1):
        return least
    return min(worth, least)


cdef inline int list_all(
    const Shape* shape, const int* squares, int side, Step* steps
) noexcept nogil:
    cdef int king = squares[NOBODY], count = list_steps(shape, squares, side, bit(king), steps)
    cdef int end, victim
    cdef uint64_t ends = REACH[KING][king] if side == BLACK else 0
    while ends:
        end = lowest_bit(ends)
        ends &= ends - 1
        victim = victim_on(shape, squares, end)
        if victim == NOBODY or colour_of(shape.piece[victim]) == WHITE:
            steps[count] = Step(NOBODY, end, victim, 0)
            count += 1
    return count


cdef inline int code_of(int start, int end, int promotion) noexcept nogil:
    """Codes sort as their UCI does."""
    cdef int squares = IMAGE[TRANSPOSE][start] << 6 | IMAGE[TRANSPOSE][end]
    return squares << 3 | (0x34120 >> 4 * promotion & 7)  # none, b, n, q, r


cdef inline int weight_in(const Target* target, int mover) noexcept nogil:
    """How far that man's square is shifted in an offset."""
    cdef int man
    for man in range(target.shape.men):
        if target.source[man] == mover:
            return 6 * (target.shape.men - man)
    return 0


cdef void look_ahead(Moves moves, Lookups* row) noexcept nogil:
    """Finds where each move leads, and asks for that memory."""
    cdef const Target* target
    cdef int* squares = row.squares
    cdef int at, start, placed = -1, symmetry = 0, weight = 0
    cdef Py_ssize_t offset, others = 0
    cdef Step step
    row.count = list_all(moves.shape, squares, row.side, row.steps)
    for at in range(row.count):
        step = row.steps[at]
        target, start = moves.into[step.mover][step.victim][step.promotion], squares[step.mover]
        # Only pawns and White's king turn the board, so the others change one digit.
        if step.victim == NOBODY and step.mover > moves.shape.pawns:
            if step.mover != placed:
                placed, weight = step.mover, weight_in(target, step.mover)
                others = 64 * word_in(target, squares, &symmetry)
                others += IMAGE[symmetry][squares[NOBODY]]
                others -= <Py_ssize_t>IMAGE[symmetry][start] << weight
            offset = others + (<Py_ssize_t>IMAGE[symmetry][step.end] << weight)
        else:
            squares[step.mover] = step.end
            offset = offset_in(target, squares, squares[NOBODY])
            squares[step.mover] = start
        row.targets[at], row.offsets[at] = target, offset
        prefetch(target.scores + offset)


cdef int best_of(Moves moves, Lookups* row, int flip, bint every, int* codes) noexcept nogil:
    cdef int* squares = row.squares
    cdef int found = 0, best = WORST, at, start, worth, code
    cdef bint leap
    cdef Step step
    for at in range(row.count):
        step, worth = row.steps[at], worth_at(row.targets[at], row.offsets[at])
        start = squares[step.mover]
        leap = is_leap(moves.shape, step.mover, start, step.end)
        # Legality costs more than the look-up, so only a contender is asked for it.
        if worth < best and not leap:
            continue
        code = code_of(start ^ flip, step.end ^ flip, step.promotion)
        if worth == best and not (every or leap) and code > codes[0]:
            continue
        squares[step.mover] = step.end
        if is_legal_in(row.targets[at], squares, squares[NOBODY], row.side ^ 1):
            if leap:
                worth = after_leap(moves, squares, squares[NOBODY], row.side, step.mover, worth)
            if worth > best or (worth == best and not every and code < codes[0]):
                best, found, codes[0] = worth, 1, code
            elif worth == best and every:
                codes[found] = code
                found += 1
        squares[step.mover] = start
    return found


def find_best(
    Moves moves not None,
    const uint8_t[:, ::1] positions not None,
    const uint8_t[::1] sides not None,
    columns,
    bint swap_colours,
    bint every,
    int64_t[::1] best not None,
):
    cdef const Shape* shape = moves.shape
    cdef int[NOBODY + 1] column_of
    cdef Lookups[2] lookups
    cdef Lookups* ahead
    cdef int[MOST] codes
    cdef int flip = 56 if swap_colours else 0, man, found, at
    cdef Py_ssize_t row, count = 0
    if not positions.shape[0] == sides.shape[0] <= best.shape[0] // (MOST if every else 1):
        raise ValueError("the arrays differ in length")
    for man in range(shape.men + 1):
        column_of[man] = range(positions.shape[1])[columns[man]]
    with nogil:
        # One row's scores arrive from memory while the row before it is ranked.
        for row in range(-1, positions.shape[0]):
            if row + 1 < positions.shape[0]:
                ahead = &lookups[row + 1 & 1]
                for man in range(shape.men + 1):
                    ahead.squares[man] = positions[row + 1, column_of[man]] ^ flip
                ahead.squares[NOBODY], ahead.side = ahead.squares[shape.men], sides[row + 1]
                look_ahead(moves, ahead)
            found = best_of(moves, &lookups[row & 1], flip, every, codes) if row >= 0 else 0
            for at in range(found):
                best[count + at] = row << 15 | codes[at]
            count += found
    return count
