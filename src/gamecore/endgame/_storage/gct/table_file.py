"""Reads and writes the table file of docs/table-format.md."""

from __future__ import annotations

import os
import struct
import threading
import weakref
import zlib
from array import array
from collections import OrderedDict
from functools import partial
from itertools import accumulate, chain

import zstandard

from gamecore._workers import Workers
from gamecore._writing import write_file
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._errors import TableFileError
from gamecore.endgame._index import layout as _layout
from gamecore.endgame._index.scores import MemoryScores, layout_of, side_size
from gamecore.endgame._storage.gct import codec as _codec
from gamecore.endgame._storage.gct.codec import PACKED_BLOCK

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
            _codec.pack(table.layout, table.whole(side), side, workers) for side in (WHITE, BLACK)
        ]
    blocks = [block for _, side_blocks in sides for block in side_blocks]
    head = b"".join(
        [
            _START.pack(_MAGIC, VERSION),
            _shape(table.material),
            _ORDERS.pack(*(order for order, _ in sides)),
            *(_ENTRY.pack(len(block), zlib.crc32(block)) for block in blocks),
        ]
    )
    write_file(path, chain([head, _CHECKSUM.pack(zlib.crc32(head))], blocks))


def _side_blocks(material: Material) -> int:
    return -(-side_size(material) // PACKED_BLOCK)


def _shape(material: Material) -> bytes:
    names = material.name.encode(), material.indexed.encode()
    return _SHAPE.pack(*names, 1, PACKED_BLOCK, _side_blocks(material))


class BlockCache:
    """Decompressed blocks, oldest out first. Each step is atomic, so threads need no lock."""

    def __init__(self, size: int) -> None:
        self.blocks: OrderedDict[tuple[object, int], bytes] = OrderedDict()
        self._most = size // PACKED_BLOCK

    def add(self, key: tuple[object, int], block: bytes) -> None:
        self.blocks[key] = block
        try:
            while len(self.blocks) > self._most:
                self.blocks.popitem(last=False)
        except KeyError:
            pass  # another thread emptied it first


class StoredScores:
    """A table in a file. Opening checks the header and the size; a block is checked when read."""

    def __init__(self, path: str, material: Material, cache: BlockCache) -> None:
        self.path = path
        self.material = material
        self.layout = layout_of(material)
        self._cache = cache
        self._token = object()  # in the cache's keys; `self` there would keep the file open
        self._side_size = side_size(material)
        self._side_blocks = _side_blocks(material)
        self._seek_lock = threading.Lock()
        if not os.path.isfile(path):
            raise TableFileError(f"{path}: not a regular file")
        try:
            self._file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        except OSError as error:
            raise TableFileError(f"{path}: {error.strerror}") from None
        weakref.finalize(self, os.close, self._file)
        self._orders, self._starts, self._checksums = self._read_head()

    def score(self, side: int, offset: int) -> int:
        block, within = divmod(
            _layout.packed_offset(self.layout, offset, self._orders[side]), PACKED_BLOCK
        )
        key = self._token, 2 * block + side
        scores = self._cache.blocks.get(key)
        if scores is None:
            scores = self._read_block(side, block)
            self._cache.add(key, scores)
        return scores[within]

    def whole(self, side: int, threads: int = 1) -> memoryview:
        read = partial(self._read_block, side)
        with Workers(threads) as workers:
            return _codec.unpack(self.layout, self._side_size, self._orders[side], read, workers)

    def check_blocks(self) -> None:
        for side in (WHITE, BLACK):
            for block in range(self._side_blocks):
                self._read_block(side, block)

    def damaged(self, cause: str) -> TableFileError:
        return TableFileError(f"{self.path}: {cause}; delete it and build it again")

    def _read_head(self) -> tuple[list[bytes], array[int], array[int]]:
        magic, version = _START.unpack(self._read(0, _START.size))
        if magic != _MAGIC:
            raise self.damaged("not a gamecore table")
        if version > VERSION:
            raise TableFileError(
                f"{self.path}: format version {version} is newer than this release reads "
                f"({VERSION}); upgrade gamecore"
            )
        if self._read(_START.size, _SHAPE.size) != _shape(self.material):
            raise self.damaged(f"its header is not that of {self.material.name}")
        size = _INDEX_START + 2 * self._side_blocks * _ENTRY.size
        head = self._read(0, size)
        if self._read(size, _CHECKSUM.size) != _CHECKSUM.pack(zlib.crc32(head)) or version < 1:
            raise self.damaged("its header fails the checksum")
        axes = self.layout.axes
        orders = [order[:axes] for order in _ORDERS.unpack_from(head, _INDEX_START - _ORDERS.size)]
        entries = array("I", head[_INDEX_START:])
        sizes = entries[::2]
        if (
            any(sorted(order) != [*range(axes)] for order in orders)
            or max(sizes) > 2 * PACKED_BLOCK
        ):
            raise self.damaged("its header holds impossible values")
        starts = array("q", accumulate(sizes, initial=size + _CHECKSUM.size))
        actual = os.fstat(self._file).st_size
        if actual != starts[-1]:
            raise self.damaged(f"it has {actual:,} bytes instead of {starts[-1]:,}")
        return orders, starts, entries[1::2]

    def _read_block(self, side: int, block: int) -> bytes:
        number = side * self._side_blocks + block
        start = self._starts[number]
        packed = self._read(start, self._starts[number + 1] - start)
        if zlib.crc32(packed) != self._checksums[number]:
            raise self.damaged(f"block {number} fails its checksum")
        if not hasattr(_per_thread, "decompress"):
            _per_thread.decompress = zstandard.ZstdDecompressor().decompress
        size = min(PACKED_BLOCK, self._side_size - block * PACKED_BLOCK)
        try:
            if zstandard.frame_content_size(packed) == size:
                scores: bytes = _per_thread.decompress(packed)
                return scores
        except zstandard.ZstdError:
            pass
        raise self.damaged(f"block {number} does not decompress")

    def _read(self, start: int, size: int) -> bytes:
        # Not mmap: a file cut short while it is mapped would crash the process.
        try:
            if hasattr(os, "pread"):
                data = os.pread(self._file, size, start)
            else:
                with self._seek_lock:
                    os.lseek(self._file, start, os.SEEK_SET)
                    data = os.read(self._file, size)
        except OSError as error:
            raise TableFileError(f"{self.path}: {error.strerror}") from None
        if len(data) != size:
            raise self.damaged("it is cut short")
        return data
