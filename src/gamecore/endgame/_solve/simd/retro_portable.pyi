from collections.abc import Sequence
from typing import final

from gamecore.endgame._chess.material import Route
from gamecore.endgame._index.layout import Layout

def merge_exits(
    layout: Layout,
    white_scores: memoryview,
    black_scores: memoryview,
    records: list[tuple[Route, Layout, memoryview]],
    first: int,
    stop: int,
) -> None:
    """Raise each score in these blocks to that of its best capture or promotion."""

def scratch_size(layout: Layout) -> int: ...

@final
class SliceQueue:
    def __new__(cls, stages: list[list[int]]) -> SliceQueue: ...
    @property
    def share_done(self) -> float: ...

@final
class Solver:
    def __new__(
        cls,
        layout: Layout,
        scores: Sequence[memoryview],
        stalemates: Sequence[memoryview],
        en_passant: list[tuple[Route, Layout, memoryview]],
        scratch: memoryview,
    ) -> Solver: ...
    def solve_queued(self, queue: SliceQueue, most: int) -> None:
        """Solve up to that many whole slices on this thread."""
    def begin(self, threads: int) -> None:
        """Start the only slice of a table without pawns."""
    def advance(self, thread: int, threads: int, rounds: int) -> bool:
        """Help with that many rounds of the slice begun. Returns True once it is solved."""
