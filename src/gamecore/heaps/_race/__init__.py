"""Races: the players add to a total until it reaches a target."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import MAX_MOVES, too_many_moves
from gamecore._teaching.chart import Chart
from gamecore._teaching.claims import Verdict
from gamecore._teaching.pattern import Pattern
from gamecore._teaching.solved import Solved
from gamecore.errors import InputError, LimitError
from gamecore.heaps._game import Game
from gamecore.heaps._race.plies import fill
from gamecore.heaps._teaching import labels

MAX_TARGET = 1_000_000
# The kernel returns after about this many moves, so that Ctrl-C is noticed.
_SLICE_MOVES = 30_000_000


class Race(Solved[int]):
    """The solution of a race, for the totals from 0 to the target, or to `up_to`.

    What is left to add is one heap of a subtraction game. A race has no positions but its totals,
    so a claim or a pattern that was checked on all of them is proved.
    """

    def __init__(self, game: Game, target: int, misere: bool, up_to: int | None) -> None:
        rules = game._periodic_rules
        if rules is None or rules.splits or rules.takes != rules.clears:
            raise InputError(f"a race needs the amounts that a move may add, not {game}")
        if target > MAX_TARGET:
            raise LimitError(f"a table of a race is limited to a target of {MAX_TARGET:,}")
        self._amounts = np.array([amount for amount in rules.takes if amount <= target], np.int32)
        self._game, self._target, self._misere = game, target, misere
        self._last = target if up_to is None else min(up_to, target)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return self._last + 1

    @property
    def outcomes(self) -> NDArray[np.int8]:
        return self._by_total(grundy=False).astype(np.int8)

    @property
    def grundy_values(self) -> NDArray[Any]:
        return self._by_total(grundy=True)

    def chart(self, *, grundy: bool = False, lang: str = "en") -> Chart:
        plies, best = self._best_play()
        columns: dict[str, list[Any]] = {"plies": plies}
        if grundy:
            columns["grundy"] = self.grundy_values.tolist()
        columns["best_move"] = [total + add if add else None for total, add in enumerate(best)]
        return Chart(range(len(self)), self.outcomes.tolist(), columns, (), None, lang)

    def check(self, claim: str | Callable[[int], object]) -> Verdict:
        verdict = super().check(claim)
        return verdict if self._last < self._target else replace(verdict, proved=True, bound=None)

    def pattern(self) -> Pattern | None:
        pattern = super().pattern()
        if pattern is None or self._last < self._target:
            return pattern
        return replace(pattern, proved=True, bound=None)

    def _by_total(self, grundy: bool) -> NDArray[Any]:
        """Return the labels of the heaps in reverse, since total t leaves `target - t` to add."""
        return labels(self._game, [self._target], self._misere, grundy)[::-1][: len(self)]

    def _best_play(self) -> tuple[list[int], list[int]]:
        """Return each total's plies and its best amount to add, which is 0 if it has no move."""
        if (len(self) - self._amounts).sum(dtype=np.int64) > MAX_MOVES:
            raise too_many_moves()
        plies, best = np.empty((2, len(self)), np.int32)
        step = _SLICE_MOVES // (len(self._amounts) + 1)
        for first in range(0, len(self), step):
            end = min(first + step, len(self))
            fill(plies, best, self._amounts, self._misere, first, end)
        return plies[::-1].tolist(), best[::-1].tolist()
