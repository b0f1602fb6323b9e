"""Finds an ending's table: in memory, in the folder, or by making it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from gamecore.endgame._chess.material import MOST_MEN_UNASKED, Material, children
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import MemoryScores, layout_of
from gamecore.endgame._solve import depth_to_mate
from gamecore.endgame._storage.reading import BlockCache, OpenFiles
from gamecore.errors import InputError

if TYPE_CHECKING:
    from gamecore.endgame._storage.gct.table_file import StoredScores

SUFFIX = ".gct"
CACHE_MEGABYTES = 256
Folder = str | os.PathLike[str] | None
# Gets an ending's name and the share of its work that is done, from 0 to 1.
Progress = Callable[[str, float], object]

_making = threading.RLock()


def _forget_lock() -> None:
    # A fork copies the lock but not the thread that may hold it.
    global _making
    _making = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_lock)


def no_progress(name: str, share: float) -> None:
    """The progress function of callers who give none."""


class Store:
    """Tables of canonical endings. With `keep`, those that it makes are also written if it can."""

    def __init__(
        self, folder: Folder = None, cache_megabytes: float = CACHE_MEGABYTES, keep: bool = False
    ) -> None:
        self.chosen_folder = os.path.abspath(os.path.expanduser(folder)) if folder else None
        self.files = OpenFiles()
        self.cache = BlockCache(int(cache_megabytes * 2**20))
        self._keep = keep
        self._tables: dict[Material, MemoryScores | StoredScores] = {}

    @property
    def folder(self) -> str:
        if named := self.chosen_folder or os.environ.get("GAMECORE_TABLES"):
            return os.path.abspath(os.path.expanduser(named))
        import platformdirs

        with suppress(RuntimeError, KeyError):
            cache = platformdirs.user_cache_dir("gamecore", appauthor=False)
            if os.path.isabs(cache):
                return os.path.join(cache, "tables")
        raise InputError("there is no home folder for tables: name a folder in GAMECORE_TABLES")

    def path(self, material: Material) -> str:
        return os.path.join(self.folder, material.name + SUFFIX)

    def is_stored(self, material: Material) -> bool:
        with suppress(InputError):
            return os.path.exists(self.path(material))
        return False

    def open(self, material: Material) -> StoredScores:
        from gamecore.endgame._storage.gct.table_file import StoredScores

        if not self.is_stored(material):
            where = f' --dir "{self.chosen_folder}"' if self.chosen_folder else ""
            raise MissingTableError(
                f"the table {material.name} is not built: "
                f"run `gamecore endgame build {material.name}{where}`",
                material.name,
            )
        return StoredScores(self.path(material), material, self.files, self.cache)

    def find(
        self, material: Material, threads: int = 1, progress: Progress = no_progress
    ) -> MemoryScores | StoredScores:
        if table := self._tables.get(material):
            return table
        with _making:
            if material not in self._tables:
                if material.men > MOST_MEN_UNASKED or self.is_stored(material):
                    self._tables[material] = self.open(material)
                else:
                    made = self.solve(material, threads, progress)
                    if self._keep and material.men > 2:
                        with suppress(InputError):
                            self.write(made, threads)
            return self._tables[material]

    def solve(
        self, material: Material, threads: int, progress: Progress, layout: Layout | None = None
    ) -> MemoryScores:
        """Make a table afresh from its children. A small one is then held for later use."""
        needed = {child: self.find(child, threads, progress) for child in children(material)}
        table = depth_to_mate.solve(
            layout or layout_of(material.indexed),
            lambda child, side: (needed[child].layout, needed[child].whole(side, threads)),
            threads,
            partial(progress, material.name) if material.men > 2 else lambda _: None,
        )
        if material.men <= MOST_MEN_UNASKED:
            self._tables[material] = table
        return table

    def close(self) -> None:
        self._tables = {}
        self.files.close()
        self.cache.blocks.clear()

    def create_folder(self) -> None:
        try:
            os.makedirs(self.folder, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot make the folder: {error.strerror}") from None
        if not os.access(self.folder, os.W_OK):
            raise InputError(f"{self.folder}: the folder is read-only")

    def write(self, table: MemoryScores, threads: int) -> None:
        from gamecore.endgame._storage.gct.table_file import write_table

        self.create_folder()
        try:
            write_table(self.path(table.material), table, threads)
        except InputError:
            # Windows refuses to replace the file of a faster builder while someone reads it.
            if not self.is_stored(table.material):
                raise
