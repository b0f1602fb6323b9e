"""Sah against the statement's two times: 0.1 s for the module's calls, 1 s for a run."""

import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.measure import Figure, best_time, ceiling
from gamecore import sah

HERE = Path(__file__).resolve().parent
SCRIPT = HERE.parent / "scripts/sah.py"
RUNS = 21
CALLS_MS = 100 / 5
RUN_MS = 1000 // 3


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        if shutil.which("cc"):
            yield from _calls(Path(folder))
        # With no stored table to find, each run makes its own.
        with patch.dict(os.environ, GAMECORE_TABLES=folder):
            yield from _script()


def _calls(folder: Path) -> Iterator[Figure]:
    program = folder / "calls"
    include = Path(sah.__file__).parent / "include"
    subprocess.run(["cc", "-O2", f"-I{include}", HERE / "sah_calls.c", "-o", program], check=True)
    for defence in ("longest", "random", "traps"):
        results = sah.judge(program, ["RA1DB2RE6"] * RUNS, defence=defence)
        assert all(len(result.moves) == 60 for result in results)
        name = f"init and 30 moves of each side through sah.h, {defence} defence"
        yield ceiling(name, 1e3 * median(float(game.output) for game in results), CALLS_MS, "ms")
    seconds = best_time(lambda: sah.judge(program, ["RA1DB2RE6"] * 200), repeats=3)
    yield Figure("Whole games of 30 moves judged, a process each", f"{200 / seconds:,.0f} a second")


def _script() -> Iterator[Figure]:
    start = sah.hardest_positions()[0]
    results = sah.judge(SCRIPT, [start] * RUNS)
    assert all(result.won and result.moves_used == 10 for result in results)
    judged = median(result.seconds for result in results)
    yield ceiling("scripts/sah.py, mate in 10, on the judge's clock", 1e3 * judged, RUN_MS, "ms")

    def alone() -> None:
        subprocess.run([sys.executable, SCRIPT, start], check=True, stdout=subprocess.DEVNULL)

    whole = median(best_time(alone, repeats=1) for _ in range(RUNS))
    yield ceiling("scripts/sah.py, mate in 10, alone: whole process", 1e3 * whole, RUN_MS, "ms")
