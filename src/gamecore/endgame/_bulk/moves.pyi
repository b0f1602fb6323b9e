from collections.abc import Sequence
from typing import final

from _typeshed import ReadableBuffer

from gamecore.endgame._index.layout import Layout

NO_MAN: int  # no victim; as a mover, Black's king

@final
class TableView:
    """One side of a table, prepared for the kernels.

    With a `score_map`, `data` has a byte for each position and the map gives each byte a score.
    `late` then has the plies past the fifty-move rule, which take a score towards 0. Without a map,
    `data` has the WDL sets from `find_results`. `sources` gives, for each man of `layout`, that
    man's number in the layout from which the table is entered.
    """

    def __new__(
        cls,
        layout: Layout,
        sources: Sequence[int],
        data: ReadableBuffer,
        score_map: Sequence[int] | None = None,
        late: ReadableBuffer | None = None,
    ) -> TableView: ...

@final
class MoveTables:
    """The table that each kind of move leads into. A kernel needs all those of the moving side."""

    def __new__(cls, layout: Layout) -> MoveTables: ...
    def add(self, mover: int, victim: int, promotion: int, view: TableView) -> None:
        """Set the table after a move. `promotion` is 0 for none, or 1 to 4 for knight to queen."""
    def add_en_passant(self, mover: int, victim: int, view: TableView) -> None:
        """Set the table after pawn `mover` takes pawn `victim` en passant."""
