"""The private parts of graph that other packages may use."""

from gamecore.graph import _formats as files
from gamecore.graph._again import Again, destination
from gamecore.graph._compiled.rules import takes_out
from gamecore.graph._sums_walk import SplittingRule
from gamecore.graph._table import file as saved

__all__ = ["Again", "SplittingRule", "destination", "files", "saved", "takes_out"]
