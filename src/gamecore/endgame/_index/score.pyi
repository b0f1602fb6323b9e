from gamecore.value import Value

SCORE_BYTES: int
DRAW_SCORE: int
VALUES: tuple[Value, ...]  # by DTM score: the outcome and the plies to mate

# The rest of the constants are for DTZ scores. The fifty-move rule allows this many plies.
PLIES_ALLOWED: int
MOST_PLIES_LATE: int  # the most by which a distance may exceed PLIES_ALLOWED
ILLEGAL_SCORE: int
BY_CAPTURE: tuple[int, ...]  # a capture keeps the draw, cursed win or win
BY_PUSH: tuple[int, ...]  # no capture keeps the cursed win or win, but a pawn move does
WDL_SCORES: tuple[int, ...]  # a score of each WDL value, from loss to win
WDL: tuple[int, ...]  # each score's WDL value, from -2 for a loss to 2 for a win
PLIES_TO_ZEROING: tuple[int | None, ...]  # None for a draw, and if only the journal has it

def value_before(score: int) -> Value:
    """Return the mover's value of a move into this DTM score, counting that move's ply."""
