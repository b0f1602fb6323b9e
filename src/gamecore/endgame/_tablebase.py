"""Answers about single positions, from whichever tables they need."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Protocol

from gamecore._workers import checked_threads
from gamecore.endgame._chess.material import MOST_MEN_UNASKED, Material, children
from gamecore.endgame._chess.notation import game_pgn, san_line
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import FiftyMoveWarning, TableFileError
from gamecore.endgame._index.score import DRAW_SCORE, PLIES_ALLOWED, VALUES
from gamecore.endgame._probe.prober import Prober, syzygy_folders
from gamecore.endgame._probe.ruling import Ruling, plies_left
from gamecore.endgame._probe.sources import retry
from gamecore.endgame._store.store import CACHE_MEGABYTES, Folder, Progress, Store, reporting_to
from gamecore.endgame._table import Table
from gamecore.errors import InputError
from gamecore.value import Outcome, Value

if TYPE_CHECKING:
    from gamecore.endgame._apps.annotating import AnnotatedGame
    from gamecore.endgame._apps.practice import Practice


class HasFen(Protocol):
    def fen(self) -> str: ...


def as_position(position: str | HasFen) -> Position:
    if isinstance(position, str):
        return Position.parse(str(position))  # str() for subclasses, such as numpy's
    if isinstance(position, Position):
        return position
    # The boards of python-chess name their rules, and a variant's FEN can look like chess.
    if (variant := getattr(position, "uci_variant", "chess")) != "chess":
        raise InputError(f"the tables are for chess, not for the variant {variant}")
    text = position.fen() if callable(getattr(position, "fen", None)) else None
    if not isinstance(text, str):
        raise InputError(
            f"a position is FEN text or has a fen() method, not {type(position).__name__}"
        )
    return Position.parse(text)


class Tablebase:
    """The tables of one folder; the functions of `gamecore.endgame` use the default folder's.

    `cache_megabytes` bounds the decompressed blocks of stored tables. With `keep`, tables of
    three and four men that have to be made are also stored, if the folder allows it.
    `syzygy` names more folders in which to look for Syzygy files.
    """

    def __init__(
        self,
        directory: Folder = None,
        *,
        cache_megabytes: float = CACHE_MEGABYTES,
        keep: bool = False,
        syzygy: Folder | Iterable[Folder] = (),
    ) -> None:
        if not isinstance(cache_megabytes, int | float) or not 0 <= cache_megabytes < 2**40:
            raise InputError(f"cache_megabytes must be a number from 0 up, not {cache_megabytes!r}")
        folders = syzygy_folders(syzygy)
        self._store = Store(directory, cache_megabytes, keep, syzygy=folders)
        self._options: dict[str, Any] = {
            "cache_megabytes": cache_megabytes,
            "keep": keep,
            "syzygy": folders,
        }
        self._prober = Prober(self._store)
        # A probe takes about a microsecond, so each attribute on its way shows in its time.
        self._score, self._dtz = self._prober.dtm.score, self._prober.dtz

    def probe(self, position: str | HasFen) -> Value:
        """The value for the side to move, in plies to mate."""
        checked = as_position(position)
        value = VALUES[self._score(checked)]
        if value.plies and checked.halfmoves + value.plies > PLIES_ALLOWED:
            self._warn_of_clock(checked)
        return value

    def probe_wdl(self, position: str | HasFen) -> int:
        """With the clock at 0: 2 win, 1 cursed win, 0 draw, -1 blessed loss or -2 loss."""
        try:
            return self._dtz.wdl(as_position(position))
        except TableFileError:
            return retry(self._dtz.wdl, as_position(position))

    def probe_dtz(self, position: str | HasFen) -> int:
        """Plies to a capture, pawn move or mate: negative when losing, and 0 for a draw."""
        try:
            return self._dtz.dtz(as_position(position))
        except TableFileError:
            return retry(self._dtz.dtz, as_position(position))

    def adjudicate(self, position: str | HasFen) -> Ruling:
        """The result under the fifty-move rule, with the position's halfmove clock counted."""
        try:
            return self._prober.ruling(as_position(position))
        except TableFileError:
            return retry(self._prober.ruling, as_position(position))

    def move_values(self, position: str | HasFen) -> dict[str, Value]:
        """Each legal move in UCI, best first, with its value for the mover, that move included."""
        return self._prober.dtm.move_values(as_position(position))

    def best_moves(self, position: str | HasFen) -> list[str]:
        """Every optimal move in UCI: the fastest wins, the draws, or the slowest losses."""
        return self._prober.dtm.best_moves(as_position(position))

    def mating_line(self, position: str | HasFen) -> list[str]:
        """Best play to mate in SAN; empty for a draw."""
        checked = as_position(position)
        return san_line(checked, self._prober.dtm.line(checked))

    def mating_pgn(self, position: str | HasFen) -> str:
        """The same line as a game in PGN."""
        checked = as_position(position)
        score = self._score(checked)
        white_wins = (score > DRAW_SCORE) == checked.white_to_move
        result = "1/2-1/2" if score == DRAW_SCORE else "1-0" if white_wins else "0-1"
        return game_pgn(checked, self._prober.dtm.line(checked), {"Result": result})

    def table(self, ending: str, *, dtz: bool = False) -> Table:
        """An ending's whole table: the one in memory or in the folder, if there is one.

        With `dtz`, the depths to mate are not looked for until a method needs them.
        """
        material = Material.parse(ending)
        return Table(ending, None if dtz else self._store.find(material.canonical), self._store)

    def find(
        self,
        ending: str,
        *,
        white_to_move: bool | None = None,
        outcome: Outcome | str | None = None,
        depth: int | tuple[int, int | None] | None = None,
        longest: int | None = None,
        dtz: bool = False,
        zugzwang: bool = False,
        only_move: bool = False,
        underpromotion: bool = False,
        cursed: bool = False,
        rule: bool | None = None,
        threads: int = 1,
    ) -> Iterator[str]:
        """A FEN for each symmetry class of the positions that pass every filter given.

        A depth is in plies to mate, or with `dtz` to zeroing. The fifty-move rule counts, unless
        zugzwangs, cursed wins or depths to mate are asked for; `rule` decides otherwise.
        """
        from gamecore.endgame._bulk.finding import Filters, Finder

        kinds = zugzwang, only_move, underpromotion, cursed
        filters = Filters(white_to_move, outcome, depth, longest, dtz, *kinds, rule)
        return Finder(self._store, ending, filters, threads).fens()

    def annotate(
        self, path: str | os.PathLike[str], *, encoding: str | None = None
    ) -> Iterator[AnnotatedGame]:
        """Each game of a PGN file, with its mistakes and only moves. Needs python-chess.

        Without an `encoding`, such as "cp1250", the file's is detected.
        """
        from gamecore.endgame._apps.annotating import Annotator

        return Annotator(self._prober).games(os.fspath(path), encoding)

    def practise(
        self, start: str | HasFen, white: bool | None = None, seed: int | None = None
    ) -> Practice:
        """A game against the tables, from a position or from a random one of an ending.

        You play `white` or not; by default the side to move, or the ending's first side.
        """
        from gamecore.endgame._apps.practice import Practice, random_start

        if isinstance(start, str) and "/" not in start:
            start = random_start(self._prober, start, white in (None, True), seed)
        return Practice(self._prober, as_position(start), white)

    def generate(self, ending: str, threads: int = 1, *, progress: Progress | None = None) -> Table:
        """Make a table afresh, reusing only smaller ones.

        A five-man ending with pawns needs the five-man tables that it promotes to; any that are
        missing are built into the folder first.
        """
        material, threads = Material.parse(ending), checked_threads(threads)
        if material.men > MOST_MEN_UNASKED:
            from gamecore.endgame._store.building import build, check_memory

            check_memory(material.canonical, threads)
            large = [child.name for child in children(material) if child.men > MOST_MEN_UNASKED]
            build(large, self._store.folder, threads=threads, progress=progress)
        with reporting_to(progress):
            table = self._store.solve(material.canonical, threads)
        self._prober.dtm.forget()  # lets go of the table that this one replaces
        return Table(ending, table, self._store)

    def close(self) -> None:
        """Close the files and drop the tables in memory, as the end of a ``with`` block does.

        A later probe opens the files again, and so sees any that have been replaced.

        Examples
        --------
        >>> with Tablebase() as tables:
        ...     print(tables.probe("8/3k4/8/8/8/4Q3/8/K7 w"))
        win in 15 plies
        """
        self._prober.forget()
        self._store.close()

    def __enter__(self) -> Tablebase:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return partial(shared_tablebase, **self._options), (self._store.chosen_folder,)

    def _warn_of_clock(self, position: Position) -> None:
        outcome, prober = None, self._prober
        with suppress(InputError):  # the depth to mate holds whatever is wrong with other files
            # The mate lies beyond the clock, so only the distance to zeroing can tell more. But
            # once the clock has run out, any source can say whether a move still wins.
            sources = [prober.dtz] if plies_left(position) else []
            outcome = prober.result(position, prober.category(position, sources=sources))
        if outcome is Outcome.DRAW:
            message = "the fifty-move rule draws this game; the depth to mate ignores the rule"
        elif outcome is None:
            message = "the fifty-move rule may end this game before the mate"
        else:
            return
        warnings.warn(message, FiftyMoveWarning, stacklevel=3)


# A pool's task unpickles its Tablebase anew, and must not make the tables again each time.
@lru_cache(maxsize=4)
def shared_tablebase(directory: Folder, **options: Any) -> Tablebase:
    return Tablebase(directory, **options)
