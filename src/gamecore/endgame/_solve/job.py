"""What solving by either metric needs: the tables that exits enter, and the threads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from gamecore import _native
from gamecore._workers import Workers
from gamecore.endgame._chess.material import Conversion, Material, match_men
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate, layout_of
from gamecore.endgame._solve.rounds import RoundScheduler, SliceQueue

KERNEL = "gamecore.endgame._solve.simd.retro"
# Gives the scores of an ending with one side to move.
Loader = Callable[[Material, int], tuple[Layout, memoryview]]
ExitTable = tuple[Conversion, Layout, memoryview]

_BLOCK_ROUNDS_PER_CALL = 25 * BLOCKS_PER_CALL
_TYPICAL_CALLS = 30


def exits_of(conversions: list[Conversion], load: Loader) -> list[ExitTable]:
    keys = dict.fromkeys((conversion.child, conversion.side ^ 1) for conversion in conversions)
    tables = {key: load(*key) for key in keys}
    return [
        (conversion, *tables[conversion.child, conversion.side ^ 1]) for conversion in conversions
    ]


def en_passant_among(exits: list[ExitTable], men: str) -> list[ExitTable]:
    return [
        (conversion, layout, scores)
        for conversion, layout, scores in exits
        if min(conversion.mover, conversion.victim) >= 0
        and (men[conversion.mover] + men[conversion.victim]).upper() == "PP"
    ]


def solve_slices(
    layout: Layout, make_solver: Callable[[], RoundScheduler], workers: Workers
) -> Iterator[float]:
    """Yields the share done. Slices whose pawns are equally far advanced are independent."""
    stages = layout.stages()
    if layout.slice_blocks > BLOCKS_PER_CALL or "P" not in layout.men.upper():
        solver, numbers = make_solver(), list(chain(*stages))
        for done, number in enumerate(numbers):
            for share in _solve_together(solver, number, layout, workers):
                yield (done + share) / len(numbers)
        return
    queue = SliceQueue(stages)
    solvers = [make_solver() for _ in range(min(workers.threads, max(map(len, stages))))]
    most = max(1, BLOCKS_PER_CALL // 2 // layout.slice_blocks)
    while queue.share_done < 1:
        workers.map(lambda solver: solver.solve_queued(queue, most), solvers)
        yield queue.share_done


def _solve_together(
    solver: RoundScheduler, number: int, layout: Layout, workers: Workers
) -> Iterator[float]:
    threads = workers.threads
    rounds = max(1, _BLOCK_ROUNDS_PER_CALL // layout.slice_blocks)
    solver.begin(number, threads)
    calls = 0
    while not any(workers.map(lambda at: solver.advance(at, threads, rounds), range(threads))):
        # The number of plies is not known in advance.
        calls += 1
        yield calls / (calls + _TYPICAL_CALLS)
    yield 1.0


def load_either_colour(
    load: Loader, threads: int, child: Material, side: int
) -> tuple[Layout, memoryview]:
    """Makes a Loader of any ending from one of canonical endings."""
    if child == child.canonical:
        return load(child, side)
    (source, scores), target = load(child.swapped, side ^ 1), layout_of(child.indexed)
    swapped = allocate(target.positions)
    sources = match_men(source.men.swapcase().replace("k", "K"), target.men)
    copy = partial(_native.kernel(KERNEL).swap_colours, source, scores, target, swapped, sources)
    placements = target.blocks * 64 // (64 if "P" in child.name else 10)
    with Workers(threads) as workers:
        workers.over_ranges(copy, placements, BLOCKS_PER_CALL)
    return target, swapped
