"""Games on heaps of stones: Grundy values, proved periods, and sums of several heaps.

Make a `Game` with `subtraction`, `octal`, `custom` or one of the named games, and ask it about one
heap. For several heaps, or for misère play, ask a `Position`.

Examples
--------
>>> from gamecore import heaps
>>> game = heaps.subtraction([1, 2, 3])
>>> print(game.position(12).outcome)
loss
>>> print(game.pattern())
lost when n % 4 == 0 (proved for every position)
"""

from gamecore._teaching.chart import Chart
from gamecore._teaching.claims import GrundyVerdict, Verdict
from gamecore._teaching.fit import Fit
from gamecore._teaching.pattern import Pattern
from gamecore.heaps._game import Game
from gamecore.heaps._games import _restore_game as _restore_game  # Pickles name it here.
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
