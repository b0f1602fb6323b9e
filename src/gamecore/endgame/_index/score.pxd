# A score is the byte that a table holds for one position. A higher score is better for the side to
# move, so the best move is found by a maximum. There is an encoding for each metric.
#
# Depth to mate (DTM) counts whole moves:
#
#   0 to 127     lost in that many moves; 0 is checkmate
#   128          a draw, or an illegal position
#   129 to 255   won in 256 - score moves
#
# Distance to zeroing (DTZ) counts the plies to a capture, a pawn move or mate. Its five WDL values
# are loss, blessed loss, draw, cursed win and win. A cursed win is one that the fifty-move rule
# turns into a draw, and a blessed loss is the other side of it:
#
#   0 to 100     lost in that many plies
#   101 to 155   only the named scores below
#   156 to 255   won in 256 - score plies
#
# A distance of more than 100 plies is called late. A byte has no room for it, so the score is
# BLESSED_LOSS or CURSED_WIN and the distance is kept in the journal (_solve/journal.pxd). Only a
# cursed win by an immediate capture or pawn move has scores of its own.
from libc.stdint cimport uint8_t

ctypedef uint8_t Score

cdef enum:
    SCORES = 256
    BEST = SCORES - 1
    DRAW = SCORES // 2
    # A move into this loss would be a win in 128 moves, for which there is no score.
    SLOWEST_LOSS = DRAW - 1

cdef enum:
    FIFTY_MOVES = 100  # in plies
    LATE_PLIES = 1024  # the most plies by which a distance may exceed FIFTY_MOVES

# The named DTZ scores.
cdef enum:
    BLESSED_LOSS = 112
    # The BY_CAPTURE and BY_PUSH scores say that such a move achieves the result. The Syzygy writer
    # needs that: probers try those moves first, so the entry can be a don't-care value.
    DRAW_BY_CAPTURE = 131
    ILLEGAL = 132
    CURSED_WIN = 140
    CURSED_BY_CAPTURE = 141  # 101 plies: a capture that leads to a blessed loss
    CURSED_BY_PUSH = 142  # 101 plies: a pawn move does so, and no capture
    WIN_BY_CAPTURE = 154  # 1 ply: a capture that leads to a loss
    WIN_BY_PUSH = 155  # 1 ply: a pawn move does so, and no capture

cdef enum:
    # The highest score of each WDL value. Both metrics score a move with `scores_before`
    # (vectors.pxd), which maps a score s below DRAW to 255 - s and any other to 256 - s. For DTZ
    # that gives a score of the right WDL value, but not a named one: BLESSED_LOSS, 112, becomes
    # 143. Applied twice, as for en passant, it moves a score one point towards DRAW: 112 becomes
    # 113. So each bound lies a few points clear of the scores in use. Without that gap, a move
    # could get the wrong WDL value.
    MOST_FOR_LOSS = 106
    MOST_FOR_BLESSED = 120
    MOST_FOR_DRAW = 136
    MOST_FOR_CURSED = 149


cdef inline int wdl_index(Score score) noexcept nogil:
    """Return the WDL value of a DTZ score, from 0 for a loss to 4 for a win."""
    cdef int worse = (score > MOST_FOR_LOSS) + (score > MOST_FOR_BLESSED)
    return worse + (score > MOST_FOR_DRAW) + (score > MOST_FOR_CURSED)


# A distance is in moves to mate, or in plies to zeroing.
cdef inline Score lost_in(int distance) noexcept nogil:
    return distance


cdef inline Score won_in(int distance) noexcept nogil:
    return SCORES - distance


cdef inline int distance_of(Score score) noexcept nogil:
    return SCORES - score if score > DRAW else score
