# What a table holds for one position. A higher score is better for the side to move, so the best
# move is a maximum.
from libc.stdint cimport uint8_t

ctypedef uint8_t Score

cdef enum:
    SCORES = 256
    BEST = SCORES - 1
    DRAW = SCORES // 2
    SLOWEST_LOSS = DRAW - 1  # no score is left for a move into it

# Under the fifty-move rule a plain win or loss holds its plies to zeroing, up to FIFTY_MOVES, and
# these lie between. Exits blur a score by a point or two, so `class_of` leaves room around them.
cdef enum:
    FIFTY_MOVES = 100
    LATE_PLIES = 1024  # how far past the rule a distance may be; a journal has it
    BLESSED_LOSS = 112
    DRAW_BY_CAPTURE = 131
    ILLEGAL = 132
    CURSED_WIN = 140
    CURSED_BY_CAPTURE = 141  # 101 plies, as is the next
    CURSED_BY_PUSH = 142
    WIN_BY_CAPTURE = 154  # 1 ply, as is the next
    WIN_BY_PUSH = 155

cdef enum:
    MOST_FOR_LOSS = 106
    MOST_FOR_BLESSED = 120
    MOST_FOR_DRAW = 136
    MOST_FOR_CURSED = 149


cdef inline int class_of(Score score) noexcept nogil:
    """From 0 for a loss to 4 for a win."""
    cdef int worse = (score > MOST_FOR_LOSS) + (score > MOST_FOR_BLESSED)
    return worse + (score > MOST_FOR_DRAW) + (score > MOST_FOR_CURSED)


# A distance is in moves to mate, or in plies to zeroing.
cdef inline Score lost_in(int distance) noexcept nogil:
    return distance


cdef inline Score won_in(int distance) noexcept nogil:
    return SCORES - distance


cdef inline int distance_of(Score score) noexcept nogil:
    return SCORES - score if score > DRAW else score
