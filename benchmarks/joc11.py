"""Joc11 beside two C baselines: one plain queue flood, and the contest's pair table."""

import ctypes
import gzip
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks.joc11_boards import KINDS, boards
from benchmarks.measure import (
    Figure,
    best_time,
    ceiling,
    peak_megabytes,
    seconds_text,
    slowdown,
    speedup,
)
from gamecore.joc11 import winner

HERE = Path(__file__).resolve().parent
SIDE, LARGE_SIDE = 300, 3000
AS_DISTANCES = bytes(254 if byte == ord("#") else 255 for byte in range(256))  # -2 and -1


@cache
def _buffers(cells: int) -> tuple[object, ...]:
    # Shared between boards, so that the baselines find them in the processor's cache.
    return tuple((ctypes.c_int * (cells * size))() for size in (1, 1, 5))


class Baselines:
    """The C programs, on one board that is parsed beforehand, with buffers that are reused."""

    def __init__(self, library: ctypes.CDLL, text: str) -> None:
        rows = text.split()
        stride = len(rows[0]) + 1
        cells = ("#" * (stride + 1) + "#".join(rows) + "#" * (stride + 1)).encode()
        board = (cells.translate(AS_DISTANCES), len(cells), stride)
        a, b = cells.index(b"A"), cells.index(b"B")
        distance, queue, work = _buffers(len(cells))
        self.flood = partial(library.flood, *board, b, a, distance, queue)
        self.pair_table = partial(library.pair_table, *board, a, b, work)


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        library = _compile(folder)
        usual = {kind: _usual_boards(kind, options.data) for kind in KINDS}
        yield from _beside_the_flood(library, usual, SIDE, rounds=100)
        if library:
            for kind in ("open-corners", "pools-64"):
                yield _beside_the_pair_table(library, kind, usual[kind])
        large = {kind: boards(kind, LARGE_SIDE, 2) for kind in KINDS}
        yield from _beside_the_flood(library, large, LARGE_SIDE, rounds=4)
        yield _memory(folder, [texts[0] for texts in large.values()])
        yield from _script(folder, usual["pools-64"])


def _compile(folder: Path) -> ctypes.CDLL | None:
    compiler = shutil.which("cc")
    if compiler is None:
        return None
    sources = [HERE / "joc11_flood.c", HERE / "joc11_pairs.c"]
    library = folder / "baselines.so"
    subprocess.run([compiler, "-O3", "-shared", "-fPIC", *sources, "-o", library], check=True)
    return ctypes.CDLL(str(library))


def _usual_boards(kind: str, data: Path | None) -> list[str]:
    if data is None:
        return boards(kind, SIDE, 6)
    words = gzip.decompress((data / "joc11" / f"{kind}.in.gz").read_bytes()).decode().split()
    return ["\n".join(words[at + 1 : at + 1 + SIDE]) for at in range(1, len(words), SIDE + 1)]


def _best_times(jobs: list[Callable[[], object]], rounds: int) -> list[float]:
    """The jobs take turns: they share any noise, and no board's branches can be learnt."""
    times = [[best_time(job, 1) for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def _times_a_board(
    texts: list[str], peers: list[Callable[[], object]], rounds: int
) -> tuple[float, float]:
    times = _best_times([partial(winner, text) for text in texts] + peers, rounds)
    return sum(times[: len(texts)]) / len(texts), sum(times[len(texts) :]) / len(texts)


def _beside_the_flood(
    library: ctypes.CDLL | None, kinds: dict[str, list[str]], side: int, rounds: int
) -> Iterator[Figure]:
    pairs = []
    for kind, texts in kinds.items():
        name = f"`winner`, {kind}, side {side:,}"
        floods = [Baselines(library, text).flood for text in texts] if library else []
        ours, flood = _times_a_board(texts, floods, rounds)
        pairs.append((ours, flood))
        yield (
            slowdown(name, ours, "flood", flood, 3) if library else Figure(name, seconds_text(ours))
        )
    if library:
        ours, flood = map(geometric_mean, zip(*pairs, strict=True))
        yield slowdown(f"`winner`, geometric mean, side {side:,}", ours, "flood", flood, 2)


def _beside_the_pair_table(library: ctypes.CDLL, kind: str, texts: list[str]) -> Figure:
    tables = [Baselines(library, text).pair_table for text in texts]
    if [chr(table()) for table in tables] != [winner(text) for text in texts]:
        raise RuntimeError(f"the pair table disagrees on {kind}")
    ours, peer = _times_a_board(texts, tables, 3)
    return speedup(f"`winner`, {kind}, side {SIDE}", ours, "pair table", peer, 10)


def _memory(folder: Path, texts: list[str]) -> Figure:
    """The worst peak above an idle interpreter's, with the text itself counted."""
    file = folder / "large.txt"
    code = "import sys, gamecore.joc11 as j; j.winner(open(sys.argv[1]).read())"
    peaks = []
    for text in texts:
        file.write_text(text)
        peaks.append(peak_megabytes([sys.executable, "-c", code, str(file)]))
    used = (max(peaks) - peak_megabytes([sys.executable, "-c", "pass"])) * 1e6
    return ceiling(
        f"`winner`, memory, side {LARGE_SIDE:,}", used / LARGE_SIDE**2, 16, "bytes a cell"
    )


def _script(folder: Path, texts: list[str]) -> Iterator[Figure]:
    sized = "".join(f"{SIDE}\n{text}\n" for text in texts)
    (folder / "joc11.in").write_text(f"{len(texts)}\n{sized}")
    script = [sys.executable, str(HERE.parent / "scripts" / "joc11.py")]
    commands = (script, [sys.executable, "-c", "pass"])
    ours, idle = _best_times(
        [partial(subprocess.run, words, cwd=folder, check=True) for words in commands], 30
    )
    name = "`scripts/joc11.py`, six pools-64 boards"
    yield slowdown(name, ours, "`python -c pass`", idle, 4)
    yield ceiling(f"{name}, memory", peak_megabytes(script, folder), 20, "MB")
