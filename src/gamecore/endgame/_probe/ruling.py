"""What the fifty-move rule makes of a position or a move."""

from __future__ import annotations

from typing import NamedTuple

from gamecore.endgame._chess.position import Position
from gamecore.endgame._index.score import PLIES_ALLOWED
from gamecore.value import Outcome

# From worst to best for the side to move.
CATEGORIES = ("loss", "maybe-loss", "blessed-loss", "draw", "cursed-win", "maybe-win", "win")
LOSS, MAYBE_LOSS, BLESSED_LOSS, DRAW, CURSED_WIN, MAYBE_WIN, WIN = CATEGORIES
RANK = {category: rank for rank, category in enumerate(CATEGORIES, -3)}
OPPOSITE = dict(zip(CATEGORIES, reversed(CATEGORIES), strict=True))
OUTCOMES: dict[str, Outcome | None] = {
    **dict.fromkeys(CATEGORIES, Outcome.DRAW),
    LOSS: Outcome.LOSS,
    MAYBE_LOSS: None,
    MAYBE_WIN: None,
    WIN: Outcome.WIN,
}


class Ruling(NamedTuple):
    """A position under the fifty-move rule, for the side to move and with its clock counted.

    `outcome` is None for "maybe-win" and "maybe-loss". `dtz` is that of `probe_dtz`.
    `best_moves` has every move that keeps the category, in UCI, best first.
    """

    outcome: Outcome | None
    category: str
    dtz: int
    best_moves: list[str]


class MoveRuling(NamedTuple):
    """The game once a move is played, for the mover. `dtz` counts the move itself."""

    outcome: Outcome | None
    category: str
    dtz: int
    after: Position


def is_mated(position: Position) -> bool:
    return position.in_check and not position.legal_moves()


def plies_left(position: Position) -> int:
    """Never negative, so that a mate on the board stands at any clock."""
    return max(0, PLIES_ALLOWED - position.halfmoves)
