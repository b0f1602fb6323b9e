from collections.abc import Callable
from typing import final

from gamecore.endgame._chess.position import Position

@final
class Search:
    """`find(position, suffix)` gives a Lookup or ZeroingScores, and whether colours are swapped."""

    def __new__(cls, find: Callable[[Position, str], tuple[object, bool]]) -> Search: ...
    def wdl(self, position: Position) -> int:
        """Return the WDL value, from -2 to 2, with the halfmove clock taken as 0."""
    def plies(self, position: Position, wdl: int) -> tuple[int, int]:
        """Return the least and the most that the distance can be; 0 if drawn or mated."""
    def forget(self) -> None:
        """Drop the tables, so that `find` is asked for each again."""
