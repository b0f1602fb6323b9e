"""One ending's table as users see it: counts, longest mates, and probes and moves in bulk.

scripts/sah.py loads this module and must not load numpy, so methods import what they need.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gamecore._pickles import Picklable, as_call
from gamecore.endgame._chess.material import BLACK, WHITE, Material, letters_in
from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._index.memory import MemoryScores, layout_of
from gamecore.endgame._index.score import DRAW_SCORE, VALUES
from gamecore.endgame._solve.census import census
from gamecore.endgame._store.store import Store
from gamecore.errors import InputError, LimitError
from gamecore.value import Value

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from gamecore.endgame._bulk.boards import PositionArray
    from gamecore.endgame._bulk.ending import LoadedEnding
    from gamecore.endgame._gct.table_file import StoredScores


class Table(Picklable):
    """Every position of one ending, to count, sample or probe in bulk.

    Get one from `generate` or `Tablebase.table`. Its colours are those of the name that was asked
    for, so in "KRKQ" White has the rook. A table can be pickled, and then takes along its depths to
    mate, if it has looked for them.

    Examples
    --------
    >>> from gamecore import endgame
    >>> table = endgame.generate("KKQ")
    >>> table.name, list(table.longest_mates())
    ('KKQ', ['black'])
    """

    _own_attributes = "_letters _store _scores _rows_probed _swapped _census _ending _folder"

    def __init__(
        self, ending: str, scores: MemoryScores | StoredScores | None, store: Store
    ) -> None:
        self._letters = letters_in(ending)
        self._store, self._scores, self._rows_probed = store, scores, 0
        # Only the ending with White as the stronger side has a table.
        self._swapped = Material.of(self._letters) != Material.of(self._letters).canonical
        self._census: dict[int, dict[int, tuple[int, int]]] = {}

    @property
    def name(self) -> str:
        """The ending, with White's men first, such as "KQKR"."""
        return self._letters.upper()

    def counts(self, white_to_move: bool = True) -> dict[Value, int]:
        """Count the legal positions that have each depth to mate.

        Every position on the whole board counts, with its reflections, and none has a right to
        take en passant.

        Parameters
        ----------
        white_to_move
            The side to move.

        Returns
        -------
        dict
            The number of positions for each `Value` that occurs, the best value first.

        Examples
        --------
        >>> from gamecore import endgame
        >>> counts = endgame.generate("KQK").counts()
        >>> next(iter(counts.items()))
        (Value(Outcome.WIN, 1), 2448)
        >>> sum(counts.values())
        144508
        """
        found = self._take_census(_side(white_to_move))
        return {VALUES[score]: count for score, (count, _) in found.items()}

    def dtz_counts(self, white_to_move: bool = True) -> dict[tuple[int, int], int]:
        """Count the legal positions that have each result and distance to zeroing.

        These are the positions of `counts`, under the fifty-move rule with the clock at 0.

        Parameters
        ----------
        white_to_move
            The side to move.

        Returns
        -------
        dict
            The number of positions for each pair of `probe_wdl` and `probe_dtz` that occurs, the
            best first. A side that is mated counts as (-2, 0).

        Raises
        ------
        MissingTableError
            If the ending has five men and several pawns, and its Syzygy files are not built.

        Examples
        --------
        >>> from gamecore import endgame
        >>> counts = endgame.generate("KQK").dtz_counts(white_to_move=False)
        >>> counts[0, 0], counts[-2, 0]
        (23048, 364)
        """
        table, side = self._ending.zeroing, _side(white_to_move) ^ self._swapped
        counts: Counter[tuple[int, int]] = Counter()
        for entries, meanings in table.labelled(side):
            for entry, (count, _) in census(table.layout, entries, side).items():
                if entry in meanings:
                    wdl, plies = meanings[entry]
                    counts[wdl, -plies if wdl < 0 else plies] += count
        return {key: counts[key] for key in sorted(counts, key=lambda key: (-key[0], key[1]))}

    def longest_mates(self) -> dict[str, tuple[int, str]]:
        """Find each side's longest mate.

        Returns
        -------
        dict
            For "white" and for "black", if that side ever wins: the plies to mate, and a FEN with
            that side to move.

        Examples
        --------
        >>> from gamecore import endgame
        >>> endgame.generate("KQK").longest_mates()
        {'white': (19, '8/8/4k3/8/8/8/1Q6/K7 w - - 0 1')}
        """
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
        """Look up the outcome and the depth to mate of many positions at once.

        Parameters
        ----------
        squares
            An integer array whose last axis has a square for each man, in the order of the name.
            Squares run from a1 = 0 and b1 = 1 to h8 = 63.
        white_to_move
            One side to move for all positions, or an array that broadcasts to them.

        Returns
        -------
        outcomes : numpy.ndarray
            For the side to move: 1 for a win, 0 for a draw and -1 for a loss. Both arrays have the
            shape of `squares` without its last axis.
        plies : numpy.ndarray
            The plies to mate, or -1 for a draw.

        Raises
        ------
        InputError
            If an array is malformed or a position is illegal. `is_legal` finds those.
        MissingTableError
            If the ending has five men and a stored table that it needs is not built.
        LimitError
            If the results or the tables do not fit into memory.

        Examples
        --------
        >>> from gamecore import endgame
        >>> table = endgame.generate("KQK")
        >>> outcomes, plies = table.probe([[0, 20, 51], [41, 50, 56]], [True, False])
        >>> outcomes.tolist(), plies.tolist()
        ([1, 0], [15, -1])
        """
        from gamecore.endgame._bulk.boards import probe_all

        scores = self._current()
        with self._positions(squares, white_to_move, 12) as positions:
            # A file is unpacked once single rows have cost as much as that does.
            self._rows_probed += len(positions.rows)
            unpack = self._rows_probed > scores.layout.blocks // 8
            return probe_all(positions, self._whole(scores) if unpack else scores)

    def is_legal(self, squares: ArrayLike, white_to_move: ArrayLike = True) -> NDArray[np.bool_]:
        """Tell which of many positions are legal, and so can be probed.

        Parameters
        ----------
        squares, white_to_move
            The positions, as for `probe`.

        Returns
        -------
        numpy.ndarray
            False where two men share a square, the kings touch, a pawn is on the first or last
            rank, or the side that is not to move is in check.

        Raises
        ------
        InputError
            If an array is malformed.

        Examples
        --------
        >>> from gamecore import endgame
        >>> endgame.generate("KQK").is_legal([[0, 20, 51], [0, 20, 1]]).tolist()
        [True, False]
        """
        from gamecore.endgame._bulk.boards import legal_rows

        with self._positions(squares, white_to_move, 2) as positions:
            return legal_rows(positions)

    def probe_dtz(
        self, squares: ArrayLike, white_to_move: ArrayLike = True
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """Look up many positions under the fifty-move rule, with the clock at 0.

        Parameters
        ----------
        squares, white_to_move
            The positions, as for `probe`.

        Returns
        -------
        wdl : numpy.ndarray
            For the side to move: 2 for a win, 1 for a cursed win, 0 for a draw, -1 for a blessed
            loss and -2 for a loss.
        dtz : numpy.ndarray
            The plies to a capture, a pawn move or mate, never rounded. They are negative for the
            losing side, -1 if it is mated, and 0 for a draw.

        Raises
        ------
        InputError
            If an array is malformed or a position is illegal.
        MissingTableError
            If the ending has five men and a stored table that it needs is not built.
        LimitError
            If the results or the tables do not fit into memory.

        Examples
        --------
        >>> from gamecore import endgame
        >>> wdl, dtz = endgame.generate("KPK").probe_dtz([[45, 53, 55], [0, 8, 56]])
        >>> wdl.tolist(), dtz.tolist()
        ([2, 0], [1, 0])
        """
        from gamecore.endgame._bulk.training import dtz_labels

        with self._positions(squares, white_to_move, 5) as positions:
            return dtz_labels(positions, self._ending)

    def best_moves(
        self, squares: ArrayLike, white_to_move: ArrayLike = True, *, dtz: bool = False
    ) -> NDArray[np.str_]:
        """Find one optimal move in each of many positions.

        Parameters
        ----------
        squares, white_to_move
            The positions, as for `probe`.
        dtz
            Rank the moves by result and distance to zeroing, under the fifty-move rule with the
            clock at 0. The default is by depth to mate.

        Returns
        -------
        numpy.ndarray
            Each position's alphabetically first optimal move in UCI, or "" if it has no move.

        Raises
        ------
        InputError
            If an array is malformed or a position is illegal.
        MissingTableError
            If the ending has five men and a stored table that it needs is not built.
        LimitError
            If the results or the tables do not fit into memory.

        Examples
        --------
        >>> from gamecore import endgame
        >>> endgame.generate("KPK").best_moves([[45, 53, 55]]).tolist()
        ['f7f8r']
        """
        from gamecore.endgame._bulk.training import first_best

        with self._positions(squares, white_to_move, 23) as positions:
            return first_best(positions, self._ending, dtz)

    def all_best_moves(
        self, squares: ArrayLike, white_to_move: ArrayLike = True, *, dtz: bool = False
    ) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
        """Find every optimal move in each of many positions.

        Parameters
        ----------
        squares, white_to_move
            The positions, as for `probe`.
        dtz
            Rank the moves by result and distance to zeroing, under the fifty-move rule with the
            clock at 0. The default is by depth to mate.

        Returns
        -------
        rows : numpy.ndarray
            For each move, the flat index of its position.
        moves : numpy.ndarray
            The moves in UCI, sorted by position and then alphabetically.

        Raises
        ------
        InputError
            If an array is malformed or a position is illegal.
        MissingTableError
            If the ending has five men and a stored table that it needs is not built.
        LimitError
            If the results or the tables do not fit into memory.

        Examples
        --------
        >>> from gamecore import endgame
        >>> rows, moves = endgame.generate("KQK").all_best_moves([[18, 15, 2], [41, 11, 56]])
        >>> rows.tolist(), moves.tolist()
        ([0, 0, 0, 1], ['h2c2', 'h2g1', 'h2h1', 'd2d8'])
        """
        from gamecore.endgame._bulk.training import all_best

        with self._positions(squares, white_to_move, 11) as positions:
            return all_best(positions, self._ending, dtz)

    def sample(
        self, count: int, seed: int | None = None, white_to_move: bool | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Draw legal positions uniformly from the whole board, with replacement.

        Parameters
        ----------
        count
            The number of positions, up to a thousand million.
        seed
            A whole number, which gives the same positions on every machine. The default is fresh
            randomness.
        white_to_move
            The side to move in all of them. By default it is drawn too.

        Returns
        -------
        squares, white_to_move : numpy.ndarray
            The positions, as `probe` takes them.

        Raises
        ------
        InputError
            If `count` or `seed` is not a whole number from 0 up.
        LimitError
            If the positions do not fit into memory.

        Examples
        --------
        >>> from gamecore import endgame
        >>> table = endgame.generate("KRK")
        >>> squares, white_to_move = table.sample(1000, seed=1)
        >>> squares.shape, bool(table.is_legal(squares, white_to_move).all())
        ((1000, 3), True)
        """
        from gamecore.endgame._bulk.training import sample

        side = None if white_to_move is None else _side(white_to_move)
        with self._naming_memory_errors():
            return sample(self._letters, count, seed, side)

    def __repr__(self) -> str:
        return f"<Table {self.name}>"

    def _as_call(self) -> tuple[Any, ...]:
        state: dict[str, object] = {"syzygy": self._store.syzygy_folders}
        if self._scores is not None:
            table = self._whole(self._current())
            state["mates"] = table.layout.men, bytes(table.whole(WHITE)), bytes(table.whole(BLACK))
        return as_call("endgame.Table._restore", self.name, self._store.chosen_folder, **state)

    @staticmethod
    def _restore(
        name: str,
        folder: str | None,
        syzygy: Sequence[str],
        mates: tuple[str, bytes, bytes] | None = None,
    ) -> Table:
        """Make a pickled table again. Pickles name this method and its arguments, so both stay.

        `mates` has the order of the indexed men, and the scores with White and Black to move.
        """
        scores = None
        if mates:
            men, white, black = mates
            scores = MemoryScores(layout_of(men), (memoryview(white), memoryview(black)))
        return Table(name, scores, Store(folder, syzygy=syzygy))

    def _init_from_release(self, state: dict[str, Any]) -> None:
        Table.__init__(self, state["_letters"], state.get("_scores"), Store(state.get("_folder")))

    @cached_property
    def _ending(self) -> LoadedEnding:
        from gamecore.endgame._bulk.ending import LoadedEnding

        return LoadedEnding(
            self._store, Material.of(self._letters).canonical, mates=self._in_memory()
        )

    @contextmanager
    def _positions(
        self, squares: ArrayLike, white_to_move: ArrayLike, bytes_per_row: int
    ) -> Iterator[PositionArray]:
        """Check the rows, and refuse them if their results cannot fit.

        A container would kill the process instead.
        """
        from gamecore.endgame._bulk.boards import PositionArray
        from gamecore.endgame._store.costs import require_memory

        rows = getattr(squares, "size", 0) // len(self._letters)
        require_memory(Material.of(self._letters), rows * bytes_per_row)
        with self._naming_memory_errors():
            yield PositionArray(self._letters, squares, white_to_move)

    @contextmanager
    def _naming_memory_errors(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise LimitError(f"not enough memory for that many positions of {self.name}") from None

    def _in_memory(self) -> MemoryScores | None:
        return self._scores if isinstance(self._scores, MemoryScores) else None

    def _current(self) -> MemoryScores | StoredScores:
        """Return the depths to mate. The store is asked each time, as it drops a faulty file."""
        self._scores = self._in_memory() or self._store.find(Material.of(self._letters).canonical)
        return self._scores

    def _whole(self, scores: MemoryScores | StoredScores) -> MemoryScores:
        if not isinstance(scores, MemoryScores):
            scores = MemoryScores(scores.layout, (scores.whole(WHITE), scores.whole(BLACK)))
        self._scores = scores
        return scores

    def _take_census(self, side: int) -> dict[int, tuple[int, int]]:
        """Return each score that occurs, with its count and the offset of an example."""
        if side not in self._census:
            table, stored = self._whole(self._current()), side ^ self._swapped
            self._census[side] = census(table.layout, table.whole(stored), stored)
        return self._census[side]

    def _fen_at(self, offset: int, side: int) -> str:
        layout = self._current().layout
        letters, squares = layout.men + "k", layout.squares(offset)
        if self._swapped:
            letters, squares = letters.swapcase(), [square ^ 56 for square in squares]
        return fen_of(dict(zip(squares, letters, strict=True)), side == WHITE)


def _side(white_to_move: bool) -> int:
    if white_to_move not in (True, False):
        raise InputError(f"white_to_move is True or False, not {white_to_move!r}")
    return WHITE if white_to_move else BLACK
