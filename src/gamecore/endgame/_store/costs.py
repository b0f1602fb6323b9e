"""Estimates of what a table takes to build."""

from __future__ import annotations

import os
from collections import Counter
from math import comb, factorial, perm, prod
from typing import NamedTuple

from gamecore._machine import free_memory
from gamecore.endgame._chess.material import BLACK, MOST_MEN, WHITE, Material, children, conversions
from gamecore.errors import LimitError

_PYTHON_AND_SMALL_MATES = 150_000_000
_PYTHON_AND_SMALL_ZEROING = 450_000_000
_BYTES_PER_THREAD = 20_000_000
_WRITER_BYTES = 1_500_000_000  # at most, beside one side's scores
_WORST_GCT = 0.6  # a file against one side's scores
_WORST_SYZYGY = 0.45  # both files against one side's entries; the largest published has 0.34
_SMALL_IS_SLOWER = 2.2  # measured: the writer's searches take a larger share of a small table
_WHOLE_SET_BYTES = {("gct", 5): 6.5e9, ("syzygy", 5): 1.2e9, ("syzygy", 6): 200e9}
_TRIFLE = 64 << 20  # bytes that are not worth asking the system for


class Cost(NamedTuple):
    """Upper bounds in bytes, and the work in units of about one position."""

    memory: int
    disk: int
    scratch: int
    work: int


def needs_scratch(material: Material) -> bool:
    return material.men > MOST_MEN or os.environ.get("GAMECORE_SMALL_MEMORY") == "1"


def of_mates(material: Material, threads: int, spare_sides: int = 2) -> Cost:
    """The table, and beside it a child in both colours or the copies being compressed."""
    own = positions(material)
    child = max((positions(m) for m in children(material) if m.men == MOST_MEN), default=0)
    memory = 2 * own + spare_sides * max(own, child) + _PYTHON_AND_SMALL_MATES
    return Cost(memory + threads * _BYTES_PER_THREAD, int(_WORST_GCT * own), 0, own)


def of_zeroing(material: Material, threads: int) -> Cost:
    own, pawns = positions(material), material.name.count("P")
    promoted = [child for child in children(material) if child.men == material.men]
    shelves = own * pawns // 6
    if needs_scratch(material):
        part = _largest_section(material)
        # A position takes four bits for each side in its slice, and with pawns four in its section,
        # or five if en passant can occur.
        sets = own if not pawns else 64 ** (material.men - pawns) * min(threads, 4 ** (pawns - 1))
        classes = part * (1.25 if all("P" in men for men in material) else 1) if pawns else 0
        shelf = shelves * part // own
        solving = sets + classes + shelf + _captured(material, [WHITE, BLACK])
        loading = max(
            (
                shelf + _largest_section(m) + _captured(m, [side])
                for m in promoted
                for side in (WHITE, BLACK)
            ),
            default=0,
        )
        memory = max(solving, loading, part + min(part, _WRITER_BYTES))
        scratch = 3 * part + shelves
    else:
        loading = shelves + 2 * max(map(positions, promoted), default=0)
        memory, scratch = max(loading, 4 * own + shelves), 0
    memory += _PYTHON_AND_SMALL_ZEROING + threads * _BYTES_PER_THREAD
    disk = int(_WORST_SYZYGY * _entries(material))
    work = own + _entries(material) + sum(map(_entries, promoted)) // 8
    work = int(work * (_SMALL_IS_SLOWER if material.men < MOST_MEN else 1))
    return Cost(int(memory), disk, scratch + disk, work)


def total_disk(format: str, tables: dict[Material, Cost]) -> int:
    """The bytes of all these tables together."""
    men = max([MOST_MEN, *(material.men for material in tables)])
    sizes = [cost.disk for cost in tables.values()]
    disk = sum(sizes)
    if men > MOST_MEN:  # few are near their bound, and the bounds add up to many gigabytes
        disk = max(sizes) + (disk - max(sizes)) // 3
    return int(min(disk, _WHOLE_SET_BYTES[format, men]))


def require_memory(material: Material, needed: int) -> None:
    if needed > _TRIFLE and needed > (free := free_memory()):
        raise LimitError(
            f"not enough memory: {material.name} needs about {needed / 1e6:,.0f} MB "
            f"and {free / 1e6:,.0f} MB is free"
        )


def positions(material: Material) -> int:
    """About those of a table in memory for one side to move, without making its layout."""
    white, black = (men.count("P") for men in material)
    if not white + black:
        return 10 << 6 * (material.men - 1)
    return comb(48, white) * comb(48 - white, black) // 2 << 6 * (material.men - white - black)


def _entries(material: Material) -> int:
    """Those of a Syzygy file for one side to move."""
    pawns = material.name.count("P")
    placements = perm(48, pawns) * perm(64 - pawns, material.men - pawns) // 2
    orders = prod(map(factorial, Counter(material.letters).values()))
    return (placements if pawns else placements // 4) // orders


def _largest_section(material: Material) -> int:
    lead = min(filter(None, (men.count("P") for men in material)), default=0)
    share = 1 - comb(36, lead) / comb(48, lead) if lead else 1
    return int(share * positions(material))


def _captured(material: Material, sides: list[int]) -> int:
    """One side of each table that a capture enters: all are in memory at once."""
    entered = {(way.child, way.side) for way in conversions(material.indexed) if way.victim >= 0}
    return sum(positions(child) for child, side in entered if side in sides)
