from collections.abc import Sequence
from typing import final

from _typeshed import ReadableBuffer

from gamecore.endgame._index.layout import Layout

NO_MAN: int  # no victim; as a mover, Black's king

@final
class TableView:
    """A table's entries and their `score_map`, or without one its sets from `find_results`.

    `sources` gives each of its men's number in the layout that it is entered from. The plies in
    `late` take a score_map towards 0.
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
    """Where each kind of move leads. A kernel needs them all for the side that it moves."""

    def __new__(cls, layout: Layout) -> MoveTables: ...
    def add(self, mover: int, victim: int, promotion: int, view: TableView) -> None: ...
    def add_en_passant(self, mover: int, victim: int, view: TableView) -> None: ...
