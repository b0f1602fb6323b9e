from gamecore.value import Value

SCORE_BYTES: int
DRAW_SCORE: int
VALUES: tuple[Value, ...]  # the depth to mate of each score

# Under the fifty-move rule.
PLIES_ALLOWED: int
MOST_PLIES_LATE: int
ILLEGAL_SCORE: int
BY_CAPTURE: tuple[int, ...]  # a capture keeps the draw, cursed win or win
BY_PUSH: tuple[int, ...]  # no capture keeps the cursed win or win, but a pawn move does
CLASS_SCORES: tuple[int, ...]  # a score of each class, from loss to win
WDL: tuple[int, ...]  # each score's class, from -2 for a loss to 2 for a win
PLIES_TO_ZEROING: tuple[int | None, ...]  # None for a draw, and where it is past the rule

def value_before(score: int) -> Value:
    """What moving to a position with this score is worth to the mover, that move included."""
