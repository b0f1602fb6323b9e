"""Where a solution finds the moves of a position: in a stored graph, or by asking the rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice, repeat
from typing import Any, Generic, Self

import numpy as np

from gamecore._checks import (
    DEFAULT_LIMIT,
    UnknownPositionError,
    brief,
    endless_moves,
    moves_allowed,
    unhashable,
)
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.again import Again, destination
from gamecore.graph._nodes.digraph import OPEN, Adjacency, Digraph, Nodes
from gamecore.graph._nodes.index import Index, P, index_of, unknown
from gamecore.graph._rules import rules_of
from gamecore.graph._rules.functions import explore
from gamecore.graph._rules.protocol import Rules
from gamecore.graph._values.codes import best_code, move_code, value_of
from gamecore.graph._values.stores import PackedStore

Step = tuple[Any, int, Any]  # A move as `moves` yields it, the node that it leads to, its points.

_CHECKED_AFTER_UNPICKLING = 500
_CHECKED_WHOLE = 4096
_CHECKED_SEGMENTS = _CHECKED_IN_SEGMENT = 16


class MoveSource(ABC, Generic[P]):
    """Answers for a position in any of its forms, where a store knows only the canonical one."""

    rules: Rules | None
    has_moves = True

    @abstractmethod
    def value(self, position: P) -> Any:
        """Return the position's code, or in a game with points its score."""

    @abstractmethod
    def move_codes(self, position: P) -> list[tuple[P, int]]:
        """Return each move, with its code for the player who makes it."""

    @abstractmethod
    def ending(self, position: P) -> int:
        """Return the value of the Outcome that `terminal` declared, or OPEN."""

    @abstractmethod
    def stored(self) -> "StoredMoves[P]":
        """Return all the moves as a graph, whose nodes are in the order of the store."""


