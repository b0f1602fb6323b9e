"""The two kinds of stored table: their files, how one is made, and what that costs."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from gamecore.endgame._chess.material import (
    MOST_MEN,
    MOST_MEN_UNASKED,
    MOST_MEN_ZEROING,
    Material,
    build_order,
    select,
)
from gamecore.endgame._store import costs
from gamecore.endgame._store.store import Progress, Store
from gamecore.errors import InputError

if TYPE_CHECKING:
    from gamecore.endgame._solve.zeroing_scores import ZeroingScores


class Format(ABC):
    name: str
    flags: str  # which the build command needs for it
    most_men: int

    @abstractmethod
    def paths(self, store: Store, material: Material) -> list[str]: ...

    @abstractmethod
    def check_headers(self, store: Store, material: Material) -> None:
        """Raises the error of a file that is there but not whole."""

    @abstractmethod
    def make(self, store: Store, material: Material, threads: int, progress: Progress) -> None: ...

    @abstractmethod
    def cost(self, material: Material, threads: int) -> costs.Cost: ...

    def is_stored(self, store: Store, material: Material) -> bool:
        return all(map(os.path.exists, self.paths(store, material)))


class _Gct(Format):
    name, flags, most_men = "gct", "", MOST_MEN
    cost = staticmethod(costs.of_mates)

    def paths(self, store: Store, material: Material) -> list[str]:
        return [store.path(material)]

    def check_headers(self, store: Store, material: Material) -> None:
        if store.is_stored(material):
            store.open(material)

    def make(self, store: Store, material: Material, threads: int, progress: Progress) -> None:
        store = Store(store.folder)  # which lets go of the smaller tables afterwards
        table = store.solve(material, threads, lambda name, share: progress(name, share * 0.6))
        store.write(table, threads)


class _Syzygy(Format):
    name, flags, most_men = "syzygy", " --format syzygy", MOST_MEN_ZEROING
    cost = staticmethod(costs.of_zeroing)

    def paths(self, store: Store, material: Material) -> list[str]:
        from gamecore.endgame._syzygy.header import DTZ, WDL, file_name

        return [os.path.join(store.folder, file_name(material, suffix)) for suffix in (WDL, DTZ)]

    def check_headers(self, store: Store, material: Material) -> None:
        for path in filter(os.path.exists, self.paths(store, material)):
            store.syzygy.open(material, os.path.splitext(path)[1])

    def make(self, store: Store, material: Material, threads: int, progress: Progress) -> None:
        from gamecore.endgame._syzygy.writing import write_ending

        shares = [0.0, 0.0]  # solving and writing take turns if there are sections

        def report(step: int, share: float) -> None:
            shares[step] = share
            progress(material.name, sum(shares) / 2)

        parts = self.parts(store, material, threads, lambda _, share: report(0, share))
        try:
            write_ending(store.folder, material, parts, threads, lambda share: report(1, share))
        except InputError:
            # Windows refuses to replace the file of a faster builder while someone reads it.
            if not self.is_stored(store, material):
                raise

    def parts(
        self, store: Store, material: Material, threads: int, progress: Progress
    ) -> Iterator[ZeroingScores]:
        if material.men <= MOST_MEN_UNASKED:
            return iter([store.zeroing(material, threads)])
        scratch = store.folder if costs.needs_scratch(material) else None
        return store.solve_zeroing(material, threads, progress, scratch)


GCT, SYZYGY = _Gct(), _Syzygy()
FORMATS = {GCT.name: GCT, SYZYGY.name: SYZYGY}


def format_named(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise InputError(f"format is {' or '.join(map(repr, FORMATS))}, not {name!r:.20}")
    return FORMATS[name]


def stored_tables(
    store: Store, format: str | None = None, endings: Sequence[str] = ()
) -> list[tuple[Material, Format]]:
    """Those with a file in the folder, or else these endings, each in every format that it has."""
    from gamecore.endgame._syzygy.header import MOST_MEN_READ

    if os.path.isfile(store.folder):
        raise InputError(f"{store.folder}: a file, not a folder of tables")
    kinds = [FORMATS[format]] if format else list(FORMATS.values())
    materials = select(endings, MOST_MEN if format == GCT.name else MOST_MEN_READ)
    if not endings and os.path.isdir(store.folder):
        for name in {name.partition(".")[0] for name in os.listdir(store.folder)}:
            with suppress(InputError):
                materials += select(name, MOST_MEN_READ) if name.startswith("K") else []
        materials = sorted(set(materials), key=build_order)
    found = []
    for material in materials:
        possible = [kind for kind in kinds if kind is SYZYGY or material.men <= kind.most_men]
        there = [kind for kind in possible if any(map(os.path.exists, kind.paths(store, material)))]
        found += [(material, kind) for kind in there or possible[: bool(endings)]]
    return found
