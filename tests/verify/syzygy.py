"""Compares every legal position of up to four men with Syzygy's own files, allowing for rounding.

python -m tests.verify.syzygy FOLDER [ENDING ...]

It needs Fathom (Debian's libfathom-dev), Cython and a C compiler. Fathom gives every result. It is
too slow for every distance, so our decoder reads those, and a sample shows that the two agree.
"""

import ctypes
import ctypes.util
import random
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import chess
from Cython.Build import cythonize
from setuptools import Distribution, Extension

from gamecore import endgame
from gamecore.endgame._chess.material import select
from gamecore.endgame._index.score import PLIES_TO_ZEROING
from gamecore.endgame._store.store import Store
from gamecore.endgame._syzygy.header import DTZ
from gamecore.endgame._syzygy.lookup import Lookup
from tests.oracles.chess_rules import random_board
from tests.support import ROOT
from tests.verify.gaviota import en_passant_boards

SAMPLES = 1000


def compile_scan(folder):
    source, includes = str(Path(__file__).with_name("syzygy_scan.pyx")), [str(ROOT / "src")]
    scan = Extension("syzygy_scan", [source], includes, libraries=["fathom"])
    scan.extra_compile_args = ["-O2", "-g0"]
    modules = cythonize([scan], build_dir=folder, include_path=includes, quiet=True)
    build = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
    build.build_lib = build.build_temp = folder
    build.ensure_finalized()
    build.run()
    sys.path.append(folder)
    return import_module("syzygy_scan")


def fathom_dtz(fathom, board):
    kinds = board.kings, board.queens, board.rooks, board.bishops, board.knights, board.pawns
    men = map(ctypes.c_uint64, (board.occupied_co[chess.WHITE], board.occupied_co[0], *kinds))
    answer = fathom.tb_probe_root_impl(*men, 0, board.ep_square or 0, int(board.turn), None)
    return -1 if board.is_checkmate() else (answer >> 20 & 0xFFF) * (1 if answer & 15 > 2 else -1)


def compare_boards(fathom, solved, stored, boards):
    """Our reading of the files must be Fathom's, and our own distance the same or a ply longer."""
    same = []
    for board in boards:
        theirs, fen = fathom_dtz(fathom, board), board.fen()
        rounded = theirs + (theirs > 0) - (theirs < 0)
        same.append(stored.probe_dtz(fen) == theirs and solved.probe_dtz(fen) in (theirs, rounded))
    return len(same), same.count(False)


def results(folder, names, scratch):
    fathom, scan = ctypes.CDLL(ctypes.util.find_library("fathom")), compile_scan(scratch)
    fathom.tb_init(folder.encode())
    solved, stored = endgame.Tablebase(scratch), endgame.Tablebase(scratch, syzygy=[folder])
    store, rng = Store(folder), random.Random(0)
    for material in select(names or 4):
        table = scan.Table(solved._store.zeroing(material), PLIES_TO_ZEROING)
        theirs = scan.Scan(Lookup(store.open_syzygy(material, DTZ)))
        white, black = (theirs.compare(table, side) for side in (0, 1))
        yield material.name, white[0] + black[0], white[1] + black[1]
        boards = [random_board(material.name, rng) for _ in range(SAMPLES)]
        yield "  and a sample, by probes", *compare_boards(fathom, solved, stored, boards)
        if material.name == "KPKP":
            yield "  with en passant", *compare_boards(fathom, solved, stored, en_passant_boards())


def main(folder, *names):
    total = wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, positions, differences in results(folder, names, scratch):
            print(f"{name}: {positions:,} positions, {differences:,} differences", flush=True)
            total, wrong = total + positions, wrong + differences
    print(f"in all: {total:,} positions, {wrong:,} differences")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
