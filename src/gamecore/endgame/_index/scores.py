"""A table's bytes: what a score means, and where scores are kept."""

from __future__ import annotations

import mmap
from contextlib import suppress
from functools import cache

from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.layout import Layout
from gamecore.value import Outcome, Value

BLOCK_BYTES = 4096
# This keeps a kernel call well under a second, so that Ctrl-C is felt at once.
BLOCKS_PER_CALL = 4096
DRAW = 128
_HUGE_PAGE = 2 << 20
_MAPPED_FROM = 1 << 20

# A higher score is better for the side to move, so the best move is a maximum.
VALUES = (
    *(Value(Outcome.LOSS, 2 * moves) for moves in range(DRAW)),
    Value(Outcome.DRAW),
    *(Value(Outcome.WIN, 2 * moves - 1) for moves in range(DRAW - 1, 0, -1)),
)


def value_before(score: int) -> Value:
    """What moving to a position with this score is worth to the mover, that move included."""
    after = VALUES[score]
    return after if after.plies is None else Value(Outcome(-after.outcome.value), after.plies + 1)


@cache
def layout_of(material: Material) -> Layout:
    return Layout(material.indexed)


def side_size(material: Material) -> int:
    """The bytes that a table takes in memory for one side to move."""
    return layout_of(material).blocks * BLOCK_BYTES


def allocate(size: int) -> memoryview:
    """Zeroed memory. Large pieces ask for huge pages, since page faults would rival the solving."""
    if size < _MAPPED_FROM or not hasattr(mmap, "MADV_HUGEPAGE"):
        return memoryview(bytearray(size))
    try:
        pages = mmap.mmap(-1, -(-size // _HUGE_PAGE) * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    except OSError:
        raise MemoryError from None
    with suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)[:size]


class MemoryScores:
    """A solved table of a canonical ending, held whole."""

    def __init__(self, material: Material, sides: tuple[memoryview, memoryview]) -> None:
        self.material = material
        self.layout = layout_of(material)
        self._sides = sides

    def score(self, side: int, offset: int) -> int:
        return self._sides[side][offset]

    def whole(self, side: int, threads: int = 1) -> memoryview:
        return self._sides[side]

    def __reduce__(self) -> tuple[object, ...]:
        return _from_bytes, (self.material, *map(bytes, self._sides))


def _from_bytes(material: Material, white: bytes, black: bytes) -> MemoryScores:
    return MemoryScores(material, (memoryview(white), memoryview(black)))
