"""Games whose rules are numpy functions over many integer positions at once."""

import mmap
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore import _checks
from gamecore._checks import brief, require_function
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.digraph import OPEN, Digraph, Nodes, Rows, group, slices
from gamecore.graph._nodes.index import KeyNames
from gamecore.graph._rules.arrays import integer_array, plain_array
from gamecore.graph._solvers import symmetry as _symmetry
from gamecore.graph._solvers.edges import mark_ending, outcome_items
from gamecore.graph._values.moves import Symmetry
from gamecore.graph._values.solution import Solution
from gamecore.value import Outcome

Positions = NDArray[Any]

# Small enough that the temporary arrays of the user's function stay in the cache.
_BATCH = 1 << 13
_MOST_KINDS = 1 << 20
# A level costs as much as this many positions, so a thin endless game would take too long to
# reach the limit of positions.
_POSITIONS_PER_LEVEL = 100
_LEAST_DEPTH = 1000
_BLOCK_BYTES = 1 << 22


def solve_batch(
    start: Any,
    moves: Callable[[Positions], Iterable[tuple[Positions, Any]]],
    *,
    misere: bool = False,
    terminal: Callable[[Positions], Mapping[Outcome, Any]] | None = None,
    canonical: Callable[[Positions], Positions] | None = None,
    limit: int = _checks.DEFAULT_LIMIT,
) -> Solution[int]:
    """Like `solve`, for positions that are 64-bit integers and rules that work on arrays of them.

    `start` is one position or an array of them. `moves(positions)` yields, for each kind of move,
    (the next positions, a mask of where that move is legal). `terminal(positions)` gives a dict
    from Outcome to a mask. The arrays are int64, or uint64 if `start` is.
    """
    require_function(moves, "moves")
    require_function(terminal, "terminal", optional=True)
    require_function(canonical, "canonical", optional=True)
    limit = _checks.position_limit(limit)
    starts = integer_array(np.atleast_1d(plain_array(start, "start")), "start")
    if len(starts) > _checks.moves_allowed(limit):
        raise _checks.too_many_starts(limit)
    unsigned = starts.dtype.kind == "u" and starts.dtype.itemsize == 8
    rules = _Rules(np.dtype(np.uint64 if unsigned else np.int64), moves, canonical)
    names = KeyNames(rules.dtype)

    def number(positions: Positions) -> Nodes:
        nodes = np.empty(len(positions), np.int32)
        for part in slices(len(positions)):
            names.add(rules.canonical_forms(positions[part]), nodes[part])
            if names.size > limit:
                raise _checks.too_many_positions(limit)
        return nodes

    number(starts)
    children, endings = _Column(np.int32), _Column(np.int8)
    # Counts of moves nearly always fit a byte, so they wait here until the hash table is gone.
    degrees = [np.zeros(1, np.uint8)]
    level_end, depth, most_depth = 0, 0, max(_LEAST_DEPTH, limit // _POSITIONS_PER_LEVEL)
    while endings.size < names.size:
        # A batch stays within one level, so that a game that only moves on is numbered in order.
        if endings.size == level_end:
            if depth > most_depth:
                raise LimitError(
                    f"the game is deeper than the limit of {most_depth:,} plies; "
                    "if it is not endless, raise limit= or use solve"
                )
            level_end, depth = names.size, depth + 1
        batch = names.copy_of(endings.size, min(level_end, endings.size + _BATCH))
        batch_endings = _endings(terminal, batch)
        playable = np.flatnonzero(batch_endings == OPEN).astype(np.int32)
        sources, targets = rules.next_positions(batch[playable])
        if children.size + len(targets) > _checks.MAX_MOVES:
            raise _checks.too_many_moves()
        rows = group(len(batch), playable[sources], np.arange(len(targets), dtype=np.int32))
        counts = np.diff(rows.offsets)
        degrees.append(counts.astype(np.min_scalar_type(counts.max())))
        children.extend(number(targets.take(rows.items)))
        endings.extend(batch_endings)
    names.finish()
    offsets = np.concatenate(degrees, dtype=np.int32, casting="unsafe")
    np.cumsum(offsets, dtype=np.int32, out=offsets)
    graph = Digraph(Rows(offsets, children.finish()), endings.finish())
    if canonical is None:
        return Solution(graph, names, misere)
    solution = Solution(graph, names, misere, Symmetry(rules.canonical_of_one, rules.moves_of_one))
    _symmetry.check_symmetry(
        starts[:_BATCH].tolist(),
        rules.canonical_of_one,
        partial(_expansions, rules, terminal, misere),
        _symmetry.numbered(names, graph.size, solution._value, _symmetry.best_value),
    )
    return solution


def _expansions(
    rules: "_Rules", terminal: Any, misere: bool, positions: list[int]
) -> list[_symmetry.Expansion | None]:
    batch = np.array(positions, rules.dtype)
    try:
        endings = _endings(terminal, batch)
        playable = np.flatnonzero(endings == OPEN)
        sources, targets = rules.next_positions(batch[playable])
        forms = rules.canonical_forms(targets) if len(targets) else targets
    except Exception:  # Rules may be written for canonical forms alone, and fail on any other.
        return [None] * len(batch)
    moves: list[list[_symmetry.Move]] = [[] for _ in positions]
    for source, target, form in zip(
        playable[sources].tolist(), targets.tolist(), forms.tolist(), strict=True
    ):
        moves[source].append(_symmetry.Move((target,), (form,)))
    endings[endings == OPEN] = 1 if misere else -1
    return [
        _symmetry.Expansion(own, None if own else end)
        for own, end in zip(moves, endings.tolist(), strict=True)
    ]


def single_rules(
    dtype: np.dtype[Any], moves: Any, terminal: Any, canonical: Any
) -> tuple[Callable[[int], Any], ...]:
    """The same rules as `solve` takes them."""
    rules = _Rules(dtype, moves, canonical)
    return rules.moves_of_one, partial(_outcome_of_one, dtype, terminal), rules.canonical_of_one


def _outcome_of_one(dtype: np.dtype[Any], terminal: Any, position: int) -> Outcome | None:
    ending = int(_endings(terminal, np.array([position], dtype))[0])
    return None if ending == OPEN else Outcome(ending)


class _Column:
    """Collects an array in blocks that go straight back to the system, as malloc's may not."""

    def __init__(self, dtype: type[np.generic]) -> None:
        self.size = 0
        self._dtype = dtype
        self._blocks: list[mmap.mmap] = []

    def extend(self, items: NDArray[Any]) -> None:
        if not self._blocks or self._blocks[-1].tell() + items.nbytes > len(self._blocks[-1]):
            try:
                self._blocks.append(mmap.mmap(-1, max(_BLOCK_BYTES, items.nbytes)))
            except OSError as error:
                raise MemoryError from error
        self._blocks[-1].write(items.data)
        self.size += len(items)

    def finish(self) -> NDArray[Any]:
        whole = np.empty(self.size, self._dtype)
        rest = whole.view(np.uint8)
        for block in self._blocks:
            with block:
                rest[: block.tell()] = np.frombuffer(block, np.uint8, block.tell())
                rest = rest[block.tell() :]
        return whole


@dataclass(frozen=True)
class _Rules:
    """Calls the user's functions and checks what they give back."""

    dtype: np.dtype[Any]
    moves: Callable[[Positions], Iterable[tuple[Positions, Any]]]
    canonical: Callable[[Positions], Positions] | None

    def next_positions(self, batch: Positions) -> tuple[NDArray[np.intp], Positions]:
        """Every legal move, as its place in the batch and the position that it leads to."""
        sources, targets = [np.empty(0, np.intp)], [np.empty(0, self.dtype)]
        given = self.moves(batch) if len(batch) else ()
        if not isinstance(given, Iterable):
            raise _not_pairs(given)
        count = 0
        for kind in given:
            if not isinstance(kind, tuple | list) or len(kind) != 2:
                raise _not_pairs(kind)
            legal = np.flatnonzero(_mask(kind[1], len(batch), "the mask from moves"))
            reached = _one_each(kind[0], len(batch), "the next positions from moves")
            sources.append(legal)
            targets.append(self._converted(reached.take(legal), "moves"))
            count += len(legal)
            if count > _checks.MAX_MOVES // 16 or len(sources) > _MOST_KINDS:
                raise LimitError(
                    f"moves gave more than the limit of {_MOST_KINDS:,} pairs, or of "
                    f"{_checks.MAX_MOVES // 16:,} moves, for one batch"
                )
        return np.concatenate(sources), np.concatenate(targets)

    def canonical_forms(self, positions: Positions) -> Positions:
        positions = self._converted(positions, "start")
        if self.canonical is None:
            return positions
        forms = _one_each(self.canonical(positions.copy()), len(positions), "canonical's result")
        return self._converted(forms, "canonical")

    def canonical_of_one(self, position: int) -> int:
        try:
            alone = np.array([operator.index(position)], self.dtype)
        except (TypeError, OverflowError):
            return position  # the lookup reports it
        return int(self.canonical_forms(alone)[0])

    def moves_of_one(self, position: int) -> list[int]:
        return list(self.next_positions(np.array([position], self.dtype))[1].tolist())

    def _converted(self, positions: Positions, origin: str) -> Positions:
        if positions.dtype != self.dtype and len(positions):
            bounds = np.iinfo(self.dtype)
            for extreme in int(positions.min()), int(positions.max()):
                if not bounds.min <= extreme <= bounds.max:
                    raise InputError(f"{origin} gave {extreme}, which does not fit {self.dtype}")
        return np.ascontiguousarray(positions, self.dtype)


def _endings(
    terminal: Callable[[Positions], Mapping[Outcome, Any]] | None, batch: Positions
) -> NDArray[np.int8]:
    endings = np.full(len(batch), OPEN, np.int8)
    if terminal is not None:
        for outcome, mask in outcome_items(terminal(batch.copy())):
            mark_ending(endings, outcome, _mask(mask, len(batch), "a mask from terminal"))
    return endings


def _one_each(data: object, length: int, what: str) -> Positions:
    array = integer_array(data, what)
    if len(array) != length:
        raise InputError(f"{what}: expected {length:,} entries, not {len(array):,}")
    return array


def _mask(data: object, length: int, what: str) -> NDArray[np.bool_]:
    mask = plain_array(data, what)
    if mask.dtype != np.bool_ or mask.shape not in ((), (length,)):
        raise InputError(
            f"{what} must be {length:,} booleans, not {mask.dtype} of shape {mask.shape}"
        )
    return mask if mask.shape else np.full(length, mask)


def _not_pairs(given: object) -> InputError:
    return InputError(
        f"moves must yield pairs (next positions, legal mask), not {type(given).__name__} "
        f"{brief(given)}"
    )
