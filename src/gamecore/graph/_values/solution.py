"""A solved game."""

import operator
from collections.abc import Mapping
from itertools import repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import brief
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.pictures import MOST_NODES
from gamecore._teaching.solved import Solved
from gamecore._teaching.words import words_for
from gamecore.errors import InputError
from gamecore.graph._nodes.again import Again, explain_extra_turn
from gamecore.graph._nodes.digraph import OPEN, Digraph, Nodes, slices
from gamecore.graph._nodes.index import LEAST, MOST, KeyNames, Names, P
from gamecore.graph._values import file
from gamecore.graph._values.moves import Explored, Step, Symmetry, best_of_each, distinct
from gamecore.graph._values.table import Table, codes_of, count_codes, table_of, value_of
from gamecore.value import Outcome, Value

_OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # faster than calling the enum


def acyclic_order(graph: Digraph, names: Names[P], need: str) -> Nodes:
    order = graph.ends_first()
    if len(order) < graph.size:
        position = brief(names.at(graph.node_on_cycle(order)))
        raise InputError(f"{need} need a game without cycles, but position {position} can recur")
    return order


def value_of_move(move: Any, reached: Value) -> Value:
    """For the player who makes it, given the value of the position that it reaches."""
    if reached.plies is None:
        return reached
    outcome = reached.outcome if type(move) is Again else _OUTCOMES[-reached.outcome.value]
    return Value(outcome, reached.plies + 1)


