"""A solved game: a store of values, and a source of moves."""

import operator
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gamecore._pickles import Picklable, as_call
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.pictures import MOST_NODES
from gamecore._teaching.solved import Solved
from gamecore._teaching.words import words_for
from gamecore.errors import InputError
from gamecore.graph._nodes.again import Again, explain_extra_turn
from gamecore.graph._nodes.digraph import OPEN, Codes, Digraph, Nodes, slices
from gamecore.graph._nodes.index import Index, P
from gamecore.graph._rules import rules_of
from gamecore.graph._rules.protocol import Rules
from gamecore.graph._values import file
from gamecore.graph._values.codes import value_of
from gamecore.graph._values.moves import (
    GeneratedMoves,
    MoveSource,
    StoredMoves,
    acyclic_order,
    best_of_each,
    distinct,
)
from gamecore.graph._values.stores import ArrayStore, PackedStore, Store
from gamecore.graph._values.table import PackedTable, Segment
from gamecore.value import Outcome, Value


class Solution(Solved[P], Mapping[P, Value], Picklable):
    """A strongly solved game: a read-only mapping from each position to its `Value`.

    `solve`, `solve_edges`, `solve_batch`, `solve_compiled` and `load` make one. A value is for the
    side to move. If the game was solved with ``canonical``, only canonical forms are listed, and a
    lookup accepts any form. A position that was not solved raises an error that is both a
    `KeyError` and an `InputError`.

    Examples
    --------
    >>> from gamecore import graph
    >>> solution = graph.solve(5, lambda n: [n - k for k in (1, 2) if k <= n])
    >>> solution
    <Solution of 6 positions: 4 won, 2 lost, 0 drawn>
    >>> print(solution[5], 9 in solution)
    win in 3 plies False
    """

    _own_attributes = """
        _store _moves _misere _grundy
        _graph _names _outcomes _plies _sample_agreed _symmetry _unpickled
    """

    def __init__(self, store: Store[P], moves: MoveSource[P], misere: bool) -> None:
        self._store, self._moves, self._misere = store, moves, misere
        self._grundy: Nodes | None = None

    def _as_call(self) -> tuple[Any, ...]:
        store, rules = self._store, self._moves.rules
        if not isinstance(store, PackedStore):
            state = self._moves.stored().state()
            return as_call("graph.Solution._restore_graph", store.codes(), self._misere, state)
        return as_call(
            "graph.Solution._restore_table",
            [(each.first, each.last, each.size, each.data()) for each in store.table.segments],
            store.table.known_counts,
            tuple(store.description),
            rules and (rules.kind, *rules.given),
        )

    # Pickles name these two methods, so their names and arguments must stay.
    @staticmethod
    def _restore_graph(codes: Codes, misere: bool, state: dict[str, Any]) -> "Solution[Any]":
        moves = StoredMoves[Any].restore(state, codes.item)
        return Solution(ArrayStore(moves.index, codes), moves, misere)

    @staticmethod
    def _restore_table(
        segments: list[Any], counts: Counter[int] | None, description: Any, rules: Any
    ) -> "Solution[int]":
        table = PackedTable([Segment(*fields) for fields in segments], counts)
        store = PackedStore(table, file.Description(*description))
        return checked_solution(store, rules and rules_of(*rules), "the pickle")

    def __getitem__(self, position: P) -> Value:
        return value_of(self._moves.value(position))

    def __iter__(self) -> Iterator[P]:
        return iter(self._store)

    def __len__(self) -> int:
        return self._store.size

    def __repr__(self) -> str:
        counts = self._store.counts()
        drawn, lost = counts.get(0, 0), sum(count for code, count in counts.items() if code % 2)
        won = len(self) - drawn - lost
        return f"<Solution of {len(self):,} positions: {won:,} won, {lost:,} lost, {drawn:,} drawn>"

    def _repr_svg_(self) -> str | None:
        return self.chart()._repr_svg_() if len(self) <= MOST_NODES**2 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def positions(self) -> NDArray[Any]:
        """The positions as a read-only array, in the order of iteration and of the other arrays.

        That order is breadth first from the starts for `solve` and `solve_batch`, that of the nodes
        for `solve_edges`, and ascending for `solve_compiled` and `load`.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(3, range).positions.tolist()
        [3, 0, 1, 2]
        """
        return _read_only(self._store.positions())

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Each position's ``Outcome.value``, as a read-only array: 1 won, 0 drawn and -1 lost.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve_edges([0, 2], [1, 2]).outcomes.tolist()
        [1, -1, 0]
        """
        return _read_only(self._store.outcomes)

    @property
    def plies(self) -> "np.ma.MaskedArray[Any, np.dtype[np.int32]]":
        """Each position's plies to the end with best play, as an array in which draws are masked.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve_edges([0, 2], [1, 2]).plies.tolist()
        [1, 0, None]
        """
        plies = self._store.plies
        return np.ma.MaskedArray(_read_only(plies), plies < 0, fill_value=-1)

    @property
    def grundy_values(self) -> NDArray[np.int32]:
        """Each position's Grundy value, as a read-only array.

        Raises
        ------
        InputError
            If the game has a cycle, an extra turn, or an end that is not lost for the side to move,
            or if it was loaded without its rules.
        LimitError
            If a compiled or loaded solution has more than 10,000,000 positions.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(starts=range(4), moves=range).grundy_values.tolist()
        [0, 1, 2, 3]
        """
        if self._grundy is None:
            moves = self._moves.stored()
            graph = moves.graph
            if self._misere or np.isin(graph.endings, (0, 1)).any():
                raise InputError(
                    "Grundy values need normal play, where every end is lost for the side to move"
                )
            if graph.again is not None:
                raise InputError("Grundy values need a game in which every move passes the turn")
            self._grundy = graph.grundy_values(acyclic_order(graph, moves.index, "Grundy values"))
        return _read_only(self._grundy)

    def grundy(self, position: P) -> int:
        """Return the Grundy value of a position: the size of the Nim heap that it is equal to.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        int
            It is 0 exactly if the position is lost.

        Raises
        ------
        InputError
            If the position was not solved, or the game has no `grundy_values`.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(5, lambda n: [n - k for k in (1, 2) if k <= n]).grundy(5)
        2
        """
        if isinstance(self._store, PackedStore):
            self[position]  # An unknown position is refused before the game is explored again.
        return int(self.grundy_values[self._moves.stored().node(position)])

    def counts(self) -> dict[Value, int]:
        """Count the positions that have each value.

        Returns
        -------
        dict
            The values run from the fastest win, through the draw, to the fastest loss.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(3, range).counts()
        {Value(Outcome.WIN, 1): 3, Value(Outcome.LOSS, 0): 1}
        """
        counts = [(value_of(code), count) for code, count in self._store.counts().items()]
        return dict(sorted(counts, key=lambda item: item[0]._rank(), reverse=True))

    def move_values(self, position: P) -> dict[P, Value]:
        """Return the value of each move for the player who makes it.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        dict
            It maps each move, as ``moves`` yields it, to a value whose plies include that move. It
            is empty if the game is over.

        Raises
        ------
        InputError
            If the position was not solved, or a move is not hashable. Also if the solution was
            loaded without its rules, or with rules that contradict it.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(2, range).move_values(2)
        {0: Value(Outcome.WIN, 1), 1: Value(Outcome.LOSS, 2)}
        """
        options = self._moves.move_codes(position)
        return best_of_each((move, value_of(code)) for move, code in options)

    def best_moves(self, position: P) -> list[P]:
        """Return the moves that win fastest, hold the draw, or lose slowest.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        list
            The next positions as ``moves`` yields them, or none if the game is over.

        Raises
        ------
        InputError
            If the position was not solved. Also if the solution was loaded without its rules, or
            with rules that contradict it.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(5, lambda n: [n - k for k in (1, 2) if k <= n]).best_moves(5)
        [3]
        """
        own = self._moves.value(position)
        return distinct([move for move, code in self._moves.move_codes(position) if code == own])

    def winning_moves(self, position: P) -> list[P]:
        """Return every move that wins, however slowly.

        In a game with cycles, only `best_moves` is sure to make progress towards the end.

        Parameters
        ----------
        position
            A solved position.

        Returns
        -------
        list
            The next positions as ``moves`` yields them, the fastest win first.

        Raises
        ------
        InputError
            As for `best_moves`.

        Examples
        --------
        >>> from gamecore import graph
        >>> game = {"a": ["b", "end"], "b": ["c"], "c": ["end"], "end": []}
        >>> graph.solve("a", game.get).winning_moves("a")
        ['end', 'b']
        """
        options = sorted(self._moves.move_codes(position), key=operator.itemgetter(1))
        return distinct(move for move, code in options if code and code % 2 == 0)

    def save(self, path: file.FilePath) -> None:
        """Write the values to a file that `load` opens. It holds neither moves nor code.

        Parameters
        ----------
        path
            The file, which is replaced whole or not at all. The usual suffix is ``.gcs``.

        Raises
        ------
        InputError
            If the positions do not all fit int64, or all uint64.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(3, range).save("nim.gcs")
        >>> with graph.load("nim.gcs") as loaded:
        ...     print(loaded[3])
        win in 1 ply
        """
        file.write(path, *self._store.as_table(self._misere, self._moves.rules is not None))

    def close(self) -> None:
        """Close the file that `load` opened, as the end of a ``with`` block does.

        A later lookup opens the file again. A solution that was not loaded has nothing to close.

        Examples
        --------
        >>> from gamecore import graph
        >>> graph.solve(3, range).save("nim.gcs")
        >>> loaded = graph.load("nim.gcs")
        >>> loaded.close()
        """
        self._store.close()

    def explain(self, position: P, *, lang: str = "en") -> str:
        """Say why a position is won, lost or drawn, from the values of its moves.

        Parameters
        ----------
        position
            A solved position.
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            A best move of a won or drawn position, or the replies to the moves of a lost one.

        Raises
        ------
        InputError
            If the language is unknown, and as for `best_moves`.

        Examples
        --------
        >>> from gamecore import graph
        >>> print(graph.solve(3, range).explain(3))
        3 is won (W): the move to 0 leaves a lost position (rule 2).
        """
        words, outcome = words_for(lang), self[position].outcome
        moves: list[Any] = distinct(move for move, _ in self._moves.move_codes(position))
        if not moves:
            return explain_end(words, position, outcome, self._moves.ending(position) != OPEN)
        shown = moves if outcome is Outcome.LOSS else self.best_moves(position)[:1]
        if extra := [move for move in shown if type(move) is Again]:
            return explain_extra_turn(words, position, outcome, extra[0])
        if outcome is not Outcome.LOSS:
            return explain_move(words, position, outcome, shown[0])
        return explain_loss(words, position, ((to, self.best_moves(to)[:1]) for to in moves))

    def chart(
        self, *, layout: Layout | None = None, grundy: bool = False, lang: str = "en"
    ) -> Chart:
        """Return the table of all positions, which prints as text, CSV or a picture.

        Parameters
        ----------
        layout
            How to lay the positions out, as for `Chart`. By default their kind decides.
        grundy
            Whether to show the Grundy values too.
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        Chart
            It has each position's outcome and plies, and a best move if the moves are known.

        Raises
        ------
        InputError
            If the layout does not suit the positions, or the game has no `grundy_values` to show.
        LimitError
            If there are more than 5,000,000 positions.

        Examples
        --------
        >>> from gamecore import graph
        >>> print(graph.solve(2, range).chart().csv().splitlines()[-1])
        2,W,1,0
        """
        require_chart_size(len(self))
        positions, arrows = list(self), []
        columns: dict[str, list[Any]] = {"plies": self.plies.tolist()}
        if grundy:
            columns["grundy"] = self.grundy_values.tolist()
        if self._moves.has_moves:
            graph = self._moves.stored().graph
            sources, targets, best = _marked_moves(graph, self._store.codes())
            best_edges = np.flatnonzero(best)
            movers, firsts = np.unique(sources[best_edges], return_index=True)
            columns["best_move"] = [None] * len(self)
            for node, edge in zip(movers.tolist(), best_edges[firsts].tolist(), strict=True):
                move = positions[targets[edge]]
                again = graph.again is not None and graph.again[edge]
                columns["best_move"][node] = Again(move) if again else move
            if len(self) <= MOST_NODES:
                arrows = sorted(
                    set(zip(sources.tolist(), targets.tolist(), best.tolist(), strict=True))
                )
        return Chart(positions, self.outcomes.tolist(), columns, arrows, layout, lang)


def solve_graph(
    graph: Digraph, index: Index[P], misere: bool, rules: Rules | None = None
) -> Solution[P]:
    """Solve a game whose moves are all listed. `rules` matter only if they have a symmetry."""
    codes = graph.solve(bool(misere))
    moves = StoredMoves(graph, index, codes.item, rules)
    return Solution(ArrayStore(index, codes), moves, bool(misere))


def checked_solution(store: PackedStore, rules: Rules | None, origin: str) -> Solution[int]:
    """Join a store to rules that may not be those that it was made with."""
    moves = GeneratedMoves(store, rules, origin)
    moves.check_sample()
    return Solution(store, moves, store.description.misere)


def _marked_moves(graph: Digraph, codes: Codes) -> tuple[Nodes, Nodes, NDArray[np.bool_]]:
    """Return each move's source and target, and whether it is a best one."""
    offsets, targets = graph.children
    sources = np.repeat(np.arange(graph.size, dtype=np.int32), np.diff(offsets))
    best = np.empty(len(targets), np.bool_)
    for part in slices(len(targets)):
        # This is `move_code` on arrays.
        reached = codes[targets[part]]
        added = 1 + 2 * (reached & 1)
        if graph.again is not None:
            added[graph.again[part]] = 2
        best[part] = np.where(reached, reached + added, 0) == codes[sources[part]]
    return sources, targets, best


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
