"""Finds the rule on remainders that the lost positions follow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._pickles import as_fields
from gamecore._teaching.claims import certainty
from gamecore._teaching.words import words_for

_LARGEST_MODULUS = 1000
# A suggested rule may fail for one position in this many, and for fewer among the larger half.
_POSITIONS_PER_EXCEPTION = 8
_POSITIONS_PER_LATE_EXCEPTION = 50
# The simplest rule is the one of least cost, which is its modulus plus this for each exception.
_EXCEPTION_COST = 4


@dataclass(frozen=True, repr=False)
class Pattern:
    """A rule on remainders: position ``n`` is lost when ``n % modulus in residues``.

    Attributes
    ----------
    modulus
        The length of the rule's cycle.
    residues
        The remainders of the lost positions, in ascending order.
    exceptions
        The positions that go against the rule, whether they are won or lost.
    proved
        Whether the rule, with its exceptions, is proved for every position.
    bound
        The last position that was checked, or None if the rule is proved.

    Examples
    --------
    >>> from gamecore import heaps
    >>> pattern = heaps.subtraction([1, 3, 4]).pattern()
    >>> pattern.modulus, pattern.residues, pattern.exceptions, pattern.proved
    (7, (0, 2), (), True)
    """

    modulus: int
    residues: tuple[int, ...]
    exceptions: tuple[int, ...]
    proved: bool
    bound: int | None

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("graph.Pattern", self)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Pattern: {self}>"

    def text(self, lang: str = "en") -> str:
        """Return the rule in words.

        Parameters
        ----------
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            The rule, and how far it is known to hold. Lists are cut short after 12 numbers.

        Raises
        ------
        InputError
            If the language is unknown.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.subtraction([1, 2]).pattern().text("ro")
        'P când n % 3 == 0 (demonstrat pentru orice poziție)'
        """
        words = words_for(lang)
        if self.modulus == 1:
            rule = words("always_lost" if self.residues else "never_lost")
        elif len(self.residues) == 1:
            rule = words("lost_when", f"n % {self.modulus} == {self.residues[0]}")
        else:
            rule = words("lost_when", f"n % {self.modulus} in ({words.listing(self.residues)})")
        if self.exceptions:
            rule += words("except", words.listing(self.exceptions))
        return f"{rule} ({certainty(words, self.proved, self.bound)})"


def suggest_pattern(numbers: NDArray[np.int64], lost: NDArray[np.bool_]) -> Pattern | None:
    """Return the simplest rule that nearly fits these ascending numbers, or None.

    The modulus is at most half their count, so that consecutive numbers show each remainder twice.
    """
    best, least_cost = None, float("inf")
    late = len(numbers) // 2
    rarer = min(np.count_nonzero(lost), np.count_nonzero(~lost))
    for modulus in range(1, min(late, _LARGEST_MODULUS) + 1):
        if modulus >= least_cost:
            break
        remainders = numbers % modulus
        # A remainder counts as lost if most of its positions in the larger half are. The smaller
        # half has no vote, because games are often irregular at first.
        votes = np.bincount(remainders[late:], np.where(lost[late:], 1, -1), modulus)
        wrong = (votes > 0)[remainders] != lost
        misses = np.count_nonzero(wrong)
        if (
            misses * _POSITIONS_PER_EXCEPTION <= len(numbers)
            and np.count_nonzero(wrong[late:]) * _POSITIONS_PER_LATE_EXCEPTION <= late
            and (cost := modulus + _EXCEPTION_COST * int(misses)) < least_cost
            # A rule with exceptions needs more evidence: four whole cycles.
            and (not misses or 4 * modulus <= len(numbers))
            # Where losses are rare, any rule is nearly right, so it has to explain most of them.
            and (modulus == 1 or 2 * misses < rarer)
        ):
            residues, exceptions = np.flatnonzero(votes > 0).tolist(), numbers[wrong].tolist()
            best = Pattern(modulus, tuple(residues), tuple(exceptions), False, int(numbers[-1]))
            least_cost = cost
    return best


def exact_pattern(lost: NDArray[np.bool_], start: int) -> Pattern:
    """Return the rule for all n >= 0, given that `lost[start:]` is known to repeat for ever."""
    # Rotate the cycle so that index i is for positions with remainder i. The outcomes may repeat
    # sooner than the Grundy values do: their least period is the first place after 0 at which the
    # cycle occurs in two copies of itself.
    cycle = np.roll(lost[start:], start).tobytes()
    modulus = (cycle + cycle).find(cycle, 1)
    rule = np.frombuffer(cycle, np.bool_, modulus)
    exceptions = np.flatnonzero(rule[np.arange(start) % modulus] != lost[:start])
    residues = np.flatnonzero(rule)
    return Pattern(modulus, tuple(residues.tolist()), tuple(exceptions.tolist()), True, None)
