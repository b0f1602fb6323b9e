"""A game as numbered nodes and moves. Allocates for the kernel and runs it slice by slice."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamecore._machine import free_memory
from gamecore.errors import LimitError
from gamecore.graph._nodes import retrograde as _retrograde

Nodes = NDArray[np.int32]

OPEN = 2  # an ending that is no Outcome's value: the game goes on
SLICE = 1 << 21
_BLOCK_BITS = 15
_UNCHECKED_BYTES = 1 << 30


def slices(size: int) -> Iterator[slice]:
    return (slice(begin, min(size, begin + SLICE)) for begin in range(0, size, SLICE))


def require_memory(size: int, what: str) -> None:
    """Refuses in time: the system may promise memory, and kill the process that uses it."""
    if size > _UNCHECKED_BYTES and size > free_memory():
        raise LimitError(f"not enough memory: {what} need {size / 1e9:.1f} GB more")


class Rows(NamedTuple):
    """One list of nodes for each node, in CSR form."""

    offsets: Nodes
    items: Nodes

    def span(self, node: int) -> slice:
        return slice(int(self.offsets[node]), int(self.offsets[node + 1]))

    def of(self, node: int) -> Nodes:
        return self.items[self.span(node)]


def group(size: int, keys: Nodes, items: Nodes) -> Rows:
    """The items of each key, in their given order."""
    if size > 4 << _BLOCK_BITS:
        keys, items = _gather_blocks(size, keys, items)
    # Shifted by one place, each row's cursor finishes as the next row's offset.
    offsets = np.zeros(size + 2, np.int32)
    for part in slices(len(keys)):
        _retrograde.count(keys[part], offsets[2:])
    np.cumsum(offsets, dtype=np.int32, out=offsets)
    grouped = np.empty(len(items), np.int32)
    for part in slices(len(keys)):
        _retrograde.scatter(keys[part], items[part], offsets[1:], grouped)
    return Rows(offsets[:-1], grouped)


def _gather_blocks(size: int, keys: Nodes, items: Nodes) -> tuple[Nodes, Nodes]:
    """A first, coarse sort, after which grouping works on one cacheful of nodes at a time."""
    cursors = np.zeros((size >> _BLOCK_BITS) + 2, np.int32)
    for part in slices(len(keys)):
        _retrograde.count_blocks(keys[part], _BLOCK_BITS, cursors[1:])
    np.cumsum(cursors, dtype=np.int32, out=cursors)
    moved = np.empty_like(keys), np.empty_like(items)
    for part in slices(len(keys)):
        _retrograde.scatter_blocks(keys[part], items[part], _BLOCK_BITS, cursors, *moved)
    return moved


class Digraph:
    """The moves come as rows, or as (sources, targets). Nodes with an ending have none."""

    again: NDArray[np.bool_] | None = None  # for each move in the rows: it keeps the turn

    def __init__(
        self,
        moves: Rows | tuple[Nodes, Nodes],
        endings: NDArray[np.int8],
        again: NDArray[np.bool_] | None = None,
    ) -> None:
        self._moves, self.again = moves, again
        self.endings = endings
        self.size = len(endings)

    @property
    def children(self) -> Rows:
        moves = self._moves
        if not isinstance(moves, Rows):
            moves = self._moves = group(self.size, *moves)
        return moves

    def label(self, misere: bool) -> tuple[NDArray[np.int8], Nodes]:
        """Every node's outcome and plies."""
        states = self._sweep(misere)
        if states is None:
            states = self._propagate(misere)
        outcomes = np.empty(self.size, np.int8)
        for part in slices(self.size):
            _retrograde.decode(states[part], outcomes[part])
        return outcomes, states

    def ends_first(self) -> Nodes:
        """The nodes, each after all its children. Those that can reach a cycle are left out."""
        sources, targets, degrees = self._edges()
        parents = group(self.size, targets, sources)
        del sources
        queue = np.empty(self.size, np.int32)
        ends = np.flatnonzero(degrees == 0)
        head, tail = 0, len(ends)
        queue[:tail] = ends
        while head < tail:
            head, tail = _retrograde.peel(*parents, degrees, queue, head, tail, SLICE)
        return queue[:tail]

    def node_on_cycle(self, ends_first: Nodes) -> int:
        endless = np.ones(self.size, np.bool_)
        endless[ends_first] = False
        node, visited = int(endless.argmax()), set()
        while node not in visited:
            visited.add(node)
            children = self.children.of(node)
            node = int(children[endless[children].argmax()])
        return node

    def grundy_values(self, ends_first: Nodes) -> Nodes:
        values = np.zeros(self.size, np.int32)
        reached = np.zeros(self.size + 1, np.uint8)
        head = 0
        while head < self.size:
            head = _retrograde.mex(*self.children, ends_first, values, reached, head, SLICE)
        return values

    def _sweep(self, misere: bool) -> Nodes | None:
        """One pass that needs no reversed graph, when every move leads to a later node."""
        if not isinstance(self._moves, Rows) or self.again is not None:
            return None
        states = np.empty(self.size, np.int32)
        for part in reversed(list(slices(self.size))):
            if not _retrograde.sweep(
                *self._moves, self.endings, misere, states, part.start, part.stop
            ):
                return None
        return states

    def _propagate(self, misere: bool) -> Nodes:
        sources, targets, states = self._edges()
        again_parents: Rows | tuple[()] = ()
        if (again := self.again) is not None:
            again_parents = group(self.size, targets[again], sources[again])
            sources, targets = sources[~again], targets[~again]
        parents = group(self.size, targets, sources)
        del sources, targets
        queue = np.empty(self.size + 1, np.int32)
        head = tail = 0
        for part in slices(self.size):
            tail = _retrograde.seed(
                self.endings, misere, states, queue, part.start, part.stop, tail
            )
        while head < tail:
            head, tail = _retrograde.propagate(
                *parents, states, queue, head, tail, SLICE, *again_parents
            )
        return states

    def _edges(self) -> tuple[Nodes, Nodes, Nodes]:
        """The moves' sources and targets, and each node's count of moves."""
        moves = self._moves
        # What reversing and labelling will take.
        needed = 13 * self.size + (16 if isinstance(moves, Rows) else 12) * len(moves[1])
        require_memory(needed, f"{self.size:,} positions and {len(moves[1]):,} moves")
        if isinstance(moves, Rows):
            degrees = np.diff(moves.offsets)
            sources = np.repeat(np.arange(self.size, dtype=np.int32), degrees)
        else:
            degrees, sources = np.zeros(self.size, np.int32), moves[0]
            for part in slices(len(sources)):
                _retrograde.count(sources[part], degrees)
        return sources, moves[1], degrees
