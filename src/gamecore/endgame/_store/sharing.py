"""Hands tables to an executor's workers, never more at once than their memory holds.

The loop in `share_out` submits a table once its children are finished. Threads and processes of
this machine share its memory, so the loop also holds tables back until there is room. Dask's
workers have their own, so each task names its need and Dask's scheduler places it (dask_memory.py).
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, suppress
from graphlib import TopologicalSorter
from math import inf
from typing import TypeVar

from gamecore import _machine
from gamecore.endgame._chess.material import Material, children
from gamecore.errors import LimitError

_Result = TypeVar("_Result")

_SECONDS_BETWEEN_SURVEYS = 2.0
# NFS remembers for up to a minute that a file was not there.
_PAUSES = (0.0, 0.1, 0.4, 1.5, 3.0, *[5.0] * 13)


def appears(folder: str, is_there: Callable[[], bool]) -> bool:
    """Return whether files that another machine has written can be seen here, now or soon."""
    for pause in _PAUSES:
        if is_there():
            return True
        time.sleep(pause)
        with suppress(OSError):
            os.listdir(folder)  # This makes the NFS client ask the server again.
    return is_there()


def share_out(
    executor: Executor,
    memory: dict[Material, int],
    task: Callable[[Material], None],
    finished: Callable[[Material], None],
) -> None:
    """Run `task` for each table of `memory` once its children are finished.

    `memory` has the bytes that each table needs, and `finished` is called on this thread.
    """
    order = TopologicalSorter(
        {m: [child for child in children(m) if child in memory] for m in memory}
    )
    order.prepare()
    ready: list[Material] = []
    running: dict[Future[None], Material] = {}
    with closing(_pool_of(executor)) as pool:
        try:
            _require_room(pool, max(memory, key=memory.__getitem__), memory)
            while order.is_active():
                ready += order.get_ready()
                for material in list(ready):
                    # A running task's memory does not show as taken until it is used.
                    if sum(memory[m] for m in (material, *running.values())) <= pool.shared_bytes:
                        ready.remove(material)
                        running[pool.submit(task, material, memory[material])] = material
                for future in wait(running, _SECONDS_BETWEEN_SURVEYS, FIRST_COMPLETED).done:
                    material = running.pop(future)
                    pool.check(future, material)
                    finished(material)
                    order.done(material)
                for material in running.values():  # the only worker large enough may have gone
                    _require_room(pool, material, memory)
        finally:
            for future in running:
                future.cancel()


class _Pool:
    """An executor whose tasks may take `shared_bytes` of memory between them."""

    def __init__(self, executor: Executor, shared_bytes: float = inf) -> None:
        self._executor, self.shared_bytes = executor, shared_bytes

    def largest_capacity(self) -> float:
        """Return the most bytes that one task can have."""
        return self.shared_bytes

    def submit(self, task: Callable[[Material], None], table: Material, size: int) -> Future[None]:
        return self._executor.submit(task, table)

    def check(self, future: Future[None], table: Material) -> None:
        future.result()

    def close(self) -> None:
        """Leave the workers as they were found."""


class _DaskPool(_Pool):
    """Dask places the tasks itself, by a resource that stands for each worker's memory."""

    def __init__(self, executor: Executor) -> None:
        from gamecore.endgame._store import dask_memory

        super().__init__(executor)
        self._dask = dask_memory
        self._plugin = f"gamecore-{os.urandom(6).hex()}"  # two builds may share a cluster
        # This waits for a first worker, and makes an adaptive cluster start one.
        self._survey = self._run(dask_memory.install, self._plugin)
        self._capacity = self._survey.result()
        self._surveyed_at = time.monotonic()

    def largest_capacity(self) -> float:
        """Return the last survey's answer, and start another, since workers come and go.

        A survey is a task and may be queued behind long ones, so this never waits for it.
        """
        if self._survey.done() and time.monotonic() - self._surveyed_at > _SECONDS_BETWEEN_SURVEYS:
            if not self._survey.exception():
                self._capacity = self._survey.result()
            self._survey = self._run(self._dask.largest_capacity)
            self._surveyed_at = time.monotonic()
        return self._capacity.size

    def submit(self, task: Callable[[Material], None], table: Material, size: int) -> Future[None]:
        return self._run(task, table, resources=dict.fromkeys(self._capacity.resources, size))

    def check(self, future: Future[None], table: Material) -> None:
        from distributed import KilledWorker

        try:
            future.result()
        except KilledWorker as error:
            deaths = error.allowed_failures + 1
            raise LimitError(f"{deaths} workers died while building {table.name}") from error

    def close(self) -> None:
        self._survey.cancel()
        # After Ctrl-C the workers may be busy for hours, and the task then runs when they finish.
        with suppress(Exception):  # a cluster that has gone needs no tidying
            self._run(self._dask.uninstall, self._plugin).result(_SECONDS_BETWEEN_SURVEYS)

    def _run(
        self, task: Callable[..., _Result], *given: object, **options: object
    ) -> Future[_Result]:
        return self._executor.submit(task, *given, pure=False, **options)


def _pool_of(executor: Executor) -> _Pool:
    if type(executor).__module__.startswith("distributed."):
        return _DaskPool(executor)
    # Naming ProcessPoolExecutor imports multiprocessing, which a build without a pool never needs.
    if isinstance(executor, futures.ThreadPoolExecutor | futures.ProcessPoolExecutor):
        return _Pool(executor, _machine.free_memory())
    return _Pool(executor)  # workers of which nothing is known each check their own memory


def _require_room(pool: _Pool, table: Material, memory: dict[Material, int]) -> None:
    if memory[table] > (largest := pool.largest_capacity()):
        raise LimitError(
            f"not enough memory: {table.name} needs about {memory[table] / 1e6:,.0f} MB "
            f"and the largest worker offers {largest / 1e6:,.0f} MB"
        )
