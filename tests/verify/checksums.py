"""Solves the pinned tables and compares their checksums: python -m tests.verify.checksums [ENDING].

It needs only the standard library, so that it can run under an emulator.
"""

import hashlib
import json
import sys
from pathlib import Path

from gamecore.endgame._chess.material import Material, with_descendants
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._solve import depth_to_mate

PINNED = json.loads(Path(__file__).with_name("checksums.json").read_text())


def checksums(names, threads=1, instruction_set=None):
    """Of each ending's depths to mate as they lie in memory, White's then Black's."""
    solved, found = {}, {}

    def load(child, side):
        return solved[child].layout, solved[child].whole(side)

    for material in with_descendants(map(Material.parse, names)):
        table = depth_to_mate.solve(
            layout_of(material.indexed), load, threads, instruction_set=instruction_set
        )
        solved[material] = table
        if material.name in names:
            digest = hashlib.sha256(table.whole(0))
            digest.update(table.whole(1))
            found[material.name] = digest.hexdigest()[:16]
    return found


if __name__ == "__main__":
    found = checksums(sys.argv[1:] or list(PINNED), threads=2)
    wrong = [name for name, checksum in found.items() if checksum != PINNED[name]]
    print(f"{len(found) - len(wrong)} of {len(found)} checksums are as pinned", *wrong)
    sys.exit(bool(wrong))
