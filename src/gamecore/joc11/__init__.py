"""Joc11: two pieces race across a board to each other's start, and may jump over each other."""

from gamecore.joc11._position import Position
from gamecore.joc11._solver import Solution, solve, winner

__all__ = ["Position", "Solution", "solve", "winner"]
