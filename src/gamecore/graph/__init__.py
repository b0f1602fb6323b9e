"""Solves any finite two-player game from its rules, cycles included."""

from gamecore._teaching.chart import Chart
from gamecore._teaching.claims import Verdict
from gamecore._teaching.fit import Fit
from gamecore._teaching.pattern import Pattern
from gamecore.graph._moved import register_old_names as _register_old_names
from gamecore.graph._nodes.again import again
from gamecore.graph._solvers.batch import solve_batch
from gamecore.graph._solvers.compiled import PLAY_ON, solve_compiled
from gamecore.graph._solvers.edges import solve_edges
from gamecore.graph._solvers.functions import solve
from gamecore.graph._solvers.saved import load
from gamecore.graph._solvers.scored import Scores, solve_scored
from gamecore.graph._solvers.sums import Sums, solve_sums
from gamecore.graph._values.solution import Solution

__all__ = [
    "PLAY_ON",
    "Chart",
    "Fit",
    "Pattern",
    "Scores",
    "Solution",
    "Sums",
    "Verdict",
    "again",
    "load",
    "solve",
    "solve_batch",
    "solve_compiled",
    "solve_edges",
    "solve_scored",
    "solve_sums",
]

_register_old_names()
