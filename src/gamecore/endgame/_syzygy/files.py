"""Finds and opens Syzygy files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gamecore._stored import BlockCache, FilePool, StoredFile
from gamecore.endgame._chess.material import Material
from gamecore.endgame._errors import TableFileError
from gamecore.endgame._syzygy import header
from gamecore.errors import InputError


class SyzygyFile(StoredFile):
    """A file whose header and length are checked. Its data is read only when asked for."""

    error = TableFileError

    def __init__(
        self, path: str, material: Material, suffix: str, pool: FilePool, cache: BlockCache
    ) -> None:
        super().__init__(path, pool)
        self.material, self.suffix, self.cache = material, suffix, cache
        with self.naming_faults():
            self.sections = header.parse(self.read, self.size, material, suffix)

    def damaged(self, cause: object) -> InputError:
        return self.fault(f"{cause}; delete it, and build or download it again")

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        try:
            yield
        except header.FormatError as error:
            raise self.damaged(error) from None


class SyzygyFiles:
    """The files of canonical endings in some folders, of which the first to have one wins."""

    def __init__(self, folders: Callable[[], list[str]], pool: FilePool, cache: BlockCache) -> None:
        self.folders, self._pool, self._cache = folders, pool, cache

    def path(self, material: Material, suffix: str) -> str | None:
        name = header.file_name(material, suffix)
        paths = (os.path.join(folder, name) for folder in self.folders())
        return next(filter(os.path.exists, paths), None)

    def open(self, material: Material, suffix: str) -> SyzygyFile:
        path = self.path(material, suffix)
        if path is None:
            raise TableFileError(f"{header.file_name(material, suffix)}: no such file")
        return SyzygyFile(path, material, suffix, self._pool, self._cache)
