"""Allocates large arrays, and holds tables of depth to mate in memory."""

from __future__ import annotations

import mmap
from contextlib import suppress
from functools import cache

from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.layout import Layout

# This keeps a kernel call well under a second, so that Ctrl-C is felt at once.
BLOCKS_PER_CALL = 4096
_HUGE_PAGE = 2 << 20
_MAPPED_FROM = 1 << 20

# Numbering the slices takes time and a Layout is immutable, so equal ones are shared.
layout_of = cache(Layout)


@cache  # The smallest tables take only 150 microseconds, of which this would be a twentieth.
def material_indexed_by(men: str) -> Material:
    """Return the ending that has these indexed men."""
    return Material.of(men, len(men) + 1)


def allocate(size: int) -> memoryview:
    """Return `size` zeroed bytes.

    Large arrays ask for huge pages, since page faults would take about as long as the solving.
    """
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
    """A canonical ending's depths to mate, with an array of scores for each side to move."""

    def __init__(self, layout: Layout, sides: tuple[memoryview, memoryview]) -> None:
        self.material = material_indexed_by(layout.men)
        self.layout = layout
        self._sides = sides

    def score(self, side: int, offset: int) -> int:
        return self._sides[side][offset]

    def whole(self, side: int, threads: int = 1) -> memoryview:
        """Return all scores of one side to move. Only stored tables need `threads`, to unpack."""
        return self._sides[side]


def _from_bytes(material: Material, white: bytes, black: bytes, men: str = "") -> MemoryScores:
    """Rebuild a table's scores for the released pickles that name this function, here."""
    layout = layout_of(men or _first_release_order(material))
    return MemoryScores(layout, (memoryview(white), memoryview(black)))


def _first_release_order(material: Material) -> str:
    """Return the order of the indexed men in a pickle that does not name one.

    This repeats `Material.indexed` on purpose: that may be tuned, and this must never change.
    """
    white, black = (men.replace("P", "")[::-1] for men in material)
    pieces = sorted([black.lower(), white], key=lambda s: (len(s), -"QRBN".find(s[-1:].upper())))
    return "P" * material.white.count("P") + "p" * material.black.count("P") + "K" + "".join(pieces)
