from typing import final

from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._index.layout import Layout
from gamecore.endgame._study.moves import MoveTables, TableView

WORD_BYTES: int  # of `results`, for 64 positions
SCORE_SHIFT: int  # a found position has its score in `depths` above this bit

def find_results(
    layout: Layout,
    scores: ReadableBuffer,
    side: int,
    last_loss: int,
    first_win: int,
    no_win: int,
    results: WriteableBuffer,
    first: int,
    stop: int,
) -> None:
    """Turns a range of blocks into sets of the legal, the not won and the lost positions.

    The score `no_win` is not won, wherever it lies.
    """

@final
class FilterScan:
    """Passes one legal position of each symmetry class. A filter that is None passes all.

    `outcomes` (loss, draw, win), `null_move` (the other side to move, for mutual zugzwangs) and
    `moves` need `results`. A position needs some score in `flags`, and one within the bounds in
    `depths`.
    """

    min_score: int
    max_score: int
    def __new__(
        cls,
        layout: Layout,
        side: int,
        results: TableView | None,
        outcomes: list[bool],
        null_move: TableView | None,
        equal_men: bool,
        tables: MoveTables | None,
        only_move: bool,
        underpromotion: bool,
        flags: TableView | None,
        depths: TableView | None,
    ) -> FilterScan: ...
    def scan(self, first: int, stop: int, found: WriteableBuffer) -> int:
        """Lists those of a range of blocks as 64-bit numbers, and returns how many."""
