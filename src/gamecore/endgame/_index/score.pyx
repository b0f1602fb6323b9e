"""The encodings of score.pxd as constants for Python, which score.pyi describes.

Each tuple that is indexed by a score has all 256 entries, so a probe needs only one look-up.
"""

from gamecore.value import Outcome, Value

SCORE_BYTES = sizeof(Score)
DRAW_SCORE = DRAW
VALUES = (
    *[Value(Outcome.LOSS, 2 * distance_of(score)) for score in range(DRAW)],
    Value(Outcome.DRAW),
    *[Value(Outcome.WIN, 2 * distance_of(score) - 1) for score in range(DRAW + 1, SCORES)],
)

PLIES_ALLOWED = FIFTY_MOVES
MOST_PLIES_LATE = LATE_PLIES
ILLEGAL_SCORE = ILLEGAL
BY_CAPTURE = DRAW_BY_CAPTURE, CURSED_BY_CAPTURE, WIN_BY_CAPTURE
BY_PUSH = CURSED_BY_PUSH, WIN_BY_PUSH
WDL_SCORES = lost_in(0), BLESSED_LOSS, DRAW, CURSED_WIN, won_in(1)
WDL = tuple([wdl_index(score) - 2 for score in range(SCORES)])


cdef object plies_to_zeroing(Score score):
    if score in (CURSED_BY_CAPTURE, CURSED_BY_PUSH):
        return FIFTY_MOVES + 1
    if score in (WIN_BY_CAPTURE, WIN_BY_PUSH):
        return 1
    return distance_of(score) if distance_of(score) <= FIFTY_MOVES else None


PLIES_TO_ZEROING = tuple([plies_to_zeroing(score) for score in range(SCORES)])


def value_before(score):
    after = VALUES[score]
    return after if after.plies is None else Value(Outcome(-after.outcome.value), after.plies + 1)
