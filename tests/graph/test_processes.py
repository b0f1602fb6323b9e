"""Threads, forks, signals, pipes and a cap on memory, for graph and heaps alike."""

import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gamecore.graph import solve, solve_batch, solve_edges
from gamecore.heaps import octal
from tests.support import needs_memory_cap, run_capped, run_gamecore, run_python

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes")


def test_threads_share_a_game_and_a_solution():
    game, expected = octal("0.6"), octal("0.6").table(6000)
    solution = solve_batch(400, lambda p: [(p - k, p >= k) for k in (1, 2)])

    def work(n):
        plain = solve(n, lambda m: range(max(0, m - 2), m))
        return game.grundy(15 * n), solution[n] == plain[n], solution.grundy(n)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(0, 401, 5)))
    assert results == [(expected[15 * n], True, n % 3) for n in range(0, 401, 5)]


@pytest.mark.parametrize(
    "work",
    [
        lambda n: solve_edges(*np.random.default_rng(0).integers(0, n, (2, 3 * n)), n),
        lambda n: solve(n // 4, lambda m: [m - 1] * (m > 0)),
        lambda n: octal("0.56").table(n),
    ],
)
def test_memory_grows_no_faster_than_the_game(work):
    peaks = []
    for size in 20_000, 200_000:
        tracemalloc.start()
        work(size)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 20 * peaks[0]


@posix_only
def test_ctrl_c_stops_every_solver_and_a_fork_carries_on():
    script = """
import itertools, os, signal, threading
from gamecore.graph import solve, solve_batch
from gamecore.heaps import octal

signal.signal(signal.SIGALRM, signal.default_int_handler)
game = octal("0.6")
for work in (
    lambda: solve(0, itertools.count, limit=10**8),
    lambda: solve_batch(0, lambda p: [(p + 1, True)]),
    lambda: game.table(10**8),
):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        work()
    except KeyboardInterrupt:
        print("stopped")
expected = octal("0.6").grundy(60_000)
worker = threading.Thread(target=game.grundy, args=[120_000])
worker.start()
if (child := os.fork()) == 0:
    os._exit(int(game.grundy(60_000) != expected or len(solve(5, range)) != 6))
print(os.waitpid(child, 0)[1], game.grundy(60_000) == expected)
"""
    assert run_python("-c", script).stdout.split() == ["stopped"] * 3 + ["0", "True"]


@posix_only
def test_ctrl_c_and_a_closed_pipe_end_a_command_quietly():
    script = """
import signal, sys
import gamecore.cli._heaps
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
sys.exit(gamecore.cli.main(["heaps", "period", "--octal", "0.6"]))
"""
    stopped = run_python("-c", script)
    assert (stopped.returncode, stopped.stderr) == (130, "")
    command = [sys.executable, "-m", "gamecore", "heaps", "table", "--take", "1,2", "50000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_standard_input():
    assert '"outcome": "win"' in run_gamecore("graph", "-", "--json", stdin="a b\n").stdout
    heaps = run_gamecore("heaps", "solve", "--take", "1-3", "-", stdin="4 4\n4\n")
    assert heaps.stdout.startswith("The second player wins.")


@needs_memory_cap
def test_sizes_past_a_limit_are_refused_before_memory_is_taken():
    setup = """
import itertools
from scipy.sparse import coo_array
import numpy as np
from gamecore import LimitError, graph, heaps
"""
    script = """
many = np.broadcast_to(0, 3 * 10**9)
for work in (
    lambda: graph.solve_edges([0], [10**12]),
    lambda: graph.solve_edges(many, many, 1),
    lambda: graph.solve_edges(coo_array((10**10, 10**10))),
    lambda: graph.solve_batch(many, list),
    lambda: graph.solve_batch(1, lambda p: [(2 * p, True), (2 * p + 1, True)], limit=10**5),
    lambda: heaps.nim().table(10**9),
    lambda: heaps.kayles().period(10**9),
    lambda: heaps.grundys_game().grundy(10**9),
    lambda: heaps.subtraction(itertools.count(1)),
    lambda: heaps.custom(range).table(10**8),
    lambda: heaps.nim().chart(10**4, 10**4),
    lambda: heaps.nim().check("a == b", heaps=2, up_to=10**4),
    lambda: heaps.nim().position(9000, limit=10**4).value,
):
    try:
        work()
        print("answered")
    except LimitError:
        print("refused")
"""
    result = run_capped(250 << 20, setup, script)
    assert (result.stderr, result.stdout.split()) == ("", ["refused"] * 13)
