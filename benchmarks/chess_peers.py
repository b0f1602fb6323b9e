"""Runs the chess peers: Syzygy's generator, and python-chess's native Gaviota prober."""

import os
import random
import subprocess
import time
from argparse import Namespace
from pathlib import Path

import chess
import chess.gaviota

from benchmarks.measure import best_time
from gamecore.endgame._chess.material import Material, children, endings, with_descendants
from tests.oracles.chess_rules import random_board
from tests.oracles.gaviota import LIBRARY


class Syzygy:
    """Times whole runs on one thread. Without a program, each time is None."""

    def __init__(self, options: Namespace, scratch: Path) -> None:
        self._program = options.syzygy and options.syzygy.resolve()
        self._folder = (options.tables or scratch).resolve() / "syzygy"

    def solve_seconds(self, material: Material, repeats: int = 1) -> float | None:
        return self._time(material, ["-g"], repeats)

    def write_seconds(self, material: Material) -> float | None:
        return self._time(material, [], 1)

    def _time(self, material: Material, flags: list[str], repeats: int) -> float | None:
        if not self._program:
            return None
        self._folder.mkdir(parents=True, exist_ok=True)
        # It reads the smaller tables from its own files.
        for child in with_descendants(children(material)):
            if child.men > 2 and not (self._folder / f"{_name(child)}.rtbw").exists():
                self._run(child, ["-w"])
        return best_time(lambda: self._run(material, flags), repeats)

    def _run(self, material: Material, flags: list[str]) -> None:
        program = f"{self._program}{'p' if 'P' in material.name else ''}"
        subprocess.run(
            [program, "-t", "1", *flags, _name(material)],
            cwd=self._folder,
            env={**os.environ, "RTBPATH": str(self._folder)},
            stdout=subprocess.DEVNULL,
            check=True,
        )


def _name(material: Material) -> str:
    return f"K{material.white}vK{material.black}"


def mixed_boards(count: int) -> list[chess.Board]:
    rng = random.Random(0)
    four_men = endings(4)
    return [random_board(rng.choice(four_men).name, rng) for _ in range(count)]


def python_chess_seconds(options: Namespace, boards: list[chess.Board]) -> float | None:
    """For one probe, with the 1 MiB cache that python-chess gives libgtb."""
    if not options.data:
        return None
    with chess.gaviota.open_tablebase_native(options.data / "gaviota", libgtb=LIBRARY) as tables:
        start = time.perf_counter()
        for board in boards:
            tables.probe_dtm(board)
        return (time.perf_counter() - start) / len(boards)
