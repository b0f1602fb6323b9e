"""Finds and opens Syzygy files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from gamecore.endgame._chess.material import Material
from gamecore.endgame._errors import TableFileError
from gamecore.endgame._storage.reading import BlockCache, OpenFiles
from gamecore.endgame._storage.syzygy import header


class SyzygyFile:
    """A file whose header and length are checked. Its data is read only when asked for."""

    def __init__(
        self, path: str, material: Material, suffix: str, files: OpenFiles, cache: BlockCache
    ) -> None:
        self.path, self.material, self.suffix, self.cache = path, material, suffix, cache
        self.size = files.size(path)
        files.forget(path)  # it may have been replaced since it was last read
        self.read = partial(files.read, path)
        with self.naming_faults():
            self.sections = header.parse(self.read, self.size, material, suffix)

    def damaged(self, cause: object) -> TableFileError:
        return TableFileError(f"{self.path}: {cause}; delete it, and build or download it again")

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        try:
            yield
        except header.FormatError as error:
            raise self.damaged(error) from None


class SyzygyFiles:
    """The files of canonical endings in some folders, of which the first to have one wins."""

    def __init__(
        self, folders: Callable[[], list[str]], files: OpenFiles, cache: BlockCache
    ) -> None:
        self.folders, self._files, self._cache = folders, files, cache

    def path(self, material: Material, suffix: str) -> str | None:
        name = header.file_name(material, suffix)
        paths = (os.path.join(folder, name) for folder in self.folders())
        return next(filter(os.path.exists, paths), None)

    def open(self, material: Material, suffix: str) -> SyzygyFile:
        path = self.path(material, suffix)
        if path is None:
            raise TableFileError(f"{header.file_name(material, suffix)}: no such file")
        return SyzygyFile(path, material, suffix, self._files, self._cache)

    def close(self) -> None:
        self._files.close()
