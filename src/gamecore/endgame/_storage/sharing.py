"""Hands tables to an executor's workers, never more at once than their memory holds."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import suppress
from graphlib import TopologicalSorter
from typing import Any

from gamecore._machine import free_memory
from gamecore.endgame._chess.material import Material, children
from gamecore.errors import LimitError

_RESOURCE = "MEMORY"
_USABLE = 0.9  # of a Dask worker's limit; it is stopped at 0.95
# NFS remembers for up to a minute that a file was not there.
_PAUSES = (0.0, 0.1, 0.4, 1.5, 3.0, *[5.0] * 13)


def appears(folder: str, is_there: Callable[[], bool]) -> bool:
    """Whether files that another machine has written can be seen here, now or soon."""
    for pause in _PAUSES:
        if is_there():
            return True
        time.sleep(pause)
        with suppress(OSError):
            os.listdir(folder)  # makes the client look again
    return is_there()


def share_out(
    executor: Executor,
    memory: dict[Material, int],
    task: Callable[[Material], None],
    finished: Callable[[Material], None],
) -> None:
    """Run `task` for each table of `memory` once its children are finished."""
    order = TopologicalSorter(
        {m: [child for child in children(m) if child in memory] for m in memory}
    )
    order.prepare()
    room = _Room(executor)
    ready: list[Material] = []
    running: dict[Future[None], Material] = {}
    try:
        while order.is_active():
            ready += order.get_ready()
            for material in list(ready):
                if (placing := room.take(material, memory[material])) is not None:
                    ready.remove(material)
                    running[executor.submit(task, material, **placing)] = material
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                material = running.pop(future)
                future.result()
                room.release(material)
                finished(material)
                order.done(material)
    finally:
        for future in running:
            future.cancel()


class _Room:
    """What the running tasks may take: a sibling's memory does not show until it is used."""

    def __init__(self, executor: Executor) -> None:
        is_dask = type(executor).__module__.startswith("distributed.")
        self._dask = getattr(executor, "_client", None) if is_dask else None
        self._here: dict[str, tuple[float, float]] = (
            {"": (free_memory(), float("inf"))}
            if isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor)
            else {}
        )
        self._taken: dict[Material, tuple[str, int]] = {}

    def take(self, material: Material, needed: int) -> dict[str, Any] | None:
        """The keywords with which to submit the task, or None if it has to wait."""
        workers = self._dask_workers()
        declared = [
            w["resources"][_RESOURCE] for w in workers.values() if _RESOURCE in w["resources"]
        ]
        places = self._here or {
            address: (_USABLE * (worker["memory_limit"] or float("inf")), worker["nthreads"])
            for address, worker in workers.items()
        }
        largest = max(declared or [size for size, _ in places.values()], default=needed)
        if needed > largest:
            raise LimitError(
                f"not enough memory: {material.name} needs about {needed / 1e6:,.0f} MB "
                f"and the largest worker offers {largest / 1e6:,.0f} MB"
            )
        if declared:
            return {"resources": {_RESOURCE: needed}}
        for place, (size, threads) in places.items():
            others = [taken for where, taken in self._taken.values() if where == place]
            if sum(others) + needed <= size and len(others) < threads:
                self._taken[material] = place, needed
                return {"workers": [place], "allow_other_workers": True} if place else {}
        # Workers of which nothing is known each check their own memory.
        return None if places else {}

    def release(self, material: Material) -> None:
        self._taken.pop(material, None)

    def _dask_workers(self) -> dict[str, Any]:
        # By default this lists only a few workers, in releases of Dask that have the keyword.
        try:
            return dict(self._dask.scheduler_info(n_workers=-1)["workers"]) if self._dask else {}
        except TypeError:
            return dict(self._dask.scheduler_info()["workers"]) if self._dask else {}
