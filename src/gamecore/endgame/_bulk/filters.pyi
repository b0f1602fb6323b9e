from typing import final

from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._bulk.moves import MoveTables, TableView
from gamecore.endgame._index.layout import Layout

WORD_BYTES: int  # the size of the WDL sets of one word, which is 64 positions
SCORE_SHIFT: int  # a found position holds its score in `depths` from this bit up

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
    """Write the WDL sets of the blocks from `first` to `stop`: legal, not won, and lost.

    Scores up to `last_loss` are lost, and those from `first_win` are won, except for `no_win`. That
    serves for a win with no ply to spare, once the halfmove clock has started.
    """

@final
class FilterScan:
    """Finds the legal positions that pass some filters, one of each symmetry class.

    A filter that is None passes everything. These need `results`, the WDL sets of `side`:

      - `outcomes` says whether losses, draws and wins pass.
      - `null_move`, the sets with the other side to move, passes only mutual zugzwangs.
        `equal_men` says that both sides have the same men.
      - `tables` serves `only_move`, where exactly one of several moves keeps the win or draw, and
        `underpromotion`, where only underpromotions do.

    A position also needs a score other than 0 in `flags`, and one from `min_score` to `max_score`
    in `depths`.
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
        """Write the positions that pass in those blocks to `found`, and return their number.

        Each takes 64 bits, as SIDE_BIT in moves.pxd describes. `found` needs room for them all.
        """
