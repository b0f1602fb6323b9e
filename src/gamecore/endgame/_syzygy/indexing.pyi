from collections.abc import Sequence
from typing import final

from gamecore.endgame._syzygy.header import Subtable

@final
class Indexer:
    """Computes the index of a position in one subtable."""

    def __new__(cls, subtable: Subtable) -> Indexer: ...
    def index(self, squares: Sequence[int]) -> int:
        """Return the index of the men on these squares, given in the subtable's order.

        If there are pawns, the leading one must be on the subtable's file or its mirror image.
        """
