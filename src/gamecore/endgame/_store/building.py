"""Builds and stores tables in dependency order, here or through an executor."""

from __future__ import annotations

import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from gamecore._workers import checked_threads
from gamecore._writing import remove_abandoned_files
from gamecore.endgame._chess.material import (
    MOST_MEN_UNASKED,
    Material,
    children,
    select,
    with_descendants,
)
from gamecore.endgame._store.costs import require_memory, total_disk
from gamecore.endgame._store.formats import GCT, Format, format_named
from gamecore.endgame._store.store import Folder, Progress, Store, no_progress
from gamecore.errors import InputError, LimitError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SAMPLES = "KQKR", "KRBK", "KRKP"


class Plan:
    """The tables that a folder lacks for some endings, in dependency order, and their costs."""

    def __init__(
        self, store: Store, wanted: Iterable[Material], kind: Format, threads: int = 1
    ) -> None:
        self.kind, self.threads = kind, threads
        tables = [material for material in with_descendants(wanted) if material.men > 2]
        for material in tables:
            kind.check_headers(store, material)
        self.costs = {m: kind.cost(m, threads) for m in tables if not kind.is_stored(store, m)}
        self.memory = max((cost.memory for cost in self.costs.values()), default=0)
        self.scratch = max((cost.scratch for cost in self.costs.values()), default=0)
        self.disk = total_disk(kind.name, self.costs)

    def seconds(self) -> dict[Material, float]:
        """Each table's time, scaled from that of a few small ones built here and now."""
        import tempfile

        from gamecore._machine import usable_cores

        samples = [Material.parse(name) for name in _SAMPLES]
        with tempfile.TemporaryDirectory() as folder:
            store = Store(folder)
            for material in with_descendants(samples)[1:]:
                if material not in samples:
                    self.kind.make(store, material, 1, no_progress)
            start = time.perf_counter()
            for material in samples:
                self.kind.make(store, material, 1, no_progress)
            pace = (time.perf_counter() - start) / sum(self.kind.cost(m, 1).work for m in samples)
            store.close()
        pace /= min(self.threads, usable_cores()) ** 0.8
        return {material: pace * cost.work for material, cost in self.costs.items()}


def build(
    endings: str | int | Iterable[str | int],
    directory: Folder = None,
    *,
    threads: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
    format: str = GCT.name,
) -> list[str]:
    """Store these endings and all that they need. Returns the names of those that were missing.

    An ending is a name, or a number of men for every ending up to that size. The format is "gct"
    for depth to mate, or "syzygy" for the fifty-move rule. With an executor each table is one
    task, and its workers must see `directory` under the same path.
    """
    store, kind, report = Store(directory), format_named(format), progress or no_progress
    plan = Plan(store, select(endings, kind.most_men), kind, checked_threads(threads))
    remove_abandoned_files(store.folder, "K")
    if not plan.costs:
        return []
    store.create_folder()
    _check_disk(plan, store.folder)
    if executor is None:
        require_memory(max(plan.costs, key=plan.costs.__getitem__), plan.memory)
        for material in plan.costs:
            _build_table(store, kind, plan.threads, report, material)
    else:
        _share_out(executor, store, plan, report)
    remove_abandoned_files(store.folder, "K")  # those of builders that were killed meanwhile
    return [material.name for material in plan.costs]


def check_memory(material: Material, threads: int) -> None:
    require_memory(material, GCT.cost(material, threads).memory)


def _build_table(
    store: Store, kind: Format, threads: int, progress: Progress, material: Material
) -> None:
    # Another builder, or an earlier try of this task, may have finished it meanwhile.
    if not kind.is_stored(store, material):
        require_memory(material, kind.cost(material, threads).memory)
        kind.make(store, material, threads, progress)
    progress(material.name, 1.0)


def _share_out(executor: Executor, store: Store, plan: Plan, progress: Progress) -> None:
    from gamecore.endgame._store.sharing import appears, share_out

    def finished(material: Material) -> None:
        if not appears(store.folder, lambda: plan.kind.is_stored(store, material)):
            raise InputError(
                f"{store.folder}: a worker built {material.name}, but does not share this folder"
            )
        progress(material.name, 1.0)

    memory = {material: cost.memory for material, cost in plan.costs.items()}
    task = partial(_build_on_worker, store.folder, plan.kind.name, plan.threads)
    share_out(executor, memory, task, finished)


def _build_on_worker(folder: str, format: str, threads: int, material: Material) -> None:
    from gamecore.endgame._store.sharing import appears

    store, kind = Store(folder), format_named(format)
    needed = [child for child in children(material) if child.men > MOST_MEN_UNASKED]
    appears(folder, lambda: all(kind.is_stored(store, child) for child in needed))
    _build_table(store, kind, threads, no_progress, material)


def _check_disk(plan: Plan, folder: str) -> None:
    import shutil

    needed, free = plan.disk + plan.scratch, shutil.disk_usage(folder).free
    if needed > free:
        raise LimitError(
            f"{folder}: not enough disk: the tables need up to {needed / 1e6:,.0f} MB "
            f"and {free / 1e6:,.0f} MB is free"
        )
