"""The sources of values that the prober asks: tables of depth to mate and of distance to zeroing.

A source finds the table for a position's men, in a file or in memory, and keeps it at hand for
the next probe. Tables hold only one colouring of each ending, so a probe may swap the colours.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from gamecore.endgame._chess.material import MOST_MEN, MOST_MEN_UNASKED, Material, with_descendants
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError, TableFileError
from gamecore.endgame._index.memory import MemoryScores
from gamecore.endgame._index.score import DRAW_SCORE, PLIES_ALLOWED, VALUES, value_before
from gamecore.endgame._probe.ruling import (
    BLESSED_LOSS,
    CURSED_WIN,
    DRAW,
    LOSS,
    MATED_SCORE,
    MAYBE_WIN,
    OPPOSITE,
    WIN,
    MoveRuling,
    is_mated,
    move_key,
    plies_left,
)
from gamecore.endgame._store.store import Store
from gamecore.errors import InputError
from gamecore.value import Value

# scripts/sah.py loads this module and reads no file, so the readers are imported on first use.
if TYPE_CHECKING:
    from gamecore.endgame._gct.table_file import StoredScores
    from gamecore.endgame._probe.search import Search

_Answer = TypeVar("_Answer")
_BY_WDL = {-2: LOSS, -1: BLESSED_LOSS, 0: DRAW, 1: CURSED_WIN, 2: WIN}
_value_before = cache(value_before)


class Source(Protocol):
    """What the prober needs from anything that knows the values of positions."""

    def covers(self, ending: Material) -> bool:
        """Return whether it is worth asking about positions of this canonical ending."""

    def category(self, position: Position, rule: bool) -> str | None:
        """Return the category for the side to move, under the fifty-move rule or without it.

        A bound is a category too: MAYBE_WIN is at least a draw, and MAYBE_LOSS at most one. A
        source that knows nothing returns None, or raises MissingTableError to name a remedy.
        """

    def forget(self) -> None:
        """Drop whatever came from files, since they have been closed or may have changed."""


class DtmSource:
    """Depths to mate, from .gct files or from tables made in memory.

    It answers in scores: the bytes of _index/score.pxd, of which the higher is the better.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        # For each material key: the table, and whether the colours are swapped in it.
        self._tables: dict[int, tuple[MemoryScores | StoredScores, bool]] = {}

    def covers(self, ending: Material) -> bool:
        small = ending.men <= MOST_MEN_UNASKED
        return small or (ending.men <= MOST_MEN and self._store.is_stored(ending))

    def category(self, position: Position, rule: bool) -> str | None:
        if position.man_count > MOST_MEN:
            return LOSS if is_mated(position) else None
        try:
            score = self.score(position)
        except MissingTableError:
            if is_mated(position):
                return LOSS
            raise
        if (plies := VALUES[score].plies) is None:
            return DRAW
        # The winner zeroes the clock with the mate at the latest, and at the earliest next ply.
        category = _by_clock(position, min(plies, 1), plies) if rule else WIN
        return category if score > DRAW_SCORE else OPPOSITE[category]

    def forget(self) -> None:
        self._tables = {}

    def score(self, position: Position, retried: bool = False) -> int:
        # This is the first step of `_table_for`, since a call would show in a probe's time.
        found = None if position.can_castle else self._tables.get(position.material_key)
        table, swapped = found or self._table_for(position)
        if position.en_passant is not None:
            # The tables know no en passant right, but one move ahead it is gone.
            return VALUES.index(value_before(min(self._replies(position).values())))
        side = position.white_to_move == swapped  # 0 if the table's White is to move
        try:
            return table.score(side, table.layout.offset(position, swapped))
        except TableFileError:
            if retried:
                raise
            return retry(partial(self.score, retried=True), position)

    def move_values(self, position: Position) -> dict[str, Value]:
        """Return each move's value for the mover, best first."""
        replies = self._replies(position)
        ranked = sorted(replies, key=lambda move: move_key(move, score=replies[move], by_uci=True))
        return {move: _value_before(replies[move]) for move in ranked}

    def best_moves(self, position: Position) -> list[str]:
        replies = self._replies(position)
        best = min(replies.values(), default=None)
        return sorted(move for move, score in replies.items() if score == best)

    def line(self, position: Position) -> list[str]:
        """Return best play up to the mate, in UCI."""
        line = []
        for _ in range(VALUES[self.score(position)].plies or 0):
            line.append(self.best_moves(position)[0])
            position = position.after(line[-1])
        return line

    def store_tables(self) -> None:
        """Write the tables that probes have made in memory, if the folder allows it."""
        tables = [table for table, _ in list(self._tables.values())]  # another thread may add one
        made = [table.material for table in tables if isinstance(table, MemoryScores)]
        with suppress(InputError):
            for material in with_descendants(made):
                if material.men > 2 and not self._store.is_stored(material):
                    table = self._store.find(material)
                    if isinstance(table, MemoryScores):
                        self._store.write(table, 1)

    def _replies(self, position: Position) -> dict[str, int]:
        """Return the opponent's score after each legal move."""
        self._table_for(position)  # so that an error speaks of this position, not of a later one
        return {move: self.score(after) for move, after in position.successors().items()}

    def _table_for(self, position: Position) -> tuple[MemoryScores | StoredScores, bool]:
        found = self._tables.get(position.material_key)
        if found is None or position.can_castle:
            material = _material_of(position, MOST_MEN)
            found = self._store.find(material.canonical), material != material.canonical
            self._tables[position.material_key] = found
        return found


