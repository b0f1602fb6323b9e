"""Writes and opens the files of docs/solution-format.md."""

import json
import os
import stat
import struct
import threading
import weakref
import zlib
from collections import Counter
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from gamecore._writing import write_file
from gamecore.errors import InputError
from gamecore.graph._table.table import LEAST, MOST, SEGMENT_KEYS, Codes, Keys, Segment, Table

FilePath = str | os.PathLike[str]

SUFFIX = ".gcs"
_MAGIC = b"\x89GCS\r\n\x1a\n"
_VERSION = 1
_HEAD = struct.Struct("<8sIII")  # magic, version, length of the description, segments
_ENTRY = struct.Struct("<qqIII")  # first key, last key, keys, length, checksum
_CHECKSUM = struct.Struct("<I")
_CACHED_SEGMENTS = 256
# Counts are stored only where they add little to the file.
_POSITIONS_PER_COUNT = 200


class Game(NamedTuple):
    """What a table says of its game, beyond the values."""

    start: int | None
    misere: bool = False
    folded: bool = False  # solved with canonical=
    batch: bool = False  # solved with solve_batch
    unsigned: bool = False  # keys are positions less 2**63


def write(path: FilePath, table: Table, game: Game) -> None:
    _require_path(path)
    facts = game._asdict()
    if len(table.counts()) * _POSITIONS_PER_COUNT <= table.size:
        facts["counts"] = sorted(table.counts().items())
    description = json.dumps(facts, separators=(",", ":")).encode()
    head = bytearray(_HEAD.pack(_MAGIC, _VERSION, len(description), len(table.segments)))
    head += description
    for segment in table.segments:
        data = segment.data()
        head += _ENTRY.pack(segment.first, segment.last, segment.size, len(data), zlib.crc32(data))
    head += _CHECKSUM.pack(zlib.crc32(head))
    write_file(path, chain([bytes(head)], (segment.data() for segment in table.segments)))


def is_solution(path: FilePath) -> bool:
    try:
        return os.path.isfile(path) and _File(path).read(0, len(_MAGIC)) == _MAGIC
    except InputError:
        return False


def read(path: FilePath) -> tuple[Table, Game]:
    """Reads only the head. The file stays open for as long as the table lives."""
    file = _File(path)
    head = file.read(0, _HEAD.size)
    if not head.startswith(_MAGIC):
        raise InputError(f"{file.name}: not a saved solution")
    if len(head) < _HEAD.size:
        raise file.damaged("it is cut short")
    _, version, length, count = _HEAD.unpack(head)
    if version != _VERSION:
        raise InputError(f"{file.name}: format {version} is damaged or needs a later gamecore")
    offset = _HEAD.size + length + count * _ENTRY.size + _CHECKSUM.size
    if offset > file.size:
        raise file.damaged("it is cut short")
    whole = file.read(0, offset)
    head = whole[: -_CHECKSUM.size]
    if _CHECKSUM.pack(zlib.crc32(head)) != whole[len(head) :]:
        raise file.damaged("its head fails the checksum")
    fetch = lru_cache(_CACHED_SEGMENTS)(partial(_checked_segment, file))
    segments: list[Segment] = []
    for first, last, size, extent, checksum in _ENTRY.iter_unpack(head[_HEAD.size + length :]):
        if not 0 < size <= SEGMENT_KEYS or (segments and first <= segments[-1].last):
            raise file.damaged("its directory is malformed")
        data = partial(fetch, offset, extent, checksum)
        segments.append(_StoredSegment(first, last, size, data, file))
        offset += extent
    if offset != file.size:
        raise file.damaged("it is cut short" if offset > file.size else "it is too long")
    try:
        facts = json.loads(head[_HEAD.size :][:length])
        start, *flags = (facts[name] for name in Game._fields)
        game = Game(None if start is None else int(start), *map(bool, flags))
        counts = Counter({int(code): int(number) for code, number in facts.get("counts", ())})
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise file.damaged("its description is malformed") from None
    return Table(segments, counts or None), game


class _File:
    def __init__(self, path: FilePath) -> None:
        self.name = _require_path(path)
        try:
            # Opening a pipe could wait for ever.
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise InputError(f"{self.name}: a saved solution must be a plain file")
            self._file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise self._unreadable(error) from error
        weakref.finalize(self, self._file.close)
        self.size = os.fstat(self._file.fileno()).st_size
        self._lock = threading.Lock()

    def read(self, offset: int, length: int) -> bytes:
        try:
            if hasattr(os, "pread"):  # forked processes share a file's position
                return os.pread(self._file.fileno(), length, offset)
            with self._lock:
                self._file.seek(offset)
                return self._file.read(length)
        except OSError as error:
            raise self._unreadable(error) from error

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.name}: the saved solution is damaged: {cause}")

    def _unreadable(self, error: OSError) -> InputError:
        return InputError(f"{self.name}: cannot read: {error.strerror}")


class _StoredSegment(Segment):
    __slots__ = ("_fetch", "_file")

    def __init__(
        self, first: int, last: int, size: int, fetch: "partial[bytes]", file: _File
    ) -> None:
        super().__init__(first, last, size, b"")
        self._fetch, self._file = fetch, file

    def data(self) -> bytes:
        return self._fetch()

    def entries(self, low: int = LEAST, high: int = MOST) -> tuple[Keys, Codes]:
        data = self.data()
        try:
            keys, codes = Segment(self.first, self.last, self.size, data).entries(low, high)
        except ValueError:
            raise self._file.damaged("a segment is malformed") from None
        if (low, high) == (LEAST, MOST) and len(keys) != self.size:
            raise self._file.damaged("a segment is malformed")
        return keys, codes


def _checked_segment(file: _File, offset: int, length: int, checksum: int) -> bytes:
    data = file.read(offset, length)
    if zlib.crc32(data) != checksum:
        raise file.damaged(f"the segment at byte {offset:,} fails its checksum")
    return data


def _require_path(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not a {type(path).__name__}")
    return os.fspath(path)
