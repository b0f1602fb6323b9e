"""Compares the count at every distance to zeroing with those of syzygy-tables.info.

python -m tests.verify.dtz_counts COUNTS.gz TABLES ENDING...

The endings and all that they need are built into the folder TABLES, unless it has them. Each is
counted as it is solved, and python-chess must read samples of it from the files.
"""

import glob
import gzip
import itertools
import os
import random
import re
import sys
import time
from collections import Counter
from math import factorial, prod

import chess
import chess.syzygy
import numpy as np

from gamecore import endgame
from gamecore._machine import usable_cores
from gamecore.endgame._chess.position import Position
from gamecore.endgame._index.scans import find_offsets
from gamecore.endgame._solve.census import census
from gamecore.endgame._store.formats import SYZYGY
from tests.oracles.chess_rules import random_board

SAMPLES = 1000


def published(path):
    """By ending and side to move: positions by signed plies, with None for the draws."""
    found = {}
    with gzip.open(path, "rt") as lines:
        for line in lines:
            if name := re.match(r"#+ (\w+)v(\w+)", line):
                sides = found[name[1] + name[2]] = []
            elif line.endswith("to move:\n"):
                sides.append(Counter())
            elif count := re.match(r"(\d+) positions (win|lose) in (\d+) ply", line):
                sides[-1][count[2], int(count[3])] = int(count[1])
            elif count := re.match(r"(\d+) positions are draws", line):
                sides[-1]["draw", 0] = int(count[1])
    return found


def counted(table, side, samples):
    """As Syzygy counts, times 8: one of each symmetry class, and like men are distinct.

    `samples` maps offsets to lists, which get the class and plies there.
    """
    layout, material = table.layout, table.material
    orders = prod(map(factorial, Counter(material.letters).values()))
    diagonal = _all_on_the_diagonal(layout, side) if "P" not in material.name else []
    counts = Counter()
    for entries, meanings in table.labelled(side):
        found = Counter({
            entry: count * orders * (4 if "P" in material.name else 1)
            for entry, (count, _) in census(layout, entries, side).items()
        })  # fmt: skip
        # Such a class has 4 positions on the board, not 8. Half of these are its mirror images.
        found.update(np.frombuffer(entries, np.uint8)[diagonal].repeat(2).tolist())
        for entry in found.keys() & meanings.keys():
            wdl, plies = meanings[entry]
            counts["win" if wdl > 0 else "lose" if wdl else "draw", plies] += found[entry]
        for offset, values in samples.items():
            values += [meanings[entries[offset]]] if entries[offset] in meanings else []
        del entries
    return counts


def _all_on_the_diagonal(layout, side):
    men = len(layout.men) + 1
    squares = np.array(list(itertools.permutations(range(0, 64, 9), men)), np.uint8)
    offsets = np.empty(len(squares), np.int64)
    find_offsets(layout, squares, np.full(len(squares), side, np.uint8), range(men), False, offsets)
    return offsets[offsets >= 0]


class Tally:
    """Counts the parts of one ending as they pass by, and notes the values of some positions."""

    def __init__(self, name, expected, samples=0):
        self.expected = [+Counter({key: 8 * n for key, n in side.items()}) for side in expected]
        self.found = [Counter() for _ in expected]
        rng = random.Random(name)
        boards = (random_board(name, rng) for _ in range(2 * samples))
        strong = Counter(name[: name.rindex("K")])
        self.samples = {
            board.fen(): []
            for board in boards
            if Counter(filter(str.isupper, board.board_fen())) == strong
        }
        self.seconds = 0

    def passing(self, parts):
        for part in parts:
            start = time.perf_counter()
            for side, counts in enumerate(self.found):
                offsets = {}
                for fen, values in self.samples.items():
                    position = Position.parse(fen)
                    offset = part.layout.offset(position, False)
                    if position.white_to_move != side and offset >= 0:
                        self.samples[fen] = offsets.setdefault(offset, values)
                counts.update(counted(part, side, offsets))
            self.seconds += time.perf_counter() - start
            yield part
            del part

    def differences(self):
        return [
            (side, key, found[key] / 8, expected[key] / 8)
            for side, (found, expected) in enumerate(zip(self.found, self.expected, strict=True))
            for key in sorted(found.keys() | expected.keys())
            if found[key] != expected[key]
        ]

    def misread(self, folder):
        """The samples that python-chess, or our own reader, reads otherwise from the files."""
        wrong = []
        with chess.syzygy.open_tablebase(folder) as theirs, endgame.Tablebase(folder) as ours:
            for fen, ((wdl, plies),) in ((f, v) for f, v in self.samples.items() if v):
                dtz = (wdl > 0) - (wdl < 0)
                dtz *= max(plies, 1)
                for reader in theirs, ours:
                    read = reader.probe_dtz(chess.Board(fen))
                    # Past the rule the format keeps every second ply.
                    rounded = abs(wdl) == 1 and abs(dtz - read) == 1
                    if reader.probe_wdl(chess.Board(fen)) != wdl or not (read == dtz or rounded):
                        wrong.append((fen, wdl, dtz, read))
        return wrong


def main(counts, folder, *endings):
    import resource

    expected, solve = published(counts), SYZYGY.parts
    tallies, faults = {}, []
    clock = time.perf_counter(), time.process_time()

    def counting(store, material, *others):
        tally = tallies[material.name] = Tally(material.name, expected[material.name], SAMPLES)
        return tally.passing(solve(store, material, *others))

    def finished(name, share):
        nonlocal clock
        if share == 1 and name in tallies and glob.glob(f"{folder}/{_file(name)}.rtbw"):
            tally = tallies.pop(name)
            wall = time.perf_counter() - clock[0] - tally.seconds
            cpu = time.process_time() - clock[1] - tally.seconds
            found = tally.differences() + tally.misread(folder)
            faults.extend(found)
            size = sum(map(os.path.getsize, glob.glob(f"{folder}/{_file(name)}.rtb?")))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
            read = sum(map(bool, tally.samples.values()))
            print(
                f"{name:6} {wall:7.1f} s {cpu:7.1f} s of CPU {size:13,} bytes,",
                f"peak {peak / 1e6:6,.0f} MB,",
                f"{read} samples:",
                found[:3] or "equal",
                flush=True,
            )
            clock = time.perf_counter(), time.process_time()

    SYZYGY.parts = counting
    endgame.build(endings, folder, threads=usable_cores(), progress=finished, format="syzygy")
    return bool(faults or tallies)


def _file(name):
    return "K" + name[1:].replace("K", "vK")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