class StoredMoves(MoveSource[P]):
    """Moves that the solver kept. `value_at` gives the value of a node.

    The graph has only canonical forms. So a game with a symmetry keeps its `rules` too, to list a
    position's moves as the user would see them, and not those of its form.
    """

    def __init__(
        self,
        graph: Digraph,
        index: Index[P],
        value_at: Callable[[int], Any],
        rules: Rules | None = None,
        points: list[Any] | None = None,
    ) -> None:
        self.graph, self.index, self.value_at, self.points = graph, index, value_at, points
        self.rules = rules if rules is not None and rules.has_canonical else None
        # A pickle holds only the names of functions, which may have been edited since.
        self._unpickled = self._sample_agreed = False

    def state(self) -> dict[str, Any]:
        """Return what a pickle holds. The graph has the endings, so `terminal` need not pickle."""
        rules, graph = self.rules, self.graph
        return {
            "positions": self.index.state(),
            "moves": tuple(graph.children),
            "endings": graph.endings,
            "again": graph.again,
            "points": self.points,
            "rules": rules and (rules.kind, rules.given[0], None, rules.given[2]),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], value_at: Callable[[int], Any]) -> Self:
        graph = Digraph(Adjacency(*state["moves"]), state["endings"], state["again"])
        rules = state["rules"] and rules_of(*state["rules"])
        moves = cls(graph, index_of(state["positions"]), value_at, rules, state["points"])
        moves._unpickled = True
        return moves

    def value(self, position: P) -> Any:
        # This is the commonest call of all, so a game without symmetry takes a short cut.
        node = self.index.find(position) if self.rules is None else None
        return self.value_at(self.node(position) if node is None else node)

    def move_codes(self, position: P) -> list[tuple[P, int]]:
        code_at = self.value_at
        return [(move, move_code(move, code_at(node))) for move, node, _ in self.steps(position)]

    def ending(self, position: P) -> int:
        return int(self.graph.endings[self.node(position)])

    def stored(self) -> Self:
        return self

    def node(self, position: P) -> int:
        if self.rules is None:
            return self.index.node(position)
        if self._unpickled:
            # A stored position keeps its value. Any other relies on the rules, so they are checked.
            with suppress(InputError):  # Only canonical forms have to be hashable.
                return self.index.node(position)
            if not self._sample_agreed:
                size = self.graph.size
                for node in range(0, size, size // _CHECKED_AFTER_UNPICKLING + 1):
                    self.steps(self.index.at(node))
                self._sample_agreed = True
        return self.index.node(self.rules.canonical(position))

    def steps(self, position: P) -> list[Step]:
        stored, rules = self._stored_steps(self.node(position)), self.rules
        if rules is None or not stored:
            return stored
        try:
            steps = [
                (move, self.index.node(rules.canonical(destination(move))), points)
                for move, points in map(self._split, rules.moves(position))
            ]
        except UnknownPositionError:
            if not self._unpickled:
                raise
            steps = []
        if self._unpickled and _effects(steps) != _effects(stored):
            raise InputError(
                f"the rules have changed since this was pickled: position {brief(position)} has "
                "other moves; solve the game again"
            )
        return steps

    def _split(self, yielded: Any) -> tuple[Any, Any]:
        """Return the move and its points, from what `moves` yielded."""
        return yielded, None

    def _stored_steps(self, node: int) -> list[Step]:
        """Return a node's distinct moves."""
        children, again, at = self.graph.children, self.graph.again, self.index.at
        span = children.span(node)
        keeps_turn = repeat(False) if again is None else again[span].tolist()
        points = repeat(None) if self.points is None else self.points[span]
        return [
            (Again(at(child)) if kept else at(child), child, gain)
            for child, kept, gain in dict.fromkeys(
                zip(children.items[span].tolist(), keeps_turn, points, strict=False)
            )
        ]


class GeneratedMoves(MoveSource[int]):
    """Moves that were not kept, and so come from the rules, if there are any.

    The rules may be others than those that the store was made with. So whenever a position's moves
    are listed, its stored value must follow from theirs. Errors call the store `origin`.
    """

    def __init__(self, store: PackedStore, rules: Rules | None, origin: str) -> None:
        self._store, self._game, self._origin = store, store.description, origin
        self.rules, self.has_moves = rules, rules is not None
        self._stored: StoredMoves[int] | None = None

    def value(self, position: int) -> int:
        # A stored position keeps its value, whatever the rules that came later make of it.
        code = self._store.find(position)
        if code is None and self.rules and (number := self._store.number(position)) is not None:
            code = self._store.find(self.rules.canonical(number))
        if code is None:
            blind = self._game.folded and self.rules is None
            raise unknown(position, ", or not in canonical form; give load the rules" * blind)
        return code

    def move_codes(self, position: int) -> list[tuple[int, int]]:
        rules, stored, position = self._required_rules(), self.value(position), int(position)
        ending, most, options = rules.ending(position), moves_allowed(DEFAULT_LIMIT), []
        moves = list(islice(rules.moves(position), most + 1)) if ending == OPEN else []
        if len(moves) > most:
            raise endless_moves(position, DEFAULT_LIMIT)
        for move in moves:
            reached = self._store.find(rules.canonical(destination(move)))
            if reached is None:
                raise self._contradiction(f"position {position} has a new move, to {brief(move)}")
            options.append((move, move_code(move, reached)))
        if ending == OPEN:
            ending = 1 if self._game.misere else -1
        if (derived := best_code((code for _, code in options), ending)) != stored:
            raise self._contradiction(
                f"position {position} would be a {value_of(derived)}, not a {value_of(stored)}"
            )
        return options

    def ending(self, position: int) -> int:
        return self._required_rules().ending(int(position))

    def stored(self) -> StoredMoves[int]:
        """Explore the game again, with every position as a start so that they keep their order."""
        if self._stored is None:
            rules, folded = self._required_rules(), self._game.folded
            if self._store.size > DEFAULT_LIMIT:
                raise LimitError(f"Grundy values are limited to {DEFAULT_LIMIT:,} positions here")
            moves, terminal, canonical = rules.as_functions()
            functions = moves, terminal, canonical if folded else None
            graph, index = explore(self._store, functions, DEFAULT_LIMIT)
            if not np.array_equal(codes := graph.solve(self._game.misere), self._store.codes()):
                raise self._contradiction("they give other values")
            self._stored = StoredMoves(graph, index, codes.item, rules if folded else None)
        return self._stored

    def check_sample(self) -> None:
        """Test the rules on every position of a small store, or on some 250 of a large one."""
        if self.rules is None:
            return
        store, segments = self._store, self._store.table.segments
        sample = [] if self._game.start is None else [self._game.start]
        for segment in segments[:: len(segments) // _CHECKED_SEGMENTS + 1]:
            share = _CHECKED_IN_SEGMENT * max(1, _CHECKED_SEGMENTS // len(segments))
            step = 1 if store.size <= _CHECKED_WHOLE else segment.size // share + 1
            sample += store.positions_of(segment.entries()[0][::step]).tolist()
        for position in sample:
            code = store.find(self.rules.canonical(position))
            if code is None or store.find(position) not in (None, code):
                raise self._contradiction(f"position {position} has a new canonical form")
            self.move_codes(position)

    def _required_rules(self) -> Rules:
        if self.rules is None:
            raise InputError(f"{self._origin} holds no moves; give load the rules as well")
        return self.rules

    def _contradiction(self, detail: str) -> InputError:
        return InputError(f"the rules contradict {self._origin}: {detail}")


def acyclic_order(graph: Digraph, index: Index[P], need: str) -> Nodes:
    """Return the nodes with the ends first, or say that `need` cannot be had with a cycle."""
    order = graph.ends_first()
    if len(order) < graph.size:
        position = brief(index.at(graph.node_on_cycle(order)))
        raise InputError(f"{need} need a game without cycles, but position {position} can recur")
    return order


def distinct(moves: Iterable[P]) -> list[P]:
    """Return the moves without repeats, or all of them if one cannot be hashed."""
    listed = list(moves)
    try:
        return list(dict.fromkeys(listed))
    except TypeError:  # Only the canonical forms have to be hashable.
        return listed


def best_of_each(options: Iterable[tuple[P, Any]]) -> dict[P, Any]:
    """Return each move's value. Of two moves to one position, the one with more points counts."""
    best: dict[P, Any] = {}
    for move, value in options:
        try:
            best[move] = max(best.get(move, value), value)
        except TypeError:
            raise unhashable(move) from None
    return best


def _effects(steps: list[Step]) -> set[tuple[bool, int, Any]]:
    return {(type(move) is Again, node, points) for move, node, points in steps}
