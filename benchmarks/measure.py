"""Timing, peak memory, and the row that each benchmark yields."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    """One row of the published table. `met` is None where there is no target or no peer."""

    name: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def seconds_text(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} us"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def speedup(name: str, ours: float, peer_name: str, peer: float | None, least: float) -> Figure:
    """A row for "at least `least` times faster than the peer"; times are in seconds."""
    target = f">= {least:g}x faster"
    if peer is None:
        return Figure(name, seconds_text(ours), target=target)
    peer_text = f"{peer_name} {seconds_text(peer)}"
    ratio = peer / ours
    return Figure(
        name,
        seconds_text(ours),
        peer_text,
        f"{ratio:.{2 if ratio < 2 else 1}f}x",
        target,
        ratio >= least,
    )


def slowdown(name: str, ours: float, peer_name: str, peer: float, most: float) -> Figure:
    """A row for "at most `most` times the peer's time"."""
    peer_text = f"{peer_name} {seconds_text(peer)}"
    ratio = ours / peer
    target = f"<= {most:g}x the time"
    return Figure(name, seconds_text(ours), peer_text, f"{ratio:.2f}x", target, ratio <= most)


def ceiling(name: str, ours: float, most: float, unit: str) -> Figure:
    """A row for a quantity with an absolute limit."""
    return Figure(name, f"{ours:,.1f} {unit}", target=f"<= {most:,g} {unit}", met=ours <= most)


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least wall time of `repeats` runs, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(command: Sequence[str], cwd: Path | None = None) -> float:
    """A command's peak resident memory, by GNU time: os.wait4 would count our own pages."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "-f", "%M", "-o", report.name, *command]
        subprocess.run(timed, cwd=cwd, check=True, stdout=subprocess.DEVNULL)
        return int(report.read().split()[-1]) * 1024 / 1e6
