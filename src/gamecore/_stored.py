"""Reads blocks of stored files, and never mixes those of one file with those of its successor.

Files are read, not mapped, since a mapped file that is cut short would crash the process.
"""

from __future__ import annotations

import os
import stat
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable

from gamecore.errors import InputError

_MOST_OPEN = 256


class StoredFile:
    """One version of a file: what `path` held when it was first opened.

    The file is known by its identity: its device, inode, size and time of writing. Its descriptor
    may be closed at any time. The next read then opens the path again, and refuses what it finds
    if that is another file. A subclass chooses the class and the wording of the errors.
    """

    error: type[InputError] = InputError

    def __init__(self, path: str, pool: FilePool | None = None) -> None:
        self.path, self.pool = path, pool or FilePool()
        self.absolute_path = os.path.abspath(path)  # The working directory may change.
        self._closer: weakref.finalize[[int], StoredFile] | None = None
        try:
            with self.pool.lock():
                status = os.fstat(self._opened())
        except OSError as error:
            raise self._unreadable(error) from None
        self.size, self.identity = status.st_size, _identity(status)

    def read(self, start: int, size: int) -> bytes:
        """Return exactly `size` bytes from `start`.

        The identity is checked after the read, so that a write during it is noticed too.
        """
        data, changed = self._read(start, size, identify=True)
        if changed:
            raise self.fault("it has changed since it was opened")
        if len(data) != size:
            raise self.damaged("it is cut short")
        return data

    def read_checked(self, start: int, size: int, checksum: int, place: str) -> bytes:
        """Return a block whose CRC-32 is known. Messages call it `place`.

        A block with the right checksum is right even if the file has been replaced by a copy, so
        the identity is looked at only after a mismatch.
        """
        from zlib import crc32  # At the top, this would slow the start of scripts/sah.py.

        data, _ = self._read(start, size, identify=False)
        if len(data) != size or crc32(data) != checksum:
            self.read(start, size)  # This raises if the file has changed, which is no damage.
            raise self.damaged(f"{place} fails its checksum")
        return data

    def damaged(self, cause: object) -> InputError:
        return self.fault(f"it is damaged: {cause}")

    def fault(self, message: str) -> InputError:
        """Return the error to raise, and close the pool's files so that they can be replaced."""
        self.pool.abandon()
        return self.error(f"{self.path}: {message}")

    def close(self) -> None:
        with self.pool.lock():
            self._close()

    def _read(self, start: int, size: int, identify: bool) -> tuple[bytes, bool]:
        try:
            with self.pool.lock():
                descriptor = self._opened()
                # Forked processes share a descriptor's position, which pread leaves alone.
                if hasattr(os, "pread"):
                    data = os.pread(descriptor, size, start)
                else:
                    os.lseek(descriptor, start, os.SEEK_SET)
                    data = os.read(descriptor, size)
                return data, identify and _identity(os.fstat(descriptor)) != self.identity
        except OSError as error:
            raise self._unreadable(error) from None

    def _opened(self) -> int:
        """Return the descriptor, which is valid while the caller holds the pool's lock."""
        if self._closer is None:
            # Opening a pipe could wait for ever.
            if not stat.S_ISREG(os.stat(self.absolute_path).st_mode):
                raise OSError(0, "not a regular file")
            self.pool.admit(self)
            flags = os.O_RDONLY | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self.absolute_path, flags)
            self._closer = weakref.finalize(self, os.close, self._descriptor)
            self._closer.atexit = False  # Another exit handler may still read.
        return self._descriptor

    def _close(self) -> None:
        closer, self._closer = self._closer, None
        if closer is not None:
            closer()

    def _unreadable(self, error: OSError) -> InputError:
        return self.fault(f"cannot read: {error.strerror}")


class FilePool:
    """Files that share a limit on open descriptors. At the limit, the oldest is closed."""

    def __init__(self) -> None:
        self._files = weakref.WeakValueDictionary[int, StoredFile]()
        self._listeners: list[weakref.WeakMethod[Callable[[], None]]] = []
        self._lock, self._process = threading.Lock(), os.getpid()

    def on_fault(self, forget: Callable[[], None]) -> None:
        """Have the method `forget` called after a fault, to drop what was read from the files."""
        self._listeners.append(weakref.WeakMethod(forget))

    def abandon(self) -> None:
        """Close all files, not only the faulty one: tables are often replaced in sets."""
        self.close()
        for listener in self._listeners:
            if forget := listener():
                forget()

    def close(self) -> None:
        with self.lock():
            self._close_down_to(0)

    def admit(self, file: StoredFile) -> None:
        """Make room for a file that is about to be opened. The caller holds the lock."""
        allowed = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
        most = min(_MOST_OPEN, max(1, allowed // 4)) if allowed > 0 else _MOST_OPEN
        self._close_down_to(most - 1)
        self._files[id(file)] = file

    def lock(self) -> threading.Lock:
        # A fork copies the lock but not the thread that holds it, so the child needs a new one.
        if self._process != os.getpid():
            self._lock, self._process = threading.Lock(), os.getpid()
        return self._lock

    def _close_down_to(self, count: int) -> None:
        if len(self._files) > count:
            files = list(self._files.values())
            for file in files[: max(0, len(files) - count)]:
                del self._files[id(file)]
                file._close()


class BlockCache:
    """A first-in, first-out cache of unpacked blocks, of at most `size` bytes.

    Each operation on the dictionary is atomic, so threads need no lock.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.blocks: OrderedDict[Hashable, bytes] = OrderedDict()
        self._largest = 1

    def add(self, key: Hashable, block: bytes) -> None:
        self.blocks[key] = block
        self._largest = max(self._largest, len(block))
        try:
            while len(self.blocks) * self._largest > self.size:
                self.blocks.popitem(last=False)
        except KeyError:
            pass  # Another thread emptied it first.


def _identity(status: os.stat_result) -> tuple[int, int, int, int]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
