"""Compares the count at every distance to zeroing with those of syzygy-tables.info.

python -m tests.verify.dtz_counts COUNTS.gz TABLES ENDING...

Endings are solved, and those whose Syzygy files the folder TABLES lacks are written there.
"""

import gzip
import itertools
import re
from collections import Counter
from math import factorial, prod

import numpy as np

from gamecore.endgame._index.scans import find_offsets
from gamecore.endgame._solve.census import census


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


def counted(table, side):
    """As Syzygy counts, times 8: one of each symmetry class, and like men are distinct."""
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
        del entries
    return counts


def _all_on_the_diagonal(layout, side):
    men = len(layout.men) + 1
    squares = np.array(list(itertools.permutations(range(0, 64, 9), men)), np.uint8)
    offsets = np.empty(len(squares), np.int64)
    find_offsets(layout, squares, np.full(len(squares), side, np.uint8), range(men), False, offsets)
    return offsets[offsets >= 0]


class Tally:
    """Counts the parts of one ending as they pass by."""

    def __init__(self, expected):
        self.expected = [+Counter({key: 8 * n for key, n in side.items()}) for side in expected]
        self.found = [Counter() for _ in expected]

    def passing(self, parts):
        for part in parts:
            for side, counts in enumerate(self.found):
                counts.update(counted(part, side))
            yield part
            del part

    def differences(self):
        return [
            (side, key, found[key] / 8, expected[key] / 8)
            for side, (found, expected) in enumerate(zip(self.found, self.expected, strict=True))
            for key in sorted(found.keys() | expected.keys())
            if found[key] != expected[key]
        ]
