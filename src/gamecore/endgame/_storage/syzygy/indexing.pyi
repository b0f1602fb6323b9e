from collections.abc import Sequence
from typing import final

from gamecore.endgame._storage.syzygy.header import Subtable

@final
class Indexer:
    def __new__(cls, subtable: Subtable) -> Indexer: ...
    def index(self, squares: Sequence[int]) -> int:
        """Of the men in the subtable's order. With pawns, they must belong in its section."""
