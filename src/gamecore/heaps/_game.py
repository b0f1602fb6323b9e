"""What every heap game can do."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore._teaching.chart import Chart, require_chart_size
from gamecore._teaching.claims import Verdict, check_claim, read_claim
from gamecore._teaching.fit import Fit, find_formula
from gamecore._teaching.formula import Formula, common_cycle
from gamecore._teaching.pattern import Pattern, exact_pattern, suggest_pattern
from gamecore._teaching.words import words_for
from gamecore.errors import InputError, LimitError
from gamecore.heaps._period import Period
from gamecore.heaps._position import Position
from gamecore.heaps._quotient import (
    FULL_WORK,
    MAX_HEAPS,
    MisereQuotient,
    quotient_cache,
)
from gamecore.heaps._ruleset import Ruleset
from gamecore.heaps._search import DEFAULT_LIMIT
from gamecore.heaps._table import MAX_TABLE_HEAP
from gamecore.heaps._teaching import (
    MAX_CHECKED,
    bounds,
    labels,
    losses,
    proved_cycle,
    smallest_first,
)


class Game(Ruleset):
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

    def chart(
        self,
        n: int,
        second: int | None = None,
        *,
        misere: bool = False,
        grundy: bool | None = None,
        lang: str = "en",
    ) -> Chart:
        """The labels of heaps 0 to `n`, or with `second` a grid of two heaps.

        By default a strip of normal play shows the Grundy values, and a grid does not.
        """
        words = words_for(lang)
        lasts = [whole_number(size, "a heap") for size in ([n] if second is None else [n, second])]
        require_chart_size((lasts[0] + 1) * (1 if second is None else lasts[1] + 1))
        columns = {}
        if grundy or (grundy is None and not misere):
            columns["grundy"] = labels(self, lasts, misere, grundy=True).tolist()
        outcomes = labels(self, lasts, misere, grundy=False).tolist()
        ranges = [range(last + 1) for last in lasts]
        positions = ranges[0] if second is None else list(product(*ranges))
        axes = words("heap_number", 1), words("heap_number", 2)
        return Chart(
            positions, outcomes, columns, (), None, lang, axes=axes, grundy_in_grid=bool(grundy)
        )

    def check(
        self,
        claim: str | Callable[..., object],
        *,
        heaps: int = 1,
        up_to: int | None = None,
        misere: bool = False,
    ) -> Verdict:
        """Test "lost when n % 4 == 0", "grundy == n % 4", or a function that tells lost heaps.

        Several heaps are a, b, c and so on. A claim in text about one heap is proved for all heaps
        when both it and the game are known to repeat.
        """
        lasts, read = bounds(self, up_to, heaps, misere), read_claim(claim)
        if len(lasts) > 1 and callable(claim):
            read = read._replace(condition=lambda sizes: claim(*sizes))
        proves = False
        if len(lasts) == 1 and isinstance(read.condition, Formula):
            own = read.condition.cycle()
            cycle = own and common_cycle(
                [own, proved_cycle(self, lasts[0], misere, read.uses_grundy)]
            )
            if cycle is not None and sum(cycle) <= MAX_CHECKED:
                # Past one common cycle, both the claim and the game only repeat themselves.
                lasts, proves = [sum(cycle)], True
        found = labels(self, lasts, misere, read.uses_grundy)
        verdict = check_claim(read, smallest_first(lasts, found))
        return replace(verdict, proved=True, bound=None) if proves else verdict

    def pattern(self, *, up_to: int | None = None, misere: bool = False) -> Pattern | None:
        """The rule on remainders for lost heaps: proved from a period, or else suggested.

        Where there is none, `formula` tries other kinds of rule, and says what it saw.
        """
        (last,) = bounds(self, up_to, 1, misere)
        if cycle := proved_cycle(self, last, misere, grundy=False):
            return exact_pattern(losses(self, [sum(cycle) - 1], misere), cycle.start)
        return suggest_pattern(np.arange(last + 1), losses(self, [last], misere))

    def formula(
        self,
        *,
        grundy: bool = False,
        heaps: int = 1,
        up_to: int | None = None,
        misere: bool = False,
    ) -> Fit:
        """The simplest formula for the lost positions, or with `grundy` for the Grundy values.

        The result is false if nothing fits. It is proved when `check` can prove it.
        """
        lasts = bounds(self, up_to, heaps, misere)
        found = labels(self, lasts, misere, grundy)
        return find_formula(
            lambda: smallest_first(lasts, found),
            bool(grundy),
            (lambda claim: self.check(claim, up_to=up_to, misere=misere)) if heaps == 1 else None,
        )
