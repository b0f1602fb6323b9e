"""The ways in which Black can defend. Each returns a UCI move, and takes the queen if it can."""

from collections.abc import Callable
from random import Random

from gamecore.endgame import best_moves, move_values
from gamecore.endgame._chess.position import Position
from gamecore.sah._strings import piece_squares
from gamecore.value import Outcome

# The `traps` defence assumes a careless White, who prefers the moves that leave the black king the
# fewest squares. Each square fewer makes a move this many times as likely.
_WEIGHT_PER_SQUARE = 4.0


def longest(position: Position, _rng: Random) -> str:
    """Delay mate for as long as possible."""
    return best_moves(position)[0]


def at_random(position: Position, rng: Random) -> str:
    """Pick any move, all being equally likely."""
    moves = sorted(_candidate_moves(position))
    return moves[int(rng.random() * len(moves))]


def traps(position: Position, _rng: Random) -> str:
    """Go where a careless reply is likeliest to stalemate or to hang the queen."""
    moves = _candidate_moves(position)
    if len(moves) == 1:  # A capture of the queen comes alone, and leaves no White move to judge.
        return moves[0]
    # The moves are sorted with the longest defence first, and `max` keeps the first in a tie.
    return max(moves, key=lambda move: _chance_of_blunder(position.after(move)))


def _candidate_moves(position: Position) -> list[str]:
    """Return the capture of the queen, which draws, if there is one; or else all moves."""
    values = move_values(position)
    return [move for move in values if values[move].outcome is Outcome.DRAW] or list(values)


def _chance_of_blunder(position: Position) -> float:
    """Estimate how likely a careless White is to stalemate or to lose the queen with its move.

    A position with a mate in one gets -1, so that Black avoids it even where no trap is left.
    """
    # Black's replies show both kinds of blunder more cheaply than a probe of each move.
    blunders = total = 0.0
    black_king, queen = (piece_squares(position)[piece].lower() for piece in "kQ")
    for move, after in position.successors().items():
        replies = after.legal_moves()
        if not replies and after.in_check:
            return -1.0  # Even a careless program sees a mate in one.
        weight = _WEIGHT_PER_SQUARE ** -len(replies)
        total += weight
        # This is the UCI move that would take the queen, where she stands after White's move.
        capture = black_king + (move[2:] if move[:2] == queen else queen)
        if not replies or capture in replies:
            blunders += weight
    return blunders / total


DEFENCES: dict[str, Callable[[Position, Random], str]] = {
    "longest": longest,
    "random": at_random,
    "traps": traps,
}
