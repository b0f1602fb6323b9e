from collections.abc import Sequence
from typing import final

from _typeshed import ReadableBuffer

from gamecore.endgame._index.layout import Layout

NO_MAN: int  # no victim; as a mover, Black's king

@final
class View:
    """A table's scores and the `worth` of each, or without `worth` its sets from `find_results`.

    `sources` gives each of its men's number in the layout that it is entered from. The plies in
    `late` take a worth towards 0.
    """

    def __new__(
        cls,
        layout: Layout,
        sources: Sequence[int],
        data: ReadableBuffer,
        worth: Sequence[int] | None = None,
        late: ReadableBuffer | None = None,
    ) -> View: ...

@final
class Moves:
    """Where each kind of move leads. A kernel needs them all for the side that it moves."""

    def __new__(cls, layout: Layout) -> Moves: ...
    def add(self, mover: int, victim: int, promotion: int, view: View) -> None: ...
    def add_en_passant(self, mover: int, victim: int, view: View) -> None: ...
