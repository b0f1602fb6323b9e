"""A sorted map from 64-bit keys to the codes of their values, at a few bytes each.

A table is a run of segments, each of which packing.pyx compresses. It is built as an external merge
sort would build it, but in memory: pieces are sorted and packed apart, and then merged by ranges of
keys. So no more than a piece for each thread is ever unpacked.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore.graph._nodes.digraph import Codes
from gamecore.graph._nodes.index import LEAST, MOST, Keys
from gamecore.graph._values import packing
from gamecore.graph._values.codes import count_codes

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

SEGMENT_KEYS = 1 << 16
SORTED_AT_ONCE = 1 << 18  # This many entries about fill the cache.
_MOST_COUNTED_CODES = 1 << 14


class RepeatedKeyError(Exception):
    """Two entries have the key `args[0]`."""


class Segment:
    """Up to SEGMENT_KEYS entries in ascending order."""

    __slots__ = ("_data", "first", "last", "size")

    def __init__(self, first: int, last: int, size: int, data: bytes) -> None:
        self.first, self.last, self.size, self._data = first, last, size, data

    def data(self) -> bytes:
        return self._data

    def entries(self, low: int = LEAST, high: int = MOST) -> tuple[Keys, Codes]:
        return packing.unpack([self.data()], low, high, True)

    def block_firsts(self) -> Keys:
        """Return each block's first key, from the index behind the header of 8 bytes."""
        return np.frombuffer(self.data(), np.int64, -(-self.size // packing.BLOCK), 8)


class PackedTable:
    """Segments whose ranges of keys ascend and do not overlap."""

    def __init__(self, segments: Sequence[Segment], counts: Counter[int] | None = None) -> None:
        self.segments, self.known_counts = segments, counts
        self.size = sum(segment.size for segment in segments)
        self._firsts = [segment.first for segment in segments]

    def find(self, key: int) -> int | None:
        place = bisect_right(self._firsts, key) - 1
        if place < 0 or key > self.segments[place].last:
            return None
        _, codes = self.segments[place].entries(key, key)
        return int(codes[0]) if len(codes) else None

    def __iter__(self) -> Iterator[tuple[Keys, Codes]]:
        return (segment.entries() for segment in self.segments)

    def counts(self) -> Counter[int]:
        if self.known_counts is None:
            self.known_counts = count_codes(codes for _, codes in self)
        return self.known_counts


def packed(keys: Keys, codes: Codes | None = None) -> list[Segment]:
    """Sort and pack the entries, spoiling `keys`. Keys may repeat only if they have no codes."""
    if not len(keys):
        return []
    keys, codes = _sorted(keys, codes)
    if codes is None:
        keys = keys[: packing.drop_repeats(keys)]
    elif (repeats := keys[1:] == keys[:-1]).any():
        raise RepeatedKeyError(int(keys[repeats.argmax()]))
    pieces = -(-len(keys) // SEGMENT_KEYS)
    parts = (slice(len(keys) * i // pieces, len(keys) * (i + 1) // pieces) for i in range(pieces))
    return [segment_of(keys[part], None if codes is None else codes[part]) for part in parts]


def segment_of(keys: Keys, codes: Codes | None) -> Segment:
    return Segment(int(keys[0]), int(keys[-1]), len(keys), packing.pack(keys, codes))


def merged(
    segments: list[Segment], with_codes: bool, run: Map = map, done: Callable[[int], object] = int
) -> PackedTable:
    """Merge segments in any order, which are taken out of the list and freed once read.

    `run` is a map that may use threads, and `done` hears of each number of entries read.
    """
    if len(segments) <= 1:
        return PackedTable([segments.pop()] if segments else [])
    # The blocks' first keys are a sample of all keys, so every `step`-th of them starts a range
    # of about equal size. A block that straddles two ranges is decoded twice, and each segment
    # may have one. So a range has at least as many blocks as there are segments.
    step = max(SORTED_AT_ONCE // packing.BLOCK, len(segments))
    samples = np.concatenate([segment.block_firsts() for segment in segments])
    samples.sort()
    lows = np.unique(samples[::step])
    highs = [*(lows[1:] - 1).tolist(), MOST]
    inputs: list[list[bytes]] = [[] for _ in highs]
    bounds = lows.tolist()
    while segments:
        segment = segments.pop()
        for place in range(
            bisect_right(bounds, segment.first) - 1, bisect_right(bounds, segment.last)
        ):
            inputs[place].append(segment.data())

    def merge_range(place: int) -> tuple[list[Segment], Counter[int]]:
        keys, codes = packing.unpack(inputs[place], bounds[place], highs[place], with_codes)
        inputs[place].clear()
        done(len(keys))
        if not with_codes:
            return packed(keys), Counter()
        # A count takes some 85 bytes, and a very long game has one for nearly every position.
        # Such a game's counts wait until they are asked for.
        few = codes.max(initial=0) < _MOST_COUNTED_CODES
        return packed(keys, codes), count_codes([codes]) if few else Counter()

    whole, counts = [], Counter[int]()
    for part, part_counts in run(merge_range, range(len(highs))):
        whole += part
        counts.update(part_counts)
    return PackedTable(
        whole, counts if counts.total() == sum(each.size for each in whole) else None
    )


def table_of(keys: Keys, codes: Codes) -> PackedTable:
    """Return the table of distinct keys in any order, and leave both arrays as they are."""
    segments = []
    for first in range(0, len(keys), SORTED_AT_ONCE):
        part = slice(first, first + SORTED_AT_ONCE)
        segments += packed(keys[part].copy(), codes[part])
    return merged(segments, True)


def _sorted(keys: Keys, codes: Codes | None) -> tuple[Keys, Codes | None]:
    """Sort the keys, and the codes with them.

    numpy's `sort` is several times faster than its `argsort`, and faster again on 32 bits. So where
    they fit, a key's distance from the least key and its code are joined into one number.
    """
    least, code_bits = int(keys.min()), 0 if codes is None else int(codes.max()).bit_length()
    bits = (int(keys.max()) - least).bit_length() + code_bits
    if codes is None and bits > 32:
        keys.sort()
        return keys, None
    if codes is not None and bits > 63:
        order = keys.argsort()
        return keys.take(order), codes.take(order)
    keys -= least
    joined: NDArray[Any] = keys if bits > 32 else keys.astype(np.uint32)
    if codes is not None:
        joined <<= code_bits
        joined |= codes
    joined.sort()
    if codes is not None:
        codes = joined.astype(np.uint32) & np.uint32((1 << code_bits) - 1)
        joined >>= code_bits
    keys[:] = joined
    keys += least
    return keys, codes
