"""Compresses one subtable."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heapreplace
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from gamecore._workers import Workers
from gamecore.endgame._storage.syzygy import header
from gamecore.endgame._storage.syzygy.bulk.arrays import CHUNK
from gamecore.endgame._storage.syzygy.bulk.grammar import MOST_SYMBOLS, Grammar
from gamecore.endgame._storage.syzygy.bulk.learning import FULL, EntrySource, learn
from gamecore.endgame._storage.syzygy.bulk.packing import Packer, sparse_index

_LEAF = MOST_SYMBOLS
_CHUNKS_AT_ONCE = 512
_BATCH_BYTES = 1 << 20  # of tokens that are packed together; the last block of each is part empty
_BATCHES_AT_ONCE = 64
_SPOOL_BYTES = 1 << 26
_BLOCK_BITS = {header.WDL: (6, 5), header.DTZ: (10, 9, 8, 7, 6, 5)}
_BLOCKS_IN_SPAN = 32
_RAREST = 21  # no symbol counts as rarer than one in 2^21, which keeps codes within 32 bits

_Rules = list[tuple[int, int, int, int]]


class Metadata(NamedTuple):
    """What a file holds about a subtable, but for its blocks."""

    descriptor: bytes
    maps: bytes = b""
    sparse_index: bytes = b""
    counts: bytes = b""


def spool(folder: str) -> IO[bytes]:
    """When it outgrows memory it has no name on disk, so a kill leaves nothing behind."""
    return SpooledTemporaryFile(_SPOOL_BYTES, dir=folder)


def compress(
    source: EntrySource,
    suffix: str,
    flags: int,
    blocks: IO[bytes],
    folder: str,
    workers: Workers,
    report: Callable[[float], object],
) -> Metadata:
    """The blocks are appended to `blocks`."""
    grammar = learn(source, FULL, workers)[0]
    with spool(folder) as tokens:
        ends = [0]
        for parsed in _parse(source, grammar, workers, report):
            grammar.count(parsed)
            tokens.write(parsed)
            if tokens.tell() - ends[-1] >= _BATCH_BYTES:
                ends.append(tokens.tell())
        batches = [*zip(ends, [*ends[1:], tokens.tell()], strict=True)]

        def read(batch: tuple[int, int]) -> bytes:
            tokens.seek(batch[0])
            return tokens.read(batch[1] - batch[0])

        rules = grammar.rules()
        lengths = _code_lengths({at: rule[3] for at, rule in enumerate(rules) if rule[3]})
        symbols = _in_file_order(rules, lengths)
        leaves = [rules[symbol][0] for symbol in symbols if rules[symbol][1] == _LEAF]
        used = [listed[: max(leaves) + 1] for listed in source.maps]
        maps = b"".join(bytes([len(listed)]) + listed for listed in used)
        if len(leaves) == 1 and (suffix == header.WDL or leaves == [0]):
            return Metadata(bytes([flags | header.CONSTANT, *leaves]), maps)
        packer = Packer(_codewords(rules, lengths, symbols))
        trial = b"".join(map(read, batches[len(batches) // 8 :: len(batches) // 4 + 1]))
        block_bits = _best_block_bits(packer, trial, suffix)
        counts = bytearray()
        for first in range(0, len(batches), _BATCHES_AT_ONCE):
            some = map(read, batches[first : first + _BATCHES_AT_ONCE])
            for data, more in workers.map(partial(packer.pack, block_bits=block_bits), some):
                blocks.write(data)
                counts += more
    blocks.write(bytes(-blocks.tell() % header.ALIGNMENT))
    real = len(counts) // 2
    span_bits = (min(real, _BLOCKS_IN_SPAN) * source.entries // real).bit_length()
    index, padding = sparse_index(bytes(counts), source.entries, span_bits)
    longest, shortest = max(lengths.values()), min(lengths.values())
    descriptor = header.DESCRIPTOR.pack(block_bits, span_bits, padding, real, longest, shortest)
    descriptor += _codebook_bytes(rules, lengths, symbols)
    return Metadata(bytes([flags]) + descriptor, maps, index, bytes(counts) + b"\xff\xff" * padding)


def _parse(
    source: EntrySource, grammar: Grammar, workers: Workers, report: Callable[[float], object]
) -> Iterator[bytes]:
    def parse(start: int) -> bytes:
        return grammar.parse(source.gather([start], min(CHUNK, source.entries - start)))

    starts = iter(range(0, source.entries, CHUNK))
    while some := list(islice(starts, _CHUNKS_AT_ONCE)):
        report(some[0] / source.entries)
        yield from workers.map(parse, some)


def _code_lengths(uses: dict[int, int]) -> dict[int, int]:
    """Return the bits of each symbol's Huffman code, given its uses. A lone symbol gets one."""
    symbols = sorted(uses, key=uses.__getitem__)
    count, least = len(symbols), sum(uses.values()) >> _RAREST
    # The tree's nodes are numbered with the symbols first. A sorted list is already a heap.
    heap = [(max(uses[symbol], least), node) for node, symbol in enumerate(symbols)]
    parents = [0] * (2 * count - 1)
    for node in range(count, 2 * count - 1):
        (weight, lightest), (more, second) = heappop(heap), heap[0]
        heapreplace(heap, (weight + more, node))
        parents[lightest] = parents[second] = node
    depths = [0] * len(parents)
    for node in reversed(range(len(parents) - 1)):
        depths[node] = depths[parents[node]] + 1
    return {symbol: depth or 1 for symbol, depth in zip(symbols, depths, strict=False)}


def _in_file_order(rules: _Rules, lengths: dict[int, int]) -> list[int]:
    """The longest code first, and last the symbols that occur only inside others."""
    needed = set(lengths)
    for symbol in reversed(range(len(rules))):
        if symbol in needed and rules[symbol][1] != _LEAF:
            needed.update(rules[symbol][:2])
    return sorted(sorted(needed), key=lambda symbol: -lengths.get(symbol, 0))


def _codewords(
    rules: _Rules, lengths: dict[int, int], symbols: list[int]
) -> dict[int, tuple[int, int, int]]:
    words, code, last = {}, 0, lengths[symbols[0]]
    for symbol in symbols[: len(lengths)]:
        code >>= last - lengths[symbol]
        last = lengths[symbol]
        words[symbol] = code, last, rules[symbol][2]
        code += 1
    return words


def _codebook_bytes(rules: _Rules, lengths: dict[int, int], symbols: list[int]) -> bytes:
    codes = Counter(lengths.values())
    firsts = [
        sum(count for length, count in codes.items() if length > own)
        for own in range(min(codes), max(codes) + 1)
    ]
    numbers = {symbol: number for number, symbol in enumerate(symbols)}
    pairs = [
        left | _LEAF << 12 if right == _LEAF else numbers[left] | numbers[right] << 12
        for left, right, _, _ in map(rules.__getitem__, symbols)
    ]
    packed = b"".join(pair.to_bytes(3, "little") for pair in pairs)
    return struct.pack(f"<{len(firsts) + 1}H", *firsts, len(pairs)) + packed + bytes(len(pairs) % 2)


def _best_block_bits(packer: Packer, tokens: bytes, suffix: str) -> int:
    """Large blocks waste less on their counts, but more where the limit on entries ends them."""
    best = None
    for bits in _BLOCK_BITS[suffix]:
        size = sum(map(len, packer.pack(tokens, bits)))
        if best and best[0] < size:
            break
        best = size, bits
    assert best
    return best[1]
