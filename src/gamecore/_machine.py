"""How much of the machine this process may use, which a container or a batch job can limit."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from gamecore._workers import MOST_THREADS
from gamecore.errors import LimitError

_PROCESS = "/proc/self"


def free_memory() -> int:
    """Return the bytes that this process can still take without swapping or being killed."""
    import psutil  # It is slow to import, and scripts/sah.py never asks.

    bounds = [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        taken = process.memory_info()
        for kind, field in (psutil.RLIMIT_AS, "vms"), (psutil.RLIMIT_DATA, "data"):
            cap, _ = process.rlimit(kind)
            if cap != psutil.RLIM_INFINITY:
                bounds.append(cap - getattr(taken, field))
    for group in _control_groups("memory"):
        bounds += _memory_left(group)
    return int(max(0, min(bounds)))


def require_memory(size: int, what: object) -> None:
    """Raise LimitError unless `size` more bytes are free for `what`, which the message names.

    Waiting for a MemoryError is not enough: the system may promise memory that it does not have,
    and then kill the process that uses it.
    """
    if size > (free := free_memory()):
        raise LimitError(
            f"not enough memory: {what} needs about {size / 1e6:,.0f} MB "
            f"and {free / 1e6:,.0f} MB is free"
        )


def usable_cores() -> int:
    """Return the number of threads that can run at once, as a valid `threads` argument."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    bounds = [cores or 1, MOST_THREADS]
    for group in _control_groups("cpu"):
        with suppress(ValueError):  # A group without a quota has "max" or -1 in its place.
            quota, period = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
            bounds.append(-(-quota // max(period, 1)))
    return max(1, min(bounds))


def _memory_left(group: str) -> list[int]:
    """Return the bytes left under each of a control group's limits on memory.

    Versions 2 and 1 of Linux's control groups name their files differently, so both are tried.
    """
    counts = {
        name: int(count)
        for name, count in re.findall(r"^(\w+) (\d+)$", _read(group, "memory.stat"), re.M)
    }
    limits = _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    # This limit includes those of the groups above, whose folders a container hides.
    if "hierarchical_memory_limit" in counts:
        limits.append(counts["hierarchical_memory_limit"])
    # The page cache counts as used, but the system gives it up when a process needs the memory.
    cached = sum(
        counts.get(f"total_{name}", counts.get(name, 0))
        for name in ("active_file", "inactive_file")
    )
    used = max(0, sum(_numbers(group, "memory.current", "memory.usage_in_bytes")) - cached)
    return [limit - used for limit in limits]


def _control_groups(controller: str) -> Iterator[str]:
    """Yield the folder of this process's control group and of each above it, which can limit it."""
    paths = {
        name: path
        for names, path in re.findall(r"^\d+:([^:\n]*):(.*)", _read(_PROCESS, "cgroup"), re.M)
        for name in names.split(",")
    }
    mounts = r"^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S* (\S+)"
    for root, folder, kind, options in re.findall(mounts, _read(_PROCESS, "mountinfo"), re.M):
        name = "" if kind == "cgroup2" else controller
        if name in paths and name in ("", *options.split(",")):
            # A container mounts only its own part of the tree.
            top, levels = _unescaped(root).rstrip("/").split("/"), paths[name].split("/")
            if levels[: len(top)] == top and ".." not in levels[len(top) :]:
                for depth in range(len(top), len(levels) + 1):
                    yield os.path.join(_unescaped(folder), *levels[len(top) : depth])


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), path)


def _numbers(folder: str, *names: str) -> list[int]:
    return [int(word) for name in names for word in _read(folder, name).split() if word.isdecimal()]


def _read(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
