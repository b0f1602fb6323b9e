"""Six men on two threads. Syzygy takes 16 GB, so this runs only when it is named.

KRPKRP takes hours, and is built only into a folder given by --tables.
"""

import csv
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.chess_peers import Syzygy, file_bytes
from benchmarks.measure import Figure, best_time, ceiling, speedup
from benchmarks.syzygy import size_beside, timed_build
from gamecore import endgame
from gamecore.endgame._chess.material import Material, children, endings, select, with_descendants
from gamecore.endgame._store.formats import SYZYGY
from gamecore.endgame._store.store import Store
from gamecore.endgame._syzygy.header import file_name

MEN, THREADS = 6, 2


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from _without_pawns(Syzygy(options, Path(scratch), THREADS), Path(scratch, "ours"))
    if options.tables:
        yield from _rook_endings(options.tables / "six_men", options.data)


def _without_pawns(peer: Syzygy, folder: Path) -> Iterator[Figure]:
    material = Material.parse("KNNNNK", MEN)
    build = partial(endgame.build, directory=folder, threads=THREADS, format="syzygy")
    build([child.name for child in children(material)])
    solve = partial(SYZYGY.parts, Store(folder), material, THREADS)
    solved, written = best_time(lambda: list(solve()), 1), best_time(partial(build, "KNNNNK"), 1)
    run = peer.write(material, folder)
    yield speedup("KNNNNK solved", solved, "Syzygy", run and run.solved_after, 10)
    yield speedup("KNNNNK solved and written", written, "Syzygy", run and run.seconds, 1)
    yield size_beside("KNNNNK", file_bytes(folder, [material]), run and run.size, 1.2)


def _rook_endings(folder: Path, data: Path | None) -> Iterator[Figure]:
    needed = [table for table in with_descendants(select("KRPKRP", MEN)) if table.men > 2]
    minutes, peak = timed_build("KRPKRP", folder)
    yield ceiling("KRPKRP with all its children", minutes, 180, "min")
    yield ceiling("The same, peak memory", peak / 1000, 14, "GB")
    yield size_beside(
        "The same", file_bytes(folder, needed), data and _published(data, needed), 1.2
    )
    hours = THREADS * minutes / 60 * _work(endings(MEN)) / _work(needed)
    yield Figure("All 365 at that rate (an estimate)", f"{hours:,.0f} core-hours")


def _published(data: Path, materials: list[Material]) -> int:
    names = {file_name(material, "") for material in materials}
    with open(data / "endgame" / "syzygy-sizes.csv", newline="") as file:
        rows = csv.DictReader(file)
        return sum(int(row["bytes"]) for row in rows if Path(row["file"]).stem in names)


def _work(materials: list[Material]) -> int:
    return sum(SYZYGY.cost(material, THREADS).work for material in materials)
