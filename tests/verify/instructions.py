"""NEON's executed instructions beside the portable kernel's: bash .ci/run arm_instructions.

It runs under QEMU with count_instructions.c, because emulated times mean nothing.
"""

import os
import tempfile
from pathlib import Path

from gamecore.endgame import Tablebase
from gamecore.heaps import octal
from tests.verify.checksums import PINNED
from tests.verify.kernels import choosing


def generate(*names):
    with tempfile.TemporaryDirectory() as empty:
        tables = Tablebase(empty)
        for name in names:
            tables.generate(name)


JOBS = {
    "All 35 endings": lambda: generate(*(name for name in PINNED if len(name) <= 4)),
    "KQKR": lambda: generate("KQKR"),
    "Period of 0.16": lambda: octal("0.16").period(),
    "Officers (0.6) to 10^5": lambda: octal("0.6").table(10**5),
}


def executed():
    os.getppid()
    return int(Path(os.environ["GAMECORE_COUNT"]).read_text())


def cost(job, instruction_set):
    with choosing(instruction_set):
        generate("KQK"), octal("0.6").table(9)  # the imports
        before = executed()
        job()
        return executed() - before


if __name__ == "__main__":
    print("| Instructions on Arm | NEON | Portable | Ratio |\n|---|---|---|---|")
    for name, job in JOBS.items():
        neon, portable = cost(job, "neon"), cost(job, "portable")
        print(f"| {name} | {neon / 1e6:,.0f} M | {portable / 1e6:,.0f} M | {neon / portable:.2f} |")
