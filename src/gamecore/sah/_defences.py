"""The ways in which Black can defend. Each takes the queen whenever it can."""

from collections.abc import Callable
from random import Random

from gamecore.endgame import best_moves, move_values
from gamecore.endgame._internal import Position
from gamecore.sah._strings import piece_squares
from gamecore.value import Outcome

# A careless program prefers the moves that leave the black king the fewest squares. This is how
# much likelier it is taken to be to play a move for each square fewer.
_WEIGHT_PER_SQUARE = 4.0


def longest(position: Position, _rng: Random) -> str:
    return best_moves(position)[0]


def at_random(position: Position, rng: Random) -> str:
    moves = sorted(_candidate_moves(position))
    return moves[int(rng.random() * len(moves))]


def traps(position: Position, _rng: Random) -> str:
    """Go where a careless reply is likeliest to stalemate or to hang the queen."""
    moves = _candidate_moves(position)
    if len(moves) == 1:  # as it is when the queen can be taken
        return moves[0]
    # The moves come longest first, and max keeps the first of equals.
    return max(moves, key=lambda move: _chance_of_blunder(position.after(move)))


def _candidate_moves(position: Position) -> list[str]:
    values = move_values(position)
    return [move for move in values if values[move].outcome is Outcome.DRAW] or list(values)


def _chance_of_blunder(position: Position) -> float:
    # Black's replies show both kinds of blunder more cheaply than a probe of each move.
    blunders = total = 0.0
    black_king, queen = (piece_squares(position)[piece].lower() for piece in "kQ")
    for move, after in position.successors().items():
        replies = after.legal_moves()
        if not replies and after.in_check:
            return -1.0  # even a careless program sees a mate in one
        weight = _WEIGHT_PER_SQUARE ** -len(replies)
        total += weight
        capture = black_king + (move[2:] if move[:2] == queen else queen)
        if not replies or capture in replies:
            blunders += weight
    return blunders / total


DEFENCES: dict[str, Callable[[Position, Random], str]] = {
    "longest": longest,
    "random": at_random,
    "traps": traps,
}
