"""What the commands need for a game in this process."""

from gamecore.sah._defences import DEFENCES
from gamecore.sah._practice import Practice
from gamecore.sah._referee import MOVE_LIMIT

__all__ = ["DEFENCES", "MOVE_LIMIT", "Practice"]
