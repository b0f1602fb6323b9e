"""The public class of a heap game, which checks the arguments and calls the private parts."""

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
from gamecore.heaps._base import BaseGame
from gamecore.heaps._period import Period
from gamecore.heaps._position import Position
from gamecore.heaps._quotient import FULL_WORK, MAX_HEAPS, MisereQuotient, quotient_cache
from gamecore.heaps._search import SEARCH_LIMIT
from gamecore.heaps._table import MAX_TABLE_HEAP
from gamecore.heaps._teaching import (
    MAX_CHECKED,
    bounds,
    labels,
    losses,
    proved_cycle,
    smallest_first,
)


class Game(BaseGame):
    """The rules for one heap. The player who has no move loses, unless play is misère.

    Do not call this class: `subtraction`, `octal`, `custom` and the named games each return one.
    A game keeps the values that it has worked out, so ask one object many times.

    Examples
    --------
    >>> from gamecore import heaps
    >>> game = heaps.kayles()
    >>> game.grundy(5), game.grundy(10**18)
    (4, 1)
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name

    def grundy(self, n: int) -> int:
        """Return the Grundy value of one heap.

        Parameters
        ----------
        n
            The number of stones. It may have any size in Nim, in a custom game, and in a game whose
            period can be proved. Otherwise it may be at most 100,000,000.

        Returns
        -------
        int
            The least number that is not the value of an option. It is 0 exactly when the heap is
            lost for the side to move.

        Raises
        ------
        InputError
            If `n` is not a whole number from 0 up.
        LimitError
            If `n` is too large for this game, if the game's table meets a value above 32,767, or
            if a custom rule passes its limit.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.subtraction([1, 2, 3]).grundy(10**18 + 2)
        2
        """
        return self._grundy(whole_number(n, "a heap"))

    def table(self, n: int) -> NDArray[np.int32]:
        """Return the Grundy values of heaps 0 to `n`.

        Parameters
        ----------
        n
            The last heap.

        Returns
        -------
        numpy.ndarray
            A new ``int32`` array of ``n + 1`` values.

        Raises
        ------
        InputError
            If `n` is not a whole number from 0 up.
        LimitError
            If `n` is above 100,000,000, or `grundy` would refuse one of the heaps.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.subtraction([1, 2]).table(6).tolist()
        [0, 1, 2, 0, 1, 2, 0]
        """
        last = whole_number(n, "the last heap of a table", 0, MAX_TABLE_HEAP)
        return self._values(last).astype(np.int32)

    def period(self, up_to: int | None = None) -> Period | None:
        """Return the period of the Grundy values, if it can be proved.

        Parameters
        ----------
        up_to
            The last heap that the proof may use. By default the search looks at up to 2**25 heaps
            and gives up after a fixed amount of work, which takes seconds.

        Returns
        -------
        Period or None
            None if those heaps prove no period. It is always None for Nim, Grundy's game and custom
            games, which no periodicity theorem covers.

        Raises
        ------
        InputError
            If `up_to` is not a whole number from 0 up.
        LimitError
            If `up_to` is above 100,000,000, or the search meets a Grundy value above 32,767.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.kayles().period()
        Period(start=71, length=12)
        >>> print(heaps.kayles().period(up_to=100))
        None
        """
        return self._period(
            None if up_to is None else whole_number(up_to, "up_to", 0, MAX_TABLE_HEAP)
        )

    def position(self, *sizes: int, misere: bool = False, limit: int = SEARCH_LIMIT) -> Position:
        """Return the position that has heaps of this game. Add positions to mix games.

        Parameters
        ----------
        *sizes
            The number of stones in each heap.
        misere
            Whether the player who makes the last move loses.
        limit
            The most positions that a search may visit, where one is needed; 1,000,000 by default.

        Returns
        -------
        Position
            The sum of the heaps. It is solved when it is first asked about.

        Raises
        ------
        InputError
            If a size is not a whole number from 0 up, or `limit` is not one from 1 up.
        LimitError
            If `limit` is above 500,000,000.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.nim().position(1, 1).outcome)
        loss
        >>> print(heaps.nim().position(1, 1, misere=True).outcome)
        win
        """
        return Position([(self, size) for size in sizes], misere=misere, limit=limit)

    def misere_quotient(self, up_to: int | None = None) -> MisereQuotient:
        """Return the misère quotient, which decides sums of this game's heaps in misère play.

        Parameters
        ----------
        up_to
            The last heap to cover. By default heaps are added until a period is proved, and the
            quotient then covers all heaps. Nim, Grundy's game and custom games need a bound.

        Returns
        -------
        MisereQuotient
            The quotient. It ends before `up_to` if a period is proved sooner.

        Raises
        ------
        InputError
            If `up_to` is needed and missing, or is not a whole number from 0 up.
        LimitError
            If the quotient needs more than 2,000 heaps, or still grows after a fixed amount of
            work, which takes seconds. The message then names the heap that was reached.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.kayles().misere_quotient().order
        40
        >>> heaps.nim().misere_quotient(3)
        MisereQuotient(order=6, period=None, up_to=3)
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
        """Return the table of won and lost positions for one heap, or for two.

        Parameters
        ----------
        n
            The largest size of the first heap.
        second
            The largest size of a second heap. With it the chart is a grid, and without it a strip.
        misere
            Whether the player who makes the last move loses.
        grundy
            Whether to show Grundy values. By default a strip of normal play shows them, and a grid
            has them only in its CSV.
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        Chart
            The table, which can be printed, drawn or written as CSV.

        Raises
        ------
        InputError
            If a size is not a whole number from 0 up, the language is unknown, or both `grundy`
            and `misere` are true.
        LimitError
            If there are more than 5,000,000 positions, or they are too hard to solve.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2]).chart(6))
        position 0 1 2 3 4 5 6
        outcome  L W W L W W L
        grundy   0 1 2 0 1 2 0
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
        """Test a claim about who wins, or about the Grundy values.

        A claim in text about one heap is proved for all heaps when the game has a proved period and
        the claim's form shows that it repeats too.

        Parameters
        ----------
        claim
            Text such as ``"lost when n % 4 == 0"`` or ``"grundy == n % 4"``, in which several heaps
            are ``a``, ``b``, ``c`` and so on. Or a function that takes the size of each heap and
            returns whether the position is lost, or its `Outcome`.
        heaps
            How many heaps a position has, from 1 to 12.
        up_to
            The largest size to check for each heap. The default is 1,000 for one heap, and gives
            at most 5,000 positions for several. It is 30 stones in all for misère play that may
            need a search.
        misere
            Whether the player who makes the last move loses.

        Returns
        -------
        Verdict
            It is true if no counterexample was found, and says whether that is a proof.

        Raises
        ------
        InputError
            If the claim cannot be read or evaluated, or is about Grundy values in misère play.
        LimitError
            If there are more than 12 heaps or 5,000,000 positions, the positions are too hard to
            solve, or the claim has over 300 characters.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2, 3]).check("lost when n % 4 == 0"))
        True: proved for every position.
        >>> print(heaps.nim().check(lambda a, b: a == b, heaps=2, misere=True))
        False: the smallest counterexample is (0, 0), which is won.
        """
        lasts, read = bounds(self, up_to, heaps, misere), read_claim(claim)
        if len(lasts) > 1 and callable(claim):
            read = read._replace(condition=lambda sizes: claim(*sizes))
        proves = False
        # A function cannot be inspected, so only a claim in text can be seen to repeat.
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
        """Return the rule on remainders that tells which single heaps are lost.

        Parameters
        ----------
        up_to
            The largest heap to look at if no period is proved. The default is as for `check`.
        misere
            Whether the player who makes the last move loses.

        Returns
        -------
        Pattern or None
            A proved rule if the game has a proved period, or else the simplest rule that nearly
            fits. None if there is no such rule; `formula` tries other kinds.

        Raises
        ------
        InputError
            If `up_to` is not a whole number from 0 up.
        LimitError
            If `up_to` is above 5,000,000, or the heaps are too hard to solve.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2, 3]).pattern(misere=True))
        lost when n % 4 == 1 (proved for every position)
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
        """Search for the simplest formula for the lost positions, or for the Grundy values.

        Parameters
        ----------
        grundy
            Whether to seek a formula for the Grundy values.
        heaps
            How many heaps a position has, from 1 to 12.
        up_to
            The largest size to look at for each heap. The default is as for `check`.
        misere
            Whether the player who makes the last move loses.

        Returns
        -------
        Fit
            It is false if nothing fits. A formula is proved when `check` can prove it, and is
            otherwise a conjecture.

        Raises
        ------
        InputError
            If `heaps` is not a whole number from 1 up, `up_to` is not one from 0 up, or both
            `grundy` and `misere` are true.
        LimitError
            If there are more than 12 heaps or 5,000,000 positions, or those are too hard to solve.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2, 3]).formula(grundy=True))
        grundy == n % 4 (proved for every position)
        >>> heaps.nim().formula(heaps=2).claim
        'lost when a == b'
        """
        lasts = bounds(self, up_to, heaps, misere)
        found = labels(self, lasts, misere, grundy)
        return find_formula(
            lambda: smallest_first(lasts, found),
            bool(grundy),
            (lambda claim: self.check(claim, up_to=up_to, misere=misere)) if heaps == 1 else None,
        )
