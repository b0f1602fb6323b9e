"""Builds and stores tables in dependency order, here or through an executor."""

from __future__ import annotations

import glob
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING

from gamecore._machine import free_memory
from gamecore._workers import checked_threads
from gamecore._writing import PARTIAL_SUFFIX
from gamecore.endgame._chess.material import MOST_MEN, Material, children, select, with_descendants
from gamecore.endgame._index.memory import side_size
from gamecore.endgame._storage.store import SUFFIX, Folder, Progress, Store, no_progress
from gamecore.errors import InputError, LimitError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Upper bounds from the whole set: a file against its table in memory, and all files together.
_WORST_COMPRESSION = 0.3
_WHOLE_SET_BYTES = 6_500_000_000
_SPARE_BYTES = 150_000_000  # the smaller tables and Python itself
_BYTES_PER_THREAD = 20_000_000
_ABANDONED_SECONDS = 600  # a file is written in seconds, so an older partial one has no writer
_SOLVING_SHARE = 0.6


def build(
    endings: str | int | Iterable[str | int],
    directory: Folder = None,
    *,
    threads: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Store these endings and all that they need. Returns the names of those that were missing.

    An ending is a name, or a number of men for every ending up to that size. With an executor
    each table is one task, and its workers must see `directory` under the same path.
    """
    store = Store(directory)
    threads = checked_threads(threads)
    missing = missing_tables(store, select(endings))
    if missing:
        store.create_folder()
        _remove_abandoned_files(store.folder)
        _check_disk(missing, store.folder)
        # A cluster's memory is not this machine's; each of its tasks checks its own.
        if executor is None or type(executor).__module__.startswith("concurrent.futures"):
            check_memory(max(missing, key=lambda table: memory_needed(table, threads)), threads)
    if executor is not None:
        _share_out(executor, missing, store.folder, threads, progress or no_progress)
    else:
        for material in missing:
            build_table(material, store.folder, threads, progress or no_progress)
    return [material.name for material in missing]


def missing_tables(store: Store, wanted: Iterable[Material]) -> list[Material]:
    """In dependency order. A file that is there but not whole raises its error."""
    missing = []
    for material in with_descendants(wanted):
        if store.is_stored(material):
            store.open(material)
        elif material.men > 2:
            missing.append(material)
    return missing


def build_table(
    material: Material, folder: str, threads: int, progress: Progress = no_progress
) -> None:
    store = Store(folder)
    # Another builder, or an earlier try of this task, may have finished it meanwhile.
    if not store.is_stored(material):
        check_memory(material, threads)
        table = store.solve(
            material, threads, lambda name, share: progress(name, share * _SOLVING_SHARE)
        )
        store.write(table, threads)
    progress(material.name, 1.0)


def disk_needed(materials: Iterable[Material]) -> int:
    return min(_WHOLE_SET_BYTES, int(_WORST_COMPRESSION * sum(2 * side_size(m) for m in materials)))


def memory_needed(material: Material, threads: int, spare_sides: int = 2) -> int:
    """The table, and beside it a child in both colours or the copies being compressed."""
    own = side_size(material)
    child = max((side_size(m) for m in children(material) if m.men == MOST_MEN), default=0)
    return 2 * own + spare_sides * max(own, child) + _SPARE_BYTES + threads * _BYTES_PER_THREAD


def check_memory(material: Material, threads: int, spare_sides: int = 2) -> None:
    needed, free = memory_needed(material, threads, spare_sides), free_memory()
    if needed > free:
        raise LimitError(
            f"not enough memory: {material.name} needs about {needed / 1e6:,.0f} MB "
            f"and {free / 1e6:,.0f} MB is free"
        )


def _check_disk(missing: list[Material], folder: str) -> None:
    needed, free = disk_needed(missing), shutil.disk_usage(folder).free
    if needed > free:
        raise LimitError(
            f"{folder}: not enough disk: the tables need up to {needed / 1e6:,.0f} MB "
            f"and {free / 1e6:,.0f} MB is free"
        )


def _remove_abandoned_files(folder: str) -> None:
    for path in glob.glob(os.path.join(glob.escape(folder), f"K*{SUFFIX}.*{PARTIAL_SUFFIX}")):
        with suppress(OSError):
            if time.time() - os.path.getmtime(path) > _ABANDONED_SECONDS:
                os.remove(path)


def _share_out(
    executor: Executor, missing: list[Material], folder: str, threads: int, progress: Progress
) -> None:
    from concurrent.futures import FIRST_COMPLETED, wait

    order = TopologicalSorter(
        {m: [child for child in children(m) if child in missing] for m in missing}
    )
    order.prepare()
    running: dict[Future[None], Material] = {}
    try:
        while order.is_active():
            for material in order.get_ready():
                running[executor.submit(build_table, material, folder, threads)] = material
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                material = running.pop(future)
                future.result()
                if not Store(folder).is_stored(material):
                    raise InputError(
                        f"{folder}: a worker built {material.name}, but does not share this folder"
                    )
                order.done(material)
                progress(material.name, 1.0)
    finally:
        for future in running:
            future.cancel()
