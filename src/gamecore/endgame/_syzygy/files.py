"""An open Syzygy file."""

from __future__ import annotations

from collections.abc import Iterator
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
