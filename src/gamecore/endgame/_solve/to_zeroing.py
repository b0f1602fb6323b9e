"""Solves one ending under the fifty-move rule, given the classes of those that it turns into."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from gamecore import _native
from gamecore._workers import Workers
from gamecore.endgame._chess.material import BLACK, WHITE, Conversion, Material, conversions
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate, layout_of
from gamecore.endgame._solve.job import KERNEL, ExitTable, en_passant_among, exits_of, solve_slices
from gamecore.endgame._solve.rounds import RoundScheduler
from gamecore.endgame._solve.scratch import Journal, SpillBuffer
from gamecore.endgame._solve.zeroing_scores import ZeroingScores

if TYPE_CHECKING:
    from gamecore.endgame._solve.simd.retro_portable import ZeroingSolver

# Gives scores of the right class for an ending, in its own colours, with one side to move: the
# whole table, or each of its sections in turn.
Classes = Callable[[Material, int], Iterable[tuple[Layout, memoryview]]]

_PROMOTIONS_SHARE = 0.3  # of the time, for progress reports


def solve(
    material: Material,
    classes: Classes,
    threads: int = 1,
    report: Callable[[float], object] = lambda _: None,
    instruction_set: str | None = None,
    scratch: str | None = None,
) -> Iterator[ZeroingScores]:
    """Yields the solved table. `report` gets the rough share that is done, on the calling thread.

    With a `scratch` folder only sets of positions stay in memory, and an ending with pawns comes
    as its four sections.
    """
    kernel = _native.kernel(KERNEL, instruction_set)
    men, has_pawns = _order_of_men(material), "P" in material.name
    parts = material.sections() if scratch and has_pawns else [None]
    start = _PROMOTIONS_SHARE if has_pawns else 0.0
    with Workers(threads) as workers:
        spills = {
            (section, side): SpillBuffer(Layout(men, section, promoting=side), scratch)
            for section in parts
            for side in (WHITE, BLACK)
            if "Pp"[side] in men
        }
        promotions = [conversion for conversion in conversions(men) if conversion.victim < 0]
        for done, conversion in enumerate(promotions):
            report(start * done / len(promotions))
            own = [spills[section, conversion.side] for section in parts]
            _merge_promotion(conversion, classes, own, kernel, workers)
        for done, section in enumerate(parts):
            layout = Layout(men, section) if section else layout_of(men)
            own_spills = [spills.pop((section, side), None) for side in (WHITE, BLACK)]
            table = ZeroingScores(material, layout, Journal(scratch), kernel)
            for share in _solve_part(table, own_spills, classes, kernel, workers):
                report(start + (1 - start) * (done + share) / len(parts))
            del own_spills
            yield table
            del table


def _order_of_men(material: Material) -> str:
    """Two like men halve the work, unless one of them is the last man, who moves within a block."""
    fixed, king, pieces = material.indexed.partition("K")
    if len(set(pieces[:-1])) == len(pieces[:-1]):
        pieces = "".join(sorted(pieces, key=pieces.count, reverse=True))
    return fixed + king + pieces


def with_captures(
    men: str, pieces: Iterable[tuple[Layout, memoryview]], side: int, classes: Classes, threads: int
) -> Iterator[tuple[Layout, memoryview]]:
    """The true classes from those in a Syzygy file, which may leave it to a capture."""
    exits = _captures(men, [side], classes)
    with Workers(threads) as workers:
        for layout, scores in pieces:
            _merge(_native.kernel(KERNEL), layout, scores, exits, workers)
            yield layout, scores
            del scores


def _captures(men: str, sides: list[int], classes: Classes) -> list[ExitTable]:
    def load(child: Material, side: int) -> tuple[Layout, memoryview]:
        (whole,) = classes(child, side)
        return whole

    return exits_of(
        [
            conversion
            for conversion in conversions(men)
            if conversion.victim >= 0 and conversion.side in sides
        ],
        load,
    )


def _merge(
    kernel: ModuleType, layout: Layout, scores: memoryview, exits: list[ExitTable], workers: Workers
) -> None:
    merge = partial(kernel.merge_exits, layout, (scores, scores), exits, None)
    workers.over_ranges(merge, layout.blocks, BLOCKS_PER_CALL)


def _merge_promotion(
    conversion: Conversion,
    classes: Classes,
    spills: list[SpillBuffer],
    kernel: ModuleType,
    workers: Workers,
) -> None:
    """These children are as large as the ending itself, so one at a time is in memory."""
    for layout, child in classes(conversion.child, conversion.side ^ 1):
        for spill in spills:
            scores = spill.take()
            _merge(kernel, spill.layout, scores, [(conversion, layout, child)], workers)
            spill.put(scores)
            del scores
        del child


def _solve_part(
    table: ZeroingScores,
    spills: list[SpillBuffer | None],
    classes: Classes,
    kernel: ModuleType,
    workers: Workers,
) -> Iterator[float]:
    layout, journal = table.layout, table.journal
    captures = _captures(layout.men, [WHITE, BLACK], classes)
    en_passant = en_passant_among(captures, layout.men)
    stalemates = [allocate(layout.positions // 8 if en_passant else 0) for _ in range(2)]
    promotions = [(spill.layout, spill.take()) if spill else None for spill in spills]
    # Pushes read the classes of later slices: from the scores, or else from a set for each.
    planes = allocate(layout.positions if not table.sides and "P" in layout.men.upper() else 0)
    solvers: list[ZeroingSolver] = []

    def make_solver() -> RoundScheduler:
        arguments = captures, promotions, planes, journal, allocate
        solvers.append(
            kernel.ZeroingSolver(layout, table.sides, stalemates, en_passant, *arguments)
        )
        return solvers[-1]

    for share in solve_slices(layout, make_solver, workers):
        journal.check()
        yield share
    table.deepest = max(solver.deepest for solver in solvers)
