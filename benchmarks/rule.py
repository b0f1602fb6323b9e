"""Probes of Syzygy files, beside python-chess on the same files."""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial

import chess
import chess.syzygy

from benchmarks.chess_peers import mixed_boards
from benchmarks.measure import Figure, best_time, speedup
from gamecore.endgame import Tablebase, build


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        build(4, folder, threads=2, format="syzygy")
        yield from probes(folder)


def probes(folder: str) -> Iterator[Figure]:
    fens = [board.fen() for board in mixed_boards(2000)]
    with Tablebase(folder) as ours, chess.syzygy.open_tablebase(folder) as peer:
        for name, count, least in (("probe_wdl", 2000, 30), ("probe_dtz", 400, 1)):
            mine = _seconds(getattr(ours, name), fens[:count], 10)
            theirs = _seconds(partial(_from_fen, getattr(peer, name)), fens[:count], 3)
            yield speedup(f"`{name}` from a FEN, stored files", mine, "python-chess", theirs, least)


def _from_fen(probe: Callable[[chess.Board], int], fen: str) -> int:
    return probe(chess.Board(fen))


def _seconds(probe: Callable[[str], int], fens: list[str], repeats: int) -> float:
    return best_time(lambda: list(map(probe, fens)), repeats) / len(fens)
