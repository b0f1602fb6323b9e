from collections.abc import Sequence
from typing import final

from _typeshed import ReadableBuffer

from gamecore.endgame._index.layout import Layout
from gamecore.endgame._storage.syzygy.header import Subtable

@final
class GatherScatter:
    """`slots` has each listed man's place in the layout, and `flip` is 56 to flip the ranks.

    Threads may share one.
    """

    def __new__(
        cls,
        layout: Layout,
        subtable: Subtable,
        places: list[bytes],
        slots: list[int],
        flip: int,
        instruction_sets: Sequence[str],
    ) -> GatherScatter: ...
    @property
    def entries(self) -> int: ...
    def gather(
        self, scores: memoryview, table: bytes, starts: Sequence[int], count: int
    ) -> memoryview:
        """`table[score]` for `count` entries from each start."""
    def scatter(self, scores: memoryview, table: bytes, start: int, source: ReadableBuffer) -> None:
        """Store `table[entry]`, for entries below 64, wherever the layout has the position."""

# Each of these must be called for all the layout's blocks, in ranges that threads may share out.
def swap_axes(
    layout: Layout, source: memoryview, target: memoryview, slot: int, first: int, stop: int
) -> None:
    """Exchange the man in a slot with the one who has the rows. The arrays may be the same."""

def merge_identical_pieces(
    layout: Layout, scores: memoryview, slot: int, first: int, stop: int
) -> None:
    """Give both orders of the men in this slot and the next the greater of their scores."""

def merge_reflections(layout: Layout, scores: memoryview, first: int, stop: int) -> None:
    """The same for a position and its reflection, where a folded layout has both."""
