"""Games on heaps of stones: Grundy values, proved periods, and sums of several heaps."""

from gamecore._teaching.chart import Chart
from gamecore._teaching.claims import GrundyVerdict, Verdict
from gamecore._teaching.fit import Fit
from gamecore._teaching.pattern import Pattern
from gamecore.heaps._game import Game
from gamecore.heaps._games import custom, dawson, grundys_game, kayles, nim, octal, subtraction
from gamecore.heaps._period import Period
from gamecore.heaps._position import Move, Position
from gamecore.heaps._quotient import MisereQuotient

__all__ = [
    "Chart",
    "Fit",
    "Game",
    "GrundyVerdict",
    "MisereQuotient",
    "Move",
    "Pattern",
    "Period",
    "Position",
    "Verdict",
    "custom",
    "dawson",
    "grundys_game",
    "kayles",
    "nim",
    "octal",
    "subtraction",
]
