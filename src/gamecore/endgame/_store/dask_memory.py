"""Makes each Dask worker's memory limit a resource, which Dask's scheduler then respects.

An executor does not show its client, so these functions run as tasks and use their worker's.
"""

from __future__ import annotations

from typing import NamedTuple

from distributed import Status, Worker, WorkerPlugin, get_client

_DECLARED = "MEMORY"  # the resource that Dask's manual has users declare
_LIMIT = "gamecore-memory-limit"
_USABLE = 0.9  # of a worker's limit; it is stopped at 0.95
_UNLIMITED = 1e15  # Dask adds and subtracts amounts, so this cannot be infinite


class Capacity(NamedTuple):
    """The resources that a task must ask for, and the most bytes that one worker has of all."""

    resources: list[str]
    size: float


class _LimitAsResource(WorkerPlugin):
    """Declares the resource on each worker. As a plugin, it also reaches those that join later."""

    async def setup(self, worker: Worker) -> None:
        await worker.set_resources(**{_LIMIT: _usable_bytes(worker)})
        # The scheduler looks again at tasks that fit no worker only when a worker starts to run,
        # not when one gains a resource. A new worker runs before its plugins are set up, so the
        # task of a worker that it replaces would wait for ever. Starting again prompts that look.
        if worker.status == Status.running:
            worker.status = Status.paused
            worker.status = Status.running


def install(name: str) -> Capacity:
    get_client().register_plugin(_LimitAsResource(), name)
    return largest_capacity()


def uninstall(name: str) -> None:
    get_client().unregister_worker_plugin(name)  # type: ignore[no-untyped-call]


def largest_capacity() -> Capacity:
    """Survey the workers. If some declare their memory, only they are used, under both limits."""
    limits = get_client().run(_limits, on_error="ignore").values()
    if declaring := [min(usable, declared) for usable, declared in limits if declared is not None]:
        return Capacity([_LIMIT, _DECLARED], max(declaring))
    return Capacity([_LIMIT], max((usable for usable, _ in limits), default=_UNLIMITED))


def _limits(dask_worker: Worker) -> tuple[float, float | None]:
    return _usable_bytes(dask_worker), dask_worker.state.total_resources.get(_DECLARED)


def _usable_bytes(worker: Worker) -> float:
    return int(_USABLE * (worker.memory_manager.memory_limit or _UNLIMITED))