class DtzSource:
    """WDL values and distances to zeroing, from Syzygy files or from tables made in memory.

    A file may round a distance down by a ply. With `exact`, the tables of three and four men are
    made even where files have them, and larger endings are left to other sources.
    """

    def __init__(self, store: Store, exact: bool = False) -> None:
        self._store, self._exact = store, exact

    @cached_property
    def _search(self) -> Search:
        from gamecore.endgame._probe.search import Search

        # A method of ours would make a cycle, and keep the files open until the collector runs.
        return Search(partial(_find_table, self._store, self._exact))

    @cached_property
    def wdl(self) -> Callable[[Position], int]:
        """The kernel's own method, since one more call would show in a probe's time."""
        return self._search.wdl

    def covers(self, ending: Material) -> bool:
        from gamecore.endgame._syzygy.header import WDL

        small = ending.men <= MOST_MEN_UNASKED
        return small or (not self._exact and self._store.syzygy_path(ending, WDL) is not None)

    def category(self, position: Position, rule: bool = True) -> str | None:
        if self._exact and position.man_count > MOST_MEN_UNASKED:
            return None
        wdl = self.wdl(position)
        if not rule:
            return WIN if wdl > 0 else LOSS if wdl else DRAW
        if abs(wdl) < 2 or position.halfmoves == 0:
            return _BY_WDL[wdl]
        try:
            least, most = self._search.plies(position, wdl)
        except MissingTableError:  # Without the DTZ file, the distance may be any that wins.
            least, most = (0, 0) if is_mated(position) else (1, PLIES_ALLOWED)
        category = _by_clock(position, least, most)
        return category if wdl > 0 else OPPOSITE[category]

    def forget(self) -> None:
        self._search.forget()

    def dtz(self, position: Position) -> int:
        """Return the signed distance, with -1 for a side that is mated, as python-chess does."""
        wdl = self.wdl(position)
        plies = self._search.plies(position, wdl)[0]
        return -max(plies, 1) if wdl < 0 else plies

    def plies(self, position: Position) -> tuple[int, int]:
        """Return the least and the most that the distance can be, since a file may round it."""
        return self._search.plies(position, self.wdl(position))

    def moves(self, position: Position) -> dict[str, MoveRuling]:
        """Return each move's category and distance for the mover, best first."""
        self.wdl(position)  # so that an error speaks of this position, not of a later one
        rulings, keys = {}, {}
        for move, after in position.successors().items():
            category, dtz = rulings[move] = self._move_into(after)
            # A mate and a winning capture both have a distance of 1, and the mate goes first.
            mates = dtz == 1 and is_mated(after)
            keys[move] = move_key(move, category, dtz, MATED_SCORE if mates else None)
        return {move: rulings[move] for move in sorted(keys, key=keys.__getitem__)}

    def _move_into(self, after: Position) -> MoveRuling:
        if (wdl := self.wdl(after)) == 0:
            return MoveRuling(DRAW, 0)
        if after.halfmoves == 0:
            # The move itself zeroes. Syzygy's convention adds 100 if the rule strikes later on.
            category, least = _BY_WDL[abs(wdl)], PLIES_ALLOWED if abs(wdl) == 1 else 0
        else:
            least, most = self._search.plies(after, wdl)
            category = _by_clock(after, least, most)
        if wdl < 0:
            return MoveRuling(category, least + 1)
        return MoveRuling(OPPOSITE[category], -least - 1)


def retry(probe: Callable[[Position], _Answer], position: Position) -> _Answer:
    """Probe again after a TableFileError, which closes every file.

    A file that was replaced is then read anew, and one that is damaged fails a second time.
    """
    try:
        return probe(position)
    except InputError as error:
        raise error from None


def _by_clock(position: Position, least: int, most: int) -> str:
    """Return the category of a winner who needs from `least` to `most` plies to zero the clock."""
    left = plies_left(position)
    return WIN if most <= left else MAYBE_WIN if least <= left else CURSED_WIN


def _material_of(position: Position, most_men: int) -> Material:
    material = Material.of(position.men().values(), most_men)
    if position.can_castle:
        raise InputError("the position keeps a castling right, which the tables leave out")
    return material


def _find_table(store: Store, exact: bool, position: Position, suffix: str) -> tuple[object, bool]:
    """Return the WDL or DTZ table for `Search`, and whether the colours are swapped in it."""
    from gamecore.endgame._syzygy.header import MOST_MEN_READ, file_name
    from gamecore.endgame._syzygy.lookup import Lookup

    material = _material_of(position, MOST_MEN_READ)
    ending = material.canonical
    small = ending.men <= MOST_MEN_UNASKED
    if not (small and exact) and (file := store.open_syzygy(ending, suffix)):
        return Lookup(file), material != ending
    if small:
        return store.zeroing(ending), material != ending
    cause = store.missing(ending, " --format syzygy")
    raise MissingTableError(f"there is no {file_name(ending, suffix)}: {cause}", ending.name)
