"""Applies the halfmove clock to results and distances, from Syzygy files or tables in memory."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from gamecore.endgame._chess.material import MOST_MEN_UNASKED, Material
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.score import PLIES_ALLOWED
from gamecore.endgame._probe.ruling import (
    BLESSED_LOSS,
    CURSED_WIN,
    DRAW,
    LOSS,
    MAYBE_WIN,
    OPPOSITE,
    OUTCOMES,
    RANK,
    WIN,
    MoveRuling,
    Ruling,
    is_mated,
    plies_left,
)
from gamecore.endgame._store.store import Store
from gamecore.errors import InputError

if TYPE_CHECKING:
    from gamecore.endgame._probe.search import Search

_BY_WDL = {-2: LOSS, -1: BLESSED_LOSS, 0: DRAW, 1: CURSED_WIN, 2: WIN}


class Referee:
    """With `exact`, it makes the tables of three and four men even where files have them."""

    def __init__(self, store: Store, exact: bool = False) -> None:
        self._find = partial(_find, store, exact)

    @cached_property
    def _search(self) -> Search:
        # Most programs never ask, and should not wait for the Syzygy modules to load.
        from gamecore.endgame._probe.search import Search

        return Search(self._find)

    @cached_property
    def wdl(self) -> Callable[[Position], int]:
        """The kernel's own method, since one more call would show in a probe's time."""
        return self._search.wdl

    def forget(self) -> None:
        self._search.forget()

    def dtz(self, position: Position) -> int:
        wdl = self.wdl(position)
        plies = self._search.plies(position, wdl)[0]
        return -max(plies, 1) if wdl < 0 else plies

    def plies(self, position: Position) -> tuple[int, int]:
        """The least and the most that the distance to zeroing can be, where a file rounds it."""
        return self._search.plies(position, self.wdl(position))

    def category(self, position: Position) -> str:
        wdl = self.wdl(position)
        if abs(wdl) < 2 or position.halfmoves == 0:
            return _BY_WDL[wdl]
        return self._by_clock(position, wdl, *self._search.plies(position, wdl))

    def moves(self, position: Position) -> dict[str, MoveRuling]:
        """Each legal move in UCI, best first."""
        self.wdl(position)  # so that an error speaks of this position, not of one after it
        moves = {move: self._move_into(after) for move, after in position.successors().items()}

        def order(move: str) -> tuple[object, ...]:
            _, category, dtz, after = moves[move]
            return -RANK[category], dtz, not is_mated(after), *queen_first(move)

        return {move: moves[move] for move in sorted(moves, key=order)}

    def ruling(self, position: Position) -> Ruling:
        category, moves = self.category(position), self.moves(position)
        best = next((move.category for move in moves.values()), category)
        if OUTCOMES[category] is None:
            category = best
        keeping = [move for move, ruling in moves.items() if ruling.category == best]
        return Ruling(OUTCOMES[category], category, self.dtz(position), keeping)

    def _move_into(self, after: Position) -> MoveRuling:
        wdl = self.wdl(after)
        if after.halfmoves == 0:
            category, least = _BY_WDL[wdl], PLIES_ALLOWED if abs(wdl) == 1 else 0
        else:
            least, most = self._search.plies(after, wdl)
            category = self._by_clock(after, wdl, least, most) if wdl else DRAW
        dtz = 0 if wdl == 0 else least + 1 if wdl < 0 else -least - 1
        return MoveRuling(OUTCOMES[OPPOSITE[category]], OPPOSITE[category], dtz, after)

    @staticmethod
    def _by_clock(position: Position, wdl: int, least: int, most: int) -> str:
        left = plies_left(position)
        category = WIN if most <= left else MAYBE_WIN if least <= left else CURSED_WIN
        return category if wdl > 0 else OPPOSITE[category]


def queen_first(move: str) -> tuple[str, int]:
    return move[:4], " qrbn".find(move[4:])


def material_of(position: Position, most: int) -> Material:
    material = Material.of(position.men().values(), most)
    if position.can_castle:
        raise InputError("the position keeps a castling right, which the tables leave out")
    return material


def _find(store: Store, exact: bool, position: Position, suffix: str) -> tuple[object, bool]:
    from gamecore.endgame._syzygy.header import MOST_MEN_READ, file_name
    from gamecore.endgame._syzygy.lookup import Lookup

    material = material_of(position, MOST_MEN_READ)
    ending = material.canonical
    small = ending.men <= MOST_MEN_UNASKED
    if not (small and exact) and store.syzygy.path(ending, suffix):
        return Lookup(store.syzygy.open(ending, suffix)), material != ending
    if small:
        return store.zeroing(ending), material != ending
    cause = store.missing(ending, " --format syzygy")
    raise MissingTableError(f"there is no {file_name(ending, suffix)}: {cause}", ending.name)
