"""A solution that holds values but no moves: it asks the rules for those."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import DEFAULT_LIMIT, brief
from gamecore._teaching.chart import Chart, Layout, require_chart_size
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.again import destination
from gamecore.graph._nodes.digraph import OPEN, require_memory
from gamecore.graph._nodes.index import LEAST, MOST, integer_within, unknown
from gamecore.graph._solvers.functions import solve
from gamecore.graph._values.file import Game, close_file
from gamecore.graph._values.moves import distinct
from gamecore.graph._values.solution import Solution, read_only, value_of_move
from gamecore.graph._values.table import Table, value_of
from gamecore.value import Outcome, Value

_CHECKED_WHOLE = 4096
_CHECKED_SEGMENTS = _CHECKED_IN_SEGMENT = 16


class OneAtATime(Protocol):
    """Rules of any form."""

    def ending(self, position: int) -> int: ...
    def moves(self, position: int) -> list[Any]: ...
    def canonical(self, position: int) -> Any: ...


class TableSolution(Solution[int]):
    def __init__(
        self, table: Table, game: Game, rules: OneAtATime | None, origin: str = "the solution"
    ) -> None:
        self._table, self._game, self._given_rules, self._origin = table, game, rules, origin
        self._offset = -LEAST if game.unsigned else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return checked_solution, (self._table, self._game, self._given_rules, "the pickle")

    def __getitem__(self, position: int) -> Value:
        form = integer_within(position, LEAST + self._offset, MOST + self._offset)
        # A stored position keeps its value, whatever the rules that came later make of it.
        value = self._stored(form)
        if value is None and form is not None and self._given_rules is not None:
            value = self._stored(self._given_rules.canonical(form))
        if value is None:
            blind = self._game.folded and self._given_rules is None
            raise unknown(position, ", or not in canonical form; give load the rules" * blind)
        return value

    def __iter__(self) -> Iterator[int]:
        for keys, _ in self._table:
            yield from self._positions_of(keys).tolist()

    def __len__(self) -> int:
        return self._table.size

    @property
    def positions(self) -> NDArray[Any]:
        keys = self._joined(np.int64, (keys for keys, _ in self._table))
        return read_only(self._positions_of(keys))

    @cached_property
    def _outcomes(self) -> NDArray[np.int8]:  # type: ignore[override]
        signs = (np.where(codes, np.where(codes % 2, -1, 1), 0) for _, codes in self._table)
        return self._joined(np.int8, signs)

    @cached_property
    def _plies(self) -> NDArray[np.int32]:  # type: ignore[override]
        return self._joined(np.int32, ((codes.view(np.int32) - 1) >> 1 for _, codes in self._table))

    @property
    def grundy_values(self) -> NDArray[np.int32]:
        return self._with_moves.grundy_values

    def grundy(self, position: int) -> int:
        self[position]
        return self._with_moves.grundy(position)

    def best_moves(self, position: int) -> list[int]:
        best = self[position]
        return distinct(move for move, value in self._options(position) if value == best)

    def chart(
        self, *, layout: Layout | None = None, grundy: bool = False, lang: str = "en"
    ) -> Chart:
        require_chart_size(len(self))
        if self._given_rules is not None or grundy:
            return self._with_moves.chart(layout=layout, grundy=grundy, lang=lang)
        columns = {"plies": self.plies.tolist()}
        return Chart(list(self), self._outcomes.tolist(), columns, [], layout, lang)

    def close(self) -> None:
        close_file(self._table)

    def _code_counts(self) -> dict[int, int]:
        return self._table.counts()

    def _as_table(self) -> tuple[Table, Game]:
        return self._table, self._game

    def _is_declared_end(self, position: int) -> bool:
        return self._rules.ending(int(position)) != OPEN

    def _options(self, position: int) -> list[tuple[int, Value]]:
        """Also checks that the stored value follows from the rules and the next values."""
        rules, stored, position = self._rules, self[position], int(position)
        options, ending = [], rules.ending(position)
        for move in rules.moves(position) if ending == OPEN else ():
            reached = self._stored(rules.canonical(destination(move)))
            if reached is None:
                raise self._contradiction(f"position {position} has a new move, to {brief(move)}")
            options.append((move, value_of_move(move, reached)))
        if ending == OPEN:
            ending = 1 if self._game.misere else -1
        at_end = Value(Outcome(ending), 0 if ending else None)
        derived = max((value for _, value in options), default=at_end)
        if derived != stored:
            raise self._contradiction(f"position {position} would be a {derived}, not a {stored}")
        return options

    def _check_sample(self) -> None:
        segments, whole = self._table.segments, len(self) <= _CHECKED_WHOLE
        sample = [] if self._game.start is None else [self._game.start]
        for segment in segments[:: len(segments) // _CHECKED_SEGMENTS + 1]:
            share = _CHECKED_IN_SEGMENT * max(1, _CHECKED_SEGMENTS // len(segments))
            keys = segment.entries()[0][:: 1 if whole else segment.size // share + 1]
            sample += self._positions_of(keys).tolist()
        for position in sample:
            value = self._stored(self._rules.canonical(position))
            if value is None or self._stored(position) not in (None, value):
                raise self._contradiction(f"position {position} has a new canonical form")
            self._options(position)

    @property
    def _rules(self) -> OneAtATime:
        if self._given_rules is None:
            raise InputError(f"{self._origin} holds no moves; give load the rules as well")
        return self._given_rules

    @cached_property
    def _with_moves(self) -> Solution[int]:
        """The same game with its moves stored, in the same order."""
        rules = self._rules
        if len(self) > DEFAULT_LIMIT:
            raise LimitError(f"Grundy values are limited to {DEFAULT_LIMIT:,} positions here")
        whole = solve(
            starts=self,
            moves=rules.moves,
            misere=self._game.misere,
            terminal=lambda p: None if (ending := rules.ending(p)) == OPEN else Outcome(ending),
            canonical=rules.canonical if self._game.folded else None,
        )
        if not np.array_equal(whole._plies, self._plies) or (whole.outcomes != self.outcomes).any():
            raise self._contradiction("they give other values")
        return whole

    def _stored(self, form: Any) -> Value | None:
        number = integer_within(form, LEAST + self._offset, MOST + self._offset)
        code = None if number is None else self._table.find(number - self._offset)
        return None if code is None else value_of(code)

    def _positions_of(self, keys: NDArray[np.int64]) -> NDArray[Any]:
        return keys.view(np.uint64) ^ np.uint64(self._offset) if self._offset else keys

    def _joined(self, dtype: type[np.generic], parts: Iterator[NDArray[Any]]) -> NDArray[Any]:
        require_memory(len(self) * np.dtype(dtype).itemsize, f"{len(self):,} positions")
        whole, filled = np.empty(len(self), dtype), 0
        for part in parts:
            whole[filled : filled + len(part)] = part
            filled += len(part)
        return whole

    def _contradiction(self, detail: str) -> InputError:
        return InputError(f"the rules contradict {self._origin}: {detail}")


def checked_solution(
    table: Table, game: Game, rules: OneAtATime | None, origin: str
) -> TableSolution:
    """For rules that may not be those that the table was made with."""
    solution = TableSolution(table, game, rules, origin)
    if rules is not None:
        solution._check_sample()
    return solution
