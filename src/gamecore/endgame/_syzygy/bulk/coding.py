"""Compresses one subtable: a Re-Pair grammar, then a canonical Huffman code, then blocks.

The entries are parsed once. Their code is known only when all tokens are counted, so the tokens
wait in a spool and are packed in a second pass. The work is cut at places that depend only on the
data, so the bytes are the same for any number of threads.
"""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Iterator
from functools import partial
from heapq import heappop, heapreplace
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from gamecore._progress import Meter
from gamecore._workers import Workers
from gamecore.endgame._syzygy import header
from gamecore.endgame._syzygy.bulk.arrays import CHUNK
from gamecore.endgame._syzygy.bulk.grammar import MOST_SYMBOLS, Grammar
from gamecore.endgame._syzygy.bulk.learning import FULL, EntrySource, learn
from gamecore.endgame._syzygy.bulk.packing import Packer, sparse_index

_LEAF = MOST_SYMBOLS
_CHUNKS_AT_ONCE = 512
# About this many bytes of tokens are packed as one task. Each batch starts a new block, so smaller
# ones would waste more.
_BATCH_BYTES = 1 << 20
_BATCHES_AT_ONCE = 64
_SPOOL_BYTES = 1 << 26
# These are the sizes of block to try, as powers of two. A probe decodes from the start of a block,
# and engines probe WDL in their search, so its blocks are kept small.
_BLOCK_BITS = {header.WDL: (6, 5), header.DTZ: (10, 9, 8, 7, 6, 5)}
# The sparse index has one record for this many average blocks, or for up to twice as many.
_BLOCKS_IN_SPAN = 32
# No symbol counts as rarer than one in 2^21, which keeps every code within the format's 32 bits.
_RAREST = 21

# As `Grammar.rules` gives them: each symbol's left half, right half, length and uses.
_Rules = list[tuple[int, int, int, int]]


class Metadata(NamedTuple):
    """All that a file holds about a subtable except its order and blocks, in the file's order."""

    descriptor: bytes
    maps: bytes = b""
    sparse_index: bytes = b""
    counts: bytes = b""


def spool(folder: str) -> IO[bytes]:
    """Return a temporary file that stays in memory while it is small.

    When it outgrows that, it has no name in `folder`, so a killed process leaves nothing behind.
    """
    return SpooledTemporaryFile(_SPOOL_BYTES, dir=folder)


def compress(
    source: EntrySource,
    suffix: str,
    flags: int,
    blocks: IO[bytes],
    folder: str,
    workers: Workers,
    meter: Meter,
) -> Metadata:
    """Append a subtable's blocks to `blocks`, and return the rest of what the file needs.

    `suffix` says whether it is WDL or DTZ, and `flags` is the first byte of its descriptor. The
    tokens may be spooled in `folder`, and `meter` is told the share that is parsed.
    """
    grammar = learn(source, FULL, workers)[0]
    with spool(folder) as tokens:
        ends = [0]
        for parsed in _parse(source, grammar, workers, meter):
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
        # A map is written as its length and its items, and need not go past the greatest entry.
        used = [listed[: max(leaves) + 1] for listed in source.maps]
        maps = b"".join(bytes([len(listed)]) + listed for listed in used)
        # A subtable with one value needs no blocks. Most readers take a constant DTZ subtable to be
        # 0 whatever it says, so any other DTZ value is coded in full.
        if len(leaves) == 1 and (suffix == header.WDL or leaves == [0]):
            return Metadata(bytes([flags | header.CONSTANT, *leaves]), maps)
        packer = Packer(_codewords(rules, lengths, symbols))
        # Choose the size of block on up to four batches, spread over the subtable.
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
    # Each padding block has the greatest count, and no data.
    return Metadata(bytes([flags]) + descriptor, maps, index, bytes(counts) + b"\xff\xff" * padding)


def _parse(
    source: EntrySource, grammar: Grammar, workers: Workers, meter: Meter
) -> Iterator[bytes]:
    """Yield the tokens of each chunk in order, with only a bounded number of chunks in memory."""

    def parse(start: int) -> bytes:
        return grammar.parse(source.gather([start], min(CHUNK, source.entries - start)))

    starts = iter(range(0, source.entries, CHUNK))
    while some := list(islice(starts, _CHUNKS_AT_ONCE)):
        meter.update(some[0] / source.entries)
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
    """Return the symbols that the file needs, in the order in which it numbers them.

    A canonical code numbers them from the longest code to the shortest. Symbols that occur only
    inside others have no code, and come last.
    """
    needed = set(lengths)
    for symbol in reversed(range(len(rules))):
        if symbol in needed and rules[symbol][1] != _LEAF:
            needed.update(rules[symbol][:2])
    return sorted(sorted(needed), key=lambda symbol: -lengths.get(symbol, 0))


def _codewords(
    rules: _Rules, lengths: dict[int, int], symbols: list[int]
) -> dict[int, tuple[int, int, int]]:
    """Return each coded symbol's canonical code, the bits of that code, and the symbol's entries.

    The longest codes count up from 0. On passing to a shorter length, the count loses its low bits.
    """
    words, code, last = {}, 0, lengths[symbols[0]]
    for symbol in symbols[: len(lengths)]:
        code >>= last - lengths[symbol]
        last = lengths[symbol]
        words[symbol] = code, last, rules[symbol][2]
        code += 1
    return words


def _codebook_bytes(rules: _Rules, lengths: dict[int, int], symbols: list[int]) -> bytes:
    """Return the part of the descriptor from which a reader rebuilds the code and the grammar.

    For each length of code, from the shortest, it has the number of the first symbol with that
    length. Then come the number of symbols, each one's two halves in 12 bits each, and padding to
    an even size.
    """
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
    """Return log2 of the size of block that packs the tokens smallest, trying large ones first.

    Large blocks need fewer counts. But a block holds at most 65,536 entries, so where the entries
    compress very well, most of a large block stays empty.
    """
    best = None
    for bits in _BLOCK_BITS[suffix]:
        size = sum(map(len, packer.pack(tokens, bits)))
        if best and best[0] < size:
            break
        best = size, bits
    assert best
    return best[1]
