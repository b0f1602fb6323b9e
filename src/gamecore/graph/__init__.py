"""Solves any finite two-player game from its rules, cycles included."""

from gamecore.graph._batch import solve_batch
from gamecore.graph._chart import Chart
from gamecore.graph._claims import Verdict
from gamecore.graph._edges import solve_edges
from gamecore.graph._functions import solve
from gamecore.graph._pattern import Pattern
from gamecore.graph._scores import Scores, solve_scored
from gamecore.graph._solution import Solution

__all__ = [
    "Chart",
    "Pattern",
    "Scores",
    "Solution",
    "Verdict",
    "solve",
    "solve_batch",
    "solve_edges",
    "solve_scored",
]
