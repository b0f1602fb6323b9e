"""What a file stores for each score."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from gamecore.endgame._index import score
from gamecore.endgame._storage.syzygy.bulk.grammar import CAPPED_ENTRY

FREE = 255
SAME = bytes(range(256))
LATE_ENTRIES = bytes(plies // 2 for plies in range(2 * CAPPED_ENTRY - 2))  # from 101 plies


class Meaning(NamedTuple):
    table: bytes  # the entry for each score
    values: int  # exact entries are smaller
    maps: tuple[bytes, ...] = ()


def _wdl_entry(of: int) -> int:
    entry = score.WDL[of] + 2
    if of == score.ILLEGAL_SCORE:
        return FREE
    return CAPPED_ENTRY + entry if of in score.BY_CAPTURE else entry


def _dtz_number(of: int) -> int:
    """Past the rule the score does not tell, and 0 stands in."""
    if not score.WDL[of] or of in score.BY_CAPTURE + score.BY_PUSH:
        return FREE
    return max(0, (score.PLIES_TO_ZEROING[of] or 0) - 1)


CLASSES = Meaning(bytes(map(_wdl_entry, SAME)), len(score.CLASS_SCORES))
DTZ_NUMBERS = bytes(map(_dtz_number, SAME))


def distances(sample: memoryview, deepest: int) -> Meaning:
    """Where the sampled scores have both wins and losses, maps let the two share symbols."""
    values = max(1, min(deepest, score.PLIES_ALLOWED))
    seen: dict[int, Counter[int]] = {2: Counter(), -2: Counter()}
    for of, count in Counter(sample).items():
        if score.WDL[of] in seen and DTZ_NUMBERS[of] != FREE:
            seen[score.WDL[of]][DTZ_NUMBERS[of]] += count
    if not all(seen.values()):
        return Meaning(DTZ_NUMBERS, values)
    maps = {
        outcome: bytes(sorted(range(values), key=counts.__getitem__, reverse=True))
        for outcome, counts in seen.items()
    }
    table = bytes(
        maps[outcome].index(number) if outcome in maps and number < values else number
        for outcome, number in zip(score.WDL, DTZ_NUMBERS, strict=True)
    )
    late = SAME[: late_values(deepest)]
    return Meaning(table, values, (*maps.values(), late, late))


def late_values(deepest: int) -> int:
    return max(0, (deepest - score.PLIES_ALLOWED + 1) // 2)
