"""The best moves of many positions."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit, prefetch
from gamecore.endgame._chess.geometry cimport (
    BLACK, IMAGE, KING, REACH, TRANSPOSE, WHITE, bit, colour_of, pawn_step,
)
from gamecore.endgame._index.indexing cimport MOST_INDEXED, Shape, legal_squares
from gamecore.endgame._study.moves cimport (
    MOST_STEPS, NOBODY, Moves, Step, Target, is_leap, is_stuck, list_steps, offset_in,
    stands_beside, victim_on, worth_at,
)


cdef enum:
    MOST = MOST_STEPS + 8
    WORST = -32768

MOST_BEST_MOVES = MOST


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


cdef int best_of(Moves moves, int* squares, int side, int flip, int* codes) noexcept nogil:
    cdef Step[MOST] steps
    cdef const Target* targets[MOST]
    cdef Py_ssize_t[MOST] offsets
    cdef int count = list_all(moves.shape, squares, side, steps), found = 0, best = WORST
    cdef int at, start, worth
    cdef Step step
    for at in range(count):
        step = steps[at]
        targets[at] = moves.into[step.mover][step.victim][step.promotion]
        start, squares[step.mover] = squares[step.mover], step.end
        offsets[at] = offset_in(targets[at], squares, squares[NOBODY])
        prefetch(targets[at].scores + offsets[at])
        squares[step.mover] = start
    for at in range(count):
        step, worth = steps[at], worth_at(targets[at], offsets[at])
        start = squares[step.mover]
        # Legality costs more than the look-up, so only a contender is asked for it.
        if worth < best and not is_leap(moves.shape, step.mover, start, step.end):
            continue
        squares[step.mover] = step.end
        if is_legal_in(targets[at], squares, squares[NOBODY], side ^ 1):
            if is_leap(moves.shape, step.mover, start, step.end):
                worth = after_leap(moves, squares, squares[NOBODY], side, step.mover, worth)
            if worth > best:
                best, found = worth, 0
            if worth == best:
                codes[found] = code_of(start ^ flip, step.end ^ flip, step.promotion)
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
    cdef int[NOBODY + 1] squares, column_of
    cdef int[MOST] codes
    cdef int flip = 56 if swap_colours else 0, man, found, at
    cdef Py_ssize_t row, count = 0
    if not positions.shape[0] == sides.shape[0] <= best.shape[0] // (MOST if every else 1):
        raise ValueError("the arrays differ in length")
    for man in range(shape.men + 1):
        column_of[man] = range(positions.shape[1])[columns[man]]
    with nogil:
        for row in range(positions.shape[0]):
            for man in range(shape.men + 1):
                squares[man] = positions[row, column_of[man]] ^ flip
            squares[NOBODY] = squares[shape.men]
            found = best_of(moves, squares, sides[row], flip, codes)
            if found and not every:
                for at in range(found):
                    codes[0] = min(codes[0], codes[at])
                found = 1
            for at in range(found):
                best[count + at] = row << 15 | codes[at]
            count += found
    return count
