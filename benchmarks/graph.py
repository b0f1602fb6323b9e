"""gamecore.graph beside plain Python: a large cyclic graph, and connect four."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.graph_peers import plain_retrograde
from benchmarks.measure import Figure, best_time, peak_megabytes, slowdown, speedup
from gamecore.graph import solve_edges

ROOT = Path(__file__).resolve().parent.parent
NODES = 10**6
CONNECT_FOUR = ["0", "3945711"]  # a draw, and the count of positions


def figures(options):
    yield from _cyclic_graph()
    yield from _connect_four()


def _random_edges(size):
    return np.random.default_rng(1).integers(0, size, (2, 3 * size))


def _cyclic_graph():
    sources, targets = _random_edges(NODES)
    lists, answers = (sources.tolist(), targets.tolist()), []
    peer = best_time(lambda: answers.append(plain_retrograde(*lists, NODES)), 1)
    solution = solve_edges(sources, targets, NODES)
    assert answers.pop() == (solution.outcomes.tolist(), solution.plies.filled().tolist())
    ours = best_time(lambda: solve_edges(sources, targets, NODES))
    yield speedup("Cyclic graph, 10^6 nodes and 3*10^6 edges", ours, "plain Python", peer, 30)
    large = _random_edges(10 * NODES)
    tenfold = best_time(lambda: solve_edges(*large, 10 * NODES), 3)
    # The work is linear; the allowance of twice that is for arrays that outgrow the cache.
    yield slowdown("The same, ten times the size", tenfold, "10^6 nodes", ours, 20)


def _connect_four():
    cache_time, cache_memory = _in_own_process("cache", 1)
    batch_time, batch_memory = _in_own_process("batch", 3)
    plain_time, _ = _in_own_process("plain", 1)
    peer = "functools.cache"
    yield speedup("Connect four 5x4, batch form", batch_time, peer, cache_time, 8)
    share = batch_memory / cache_memory
    memory = f"{batch_memory:.0f} MB", f"{peer} {cache_memory:.0f} MB", f"{share:.2f}x"
    yield Figure("The same, peak memory", *memory, "<= 0.5x the memory", share <= 0.5)
    yield slowdown("Connect four 5x4, plain functions", plain_time, peer, cache_time, 1)


def _in_own_process(solver, repeats):
    """The least CPU time of the solve, and the whole process's peak memory."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report")
            command = [sys.executable, "-m", "benchmarks.graph_peers", solver, str(report)]
            memory = peak_megabytes(command, ROOT)
            *answer, seconds = report.read_text().split()
        assert answer == CONNECT_FOUR
        runs.append((float(seconds), memory))
    return min(runs)
