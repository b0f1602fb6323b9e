from collections.abc import Iterable, Sequence
from typing import final

from gamecore.endgame._layout import Layout
from gamecore.endgame._material import Route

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
class Solver:
    def __new__(
        cls,
        layout: Layout,
        scores: Sequence[memoryview],
        stalemates: Sequence[memoryview],
        en_passant: list[tuple[Route, Layout, memoryview]],
        scratch: memoryview,
    ) -> Solver: ...
    def solve(self, slices: Iterable[int]) -> None:
        """Solve whole slices on this thread."""
    def begin(self, number: int, threads: int) -> None: ...
    def advance(self, thread: int, threads: int, rounds: int) -> bool:
        """Help with that many rounds of the slice begun. Returns True once it is solved."""
