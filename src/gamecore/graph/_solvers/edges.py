"""Solves games given as arrays of edges, sparse matrices or networkx graphs."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import MAX_MOVES, MAX_POSITIONS, brief, too_many_moves, whole_number
from gamecore.errors import InputError
from gamecore.graph._nodes.digraph import OPEN, Digraph, Nodes
from gamecore.graph._nodes.index import Index, ObjectIndex, RangeIndex
from gamecore.graph._nodes.walk import Numbering, ending_of
from gamecore.graph._rules.arrays import integer_array, mark_ending, outcome_items, plain_array
from gamecore.graph._values.solution import Solution, solve_graph
from gamecore.value import Outcome


def solve_edges(
    sources: Any,
    targets: Any = None,
    size: int | None = None,
    *,
    misere: bool = False,
    terminal: Callable[[Any], Outcome | None] | Mapping[Outcome, Any] | None = None,
) -> Solution[Any]:
    """Solve a game that is given as a directed graph, with a move along each edge.

    Parameters
    ----------
    sources
        The node that each move starts from, as integers from 0. Or else the whole game: a square
        scipy sparse matrix, whose nonzero entry ``[i, j]`` is a move from i to j, or a networkx
        graph, whose nodes are the positions. An undirected edge is a move each way.
    targets
        The node that each move leads to. Leave it out for a matrix or a graph.
    size
        The number of nodes. By default it is one more than the largest in the two arrays.
    misere
        Whether a player with no move wins, and does not lose.
    terminal
        A function as for `solve`. Or, which is faster, a dict from `Outcome` to the nodes where the
        game ends so for the side to move, as a list or a boolean mask.

    Returns
    -------
    Solution
        The value and the best moves of every node.

    Raises
    ------
    InputError
        If the arrays differ in length or hold anything but nodes, or the matrix is not square.
    LimitError
        If there are over 500,000,000 nodes or 2,000,000,000 moves, or they do not fit the memory.

    Examples
    --------
    >>> from gamecore import Outcome, graph
    >>> graph.solve_edges([0, 1, 1, 3, 4], [1, 0, 2, 4, 3]).outcomes.tolist()
    [-1, 1, -1, 0, 0]
    >>> print(graph.solve_edges([0, 1], [1, 2], terminal={Outcome.WIN: [2]})[0])
    win in 2 plies
    """
    index: Index[Any] | None = None
    if targets is None:
        if size is not None:
            raise InputError("size goes with arrays of sources and targets")
        if hasattr(sources, "adjacency"):
            sources, targets, size, index = _from_networkx(sources)
        else:
            sources, targets, size = _from_matrix(sources)
    sources, targets = integer_array(sources, "sources"), integer_array(targets, "targets")
    if len(sources) != len(targets):
        raise InputError(f"there are {len(sources):,} sources but {len(targets):,} targets")
    if len(sources) > MAX_MOVES:
        raise too_many_moves()
    if size is None:
        size = max(0, 1 + int(max(sources.max(), targets.max()))) if len(sources) else 0
    size = whole_number(size, "size", 0, MAX_POSITIONS)
    moves = _nodes(sources, size, "sources"), _nodes(targets, size, "targets")
    endings = np.full(size, OPEN, np.int8)
    if terminal is not None:
        if callable(terminal):
            for node, position in enumerate(index or range(size)):
                endings[node] = ending_of(terminal, position)
        else:
            for outcome, where in outcome_items(terminal):
                mark_ending(endings, outcome, _ending_mask(where, size, index))
        playable = endings[moves[0]] == OPEN
        moves = moves[0][playable], moves[1][playable]
    return solve_graph(Digraph(moves, endings), index or RangeIndex(size), misere)


def _nodes(array: NDArray[Any], size: int, what: str) -> Nodes:
    if len(array) and (array.min() < 0 or int(array.max()) >= size):
        first = int(((array < 0) | (array >= np.uint64(size))).argmax())
        raise InputError(f"{what}[{first}] is {array[first]}, out of range for {size:,} nodes")
    # Always a copy: the kernel trusts these numbers, and the caller may go on to change theirs.
    return array.astype(np.int32, order="C")


def _ending_mask(where: Any, size: int, index: Index[Any] | None) -> NDArray[np.bool_]:
    if isinstance(where, set | frozenset):
        where = list(where)
    if index is not None and getattr(where, "dtype", None) != np.bool_:
        if not isinstance(where, list | tuple | range | np.ndarray):
            raise InputError(f"terminal must map to lists of nodes, not to {brief(where)}")
        # True and False would otherwise be taken for the nodes 1 and 0.
        if not all(isinstance(item, bool | np.bool_) for item in where):
            where = [index.node(position) for position in where]
    array = plain_array(where, "terminal")
    if array.dtype == np.bool_:
        if array.shape != (size,):
            raise InputError(f"a terminal mask must have shape ({size},), not {array.shape}")
        return array
    nodes = _nodes(integer_array(array, "terminal"), size, "terminal")
    if len(nodes) == size > 2 and len(np.unique(nodes)) <= 2:
        raise InputError("terminal looks like a mask of 0 and 1; a mask must hold booleans")
    mask = np.zeros(size, np.bool_)
    mask[nodes] = True
    return mask


def _from_matrix(matrix: Any) -> tuple[Any, Any, int]:
    if not hasattr(matrix, "tocsr"):
        raise InputError(
            "give sources and targets, a scipy sparse matrix or a networkx graph, "
            f"not {brief(matrix)} alone"
        )
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix must be square, not of shape {matrix.shape}")
    size = whole_number(matrix.shape[0], "size", 0, MAX_POSITIONS)
    # Entries at one place add up, perhaps to zero.
    summed = matrix.tocsr(copy=True)
    summed.sum_duplicates()
    sources, targets = summed.nonzero()
    return sources, targets, size


def _from_networkx(graph: Any) -> tuple[list[int], list[int], int, Index[Any]]:
    nodes = {position: node for node, position in enumerate(graph)}
    sources, targets = [], []
    # An undirected edge shows at both its ends, so it is a move each way.
    for position, neighbours in graph.adjacency():
        sources += [nodes[position]] * len(neighbours)
        targets += [nodes[neighbour] for neighbour in neighbours]
    return sources, targets, len(nodes), ObjectIndex(Numbering(nodes))
