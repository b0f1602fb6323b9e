"""Games whose rules are compiled functions of one 64-bit position."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np

from gamecore._checks import MAX_POSITIONS, require_function, whole_number
from gamecore._workers import Workers, checked_threads
from gamecore.errors import LimitError
from gamecore.graph._rules import calls
from gamecore.graph._rules.compiled import Rules, move_buffer, position_key
from gamecore.graph._solvers import symmetry as _symmetry
from gamecore.graph._solvers.cycles import solve_cycles
from gamecore.graph._solvers.job import Job, Progress
from gamecore.graph._solvers.layers import solve_layers
from gamecore.graph._solvers.table_solution import TableSolution
from gamecore.graph._values.file import Game
from gamecore.graph._values.solution import Solution
from gamecore.graph._values.table import Table, value_of
from gamecore.value import Value

PLAY_ON = int(calls.PLAY_ON)
MAX_LAYERED_POSITIONS = 20_000_000_000


def solve_compiled(
    start: int,
    moves: Callable[..., Any],
    *,
    terminal: Callable[..., Any] | None = None,
    canonical: Callable[..., Any] | None = None,
    layered: bool = False,
    threads: int = 1,
    limit: int = MAX_LAYERED_POSITIONS,
    progress: Progress | Literal[False] | None = None,
) -> Solution[int]:
    """Like `solve`, for int64 positions and rules made with `numba.njit` or loaded by ctypes.

    `moves(position, out)` writes the next positions into the array `out` and returns how many.
    `terminal(position)` gives 1, 0 or -1 for the side to move, or PLAY_ON. `layered` says that each
    position occurs at one depth only; then no moves are stored. `progress(stage, done, total)` is
    called now and then; by default a terminal gets a bar, and False turns that off.
    """
    start, threads = position_key(start, "start"), checked_threads(threads)
    limit = whole_number(limit, "limit", 1, MAX_LAYERED_POSITIONS)
    if progress is not False:
        require_function(progress, "progress", optional=True)
    rules = Rules(moves, terminal, canonical)
    with Workers(1 if rules.in_python else threads) as workers, _reporter(progress) as report:
        job = Job(rules, workers, limit, report)
        try:
            with rules.blamed():
                form = rules.canonical(start)
                table = _solve(job, form, layered)
            if canonical is not None:
                _check_symmetry(rules, start, table)
        except MemoryError:
            raise job.short_of_memory() from None
        job.finish()
    return TableSolution(table, Game(form, folded=canonical is not None), rules)


def _solve(job: Job, start: int, layered: bool) -> Table:
    if layered:
        if (table := solve_layers(job, start)) is not None:
            return table
        job.begin("exploring", None)
    asked, job.limit = job.limit, min(job.limit, MAX_POSITIONS)
    try:
        return solve_cycles(job, start)
    except LimitError:
        if asked >= job.limit == MAX_POSITIONS < job.found:
            raise LimitError(
                f"a game that is not layered is limited to {MAX_POSITIONS:,} positions"
            ) from None
        raise


def _check_symmetry(rules: Rules, start: int, table: Table) -> None:
    out = move_buffer(calls.MOST_MOVES)

    def moves(position: int) -> Iterator[_symmetry.Move]:
        for following in out[: rules.calls.moves_of(position, out)].tolist():
            yield _symmetry.Move((following,), (rules.calls.form_of(following),))

    def stored(form: int) -> Value | None:
        return None if (code := table.find(form)) is None else value_of(code)

    segments = [table.segments[place] for place in _symmetry.spread(len(table.segments))]
    keys = np.concatenate([segment.block_firsts() for segment in segments])
    sample = keys[_symmetry.spread(len(keys))].tolist()
    _symmetry.check_symmetry(
        [start],
        rules.canonical,
        _symmetry.one_at_a_time(moves, lambda _: -1, rules.calls.ending_of),
        _symmetry.Values(table.size, sample, stored, _symmetry.best_value),
    )


@contextmanager
def _reporter(progress: Progress | Literal[False] | None) -> Iterator[Progress | None]:
    if progress is not None or sys.stderr is None or not sys.stderr.isatty():
        yield None if progress is False else progress
        return
    from tqdm import tqdm

    def new_bar(stage: str, total: int | None, delay: float) -> "tqdm[Any]":
        return tqdm(
            desc=stage, total=total, unit=" positions", unit_scale=True, leave=False, delay=delay
        )

    bar = new_bar("exploring", None, 0.5)

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal bar
        if stage != bar.desc:
            bar.close()
            bar = new_bar(stage, total, 0.3)
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        bar.close()
