from array import array
from collections.abc import Callable, Sequence
from typing import final

from gamecore.endgame._chess.material import Conversion
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._solve.rounds import RoundScheduler
from gamecore.endgame._solve.scratch import Journal

def merge_exits(
    layout: Layout,
    sides: Sequence[memoryview],
    records: list[tuple[Conversion, Layout, memoryview]],
    too_deep: list[object] | None,
    first: int,
    stop: int,
) -> None:
    """Raise each score in these blocks to that of its best capture or promotion."""

def check_too_deep(layout: Layout, sides: Sequence[memoryview], notes: list[object]) -> None:
    """Once the table is solved: refuse it if an exit wins more slowly than a score can say."""

def count_scores(
    layout: Layout,
    scores: memoryview,
    side: int,
    counts: array[int],
    examples: array[int],
    first: int,
    stop: int,
) -> None:
    """Add to each score's count on the whole board, and note an offset that has it."""

def swap_colours(
    source: Layout,
    scores: memoryview,
    target: Layout,
    swapped: memoryview,
    sources: Sequence[int],
    first: int,
    stop: int,
) -> None:
    """Here the range is of placements of the men other than the kings."""

def fill_draws(
    layout: Layout, side: int, scores: memoryview, plain: bytes, first: int, stop: int
) -> None:
    """Give these blocks the entry of a draw, or of an illegal position."""

def replay(
    records: memoryview, table: memoryview, plain: bytes, late: bytes, threads: int, thread: int
) -> None:
    """Store that thread's share of a journal's records."""

@final
class ZeroingSolver(RoundScheduler):
    def __new__(
        cls,
        layout: Layout,
        scores: Sequence[memoryview],
        stalemates: Sequence[memoryview],
        en_passant: list[tuple[Conversion, Layout, memoryview]],
        captures: list[tuple[Conversion, Layout, memoryview]],
        promotions: list[tuple[Layout, memoryview] | None],
        planes: memoryview,
        sink: Journal,
        allocate: Callable[[int], memoryview],
    ) -> ZeroingSolver: ...
    @property
    def deepest(self) -> int: ...

@final
class MateSolver(RoundScheduler):
    def __new__(
        cls,
        layout: Layout,
        scores: Sequence[memoryview],
        stalemates: Sequence[memoryview],
        en_passant: list[tuple[Conversion, Layout, memoryview]],
        too_deep: list[object],
        allocate: Callable[[int], memoryview],
    ) -> MateSolver: ...
