"""Turns one side's scores into compressed blocks and back."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain, permutations

import zstandard

from gamecore._workers import Workers
from gamecore.endgame._index import layout as _layout
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.scores import BLOCKS_PER_CALL, allocate

# Larger blocks are barely smaller on disk, and slow every probe that misses the cache.
PACKED_BLOCK = 16384
_LEVEL = 6
_TRIAL_LEVEL = 4
_LEAST_CHUNK = 1 << 18
_MOST_SAMPLES = 48
# Scores of the longest mates, so one of the first few is always unused.
_BLANK_CHOICES: tuple[int, ...] = (*range(127, -1, -1), *range(129, 256))


def pack(
    layout: Layout, scores: memoryview, side: int, workers: Workers
) -> tuple[bytes, list[bytes]]:
    """The order of axes that compresses best, and the blocks in that order."""
    blank = _unused_score(scores)
    needed = _blanked(layout, scores, side, blank, workers)
    orders = [bytes(order) for order in permutations(range(layout.axes))]
    sizes = workers.map(partial(_trial_size, needed, blank), orders)
    order = orders[sizes.index(min(sizes))]

    def pack_chunk(span: slice) -> list[bytes]:
        chunk = allocate(len(needed[span]))
        _layout.reorder(needed[span], order, chunk)
        _layout.fill_blanks(chunk, blank)
        compress = zstandard.ZstdCompressor(_LEVEL).compress
        return [
            compress(chunk[at : at + PACKED_BLOCK]) for at in range(0, len(chunk), PACKED_BLOCK)
        ]

    return order, list(chain.from_iterable(workers.map(pack_chunk, _chunks(layout, len(scores)))))


def unpack(
    layout: Layout, size: int, order: bytes, read_block: Callable[[int], bytes], workers: Workers
) -> memoryview:
    """The scores that `pack` was given, on every legal position."""
    scores = allocate(size)

    def unpack_chunk(span: slice) -> None:
        chunk = allocate(len(scores[span]))
        for at in range(0, len(chunk), PACKED_BLOCK):
            chunk[at : at + PACKED_BLOCK] = read_block((span.start + at) // PACKED_BLOCK)
        _layout.reorder(chunk, _inverse(order), scores[span])

    workers.map(unpack_chunk, _chunks(layout, size))
    for restore in (_layout.restore_twins, _layout.restore_reflections):
        workers.over_ranges(partial(restore, layout, scores), layout.blocks, BLOCKS_PER_CALL)
    return scores


def same_values(
    layout: Layout, side: int, one: memoryview, other: memoryview, workers: Workers
) -> bool:
    """Whether two tables agree on every position that a file would keep."""
    first, second = (_blanked(layout, scores, side, 0, workers) for scores in (one, other))
    return first.cast("Q") == second.cast("Q")


def _unused_score(scores: memoryview) -> int:
    return next(s for s in _BLANK_CHOICES if not _layout.holds_score(scores, s))


def _blanked(
    layout: Layout, scores: memoryview, side: int, blank: int, workers: Workers
) -> memoryview:
    copy = allocate(len(scores))
    work = partial(_layout.blank_unneeded, layout, scores, side, blank, copy)
    workers.over_ranges(work, layout.blocks, BLOCKS_PER_CALL)
    return copy


def _chunks(layout: Layout, size: int) -> list[slice]:
    """Whole slabs and whole blocks, cut the same way for any number of threads."""
    step = max(1 << 6 * layout.axes, _LEAST_CHUNK)
    return [slice(first, first + step) for first in range(0, size, step)]


def _inverse(order: bytes) -> bytes:
    return bytes(order.index(axis) for axis in range(len(order)))


def _trial_size(needed: memoryview, blank: int, order: bytes) -> int:
    blocks = len(needed) // PACKED_BLOCK
    sample = bytearray(PACKED_BLOCK)
    compress = zstandard.ZstdCompressor(_TRIAL_LEVEL).compress
    size = 0
    for trial in range(1, 1 + min(_MOST_SAMPLES, max(1, blocks // 8))):
        # Steps of the golden ratio spread the samples evenly over every axis.
        block = (trial * 0x9E3779B9 % 2**32) * blocks >> 32
        _layout.sample_reordered(needed, _inverse(order), block * PACKED_BLOCK, sample)
        _layout.fill_blanks(sample, blank)
        size += len(compress(sample))
    return size
