"""An ending, or a section of one, as solved under the fifty-move rule."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import ModuleType

from gamecore._workers import Workers
from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate
from gamecore.endgame._index.score import (
    CLASS_SCORES,
    MOST_PLIES_LATE,
    PLIES_ALLOWED,
    PLIES_TO_ZEROING,
    VALUES,
    WDL,
)
from gamecore.endgame._solve.scratch import Journal

_IDENTITY = bytes(range(len(VALUES)))
_TRANSLATED_AT_ONCE = 1 << 20


class ZeroingScores:
    """The scores of score.pxd. The journal has the distances past the rule, or else everything."""

    def __init__(
        self, material: Material, layout: Layout, journal: Journal, kernel: ModuleType
    ) -> None:
        self.material = material
        self.layout = layout
        self.journal = journal
        self.deepest = 0  # no distance is larger, in plies
        size = 0 if journal.on_disk else layout.positions
        scores = allocate(2 * size)
        self.sides = (scores[:size], scores[size:]) if size else ()
        self._kernel = kernel
        self._last_pages: object = None
        self._late: dict[int, memoryview] = {}

    def score(self, side: int, offset: int) -> int:
        return self.sides[side][offset]

    def plies(self, side: int, offset: int) -> int:
        """To the next capture, pawn move or mate; 0 for a draw."""
        score = self.score(side, offset)
        plies = PLIES_TO_ZEROING[score]
        if plies is None and WDL[score]:
            return PLIES_ALLOWED + self.late_plies(side)[offset]
        return plies or 0

    def late_plies(self, side: int) -> memoryview:
        """How far past the rule a position is where its score does not say, and else 0."""
        if side not in self._late:
            self._late[side] = self.entries(side, bytes(len(_IDENTITY)), _IDENTITY[1:])
        return self._late[side]

    def whole(self, side: int, threads: int = 1) -> memoryview:
        if self.sides:
            return self.sides[side]
        _, blessed, _, cursed, _ = (bytes([score]) * MOST_PLIES_LATE for score in CLASS_SCORES)
        return self._render(side, _IDENTITY, blessed, cursed, threads)

    def entries(self, side: int, plain: bytes, late: bytes, threads: int = 1) -> memoryview:
        """A new array of `plain[score]`, or `late[plies - 101]` where the score does not say."""
        if len(late) < self.deepest - PLIES_ALLOWED:
            raise ValueError("a distance has no entry")
        return self._render(side, plain, late, late, threads)

    def labelled(self, side: int) -> Iterator[tuple[memoryview, dict[int, tuple[int, int]]]]:
        """Arrays, and the class and plies that their entries mean. Each position is in one."""
        known = [(WDL[score], plies) for score, plies in enumerate(PLIES_TO_ZEROING)]
        yield (
            self.whole(side),
            {
                score: (wdl, plies or 0)
                for score, (wdl, plies) in enumerate(known)
                if plies is not None or not wdl
            },
        )
        half = len(_IDENTITY) // 2
        for done in range(0, self.deepest - PLIES_ALLOWED, half - 1):
            losses, wins = bytes(done) + _IDENTITY[1:half], bytes(done) + _IDENTITY[half + 1 :]
            yield (
                self._render(side, bytes(len(_IDENTITY)), losses, wins, 1),
                {
                    start + late: (wdl, PLIES_ALLOWED + done + late)
                    for start, wdl in ((0, -1), (half, 1))
                    for late in range(1, half)
                },
            )

    def _render(
        self, side: int, plain: bytes, losses: bytes, wins: bytes, threads: int
    ) -> memoryview:
        late = b"".join(
            row.ljust(MOST_PLIES_LATE, b"\0")[:MOST_PLIES_LATE] for row in (losses, wins)
        )
        entries = self._unused_array()
        with Workers(threads) as workers:
            if self.sides:
                for at in range(0, len(entries), _TRANSLATED_AT_ONCE):
                    span = slice(at, at + _TRANSLATED_AT_ONCE)
                    entries[span] = bytes(self.sides[side][span]).translate(plain)
            else:
                fill = partial(self._kernel.fill_draws, self.layout, side, entries, plain)
                workers.over_ranges(fill, self.layout.blocks, BLOCKS_PER_CALL)
            for batch in self.journal.batches(side):
                replay = partial(
                    self._kernel.replay, batch.cast("Q"), entries, plain, late, threads
                )
                workers.map(replay, range(threads))
        return entries

    def _unused_array(self) -> memoryview:
        """The last one again, if nobody holds it: getting ten gigabytes can take many seconds."""
        if isinstance(pages := self._last_pages, mmap.mmap):
            with suppress(BufferError):
                pages.resize(len(pages))  # refused while there is a view of them
                return memoryview(pages)[: self.layout.positions]
        array = allocate(self.layout.positions)
        self._last_pages = None if self.sides else array.obj
        return array
