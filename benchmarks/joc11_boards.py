"""The six kinds of board that Joc11 is timed on, from the package's own families."""

from collections.abc import Iterator
from random import Random

from gamecore import InputError
from gamecore.joc11 import solve
from gamecore.joc11._judging import families
from gamecore.joc11._judging.families import Candidate
from gamecore.joc11._judging.generate import candidate_rows

KINDS = ("open-corners", "random-3pct", "maze", "snake", "pools-64", "pools-twin")


def boards(kind: str, side: int, count: int) -> list[str]:
    """Boards of even distance, since an odd one is decided by the flood alone."""
    found = []
    for candidate in _candidates(kind, side, Random(kind)):
        text = b"\n".join(candidate_rows(candidate, side)).decode()
        try:
            if solve(text).distance % 2 == 0:
                found.append(text)
        except InputError:  # no path
            continue
        if len(found) == count:
            break
    return found


def _candidates(kind: str, side: int, rng: Random) -> Iterator[Candidate]:
    last = side**2 - 1
    maze = families.perfect_maze(side, rng) if kind == "maze" else bytearray()
    for number in range(100):
        if kind == "open-corners":
            yield Candidate(bytearray(b".") * side**2, *rng.choice(((0, last), (last, 0))))
        elif kind == "random-3pct":
            yield Candidate(families.scattered_walls(side, 0.03, rng), 0, last)
        elif kind == "maze":
            share = (0, 0.15, 0.01)[number % 3]
            yield Candidate(families.with_holes(maze, int(share * last), rng), 0, last - side - 1)
        elif kind == "snake":
            holes = (0, side // 3, side // 30)[number % 3]
            yield Candidate(families.with_holes(families.winding_lanes(side), holes, rng), 0, last)
        elif kind == "pools-64":
            yield families.pools_candidate(side, 6, number % 4)
        else:
            yield _twin_pools(side, 4 + number % 3)


def _twin_pools(side: int, doublings: int) -> Candidate:
    """Pools and their mirror image, one after the other, joined at a single cell."""
    block = families.pools(families.room_side(side, side // 2 - 1, doublings), doublings)
    rows = [
        (row + (b"." if number == block.exit_row else b"#") + row[::-1]).ljust(side, b"#")
        for number, row in enumerate(block.rows)
    ]
    a = block.entry_row * side
    return Candidate(bytearray(b"".join(rows).ljust(side**2, b"#")), a, a + 2 * len(block.rows[0]))