class Solution(Explored[P], Solved[P], Mapping[P, Value]):
    """Maps each position to its Value for the side to move. The solve functions make one."""

    def __init__(
        self, graph: Digraph, names: Names[P], misere: bool, symmetry: Symmetry[P] | None = None
    ) -> None:
        self._graph, self._names, self._symmetry = graph, names, symmetry
        self._misere = bool(misere)
        self._outcomes, self._plies = graph.label(self._misere)
        self._grundy: Nodes | None = None

    def __getitem__(self, position: P) -> Value:
        return self._value(self._node(position))

    def __len__(self) -> int:
        return self._graph.size

    def __repr__(self) -> str:
        counts = self._code_counts()
        drawn, lost = counts.get(0, 0), sum(count for code, count in counts.items() if code % 2)
        won = len(self) - drawn - lost
        return f"<Solution of {len(self):,} positions: {won:,} won, {lost:,} lost, {drawn:,} drawn>"

    def _repr_svg_(self) -> str | None:
        return self.chart()._repr_svg_() if len(self) <= MOST_NODES**2 else None

    @property
    def positions(self) -> NDArray[Any]:
        """The positions, in the order of iteration and of the other arrays."""
        return read_only(self._names.array())

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Each position's `Outcome.value`: 1 won, 0 drawn, -1 lost."""
        return read_only(self._outcomes)

    @property
    def plies(self) -> "np.ma.MaskedArray[Any, np.dtype[np.int32]]":
        """The plies to the end with best play. Draws are masked."""
        return np.ma.MaskedArray(read_only(self._plies), self._outcomes == 0, fill_value=-1)

    @property
    def grundy_values(self) -> NDArray[np.int32]:
        """Each position's Grundy value; the game must be acyclic and in normal play."""
        if self._grundy is None:
            if self._misere or np.isin(self._graph.endings, (0, 1)).any():
                raise InputError(
                    "Grundy values need normal play, where every end is lost for the side to move"
                )
            if self._graph.again is not None:
                raise InputError("Grundy values need a game in which every move passes the turn")
            order = acyclic_order(self._graph, self._names, "Grundy values")
            self._grundy = self._graph.grundy_values(order)
        return read_only(self._grundy)

    def grundy(self, position: P) -> int:
        return int(self.grundy_values[self._node(position)])

    def counts(self) -> dict[Value, int]:
        """The number of positions with each value, the best value first."""
        counts = [(value_of(code), count) for code, count in self._code_counts().items()]
        return dict(sorted(counts, key=lambda item: item[0]._rank(), reverse=True))

    def move_values(self, position: P) -> dict[P, Value]:
        """What each move is worth to the player who makes it; the plies include that move."""
        return best_of_each(self._options(position))

    def best_moves(self, position: P) -> list[P]:
        """The next positions that win fastest, hold the draw, or lose slowest."""
        node, outcome_of, plies_of = self._node(position), self._outcomes.item, self._plies.item
        own, nearer = outcome_of(node), plies_of(node) - 1
        return distinct(
            move
            for move, child, _ in self._steps(position)
            if outcome_of(child) == (own if type(move) is Again else -own)
            and (not own or plies_of(child) == nearer)
        )

    def winning_moves(self, position: P) -> list[P]:
        """Every move that wins, the fastest first."""
        wins = [option for option in self._options(position) if option[1].outcome is Outcome.WIN]
        wins.sort(key=operator.itemgetter(1), reverse=True)
        return distinct(move for move, _ in wins)

    def save(self, path: file.FilePath) -> None:
        """Write the values for `load`. Positions must be integers of up to 64 bits."""
        file.write(path, *self._as_table())

    def close(self) -> None:
        """Close the file that `load` opened, as the end of a ``with`` block does.

        A later lookup opens the file again. A solution that was not loaded has nothing to close.

        Examples
        --------
        >>> from gamecore import graph
        >>> with graph.solve(3, lambda n: range(n)) as solution:
        ...     print(solution[3])
        win in 1 ply
        """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def explain(self, position: P, *, lang: str = "en") -> str:
        """Why the position is won, lost or drawn, by the lesson's three rules."""
        words, outcome = words_for(lang), self[position].outcome
        moves: list[Any] = distinct(move for move, _ in self._options(position))
        if not moves:
            return explain_end(words, position, outcome, self._is_declared_end(position))
        shown = moves if outcome is Outcome.LOSS else self.best_moves(position)[:1]
        if extra := [move for move in shown if type(move) is Again]:
            return explain_extra_turn(words, position, outcome, extra[0])
        if outcome is not Outcome.LOSS:
            return explain_move(words, position, outcome, shown[0])
        return explain_loss(words, position, ((to, self.best_moves(to)[:1]) for to in moves))

    def chart(
        self, *, layout: Layout | None = None, grundy: bool = False, lang: str = "en"
    ) -> Chart:
        """The table of all positions, as text, CSV and a picture."""
        require_chart_size(len(self))
        positions = list(self)
        columns: dict[str, list[Any]] = {"plies": self.plies.tolist()}
        if grundy:
            columns["grundy"] = self.grundy_values.tolist()
        sources, targets, best = self._all_moves()
        again, best_edges = self._graph.again, np.flatnonzero(best)
        movers, firsts = np.unique(sources[best_edges], return_index=True)
        best_moves: list[Any] = [None] * len(self)
        for node, edge in zip(movers.tolist(), best_edges[firsts].tolist(), strict=True):
            move = positions[targets[edge]]
            best_moves[node] = Again(move) if again is not None and again[edge] else move
        columns["best_move"] = best_moves
        arrows = []
        if len(self) <= MOST_NODES:
            arrows = sorted(
                set(zip(sources.tolist(), targets.tolist(), best.tolist(), strict=True))
            )
        return Chart(positions, self._outcomes.tolist(), columns, arrows, layout, lang)

    def _value(self, node: int) -> Value:
        sign = self._outcomes.item(node)
        return Value(_OUTCOMES[sign], self._plies.item(node) if sign else None)

    def _options(self, position: P) -> list[tuple[P, Value]]:
        steps = self._steps(position)
        return [(move, value_of_move(move, self._value(child))) for move, child, _ in steps]

    def _stored_steps(self, node: int) -> list[Step]:
        return self._distinct_steps(self._graph.children, self._graph.again, node, repeat(None))

    def _is_declared_end(self, position: P) -> bool:
        return bool(self._graph.endings[self._node(position)] != OPEN)

    def _all_moves(self) -> tuple[Nodes, Nodes, NDArray[np.bool_]]:
        """Each move's source and target, and whether it is a best one."""
        offsets, targets = self._graph.children
        sources = np.repeat(np.arange(len(self), dtype=np.int32), np.diff(offsets))
        best, again = np.empty(len(targets), np.bool_), self._graph.again
        for part in slices(len(targets)):
            own, reached = self._outcomes[sources[part]], self._outcomes[targets[part]]
            kept = reached == (-own if again is None else np.where(again[part], own, -own))
            nearer = self._plies[targets[part]] == self._plies[sources[part]] - 1
            best[part] = kept & (nearer | (own == 0))
        return sources, targets, best

    def _code_counts(self) -> dict[int, int]:
        parts = slices(len(self))
        return count_codes(codes_of(self._outcomes[part], self._plies[part]) for part in parts)

    def _as_table(self) -> tuple[Table, file.Game]:
        positions = _integers(self._names.array())
        unsigned = positions.dtype == np.uint64
        keys = positions.view(np.int64) ^ LEAST if unsigned else positions
        game = file.Game(
            start=int(positions[0]) if len(positions) else None,
            misere=self._misere,
            folded=self._symmetry is not None,
            batch=isinstance(self._names, KeyNames),
            unsigned=unsigned,
        )
        return table_of(keys, self._outcomes, self._plies), game


def _integers(positions: NDArray[Any]) -> NDArray[Any]:
    """As int64, or else uint64."""
    if positions.dtype != object:
        return positions if positions.dtype == np.uint64 else positions.astype(np.int64, copy=False)
    numbers = []
    for position in positions:
        try:
            numbers.append(operator.index(position))
        except TypeError:
            raise InputError(
                f"only integer positions can be saved, not {brief(position)}; pickle the solution"
            ) from None
    least, most = min(numbers, default=0), max(numbers, default=0)
    if least < (0 if most > MOST else LEAST) or most >= 2**64:
        raise InputError("only positions that all fit int64, or all uint64, can be saved")
    return np.array(numbers, np.uint64 if most > MOST else np.int64)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
