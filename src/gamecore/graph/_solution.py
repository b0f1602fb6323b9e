"""A solved game."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import brief
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore._teaching.claims import Verdict, check_claim, read_claim, smallest_first
from gamecore._teaching.explain import explain_end, explain_loss, explain_move
from gamecore._teaching.pattern import Pattern, suggest_pattern
from gamecore._teaching.pictures import MOST_NODES
from gamecore._teaching.words import words_for
from gamecore.errors import InputError
from gamecore.graph._core.digraph import OPEN, Digraph, Nodes
from gamecore.graph._core.names import Names, P
from gamecore.value import Outcome, Value


class Symmetry(NamedTuple, Generic[P]):
    """What it takes to answer for a position that was solved under another form."""

    canonical: Callable[[P], P]
    moves: Callable[[P], Iterable[P]]


def acyclic_order(graph: Digraph, names: Names[P], need: str) -> Nodes:
    order = graph.ends_first()
    if len(order) < graph.size:
        position = brief(names.at(graph.node_on_cycle(order)))
        raise InputError(f"{need} need a game without cycles, but position {position} can recur")
    return order


class Solution(Mapping[P, Value]):
    """Maps each position to its Value for the side to move. The solve functions make one."""

    def __init__(
        self, graph: Digraph, names: Names[P], misere: bool, symmetry: Symmetry[P] | None = None
    ) -> None:
        self._graph, self._names, self._symmetry = graph, names, symmetry
        self._misere = bool(misere)
        self._outcomes, self._plies = graph.label(self._misere)
        self._grundy: Nodes | None = None

    def __getitem__(self, position: P) -> Value:
        node = self._node(position)
        outcome = Outcome(int(self._outcomes[node]))
        return Value(outcome, None if outcome is Outcome.DRAW else int(self._plies[node]))

    def __iter__(self) -> Iterator[P]:
        return iter(self._names)

    def __len__(self) -> int:
        return self._graph.size

    def __repr__(self) -> str:
        won, lost = (np.count_nonzero(self._outcomes == sign) for sign in (1, -1))
        drawn = len(self) - won - lost
        return f"<Solution of {len(self):,} positions: {won:,} won, {lost:,} lost, {drawn:,} drawn>"

    def _repr_svg_(self) -> str | None:
        return self.chart()._repr_svg_() if len(self) <= MOST_NODES**2 else None

    @property
    def positions(self) -> NDArray[Any]:
        """The positions, in the order of iteration and of the other arrays."""
        return _read_only(self._names.array())

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Each position's `Outcome.value`: 1 won, 0 drawn, -1 lost."""
        return _read_only(self._outcomes)

    @property
    def plies(self) -> "np.ma.MaskedArray[Any, np.dtype[np.int32]]":
        """The plies to the end with best play. Draws are masked."""
        return np.ma.MaskedArray(_read_only(self._plies), self._outcomes == 0, fill_value=-1)

    @property
    def grundy_values(self) -> NDArray[np.int32]:
        """Each position's Grundy value; the game must be acyclic and in normal play."""
        if self._grundy is None:
            if self._misere or np.isin(self._graph.endings, (0, 1)).any():
                raise InputError(
                    "Grundy values need normal play, where every end is lost for the side to move"
                )
            order = acyclic_order(self._graph, self._names, "Grundy values")
            self._grundy = self._graph.grundy_values(order)
        return _read_only(self._grundy)

    def grundy(self, position: P) -> int:
        return int(self.grundy_values[self._node(position)])

    def best_moves(self, position: P) -> list[P]:
        """The next positions that win fastest, hold the draw, or lose slowest."""
        node = self._node(position)
        return [move for move, child in self._moves(position) if self._is_best(node, child)]

    def explain(self, position: P, *, lang: str = "en") -> str:
        """Why the position is won, lost or drawn, by the lesson's three rules."""
        words, node, outcome = words_for(lang), self._node(position), self[position].outcome
        moves = self._moves(position)
        if not moves:
            return explain_end(words, position, outcome, self._graph.endings[node] != OPEN)
        if outcome is not Outcome.LOSS:
            return explain_move(words, position, outcome, self.best_moves(position)[0])
        return explain_loss(words, position, ((to, self.best_moves(to)[:1]) for to, _ in moves))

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
        first_best = dict(
            zip(sources[best][::-1].tolist(), targets[best][::-1].tolist(), strict=True)
        )
        columns["best_move"] = [
            positions[first_best[node]] if node in first_best else None for node in range(len(self))
        ]
        arrows = []
        if len(self) <= MOST_NODES:
            arrows = sorted(
                set(zip(sources.tolist(), targets.tolist(), best.tolist(), strict=True))
            )
        return Chart(positions, self._outcomes.tolist(), columns, arrows, layout, lang)

    def check(self, claim: str | Callable[[P], object]) -> Verdict:
        """Test "lost when n % 4 == 0", or a function that is true of the lost positions alone."""
        labelled = smallest_first(zip(self, self._outcomes.tolist(), strict=True))
        return check_claim(read_claim(claim), labelled)

    def pattern(self) -> Pattern | None:
        """A rule on remainders that fits the lost positions, which must be whole numbers."""
        try:
            numbers = np.array(self.positions.tolist())
        except ValueError:
            numbers = np.empty(0)
        if numbers.ndim != 1 or numbers.dtype.kind != "i":
            raise InputError("a pattern needs positions that are whole numbers below 2**63")
        order = numbers.argsort()
        return suggest_pattern(numbers[order], self._outcomes[order] < 0)

    def _node(self, position: P) -> int:
        if self._symmetry is not None:
            position = self._symmetry.canonical(position)
        return self._names.node(position)

    def _moves(self, position: P) -> list[tuple[P, int]]:
        """Each distinct next position with its node."""
        children = self._graph.children.of(self._node(position)).tolist()
        if children and self._symmetry is not None:
            return [(move, self._node(move)) for move in _distinct(self._symmetry.moves(position))]
        return [(self._names.at(child), child) for child in dict.fromkeys(children)]

    def _is_best(self, nodes: Any, children: Any) -> Any:
        opposite = self._outcomes[children] == -self._outcomes[nodes]
        nearer = self._plies[children] == self._plies[nodes] - 1
        return opposite & (nearer | (self._outcomes[nodes] == 0))

    def _all_moves(self) -> tuple[NDArray[np.intp], Nodes, NDArray[np.bool_]]:
        offsets, targets = self._graph.children
        sources = np.repeat(np.arange(len(self)), np.diff(offsets))
        return sources, targets, self._is_best(sources, targets)


def _distinct(moves: Iterable[P]) -> list[P]:
    listed = list(moves)
    try:
        return list(dict.fromkeys(listed))
    except TypeError:
        # Only the canonical forms have to be hashable.
        return listed


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
