"""Answers about single positions, from whichever tables they need."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from gamecore._workers import checked_threads
from gamecore.endgame._chess.material import (
    MOST_MEN,
    MOST_MEN_UNASKED,
    Material,
    children,
    with_descendants,
)
from gamecore.endgame._chess.notation import game_pgn, san_line
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import FiftyMoveWarning, TableFileError
from gamecore.endgame._index.memory import MemoryScores
from gamecore.endgame._index.score import DRAW_SCORE, PLIES_ALLOWED, VALUES, value_before
from gamecore.endgame._probe.referee import Referee, material_of
from gamecore.endgame._probe.ruling import OUTCOMES, MoveRuling, Ruling
from gamecore.endgame._store.store import CACHE_MEGABYTES, Folder, Progress, Store, reporting_to
from gamecore.endgame._table import Table
from gamecore.errors import InputError
from gamecore.value import Outcome, Value

if TYPE_CHECKING:
    from gamecore.endgame._apps.annotating import AnnotatedGame
    from gamecore.endgame._apps.practice import Practice
    from gamecore.endgame._gct.table_file import StoredScores
    from gamecore.endgame._probe.judge import Judge

_Answer = TypeVar("_Answer")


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
        folders = _existing_folders(syzygy)
        self._store = Store(directory, cache_megabytes, keep, syzygy=folders)
        self._options: dict[str, Any] = {
            "cache_megabytes": cache_megabytes,
            "keep": keep,
            "syzygy": folders,
        }
        self._referee = Referee(self._store)
        self._by_men: dict[int, tuple[MemoryScores | StoredScores, bool]] = {}
        self._store.files.on_fault(self._forget_tables)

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
            return self._referee.wdl(as_position(position))
        except TableFileError:
            return self._ask_again(self._referee.wdl, position)

    def probe_dtz(self, position: str | HasFen) -> int:
        """Plies to a capture, pawn move or mate: negative when losing, and 0 for a draw."""
        try:
            return self._referee.dtz(as_position(position))
        except TableFileError:
            return self._ask_again(self._referee.dtz, position)

    def adjudicate(self, position: str | HasFen) -> Ruling:
        """The result under the fifty-move rule, with the position's halfmove clock counted."""
        try:
            return self._referee.ruling(as_position(position))
        except TableFileError:
            return self._ask_again(self._referee.ruling, position)

    def move_values(self, position: str | HasFen) -> dict[str, Value]:
        """Each legal move in UCI, best first, with its value for the mover, that move included."""
        replies = self._replies(as_position(position))
        ranked = sorted(replies, key=lambda move: (replies[move], move))
        return {move: value_before(replies[move]) for move in ranked}

    def best_moves(self, position: str | HasFen) -> list[str]:
        """Every optimal move in UCI: the fastest wins, the draws, or the slowest losses."""
        replies = self._replies(as_position(position))
        best = min(replies.values(), default=None)
        return sorted(move for move, score in replies.items() if score == best)

    def mating_line(self, position: str | HasFen) -> list[str]:
        """Best play to mate in SAN; empty for a draw."""
        checked = as_position(position)
        return san_line(checked, self._line(checked))

    def mating_pgn(self, position: str | HasFen) -> str:
        """The same line as a game in PGN."""
        checked = as_position(position)
        score = self._score(checked)
        white_wins = (score > DRAW_SCORE) == checked.white_to_move
        result = "1/2-1/2" if score == DRAW_SCORE else "1-0" if white_wins else "0-1"
        return game_pgn(checked, self._line(checked), {"Result": result})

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

        annotator = Annotator(self._store, self._referee, self._judge())
        return annotator.games(os.fspath(path), encoding)

    def practise(
        self, start: str | HasFen, white: bool | None = None, seed: int | None = None
    ) -> Practice:
        """A game against the tables, from a position or from a random one of an ending.

        You play `white` or not; by default the side to move, or the ending's first side.
        """
        from gamecore.endgame._apps.practice import Practice, random_start

        judge = self._judge()
        if isinstance(start, str) and "/" not in start:
            return Practice(judge, random_start(judge, start, white in (None, True), seed), white)
        return Practice(judge, as_position(start), white)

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
        self._by_men = {}  # lets go of the table that this one replaces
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
        self._forget_tables()
        self._store.close()

    def __enter__(self) -> Tablebase:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return partial(shared_tablebase, **self._options), (self._store.chosen_folder,)

    def _forget_tables(self) -> None:
        self._by_men = {}
        self._referee.forget()

    @staticmethod
    def _ask_again(ask: Callable[[Position], _Answer], position: str | HasFen) -> _Answer:
        """A fault has dropped every file, so this opens whatever has taken their place."""
        try:
            return ask(as_position(position))
        except InputError as error:
            raise error from None

    def _move_rulings(self, position: Position) -> dict[str, MoveRuling]:
        return self._referee.moves(position)

    def _judge(self) -> Judge:
        from gamecore.endgame._probe.judge import Judge

        return Judge(self._store, self._referee, self._score)

    def _store_made(self) -> None:
        """What `keep` does at once, for a caller who has to answer first."""
        tables = [table for table, _ in list(self._by_men.values())]
        made = [table.material for table in tables if isinstance(table, MemoryScores)]
        with suppress(InputError):
            for material in with_descendants(made):
                if material.men > 2 and not self._store.is_stored(material):
                    table = self._store.find(material)
                    if isinstance(table, MemoryScores):
                        self._store.write(table, 1)

    def _warn_of_clock(self, position: Position) -> None:
        outcome = None
        with suppress(InputError):  # the depth to mate holds whatever is wrong with other files
            outcome = OUTCOMES[self._referee.category(position)]
        if outcome is Outcome.DRAW:
            message = "the fifty-move rule draws this game; the depth to mate ignores the rule"
        elif outcome is None:
            message = "the fifty-move rule may end this game before the mate"
        else:
            return
        warnings.warn(message, FiftyMoveWarning, stacklevel=3)

    def _score(self, position: Position, again: bool = False) -> int:
        table, swapped = self._table_for(position)
        if position.en_passant is not None:
            # The tables know no en passant right, but one move ahead it is gone.
            return VALUES.index(value_before(min(self._replies(position).values())))
        side = position.white_to_move == swapped
        try:
            return table.score(side, table.layout.offset(position, swapped))
        except TableFileError:
            if again:
                raise
            return self._ask_again(partial(self._score, again=True), position)

    def _replies(self, position: Position) -> dict[str, int]:
        """The opponent's score after each legal move."""
        self._table_for(position)
        return {move: self._score(after) for move, after in position.successors().items()}

    def _table_for(self, position: Position) -> tuple[MemoryScores | StoredScores, bool]:
        found = self._by_men.get(position.material_key)
        if found is None or position.can_castle:
            material = material_of(position, MOST_MEN)
            found = self._store.find(material.canonical), material != material.canonical
            self._by_men[position.material_key] = found
        return found

    def _line(self, position: Position) -> list[str]:
        line = []
        for _ in range(VALUES[self._score(position)].plies or 0):
            line.append(self.best_moves(position)[0])
            position = position.after(line[-1])
        return line


def _existing_folders(given: Folder | Iterable[Folder]) -> tuple[str, ...]:
    folders = []
    for folder in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(folder, str | os.PathLike):
            folders.append(os.path.abspath(os.path.expanduser(folder)))
            if not os.path.isdir(folders[-1]):
                raise InputError(f"{folders[-1]}: no such folder of Syzygy files")
        elif folder is not None:
            raise InputError(f"syzygy takes folders, not {type(folder).__name__}")
    return tuple(folders)


# A pool's task unpickles its Tablebase anew, and must not make the tables again each time.
@lru_cache(maxsize=4)
def shared_tablebase(directory: Folder, **options: Any) -> Tablebase:
    return Tablebase(directory, **options)
