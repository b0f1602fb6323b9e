"""Games whose rules are plain Python functions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from gamecore._checks import (
    DEFAULT_LIMIT,
    brief,
    position_limit,
    require_function,
    unhashable,
)
from gamecore.errors import InputError
from gamecore.graph._nodes import walk as _walk
from gamecore.graph._nodes.digraph import Digraph, Rows
from gamecore.graph._nodes.index import ObjectNames, P
from gamecore.graph._solvers import symmetry as _symmetry
from gamecore.graph._values.moves import Symmetry
from gamecore.graph._values.solution import Solution
from gamecore.value import Outcome


class _Missing:
    def __repr__(self) -> str:
        return "<not given>"


# None can be a position, so it cannot stand for an argument that was left out.
MISSING: Any = _Missing()


def solve(
    start: P = MISSING,
    moves: Callable[[P], Iterable[P]] = MISSING,
    *,
    starts: Iterable[P] | None = None,
    misere: bool = False,
    terminal: Callable[[P], Outcome | None] | None = None,
    canonical: Callable[[P], P] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Solution[P]:
    """Solve every position that can be reached from `start`, or from any of `starts`.

    `moves(position)` yields the next positions, which are any hashable objects, or `again(next)`
    where the mover keeps the turn. A player with no move loses, or wins if `misere`. Play that
    never ends is a draw. `terminal(position)` may end the game first, with an Outcome for the side
    to move. `canonical(position)` gives one form for all the positions that are the same by
    symmetry; it is checked on a sample, and a false one raises InputError. More than `limit`
    positions raise LimitError.
    """
    graph, names = explore(start, starts, moves, terminal, canonical, limit)
    if canonical is None:
        return Solution(graph, names, misere)
    solution = Solution(graph, names, misere, Symmetry(canonical, moves))
    expand = _symmetry.one_at_a_time(
        lambda position: (_symmetry.move_to(each, canonical) for each in moves(position)),
        lambda _: 1 if misere else -1,
        partial(_walk.ending_of, terminal),
    )
    values = _symmetry.numbered(names, graph.size, solution._value, _symmetry.best_value)
    _symmetry.check_symmetry([start] if starts is None else starts, canonical, expand, values)
    return solution


def checked_starts(
    start: P,
    starts: Iterable[P] | None,
    moves: Any,
    canonical: Any,
    several: str = "several starts",
) -> Iterable[P]:
    if (start is MISSING) == (starts is None):
        raise InputError("give either one start, or several as starts=[...] with moves=...")
    if starts is not None and not isinstance(starts, Iterable):
        raise InputError(f"starts must be a list of positions, not {brief(starts)}")
    if isinstance(start, list | set) and canonical is None:
        raise InputError(f"{unhashable(start)}, or give {several} as starts=[...]")
    require_function(moves, "moves")
    require_function(canonical, "canonical", optional=True)
    return [start] if starts is None else starts


def explore(
    start: P,
    starts: Iterable[P] | None,
    moves: Callable[[P], Iterable[P]],
    terminal: Callable[[P], Outcome | None] | None,
    canonical: Callable[[P], P] | None,
    limit: int,
) -> tuple[Digraph, ObjectNames[P]]:
    starts = checked_starts(start, starts, moves, canonical)
    require_function(terminal, "terminal", optional=True)
    numbering, offsets, children, endings, extra_turns = _walk.walk(
        starts, moves, terminal, canonical, position_limit(limit)
    )
    rows = Rows(np.frombuffer(offsets, np.int32), np.frombuffer(children, np.int32))
    again = None
    if extra_turns:
        again = np.zeros(len(rows.items), np.bool_)
        again[np.frombuffer(extra_turns, np.int32)] = True
    return Digraph(rows, np.frombuffer(endings, np.int8), again), ObjectNames(numbering)
