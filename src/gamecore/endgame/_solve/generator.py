"""Solves one ending, given the tables that its captures and promotions enter."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from gamecore._workers import Workers
from gamecore.endgame._chess.material import MOST_MEN, Material, Route, match_men, routes
from gamecore.endgame._index import layout as _layout
from gamecore.endgame._index.scores import (
    BLOCKS_PER_CALL,
    MemoryScores,
    allocate,
    layout_of,
    side_size,
)

if TYPE_CHECKING:
    from gamecore.endgame._solve.simd.retro_portable import Solver

# Gives the scores of a canonical ending with one side to move.
Loader = Callable[[Material, int], memoryview]
Entry = tuple[Route, _layout.Layout, memoryview]

INSTRUCTION_SETS = ("portable", "avx2", "avx512")
_BLOCK_PLIES_PER_CALL = 25 * BLOCKS_PER_CALL
_EXITS_SHARE = 0.2  # of the time, for progress reports
_TYPICAL_CALLS = 30


def usable_instruction_sets() -> tuple[str, ...]:
    """Those that this CPU has, the best last."""
    portable = os.environ.get("GAMECORE_PORTABLE") == "1"
    return INSTRUCTION_SETS[: 1 if portable else _layout.vector_level() + 1]


def solve(
    material: Material,
    load: Loader,
    threads: int = 1,
    report: Callable[[float], object] = lambda _: None,
    instruction_set: str | None = None,
) -> MemoryScores:
    """`report` gets the rough share of the work that is done, on the calling thread."""
    with Workers(threads) as workers:
        job = _Job(material, load, workers, instruction_set or usable_instruction_sets()[-1])
        for share in job.merge_exits():
            report(_EXITS_SHARE * share)
        for share in job.solve_slices() if "P" in material.name else job.solve_only_slice():
            report(_EXITS_SHARE + (1 - _EXITS_SHARE) * share)
    return MemoryScores(material, job.sides)


class _Job:
    def __init__(self, material: Material, load: Loader, workers: Workers, kernel: str) -> None:
        self.material = material
        self.layout = layout_of(material)
        size = side_size(material)
        scores = allocate(2 * size)
        self.sides = scores[:size], scores[size:]
        self.load = load
        self.workers = workers
        self.kernel = import_module(f"gamecore.endgame._solve.simd.retro_{kernel}")
        self.en_passant: list[Entry] = []

    def merge_exits(self) -> Iterator[float]:
        # Each five-man child gets a pass of its own, so that only one is in memory at a time.
        passes: dict[Material | None, list[Route]] = {}
        for route in routes(self.material):
            passes.setdefault(route.child if route.child.men == MOST_MEN else None, []).append(
                route
            )
        for done, group in enumerate(passes.values()):
            yield done / len(passes)
            self._merge(group)

    def solve_slices(self) -> Iterator[float]:
        """Each placement of the pawns is a slice; those equally far advanced are independent."""
        stages = self.layout.stages()
        queue = self.kernel.SliceQueue(stages)
        solvers = self._solvers(min(self.workers.threads, max(map(len, stages))))
        most = max(1, BLOCKS_PER_CALL // 2 // self.layout.slice_blocks)
        while queue.share_done < 1:
            self.workers.map(lambda solver: solver.solve_queued(queue, most), solvers)
            yield queue.share_done

    def solve_only_slice(self) -> Iterator[float]:
        """Without pawns there is one slice, and the threads share each of its plies."""
        (solver,) = self._solvers(1)
        threads = self.workers.threads
        rounds = max(1, _BLOCK_PLIES_PER_CALL // self.layout.blocks)
        solver.begin(threads)
        calls = 0
        while not any(
            self.workers.map(lambda at: solver.advance(at, threads, rounds), range(threads))
        ):
            # The number of plies is not known in advance.
            calls += 1
            yield calls / (calls + _TYPICAL_CALLS)
        yield 1.0

    def _merge(self, group: list[Route]) -> None:
        keys = dict.fromkeys((route.child, route.side ^ 1) for route in group)
        scores = {key: self._child_scores(*key) for key in keys}
        entries = [(way, layout_of(way.child), scores[way.child, way.side ^ 1]) for way in group]
        men = self.material.indexed
        self.en_passant += [
            (route, layout, child)
            for route, layout, child in entries
            if min(route.mover, route.victim) >= 0
            and (men[route.mover] + men[route.victim]).upper() == "PP"
        ]
        merge = partial(self.kernel.merge_exits, self.layout, *self.sides, entries)
        self.workers.over_ranges(merge, self.layout.blocks, BLOCKS_PER_CALL)

    def _child_scores(self, child: Material, side: int) -> memoryview:
        if child == child.canonical:
            return self.load(child, side)
        source, target = child.swapped, layout_of(child)
        swapped = allocate(side_size(child))
        sources = match_men(source.indexed.swapcase().replace("k", "K"), child.indexed)
        scores = self.load(source, side ^ 1)
        copy = partial(_layout.swap_colours, layout_of(source), scores, target, swapped, sources)
        placements = target.blocks * 64 // (64 if "P" in child.name else 10)
        self.workers.over_ranges(copy, placements, BLOCKS_PER_CALL)
        return swapped

    def _solvers(self, count: int) -> list[Solver]:
        size = len(self.sides[0]) // 8 if self.en_passant else 0
        stalemates = allocate(size), allocate(size)
        scratch_size = self.kernel.scratch_size(self.layout)
        return [
            self.kernel.Solver(
                self.layout, self.sides, stalemates, self.en_passant, allocate(scratch_size)
            )
            for _ in range(count)
        ]
