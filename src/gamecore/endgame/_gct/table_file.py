"""Reads and writes the table file of docs/table-format.md."""

from __future__ import annotations

import struct
import threading
import zlib
from array import array
from functools import partial
from itertools import accumulate, chain

import zstandard

from gamecore._stored import BlockCache, FilePool, StoredFile
from gamecore._workers import Workers
from gamecore._writing import write_file
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._errors import TableFileError
from gamecore.endgame._gct import codec, packing
from gamecore.endgame._index.memory import MemoryScores, layout_of
from gamecore.endgame._index.score import SCORE_BYTES
from gamecore.errors import InputError

VERSION = 1
_MAGIC = b"\x89GCT\r\n\x1a\n"
_START = struct.Struct("<8sI")  # magic and version: the same in every later format
_SHAPE = struct.Struct("<8s8sIII")  # name, indexed men, bytes a score, block size, blocks a side
_ORDERS = struct.Struct("<4s4s")
_ENTRY = struct.Struct("<II")  # a block's size and checksum
_CHECKSUM = struct.Struct("<I")
_INDEX_START = _START.size + _SHAPE.size + _ORDERS.size

_per_thread = threading.local()


def write_table(path: str, table: MemoryScores, threads: int) -> None:
    with Workers(threads) as workers:
        sides = [
            codec.pack(table.layout, table.whole(side), side, workers) for side in (WHITE, BLACK)
        ]
    blocks = [block for _, side_blocks in sides for block in side_blocks]
    names = table.material.name.encode(), table.layout.men.encode()
    head = b"".join(
        [
            _START.pack(_MAGIC, VERSION),
            _SHAPE.pack(*names, SCORE_BYTES, codec.PACKED_BLOCK, len(blocks) // 2),
            _ORDERS.pack(*(order for order, _ in sides)),
            *(_ENTRY.pack(len(block), zlib.crc32(block)) for block in blocks),
        ]
    )
    write_file(path, chain([head, _CHECKSUM.pack(zlib.crc32(head))], blocks))


class _GctFile(StoredFile):
    error = TableFileError

    def damaged(self, cause: object) -> InputError:
        return self.fault(f"{cause}; delete it and build it again")


class StoredScores:
    """A table in a file. Opening checks the header and the size; a block is checked when read."""

    _block_size: int

    def __init__(self, path: str, material: Material, pool: FilePool, cache: BlockCache) -> None:
        self.material = material
        self.cache = cache
        self._file = _GctFile(path, pool)
        self.damaged, self._read = self._file.damaged, self._file.read
        self._token = object()  # in the cache's keys, since a file may be replaced
        self._read_head(self._file.size)

    def score(self, side: int, offset: int) -> int:
        packed = packing.packed_offset(self.layout, offset, self._orders[side])
        block, within = divmod(packed, self._block_size)
        key = self._token, 2 * block + side
        scores = self.cache.blocks.get(key)
        if scores is None:
            scores = self._read_block(side, block)
            self.cache.add(key, scores)
        return scores[within]

    def whole(self, side: int, threads: int = 1) -> memoryview:
        read = partial(self._read_block, side)
        with Workers(threads) as workers:
            return codec.unpack(self.layout, self._orders[side], self._block_size, read, workers)

    def check_blocks(self) -> None:
        for side in (WHITE, BLACK):
            for block in range(self._side_blocks):
                self._read_block(side, block)

    def _read_head(self, file_size: int) -> None:
        magic, version = _START.unpack(self._read(0, _START.size))
        if magic != _MAGIC:
            raise self.damaged("not a gamecore table")
        if version > VERSION:
            raise self._file.fault(
                f"format version {version} is newer than this release reads ({VERSION}); "
                "upgrade gamecore"
            )
        name, men, width, self._block_size, self._side_blocks = _SHAPE.unpack(
            self._read(_START.size, _SHAPE.size)
        )
        if name.rstrip(b"\0") != self.material.name.encode():
            raise self.damaged(f"its header is not that of {self.material.name}")
        size = _INDEX_START + 2 * self._side_blocks * _ENTRY.size
        if size > file_size:
            raise self.damaged("it is cut short")
        head = self._read(0, size)
        if self._read(size, _CHECKSUM.size) != _CHECKSUM.pack(zlib.crc32(head)) or version < 1:
            raise self.damaged("its header fails the checksum")
        men = men.rstrip(b"\0").decode("latin-1")
        entries = array("I", head[_INDEX_START:])
        sizes, self._checksums = entries[::2], entries[1::2]
        if not self.material.is_indexed_by(men):
            raise self.damaged("its header holds impossible values")
        self.layout = layout_of(men)
        axes = codec.axis_count(self.layout)
        self._orders = [o[:axes] for o in _ORDERS.unpack_from(head, _INDEX_START - _ORDERS.size)]
        if (
            any(sorted(order) != [*range(axes)] for order in self._orders)
            or width != SCORE_BYTES
            or self._block_size not in codec.BLOCK_SIZES
            or self._side_blocks != -(-self.layout.positions // self._block_size)
            or max(sizes) > 2 * self._block_size
        ):
            raise self.damaged("its header holds impossible values")
        self._starts = array("q", accumulate(sizes, initial=size + _CHECKSUM.size))
        if file_size != self._starts[-1]:
            raise self.damaged(f"it has {file_size:,} bytes instead of {self._starts[-1]:,}")

    def _read_block(self, side: int, block: int) -> bytes:
        number = side * self._side_blocks + block
        (start, stop), checksum = self._starts[number : number + 2], self._checksums[number]
        packed = self._file.read_checked(start, stop - start, checksum, f"block {number}")
        if not hasattr(_per_thread, "decompress"):
            _per_thread.decompress = zstandard.ZstdDecompressor().decompress
        size = min(self._block_size, self.layout.positions - block * self._block_size)
        try:
            if zstandard.frame_content_size(packed) == size:
                scores: bytes = _per_thread.decompress(packed)
                return scores
        except zstandard.ZstdError:
            pass
        raise self.damaged(f"block {number} does not decompress")
