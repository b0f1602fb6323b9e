"""Translates the solver's scores into the entries that a Syzygy file stores.

A translation is a table of 256 bytes, indexed by score. It gives an exact entry, or one of two
kinds of wildcard that the compressor may fill in as it likes. A don't-care entry is never read by a
prober, so any value will do. A capped entry, `CAPPED_ENTRY + n`, may be stored as 0 to n.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from gamecore.endgame._index import score
from gamecore.endgame._syzygy.bulk.grammar import CAPPED_ENTRY

DONT_CARE = 255
IDENTITY = bytes(range(256))
# This is the DTZ entry of a cursed win or blessed loss, indexed by its plies less 101. The format
# counts these in whole moves. The table stops short of the bytes that the matcher reserves.
CURSED_ENTRIES = bytes(plies // 2 for plies in range(2 * CAPPED_ENTRY - 2))


class Encoding(NamedTuple):
    """How one subtable stores scores."""

    table: bytes  # the entry for each score
    values: int  # every exact entry is less than this
    maps: tuple[bytes, ...] = ()  # the file's four DTZ maps, from entry to distance, if it has any


def _wdl_entry(solved: int) -> int:
    """Return the WDL entry for a score, from 0 for a loss to 4 for a win, or a wildcard.

    Probers try the captures and take the better of those and the entry. So where a capture achieves
    the true value, the entry only has to be no better than that.
    """
    entry = score.WDL[solved] + 2
    if solved == score.ILLEGAL_SCORE:
        return DONT_CARE
    return CAPPED_ENTRY + entry if solved in score.BY_CAPTURE else entry


def _dtz_number(solved: int) -> int:
    """Return the plies to zeroing less one, as a DTZ file has them before any map, or DONT_CARE.

    Probers do not read the entry of a draw, an illegal position, or a win that a capture or pawn
    move keeps. A score does not hold a distance of over 100 plies, so those get 0 here, and the
    writer puts in their entries from CURSED_ENTRIES.
    """
    if not score.WDL[solved] or solved in score.BY_CAPTURE + score.BY_PUSH:
        return DONT_CARE
    return max(0, (score.PLIES_TO_ZEROING[solved] or 0) - 1)


WDL_ENCODING = Encoding(bytes(map(_wdl_entry, IDENTITY)), len(score.WDL_SCORES))
DTZ_NUMBERS = bytes(map(_dtz_number, IDENTITY))


def dtz_encoding(sample: memoryview, deepest: int) -> Encoding:
    """Choose the DTZ encoding from a sample of scores and the longest distance, in plies.

    A prober knows from the WDL file who wins, so an entry may mean one distance for a win and
    another for a loss. If the sample has both, each gets a map that lists its distances from the
    commonest down. Wins and losses then share the small entries, and so the same symbols.
    """
    values = max(1, min(deepest, score.PLIES_ALLOWED))
    seen: dict[int, Counter[int]] = {2: Counter(), -2: Counter()}
    for solved, count in Counter(sample).items():
        if score.WDL[solved] in seen and DTZ_NUMBERS[solved] != DONT_CARE:
            seen[score.WDL[solved]][DTZ_NUMBERS[solved]] += count
    if not all(seen.values()):
        return Encoding(DTZ_NUMBERS, values)
    maps = {
        outcome: bytes(sorted(range(values), key=counts.__getitem__, reverse=True))
        for outcome, counts in seen.items()
    }
    table = bytes(
        maps[outcome].index(number) if outcome in maps and number < values else number
        for outcome, number in zip(score.WDL, DTZ_NUMBERS, strict=True)
    )
    # Cursed wins and blessed losses get maps that change nothing, to suit CURSED_ENTRIES.
    cursed = IDENTITY[: cursed_values(deepest)]
    return Encoding(table, values, (*maps.values(), cursed, cursed))


def cursed_values(deepest: int) -> int:
    """Return how many different entries the distances from 101 to `deepest` plies need."""
    return max(0, (deepest - score.PLIES_ALLOWED + 1) // 2)
