"""What a file stores for each score."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from gamecore.endgame._index import score
from gamecore.endgame._storage.syzygy.bulk.grammar import CAPPED_ENTRY

DONT_CARE = 255
IDENTITY = bytes(range(256))
CURSED_ENTRIES = bytes(plies // 2 for plies in range(2 * CAPPED_ENTRY - 2))  # from 101 plies


class Encoding(NamedTuple):
    table: bytes  # the entry for each score
    values: int  # exact entries are smaller
    maps: tuple[bytes, ...] = ()


def _wdl_entry(solved: int) -> int:
    entry = score.WDL[solved] + 2
    if solved == score.ILLEGAL_SCORE:
        return DONT_CARE
    return CAPPED_ENTRY + entry if solved in score.BY_CAPTURE else entry


def _dtz_number(solved: int) -> int:
    """Past the rule the score does not tell, and 0 stands in."""
    if not score.WDL[solved] or solved in score.BY_CAPTURE + score.BY_PUSH:
        return DONT_CARE
    return max(0, (score.PLIES_TO_ZEROING[solved] or 0) - 1)


WDL_ENCODING = Encoding(bytes(map(_wdl_entry, IDENTITY)), len(score.CLASS_SCORES))
DTZ_NUMBERS = bytes(map(_dtz_number, IDENTITY))


def dtz_encoding(sample: memoryview, deepest: int) -> Encoding:
    """Where the sampled scores have both wins and losses, maps let the two share symbols."""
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
    cursed = IDENTITY[: cursed_values(deepest)]
    return Encoding(table, values, (*maps.values(), cursed, cursed))


def cursed_values(deepest: int) -> int:
    return max(0, (deepest - score.PLIES_ALLOWED + 1) // 2)
