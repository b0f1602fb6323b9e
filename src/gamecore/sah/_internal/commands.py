"""What the commands need."""

from gamecore.sah._defences import DEFENCES
from gamecore.sah._judge import STATEMENT_SECONDS, games
from gamecore.sah._practice import Practice
from gamecore.sah._referee import MOVE_LIMIT
from gamecore.sah._starts import DEFAULT_GAMES, default_positions

__all__ = [
    "DEFAULT_GAMES",
    "DEFENCES",
    "MOVE_LIMIT",
    "STATEMENT_SECONDS",
    "Practice",
    "default_positions",
    "games",
]
