"""Solves one ending's depths to mate, given the tables that its captures and promotions enter."""

from __future__ import annotations

from functools import partial

from gamecore import _native
from gamecore._progress import Meter
from gamecore._workers import Workers
from gamecore.endgame._chess.material import MOST_MEN_UNASKED, Conversion, Material, conversions
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import (
    BLOCKS_PER_CALL,
    MemoryScores,
    allocate,
    material_indexed_by,
)
from gamecore.endgame._solve.job import (
    KERNEL,
    Loader,
    en_passant_among,
    exits_of,
    load_either_colour,
    solve_slices,
)

_EXITS_SHARE = 0.2  # of the time, for progress reports


def solve(layout: Layout, load: Loader, threads: int = 1) -> MemoryScores:
    """Solve the ending of `layout`, given `load` for the canonical tables of its children.

    Captures and promotions are merged into the whole table first, and then the slices are solved.
    Progress is reported under the ending's name, on the calling thread.
    """
    kernel = _native.kernel(KERNEL)
    meter = Meter(material_indexed_by(layout.men).name, 1)
    scores = allocate(2 * layout.positions)
    sides = scores[: layout.positions], scores[layout.positions :]
    # Each large child gets a pass of its own, so that only one is in memory at a time.
    passes: dict[Material | None, list[Conversion]] = {}
    for conversion in conversions(layout.men):
        large = conversion.child.men > MOST_MEN_UNASKED
        passes.setdefault(conversion.child if large else None, []).append(conversion)
    en_passant = []
    too_deep: list[object] = []
    with Workers(threads) as workers:
        for done, group in enumerate(passes.values()):
            meter.update(_EXITS_SHARE * done / len(passes))
            exits = exits_of(group, partial(load_either_colour, load, threads))
            en_passant += en_passant_among(exits, layout.men)
            merge = partial(kernel.merge_exits, layout, sides, exits, too_deep)
            workers.over_ranges(merge, layout.blocks, BLOCKS_PER_CALL)
            del exits, merge
        stalemates = [allocate(layout.positions // 8 if en_passant else 0) for _ in sides]
        solver = partial(
            kernel.MateSolver, layout, sides, stalemates, en_passant, too_deep, allocate
        )
        for share in solve_slices(layout, solver, workers):
            meter.update(_EXITS_SHARE + (1 - _EXITS_SHARE) * share)
    kernel.check_too_deep(layout, sides, too_deep)
    return MemoryScores(layout, sides)
