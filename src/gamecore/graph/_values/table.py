"""A sorted map from 64-bit keys to the codes of their values, at a few bytes each."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore.graph._nodes.index import LEAST, MOST, Keys
from gamecore.graph._values import packing
from gamecore.value import Outcome, Value

Codes = NDArray[np.uint32]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

SEGMENT_KEYS = 1 << 16
SORTED_AT_ONCE = 1 << 18  # about a cacheful
_MOST_COUNTED_CODES = 1 << 14


class RepeatedKeyError(Exception):
    """Two entries have the key `args[0]`."""


def value_of(code: int) -> Value:
    """0 is a draw; the rest is 1 + 2 * plies, and one more for a win."""
    if not code:
        return Value(Outcome.DRAW)
    return Value(Outcome.LOSS if code % 2 else Outcome.WIN, (code - 1) // 2)


def codes_of(outcomes: NDArray[np.int8], plies: NDArray[np.int32]) -> Codes:
    return np.where(outcomes == 0, 0, 1 + 2 * plies + (outcomes > 0)).astype(np.uint32)


def count_codes(parts: Iterable[Codes]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for codes in parts:
        distinct, numbers = np.unique(codes, return_counts=True)
        counts.update(dict(zip(distinct.tolist(), numbers.tolist(), strict=True)))
    return counts


class Segment:
    """Up to SEGMENT_KEYS entries in ascending order."""

    __slots__ = ("_data", "first", "last", "size")

    def __init__(self, first: int, last: int, size: int, data: bytes) -> None:
        self.first, self.last, self.size, self._data = first, last, size, data

    def __reduce__(self) -> tuple[Any, ...]:
        return Segment, (self.first, self.last, self.size, self.data())

    def data(self) -> bytes:
        return self._data

    def entries(self, low: int = LEAST, high: int = MOST) -> tuple[Keys, Codes]:
        return packing.unpack([self.data()], low, high, True)

    def block_firsts(self) -> Keys:
        return np.frombuffer(self.data(), np.int64, -(-self.size // packing.BLOCK), 8)


class Table:
    """Segments that follow one another."""

    def __init__(self, segments: Sequence[Segment], counts: Counter[int] | None = None) -> None:
        self.segments, self._counts = segments, counts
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
        if self._counts is None:
            self._counts = count_codes(codes for _, codes in self)
        return self._counts


def packed(keys: Keys, codes: Codes | None = None) -> list[Segment]:
    """Sorts the entries, and may spoil `keys`. Keys may repeat only if they have no codes."""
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
) -> Table:
    """One table of segments in any order, which are taken out of the list and freed once read.

    `run` is a map that may use threads, and `done` hears of each number of entries read.
    """
    if len(segments) <= 1:
        return Table([segments.pop()] if segments else [])
    # Every segment may have a block that is decoded for two ranges, so ranges are much longer.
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
    return Table(whole, counts if counts.total() == sum(each.size for each in whole) else None)


def table_of(keys: Keys, outcomes: NDArray[np.int8], plies: NDArray[np.int32]) -> Table:
    segments = []
    for first in range(0, len(keys), SORTED_AT_ONCE):
        part = slice(first, first + SORTED_AT_ONCE)
        segments += packed(keys[part].copy(), codes_of(outcomes[part], plies[part]))
    return merged(segments, True)


def _sorted(keys: Keys, codes: Codes | None) -> tuple[Keys, Codes | None]:
    """Sorting numbers is several times faster than finding their order, and short ones faster."""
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
