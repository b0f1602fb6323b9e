"""Writes and opens the files of docs/solution-format.md."""

import json
import os
import struct
import weakref
import zlib
from collections import Counter
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from gamecore._stored import StoredFile
from gamecore._writing import WholeFile
from gamecore.errors import InputError
from gamecore.graph._nodes.digraph import Codes
from gamecore.graph._nodes.index import LEAST, MOST, Keys
from gamecore.graph._values.table import SEGMENT_KEYS, PackedTable, Segment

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
_OPEN_FILES_ARE_LOCKED = os.name == "nt"  # Windows cannot replace a file that is open.
_loaded = weakref.WeakValueDictionary[int, "_File"]()


class Description(NamedTuple):
    """What a table says of its description, beyond the values."""

    start: int | None
    misere: bool = False
    folded: bool = False  # The positions are canonical forms.
    batch: bool = False  # The rules were those of solve_batch.
    unsigned: bool = False  # Each key is its position less 2**63.


def write(path: FilePath, table: PackedTable, description: Description) -> None:
    _require_path(path)
    facts = description._asdict()
    if len(table.counts()) * _POSITIONS_PER_COUNT <= table.size:
        facts["counts"] = sorted(table.counts().items())
    text = json.dumps(facts, separators=(",", ":")).encode()
    head = bytearray(_HEAD.pack(_MAGIC, _VERSION, len(text), len(table.segments)))
    head += text
    for segment in table.segments:
        data = segment.data()
        head += _ENTRY.pack(segment.first, segment.last, segment.size, len(data), zlib.crc32(data))
    head += _CHECKSUM.pack(zlib.crc32(head))
    with WholeFile(path) as file:
        file.write(head)
        for segment in table.segments:
            file.write(segment.data())
        if _OPEN_FILES_ARE_LOCKED:
            _release(path)


def is_solution(path: FilePath) -> bool:
    try:
        return _File(path).read(0, len(_MAGIC)) == _MAGIC
    except InputError:
        return False


def close_file(table: PackedTable) -> None:
    """Let go of the file that the table was read from, if any. A later read opens it again."""
    if table.segments and isinstance(first := table.segments[0], _StoredSegment):
        first.file.close()


def read(path: FilePath) -> tuple[PackedTable, Description]:
    """Read only the head. The file stays open until the table is closed or collected."""
    file = _File(path)
    head = file.read(0, min(_HEAD.size, file.size))
    if not head.startswith(_MAGIC):
        raise file.fault("not a saved solution")
    if len(head) < _HEAD.size:
        raise file.damaged("it is cut short")
    _, version, length, count = _HEAD.unpack(head)
    if version != _VERSION:
        raise file.fault(f"format {version} is damaged or needs a later gamecore")
    offset = _HEAD.size + length + count * _ENTRY.size + _CHECKSUM.size
    if offset > file.size:
        raise file.damaged("it is cut short")
    whole = file.read(0, offset)
    head = whole[: -_CHECKSUM.size]
    if _CHECKSUM.pack(zlib.crc32(head)) != whole[len(head) :]:
        raise file.damaged("its head fails the checksum")
    fetch = lru_cache(_CACHED_SEGMENTS)(file.segment)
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
        start, *flags = (facts[name] for name in Description._fields)
        description = Description(None if start is None else int(start), *map(bool, flags))
        counts = Counter({int(code): int(number) for code, number in facts.get("counts", ())})
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise file.damaged("its description is malformed") from None
    return PackedTable(segments, counts or None), description


class _File(StoredFile):
    def __init__(self, path: FilePath) -> None:
        super().__init__(_require_path(path))
        _loaded[id(self)] = self

    def damaged(self, cause: object) -> InputError:
        return self.fault(f"the saved solution is damaged: {cause}")

    def segment(self, offset: int, length: int, checksum: int) -> bytes:
        return self.read_checked(offset, length, checksum, f"the segment at byte {offset:,}")


class _StoredSegment(Segment):
    """A segment that is read from its file when it is needed, and may turn out to be damaged."""

    __slots__ = ("_fetch", "file")

    def __init__(
        self, first: int, last: int, size: int, fetch: "partial[bytes]", file: _File
    ) -> None:
        super().__init__(first, last, size, b"")
        self._fetch, self.file = fetch, file

    def data(self) -> bytes:
        return self._fetch()

    def entries(self, low: int = LEAST, high: int = MOST) -> tuple[Keys, Codes]:
        data = self.data()
        try:
            keys, codes = Segment(self.first, self.last, self.size, data).entries(low, high)
        except ValueError:
            raise self.file.damaged("a segment is malformed") from None
        if (low, high) == (LEAST, MOST) and len(keys) != self.size:
            raise self.file.damaged("a segment is malformed")
        return keys, codes


def _release(path: FilePath) -> None:
    """Close the file at `path` in every solution that was loaded from it."""
    for reference in _loaded.valuerefs():
        with suppress(OSError):
            if (file := reference()) and os.path.samefile(file.absolute_path, path):
                file.close()


def _require_path(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not a {type(path).__name__}")
    return os.fspath(path)
