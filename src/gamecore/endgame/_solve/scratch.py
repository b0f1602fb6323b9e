"""Data that the DTZ solver sets aside, in memory or, if it is given a folder, in scratch files.

The system removes the files when they are closed, so not even a killed process leaves them behind.
"""

from __future__ import annotations

import io
import threading
import weakref
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import allocate
from gamecore.errors import InputError

_BATCH_BYTES = 1 << 22  # about how much of a journal is read back at once
_TRANSFER_BYTES = 1 << 26  # the most that is read or written at once, so that Ctrl-C is felt


class _ScratchFile:
    """Bytes at given offsets, in a temporary file in `folder`, or in memory if there is none."""

    def __init__(self, folder: str | None) -> None:
        import tempfile  # here, since it would slow the start of a probe

        self._folder = folder
        try:
            self._file: IO[bytes] = tempfile.TemporaryFile(dir=folder) if folder else io.BytesIO()  # noqa: SIM115
        except OSError as error:
            raise self._refusal(error) from error
        weakref.finalize(self, self._file.close)

    def write(self, start: int, data: bytes | memoryview) -> None:
        try:
            self._file.seek(start)
            for at in range(0, len(data), _TRANSFER_BYTES):
                self._file.write(data[at : at + _TRANSFER_BYTES])
            self._file.flush()
        except OSError as error:
            raise self._refusal(error) from error

    def read(self, start: int, data: memoryview) -> memoryview:
        """Fill `data` with the bytes from offset `start`, and return it."""
        self._file.seek(start)
        for at in range(0, len(data), _TRANSFER_BYTES):
            piece = data[at : at + _TRANSFER_BYTES]
            if self._file.readinto(piece) != len(piece):  # type: ignore[attr-defined]
                raise InputError(f"{self._folder}: a scratch file is cut short")
        return data

    def _refusal(self, error: OSError) -> InputError:
        return InputError(f"{self._folder}: cannot write a scratch file: {error.strerror}")


class SpillBuffer:
    """An array of scores, 0 at first, that is kept on disk between uses if there is a folder."""

    def __init__(self, layout: Layout, folder: str | None) -> None:
        self.layout = layout
        self._folder = folder
        self._kept: memoryview | _ScratchFile | None = None

    def take(self) -> memoryview:
        """Return the scores in memory. Changes are sure to last only if they are `put` back."""
        if isinstance(self._kept, _ScratchFile):
            return self._kept.read(0, allocate(self.layout.positions))
        return allocate(self.layout.positions) if self._kept is None else self._kept

    def put(self, scores: memoryview) -> None:
        """Keep these scores for the next `take`."""
        if not self._folder:
            self._kept = scores
            return
        if not isinstance(self._kept, _ScratchFile):
            self._kept = _ScratchFile(self._folder)
        self._kept.write(0, scores)


class Journal:
    """The solver's records (journal.pxd) for each side to move, in the order in which they came.

    Any thread may add records. Whoever runs the solver must call `check` after each kernel call,
    since records are missing if one of those additions failed.
    """

    def __init__(self, folder: str | None) -> None:
        self.on_disk = bool(folder)
        self._folder = folder
        self._files: dict[int, _ScratchFile] = {}
        self._cuts = [0], [0]  # by side: the offsets at which batches of whole records start
        self._sizes = [0, 0]
        self._lock = threading.Lock()
        self.errors: list[BaseException] = []  # left here by the kernel, which cannot raise

    def add(self, side: int, records: bytes) -> None:
        """Append whole records for one side to move."""
        with self._lock:
            if side not in self._files:
                self._files[side] = _ScratchFile(self._folder)
            if self._sizes[side] - self._cuts[side][-1] >= _BATCH_BYTES:
                self._cuts[side].append(self._sizes[side])
            self._files[side].write(self._sizes[side], records)
            self._sizes[side] += len(records)

    def check(self) -> None:
        """Raise the first error that the kernel met while it was adding records."""
        if self.errors:
            raise self.errors[0]

    def batches(self, side: int) -> Iterator[memoryview]:
        """Yield one side's records in order. Each batch overwrites the buffer of the one before."""
        cuts = [*self._cuts[side], self._sizes[side]] if self._sizes[side] else []
        room = allocate(max((stop - start for start, stop in pairwise(cuts)), default=0))
        for start, stop in pairwise(cuts):
            with self._lock:
                batch = self._files[side].read(start, room[: stop - start])
            yield batch
