"""Hands tables to an executor's workers, never more at once than their memory holds."""

from __future__ import annotations

import os
import time
from collections import Counter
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
_MOST_LOSSES = 3  # of workers with the same table, as in Dask
_SECONDS_BETWEEN_SURVEYS = 2.0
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
    room.require(*max(memory.items(), key=lambda item: item[1]))
    ready: list[Material] = []
    running: dict[Future[None], Material] = {}
    try:
        while order.is_active():
            ready += order.get_ready()
            for material in list(ready):
                if (placing := room.take(material, memory[material])) is not None:
                    ready.remove(material)
                    running[executor.submit(task, material, **placing)] = material
            for future in wait(running, _SECONDS_BETWEEN_SURVEYS, FIRST_COMPLETED).done:
                material = running.pop(future)
                future.result()
                room.release(material)
                finished(material)
                order.done(material)
            if order.is_active():
                room.survey()
            for future, material in list(running.items()):
                if room.has_lost(material) and future.cancel():
                    room.release(material)
                    ready.append(running.pop(future))
    finally:
        for future in running:
            future.cancel()


class _Room:
    """What the running tasks may take: a sibling's memory does not show until it is used."""

    def __init__(self, executor: Executor) -> None:
        is_dask = type(executor).__module__.startswith("distributed.")
        self._dask = getattr(executor, "_client", None) if is_dask else None
        self._places: dict[str, tuple[float, float]] = (  # their bytes and threads
            {"": (free_memory(), float("inf"))}
            if isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor)
            else {}
        )
        self._declared: list[float] = []
        self._taken: dict[Material, tuple[str, int]] = {}
        self._losses = Counter[Material]()
        self.survey()

    def survey(self) -> None:
        """Dask's workers come and go."""
        if not self._dask:
            return
        if not (workers := _workers_of(self._dask)):
            # This waits for one, and makes an adaptive cluster start it.
            self._dask.get_executor(pure=False).submit(int).result()
            workers = _workers_of(self._dask)
        self._declared = [
            w["resources"][_RESOURCE] for w in workers.values() if _RESOURCE in w["resources"]
        ]
        self._places = {
            address: (_USABLE * (worker["memory_limit"] or float("inf")), worker["nthreads"])
            for address, worker in workers.items()
        }

    def require(self, material: Material, needed: int) -> None:
        largest = max(self._declared or [size for size, _ in self._places.values()], default=needed)
        if needed > largest:
            raise LimitError(
                f"not enough memory: {material.name} needs about {needed / 1e6:,.0f} MB "
                f"and the largest worker offers {largest / 1e6:,.0f} MB"
            )

    def take(self, material: Material, needed: int) -> dict[str, Any] | None:
        """The keywords with which to submit the task, or None if it has to wait."""
        self.require(material, needed)
        if self._declared:
            return {"resources": {_RESOURCE: needed}}
        for place, (size, threads) in self._places.items():
            others = [taken for where, taken in self._taken.values() if where == place]
            if sum(others) + needed <= size and len(others) < threads:
                self._taken[material] = place, needed
                # If allowed other workers, Dask moves a task to any of them, however full.
                pinned = {"workers": [place], "allow_other_workers": False, "pure": False}
                return pinned if place else {}
        # Workers of which nothing is known each check their own memory.
        return None if self._places else {}

    def has_lost(self, material: Material) -> bool:
        """Whether the worker to which the task is pinned has gone."""
        if material not in self._taken or self._taken[material][0] in self._places:
            return False
        self._losses[material] += 1
        if self._losses[material] > _MOST_LOSSES:
            raise LimitError(
                f"{self._losses[material]} workers died while building {material.name}"
            )
        return True

    def release(self, material: Material) -> None:
        self._taken.pop(material, None)


def _workers_of(client: Any) -> dict[str, Any]:
    # By default this lists only a few workers, in some releases of Dask that have the keyword.
    try:
        return dict(client.scheduler_info(n_workers=-1)["workers"])
    except TypeError:
        return dict(client.scheduler_info()["workers"])
