from collections.abc import Callable
from typing import final

from gamecore.endgame._chess.position import Position

@final
class Search:
    """`find(position, suffix)` gives a Lookup or ZeroingScores, and whether colours are swapped."""

    def __new__(cls, find: Callable[[Position, str], tuple[object, bool]]) -> Search: ...
    def wdl(self, position: Position) -> int: ...
    def plies(self, position: Position, wdl: int) -> tuple[int, int]:
        """The least and the most that its distance to zeroing can be; 0 if drawn or mated."""
    def forget(self) -> None: ...
