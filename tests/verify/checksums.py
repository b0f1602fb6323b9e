"""Solves the pinned tables and compares their checksums: python -m tests.verify.checksums [ENDING].

It needs only the standard library, so that it can run under an emulator.
"""

import hashlib
import json
import sys
from pathlib import Path

from gamecore.endgame._chess.material import Material, with_descendants
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._solve import depth_to_mate, to_zeroing
from gamecore.endgame._solve.job import load_either_colour

PINNED = json.loads(Path(__file__).with_name("checksums.json").read_text())


def checksums(names, threads=1):
    """Of each ending's scores as they lie in memory: to mate, then to zeroing."""
    found = {name: [] for name in names}
    for solve in _mates, _zeroing:
        for name, checksum in _checksums(solve, names, threads):
            found[name].append(checksum)
    return {name: " ".join(both) for name, both in found.items()}


def _mates(material, load, threads):
    layout = layout_of(material.indexed)
    return depth_to_mate.solve(layout, load, threads)


def _zeroing(material, load, threads):
    def wdl_scores(child, side):
        return [load_either_colour(load, threads, child, side)]

    (table,) = to_zeroing.solve(material, wdl_scores, threads)
    return table


def _checksums(solve, names, threads):
    solved = {}

    def load(child, side):
        return solved[child].layout, solved[child].whole(side)

    for material in with_descendants(map(Material.parse, names)):
        table = solved[material] = solve(material, load, threads)
        if material.name in names:
            digest = hashlib.sha256(table.whole(0))
            digest.update(table.whole(1))
            yield material.name, digest.hexdigest()[:16]


if __name__ == "__main__":
    found = checksums(sys.argv[1:] or list(PINNED), threads=2)
    wrong = [name for name, checksum in found.items() if checksum != PINNED[name]]
    print(f"{len(found) - len(wrong)} of {len(found)} checksums are as pinned", *wrong)
    sys.exit(bool(wrong))
