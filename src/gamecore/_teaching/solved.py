"""Claims, patterns and formulas for a game whose positions have all been listed."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from operator import index
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.claims import Verdict, check_claim, read_claim
from gamecore._teaching.fit import Fit, find_formula
from gamecore._teaching.pattern import Pattern, suggest_pattern
from gamecore.errors import InputError, LimitError

P = TypeVar("P")

_MOST_CHECKED = 20_000_000
_MOST_IN_PATTERN = 100_000_000


class Solved(Sized, Iterable[P]):
    """The base that gives a solution its `check`, `pattern` and `formula`.

    A subclass iterates over its positions, and supplies two arrays in that order.
    """

    @property
    @abstractmethod
    def outcomes(self) -> NDArray[np.int8]:
        """The `Outcome.value` of each position."""

    @property
    @abstractmethod
    def grundy_values(self) -> NDArray[Any]:
        """The Grundy value of each position."""

    def check(self, claim: str | Callable[[P], object]) -> Verdict:
        """Test a claim about who wins, or about the Grundy values, on every solved position.

        Parameters
        ----------
        claim
            Text such as ``"lost when n % 4 == 0"`` or ``"grundy == a ^ b"``, in which ``n`` is a
            position that is a number, and ``a``, ``b``, ``c`` and so on are the parts of a tuple.
            Or a function that takes a position and returns whether it is lost, or its `Outcome`.

        Returns
        -------
        Verdict
            It is true if no counterexample was found, which proves nothing about larger games.

        Raises
        ------
        InputError
            If the claim cannot be read or evaluated, or is about Grundy values that the game does
            not have.
        LimitError
            If there are more than 20,000,000 positions, or the claim has over 300 characters.

        Examples
        --------
        >>> from gamecore.graph import solve
        >>> solution = solve(20, lambda n: [n - k for k in (1, 2, 3) if k <= n])
        >>> print(solution.check("lost when n % 4 == 0"))
        No counterexample: checked up to 20, not proved.
        >>> print(solution.check(lambda n: n % 2 == 0))
        False: the smallest counterexample is 2, which is won.
        """
        read = read_claim(claim)
        return check_claim(read, self._labelled(read.uses_grundy)())

    def pattern(self) -> Pattern | None:
        """Return the simplest rule on remainders that nearly fits the lost positions.

        Returns
        -------
        Pattern or None
            The rule with its exceptions. None if no rule fits; `formula` tries other kinds.

        Raises
        ------
        InputError
            If the positions are not whole numbers below 2**63.
        LimitError
            If there are more than 100,000,000 positions.

        Examples
        --------
        >>> from gamecore.graph import solve
        >>> print(solve(20, lambda n: [n - k for k in (1, 2, 3) if k <= n]).pattern())
        lost when n % 4 == 0 (checked up to 20, not proved)
        """
        self._require_at_most(_MOST_IN_PATTERN)
        try:
            numbers = np.fromiter(map(index, self), np.int64, len(self))  # type: ignore[arg-type]
        except (TypeError, OverflowError):
            raise InputError(
                "a pattern needs positions that are whole numbers below 2**63; "
                "formula() takes pairs and triples too"
            ) from None
        order = numbers.argsort()
        return suggest_pattern(numbers[order], self.outcomes[order] < 0)

    def formula(self, *, grundy: bool = False) -> Fit:
        """Search for the simplest formula for the lost positions, or for the Grundy values.

        Parameters
        ----------
        grundy
            Whether to seek a formula for the Grundy values.

        Returns
        -------
        Fit
            It is false if nothing fits. A formula holds on every solved position, and is a
            conjecture about any others.

        Raises
        ------
        InputError
            If the positions are not whole numbers below 2**63 or tuples of up to 12 of them, all of
            one length, or if `grundy` is true and the game has no Grundy values.
        LimitError
            If there are more than 20,000,000 positions.

        Examples
        --------
        >>> from gamecore.graph import solve
        >>> solution = solve(40, lambda n: [n - k for k in (1, 2, 3) if k <= n])
        >>> solution.formula(grundy=True).claim
        'grundy == n % 4'
        """
        return find_formula(self._labelled(bool(grundy)), bool(grundy))

    def _require_at_most(self, most: int) -> None:
        if len(self) > most:
            raise LimitError(f"rules are tested on at most {most:,} positions, not {len(self):,}")

    def _labelled(self, grundy: bool) -> Callable[[], Iterator[tuple[P, int]]]:
        """Return a function that goes through the positions, smallest first, with their labels.

        A label is a Grundy value or an `Outcome.value`. The search for a formula makes many passes.
        """
        self._require_at_most(_MOST_CHECKED)
        labels = self.grundy_values if grundy else self.outcomes
        positions = list(self)
        order = _smallest_first(positions)
        return lambda: ((positions[i], labels.item(i)) for i in order)


def _smallest_first(positions: list[Any]) -> list[int]:
    """Return the indices of the positions in ascending order.

    Tuples of numbers go by their sum. Positions that cannot be compared stay as they are.
    """
    order = list(range(len(positions)))
    with suppress(TypeError):
        order = sorted(order, key=positions.__getitem__)
        if all(isinstance(position, tuple) for position in positions):
            order = sorted(order, key=lambda i: sum(positions[i]))
    return order
