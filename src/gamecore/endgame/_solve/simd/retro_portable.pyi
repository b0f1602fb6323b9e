from collections.abc import Callable, Sequence
from typing import final

from gamecore.endgame._chess.material import Route
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._solve.rounds import Rounds

def merge_exits(
    layout: Layout,
    sides: Sequence[memoryview],
    records: list[tuple[Route, Layout, memoryview]],
    too_deep: list[object] | None,
    first: int,
    stop: int,
) -> None:
    """Raise each score in these blocks to that of its best capture or promotion."""

def check_too_deep(layout: Layout, sides: Sequence[memoryview], notes: list[object]) -> None:
    """Once the table is solved: refuse it if an exit wins more slowly than a score can say."""

@final
class MateSolver(Rounds):
    def __new__(
        cls,
        layout: Layout,
        scores: Sequence[memoryview],
        stalemates: Sequence[memoryview],
        en_passant: list[tuple[Route, Layout, memoryview]],
        too_deep: list[object],
        allocate: Callable[[int], memoryview],
    ) -> MateSolver: ...
