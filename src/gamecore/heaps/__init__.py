"""Games on heaps of stones: Grundy values, proved periods, and sums of several heaps."""

from gamecore.heaps._game import Game
from gamecore.heaps._games import custom, dawson, grundys_game, kayles, nim, octal, subtraction
from gamecore.heaps._period import Period
from gamecore.heaps._position import Move, Position
from gamecore.heaps._quotient import MisereQuotient

__all__ = [
    "Game",
    "MisereQuotient",
    "Move",
    "Period",
    "Position",
    "custom",
    "dawson",
    "grundys_game",
    "kayles",
    "nim",
    "octal",
    "subtraction",
]
