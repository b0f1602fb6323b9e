"""Reads pieces of stored tables, with bounds on open files and on the memory that is kept."""

from __future__ import annotations

import os
import threading
import weakref
from collections import OrderedDict
from collections.abc import Hashable

from gamecore.endgame._errors import TableFileError

_MOST_OPEN = 256


def damaged(path: str, cause: str) -> TableFileError:
    return TableFileError(f"{path}: {cause}; delete it and build it again")


class OpenFiles:
    """Keeps the latest files open. Not mmap: a file cut short while mapped would be a crash."""

    def __init__(self) -> None:
        self._descriptors: dict[str, int] = {}
        self._lock = threading.Lock()
        self._process = os.getpid()
        weakref.finalize(self, _close_all, self._descriptors)

    def size(self, path: str) -> int:
        if not os.path.isfile(path):
            raise TableFileError(f"{path}: not a regular file")
        return os.path.getsize(path)

    def read(self, path: str, start: int, size: int) -> bytes:
        try:
            with self._own_lock():
                file = self._descriptors.get(path) or self._open(path)
                if hasattr(os, "pread"):
                    data = os.pread(file, size, start)
                else:
                    os.lseek(file, start, os.SEEK_SET)
                    data = os.read(file, size)
        except OSError as error:
            raise TableFileError(f"{path}: {error.strerror}") from None
        if len(data) != size:
            raise damaged(path, "it is cut short")
        return data

    def forget(self, path: str) -> None:
        with self._own_lock():
            if path in self._descriptors:
                os.close(self._descriptors.pop(path))

    def close(self) -> None:
        with self._own_lock():
            _close_all(self._descriptors)

    def _own_lock(self) -> threading.Lock:
        if self._process != os.getpid():  # a fork copies the lock, but not the thread that holds it
            self._lock, self._process = threading.Lock(), os.getpid()
        return self._lock

    def _open(self, path: str) -> int:
        if path not in self._descriptors:
            allowed = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
            most = min(_MOST_OPEN, max(1, allowed // 4)) if allowed > 0 else _MOST_OPEN
            while len(self._descriptors) >= most:
                os.close(self._descriptors.pop(next(iter(self._descriptors))))
            self._descriptors[path] = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        return self._descriptors[path]


def _close_all(descriptors: dict[str, int]) -> None:
    while descriptors:
        os.close(descriptors.popitem()[1])


class BlockCache:
    """Blocks of tables, oldest out first. Each step is atomic, so threads need no lock."""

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
            pass  # another thread emptied it first
