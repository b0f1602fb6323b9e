"""Five men and stored tables. The whole set is built only into a folder given by --tables."""

import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.chess_peers import Syzygy, mixed_boards, python_chess_seconds
from benchmarks.measure import Figure, best_time, ceiling, peak_megabytes, speedup
from gamecore.endgame import Tablebase, build
from gamecore.endgame._chess.material import Material, endings, select

# The sizes that the Prophet project publishes for its depth-to-mate tables.
PROPHET_SMALL_MB, PROPHET_FIVE_MEN_MB = 26.0, 7100.0


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build(4, folder, threads=2)
        yield _size("Three and four men on disk", folder, select(4), PROPHET_SMALL_MB)
        yield _random_probes(options, folder)
        yield from _five_men(Syzygy(options, folder), folder)
    if options.tables:
        yield from _whole_set(options.tables / "gamecore")


def _random_probes(options: Namespace, folder: Path) -> Figure:
    tables, boards = Tablebase(folder, cache_megabytes=1), mixed_boards(5000)
    fens = [board.fen() for board in boards]
    ours = best_time(lambda: list(map(tables.probe, fens)), 3) / len(fens)
    peer = python_chess_seconds(options, boards)
    return speedup("A random probe, 1 MiB of cache each", ours, "python-chess", peer, 10)


def _five_men(syzygy: Syzygy, folder: Path) -> Iterator[Figure]:
    for name in ("KQRKR", "KBBKN"):
        material = Material.parse(name)
        ours = best_time(lambda name=name: Tablebase(folder).generate(name), 2)
        yield speedup(f"{name} solved", ours, "Syzygy", syzygy.solve_seconds(material), 5)
        ours = best_time(lambda name=name: build(name, folder), 1)
        yield speedup(
            f"{name} solved and written", ours, "Syzygy", syzygy.write_seconds(material), 5
        )


def _whole_set(folder: Path) -> Iterator[Figure]:
    if not folder.exists():
        command = [
            "-m",
            "gamecore",
            "endgame",
            "build",
            "5",
            "--threads",
            "2",
            "--dir",
            str(folder),
        ]
        start = time.perf_counter()
        peak = peak_megabytes([sys.executable, *command])
        yield ceiling(
            "All 145 tables built, two threads", (time.perf_counter() - start) / 60, 60, "min"
        )
        yield ceiling("Peak memory over all of them", peak, 4000, "MB")
    yield _size("Five men on disk", folder, endings(5), PROPHET_FIVE_MEN_MB)


def _size(name: str, folder: Path, materials: list[Material], prophet: float) -> Figure:
    ours = sum((folder / f"{material.name}.gct").stat().st_size for material in materials) / 1e6
    ratio = ours / prophet
    peer = f"Prophet {prophet:,g} MB"
    return Figure(name, f"{ours:,.1f} MB", peer, f"{ratio:.2f}x", "<= 1.5x the size", ratio <= 1.5)
