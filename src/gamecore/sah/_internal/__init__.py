"""What the contest program needs, and no more: it imports this on the judge's clock."""

from gamecore.sah._module import CALLS_VARIABLE
from gamecore.sah._player import ContestModule
from gamecore.sah._strings import EXAMPLE

__all__ = ["CALLS_VARIABLE", "EXAMPLE", "ContestModule"]
