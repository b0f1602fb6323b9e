"""Three and four men: solving beside Syzygy, probing beside Gaviota."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.chess_peers import Syzygy, mixed_boards, python_chess_seconds
from benchmarks.measure import Figure, best_time, ceiling, peak_megabytes, speedup
from gamecore._native import usable_instruction_sets
from gamecore.endgame import Tablebase
from gamecore.endgame._chess.material import Material, select, with_descendants
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._solve import depth_to_mate
from tests.oracles.gaviota import Gaviota
from tests.verify.kernels import choosing

ALL = select(4)


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as empty:
        yield from _solving(Syzygy(options, Path(empty)), empty)
        yield from _probing(options, empty)


def _solving(syzygy: Syzygy, empty: str) -> Iterator[Figure]:
    def generate_all(threads: int) -> None:
        tables = Tablebase(empty)
        for material in ALL:
            tables.generate(material.name, threads)

    def solve_all() -> None:
        solved = {}
        for material in with_descendants(ALL):
            solved[material] = depth_to_mate.solve(
                layout_of(material.indexed),
                lambda child, side: (solved[child].layout, solved[child].whole(side)),
            )

    peer_times = [syzygy.solve_seconds(material) for material in ALL]
    peer = None if None in peer_times else sum(peer_times)
    alone = best_time(lambda: generate_all(1))
    *slower, best = usable_instruction_sets()
    yield speedup(f"All 35 endings ({best})", alone, "Syzygy", peer, 5)
    for name in reversed(slower):
        with choosing(name):
            ours = best_time(solve_all, 3)
        yield speedup(f"All 35 endings ({name})", ours, "Syzygy", peer, 5)

    tables = Tablebase(empty)
    for name, least in (("KQKR", 8), ("KQK", 5)):
        ours = best_time(lambda name=name: tables.generate(name), 10)
        yield speedup(name, ours, "Syzygy", syzygy.solve_seconds(Material.parse(name), 3), least)

    yield _two_threads("All 35 endings", generate_all, 20)
    yield _two_threads("KQKR", lambda threads: tables.generate("KQKR", threads), 100)

    program = (
        f"from gamecore.endgame import Tablebase; tables = Tablebase({empty!r}); "
        f"kept = [tables.generate(name) for name in {[material.name for material in ALL]}]"
    )
    peak = peak_megabytes([sys.executable, "-c", program])
    yield ceiling("All 35 tables in memory, whole process", peak, 400, "MB")


def _two_threads(name: str, work: Callable[[int], object], rounds: int) -> Figure:
    # In turns, so that a busy spell on a shared machine slows both alike.
    times = [[best_time(partial(work, threads), 1) for threads in (1, 2)] for _ in range(rounds)]
    one, two = map(min, zip(*times, strict=True))
    return speedup(f"{name}, two threads", two, "one thread", one, 1.6)


def _probing(options: Namespace, empty: str) -> Iterator[Figure]:
    tables, boards = Tablebase(empty), mixed_boards(5000)
    fens = [board.fen() for board in boards]
    ours = best_time(lambda: list(map(tables.probe, fens))) / len(fens)
    peer = python_chess_seconds(options, boards)
    yield speedup("`probe(fen)`, mixed four men", ours, "python-chess", peer, 100)

    table = tables.table("KQKR")
    squares = np.random.default_rng(0).integers(64, size=(2_000_000, 4), dtype=np.uint8)
    squares = squares[table.is_legal(squares)][:1_000_000]
    ours = best_time(lambda: table.probe(squares))
    peer = None
    if options.data:
        with closing(Gaviota(options.data / "gaviota")) as gaviota:
            peer = best_time(lambda: gaviota.probe("KQkr", squares, True), 3)
    yield speedup("A million bulk probes of KQKR", ours, "libgtb", peer, 10)
