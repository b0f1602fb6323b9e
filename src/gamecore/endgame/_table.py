"""One ending's table as users see it: counts, longest mates, and probes and moves in bulk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from gamecore.endgame._chess.material import BLACK, WHITE, Material, letters_in
from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._index.memory import MemoryScores
from gamecore.endgame._index.score import DRAW_SCORE, VALUES
from gamecore.endgame._solve.census import census
from gamecore.endgame._store.store import Store
from gamecore.errors import InputError, LimitError
from gamecore.value import Value

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from gamecore.endgame._bulk.ending import LoadedEnding
    from gamecore.endgame._gct.table_file import StoredScores


class Table:
    """Every position of one ending, with the colours of its name. Made by `generate`."""

    _scores: MemoryScores | StoredScores
    _rows_probed = 0
    _folder: str | None = None

    def __init__(
        self, ending: str, scores: MemoryScores | StoredScores | None, store: Store
    ) -> None:
        self._letters = letters_in(ending)
        self._store, self._folder = store, store.chosen_folder
        if scores is not None:
            self._scores = scores
        self._swapped = Material.of(self._letters) != Material.of(self._letters).canonical
        self._census: dict[int, dict[int, tuple[int, int]]] = {}

    @property
    def name(self) -> str:
        return self._letters.upper()

    def counts(self, white_to_move: bool = True) -> dict[Value, int]:
        """How many legal positions on the whole board have each value, the best value first."""
        found = self._take_census(_side(white_to_move))
        return {VALUES[score]: count for score, (count, _) in found.items()}

    def dtz_counts(self, white_to_move: bool = True) -> dict[tuple[int, int], int]:
        """The same for each pair of `probe_wdl` and `probe_dtz`, but a mate counts as (-2, 0)."""
        table, side = self._ending.zeroing, _side(white_to_move) ^ self._swapped
        counts: Counter[tuple[int, int]] = Counter()
        for entries, meanings in table.labelled(side):
            for entry, (count, _) in census(table.layout, entries, side).items():
                if entry in meanings:
                    wdl, plies = meanings[entry]
                    counts[wdl, -plies if wdl < 0 else plies] += count
        return {key: counts[key] for key in sorted(counts, key=lambda key: (-key[0], key[1]))}

    def longest_mates(self) -> dict[str, tuple[int, str]]:
        """For "white" and "black", if that side ever wins: the plies and a FEN with it to move."""
        mates = {}
        for side, colour in enumerate(("white", "black")):
            found = self._take_census(side)
            if wins := [score for score in found if score > DRAW_SCORE]:
                _, offset = found[min(wins)]
                mates[colour] = (VALUES[min(wins)].plies or 0, self._fen_at(offset, side))
        return mates

    def probe(
        self, squares: ArrayLike, white_to_move: ArrayLike = True
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The outcomes (1, 0, -1) and plies (-1 for a draw) of many positions.

        The last axis of `squares` has a square for each man in the order of the name, from 0 for
        a1 to 63 for h8. An illegal position raises InputError; `is_legal` finds those.
        """
        from gamecore.endgame._bulk.boards import probe_all

        scores = self._current()
        reader = partial(self._reader, scores)
        with self._room_for(squares, 12):
            return probe_all(self._letters, scores.layout, reader, squares, white_to_move)

    def is_legal(self, squares: ArrayLike, white_to_move: ArrayLike = True) -> NDArray[np.bool_]:
        from gamecore.endgame._bulk.boards import legal_rows

        with self._room_for(squares, 2):
            return legal_rows(self._letters, squares, white_to_move)

    def probe_dtz(
        self, squares: ArrayLike, white_to_move: ArrayLike = True
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """What `probe_wdl` and `probe_dtz` give for each position, in exact plies."""
        from gamecore.endgame._bulk.training import dtz_labels

        with self._room_for(squares, 5):
            return dtz_labels(self._letters, self._ending, squares, white_to_move)

    def best_moves(
        self, squares: ArrayLike, white_to_move: ArrayLike = True, *, dtz: bool = False
    ) -> NDArray[np.str_]:
        """Each position's alphabetically first optimal move in UCI, or "" if it has no move.

        Moves are ranked by depth to mate, or with `dtz` under the fifty-move rule at clock 0.
        """
        from gamecore.endgame._bulk.training import first_best

        with self._room_for(squares, 23):
            return first_best(self._letters, self._ending, squares, white_to_move, dtz)

    def all_best_moves(
        self, squares: ArrayLike, white_to_move: ArrayLike = True, *, dtz: bool = False
    ) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
        """Every optimal move, as the flat index of its position and its UCI, sorted by both."""
        from gamecore.endgame._bulk.training import all_best

        with self._room_for(squares, 11):
            return all_best(self._letters, self._ending, squares, white_to_move, dtz)

    def sample(
        self, count: int, seed: int | None = None, white_to_move: bool | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """`squares` and `white_to_move` of legal positions, drawn uniformly with replacement."""
        from gamecore.endgame._bulk.training import sample

        side = None if white_to_move is None else _side(white_to_move)
        with self._room_for():
            return sample(self._letters, count, seed, side)

    def __repr__(self) -> str:
        return f"<Table {self.name}>"

    def __getstate__(self) -> dict[str, object]:
        if "_scores" in vars(self):
            self._whole(self._current())
        return {key: value for key, value in vars(self).items() if key not in ("_store", "_ending")}

    @cached_property
    def _store(self) -> Store:
        return Store(self._folder)

    @cached_property
    def _ending(self) -> LoadedEnding:
        from gamecore.endgame._bulk.ending import LoadedEnding

        return LoadedEnding(
            self._store, Material.of(self._letters).canonical, mates=self._in_memory()
        )

    @contextmanager
    def _room_for(self, squares: ArrayLike = (), bytes_per_row: int = 0) -> Iterator[None]:
        """Refuse rows whose results cannot fit. A container would kill the process instead."""
        from gamecore.endgame._store.costs import require_memory

        rows = getattr(squares, "size", 0) // len(self._letters)
        require_memory(Material.of(self._letters), rows * bytes_per_row)
        try:
            yield
        except MemoryError:
            raise LimitError(f"not enough memory for that many positions of {self.name}") from None

    def _in_memory(self) -> MemoryScores | None:
        held = vars(self).get("_scores")
        return held if isinstance(held, MemoryScores) else None

    def _current(self) -> MemoryScores | StoredScores:
        """A stored table is asked for each time, since the store drops a file that has failed."""
        self._scores = self._in_memory() or self._store.find(Material.of(self._letters).canonical)
        return self._scores

    def _whole(self, scores: MemoryScores | StoredScores) -> MemoryScores:
        if not isinstance(scores, MemoryScores):
            scores = MemoryScores(scores.layout, (scores.whole(WHITE), scores.whole(BLACK)))
        self._scores = scores
        return scores

    def _reader(
        self, scores: MemoryScores | StoredScores, rows: int
    ) -> MemoryScores | StoredScores:
        """A stored table is unpacked only once its rows have cost as much, one by one."""
        self._rows_probed += rows
        return self._whole(scores) if self._rows_probed > scores.layout.blocks // 8 else scores

    def _take_census(self, side: int) -> dict[int, tuple[int, int]]:
        """For each score that occurs: its count and the offset of an example."""
        if side not in self._census:
            table, stored = self._whole(self._current()), side ^ self._swapped
            self._census[side] = census(table.layout, table.whole(stored), stored)
        return self._census[side]

    def _fen_at(self, offset: int, side: int) -> str:
        letters = self._scores.layout.men + "k"
        squares = self._scores.layout.squares(offset)
        if self._swapped:
            letters, squares = letters.swapcase(), [square ^ 56 for square in squares]
        return fen_of(dict(zip(squares, letters, strict=True)), side == WHITE)


def _side(white_to_move: bool) -> int:
    if white_to_move not in (True, False):
        raise InputError(f"white_to_move is True or False, not {white_to_move!r}")
    return WHITE if white_to_move else BLACK
