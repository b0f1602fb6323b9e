"""What both metrics need in Python: loading the children's tables, and the loop over slices."""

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
# Gives the layout and the scores of an ending with one side to move.
Loader = Callable[[Material, int], tuple[Layout, memoryview]]
# A capture or promotion, with the table that it enters. The kernel reads it as an Exit.
ExitTable = tuple[Conversion, Layout, memoryview]

# The work of one kernel call, in blocks times rounds. Ctrl-C is felt between calls.
_BLOCK_ROUNDS_PER_CALL = 25 * BLOCKS_PER_CALL
_TYPICAL_CALLS = 30


def exits_of(conversions: list[Conversion], load: Loader) -> list[ExitTable]:
    """Pair each conversion with the table that it enters, loading each table only once."""
    keys = dict.fromkeys((conversion.child, conversion.side ^ 1) for conversion in conversions)
    tables = {key: load(*key) for key in keys}
    return [
        (conversion, *tables[conversion.child, conversion.side ^ 1]) for conversion in conversions
    ]


def en_passant_among(exits: list[ExitTable], men: str) -> list[ExitTable]:
    """Return the exits in which a pawn takes a pawn, whose tables also serve for en passant."""
    return [
        (conversion, layout, scores)
        for conversion, layout, scores in exits
        if min(conversion.mover, conversion.victim) >= 0
        and (men[conversion.mover] + men[conversion.victim]).upper() == "PP"
    ]


def solve_slices(
    layout: Layout, make_solver: Callable[[], RoundScheduler], workers: Workers
) -> Iterator[float]:
    """Solve every slice of `layout`, and yield the share that is done between kernel calls.

    Slices are taken stage by stage, the most advanced pawns first, so that every push enters a
    solved slice. Large slices are solved one at a time, by all threads with one solver. Small ones
    go whole to the threads, each with its own solver, which saves the barriers between plies.
    """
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
    """Solve slice `number` on all threads, and yield a guess at the share that is done."""
    threads = workers.threads
    rounds = max(1, _BLOCK_ROUNDS_PER_CALL // layout.slice_blocks)
    solver.begin(number, threads)
    calls = 0
    while not any(workers.map(lambda at: solver.advance(at, threads, rounds), range(threads))):
        # The number of plies is not known in advance, so the guess only approaches 1.
        calls += 1
        yield calls / (calls + _TYPICAL_CALLS)
    yield 1.0


def load_either_colour(
    load: Loader, threads: int, child: Material, side: int
) -> tuple[Layout, memoryview]:
    """Return the layout and scores of `child`, given a `load` that has only canonical endings.

    If Black is the stronger side, the result is a copy of the canonical table with the colours
    swapped. So the kernels never need to swap colours when they follow an exit.
    """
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
