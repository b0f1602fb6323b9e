"""Meets each limit of graphs under the memory that docs/limits.md states for it.

python -m tests.verify.graph_limits [NAME ...]; the largest needs 13 GB.
"""

import sys

from tests.support import run_capped

SETUP = """
import itertools, resource
import numpy as np
from numba import njit
from gamecore import LimitError
from gamecore.graph import *

@njit
def tree(p, out):
    out[0], out[1] = 2 * p, 2 * p + 1
    return 2

solve_compiled(0, tree, canonical=njit(lambda p: 0))
"""
TRIAL = """
try:
    print("answered", len({}), end="")
except LimitError as error:
    print("refused:", error, end="")
print(f"; {{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f}} GB resident")
"""
TRIALS = {  # gigabytes, and a call
    "solve": (1.5, "solve(1, lambda p: [2 * p % 9999991, (2 * p + 1) % 9999991, p // 3])"),
    "scored": (2, "solve_scored(10**7 - 1, lambda p: [(p // 2, 1), (p - 1, 1)] if p else [])"),
    "batch": (1.2, "solve_batch(1, lambda p: [((3 * p + k) % 10**7, True) for k in range(3)])"),
    "starts": (1, "solve(starts=itertools.count(), moves=lambda p: [])"),
    "one-position": (1, "solve(0, itertools.count)"),
    "one-batch": (3, "solve_batch(np.arange(8192), lambda p: itertools.repeat((p, True)))"),
    "positions": (8, "solve_edges([0], [5 * 10**8 - 1])"),
    "moves": (10, "solve(0, lambda p: [p + 1] * 10**6)"),
    "compiled": (13, "solve_compiled(1, tree, threads=2)"),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        gigabytes, call = TRIALS[name]
        result = run_capped(int(gigabytes * 1e9), SETUP, TRIAL.format(call), timeout=None)
        print(name, result.stdout, result.stderr[-300:], end="", flush=True)
        assert result.returncode == 0
        assert "memory" not in result.stdout
