"""What every heap game can do."""

from math import prod

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore._teaching.formula import Cycle
from gamecore.errors import InputError, LimitError
from gamecore.heaps._evaluators import all_sums, by_own_quotient, misere_evaluator
from gamecore.heaps._period import Period
from gamecore.heaps._position import Position
from gamecore.heaps._quotient import (
    FULL_WORK,
    MAX_HEAPS,
    QUICK_WORK,
    MisereQuotient,
    quotient_cache,
)
from gamecore.heaps._ruleset import Ruleset
from gamecore.heaps._search import DEFAULT_LIMIT, SumSearch
from gamecore.heaps._table import MAX_TABLE_HEAP
from gamecore.heaps._teaching import TeachingMethods


class Game(Ruleset, TeachingMethods):
    """The rules for one heap. `subtraction`, `octal`, `custom` and the named games make one."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name

    def grundy(self, n: int) -> int:
        """The Grundy value of a heap of `n`; it is 0 exactly when the heap is lost."""
        return self._grundy(whole_number(n, "a heap"))

    def table(self, n: int) -> NDArray[np.int32]:
        """The Grundy values of heaps 0 to `n`."""
        last = whole_number(n, "the last heap of a table", 0, MAX_TABLE_HEAP)
        return self._values(last).astype(np.int32)

    def period(self, up_to: int | None = None) -> Period | None:
        """The period of the Grundy values, if heaps 0 to `up_to` prove one.

        By default the search ends after a fixed amount of work, a matter of seconds.
        """
        return self._period(
            None if up_to is None else whole_number(up_to, "up_to", 0, MAX_TABLE_HEAP)
        )

    def position(self, *sizes: int, misere: bool = False, limit: int = DEFAULT_LIMIT) -> Position:
        """Heaps of these sizes; add positions to mix games.

        If `misere`, the last move loses. `limit` bounds the positions of a search, where one is
        needed.
        """
        return Position([(self, size) for size in sizes], misere=misere, limit=limit)

    def misere_quotient(self, up_to: int | None = None) -> MisereQuotient:
        """The misere quotient of heaps 0 to `up_to`, or by default of all heaps.

        It ends as soon as a period is proved. One that keeps growing raises LimitError in seconds.
        """
        if up_to is None and self._periodic_rules is None:
            raise InputError(
                f"no theorem can prove a period for {self}, so give the largest heap to look at"
            )
        # Only a period can end the work before `up_to`.
        most = None if self._periodic_rules else MAX_HEAPS
        last = None if up_to is None else whole_number(up_to, "the quotient's last heap", 0, most)
        found = quotient_cache(self).exactly(self, last, FULL_WORK)
        if isinstance(found, MisereQuotient):
            return found
        if found > MAX_HEAPS:
            raise LimitError(f"the misere quotient has no period by heap {MAX_HEAPS:,}, the limit")
        raise LimitError(
            f"the misere quotient grows past the limit of work at heap {found:,}; "
            "it may be infinite"
        )

    def _misere_period(self) -> Period | None:
        """The period of the quotient, if that is quickly found."""
        found = self._periodic_rules and quotient_cache(self).exactly(self, None, QUICK_WORK)
        return found.period if isinstance(found, MisereQuotient) else None

    def _outcome_cycle(self, up_to: int, misere: bool) -> Cycle | None:
        """How the outcome of a lone heap is proved to repeat."""
        return None

    def _needs_search(self, heaps: int) -> bool:
        if self._is_nim or (heaps == 1 and self._misere_losses(0) is not None):
            return False
        return self._misere_period() is None

    def _losses(self, lasts: list[int], misere: bool) -> NDArray[np.bool_]:
        """Whether each of `all_sums(self, lasts)` is lost."""
        if not misere:
            return ~self._labels(lasts, misere, grundy=True).astype(np.bool_)
        if len(lasts) == 1 and (losses := self._misere_losses(lasts[0])) is not None:
            return losses
        own = self._periodic_rules and by_own_quotient(self, max(lasts), QUICK_WORK)
        evaluator = own or misere_evaluator(
            [(self, size) for last in lasts for size in range(last + 1)],
            lambda limit: SumSearch(all_sums(self, lasts), [self], True, limit),
            max(DEFAULT_LIMIT, prod(last + 1 for last in lasts)),
        )
        return evaluator.grid(self, lasts)
