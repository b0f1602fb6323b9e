"""Fits guesses to the smaller positions and writes them as claims, to be tested on the rest.

The `target` of a search has an entry for each position: its Grundy value, or whether it is lost.
The cost of a formula is roughly its number of symbols.
"""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.bank import TermBank
from gamecore._teaching.fit.conditions import guess_conditions
from gamecore._teaching.fit.shapes import membership, periodic
from gamecore._teaching.fit.terms import Guess, Numbers, Variables, tuple_text
from gamecore._teaching.fit.values import guess_values
from gamecore._teaching.formula import MAX_FORMULA_LENGTH, letters

# The search sees only this many of the smallest positions.
MOST_READ = 6000
_FEWEST_POSITIONS = 6
# The first round tries only formulas so short that little evidence is needed.
_SHORT = 5
# The last round's bank has terms up to this cost, unless one cost has too many terms to try.
_MOST_COST = 7
_MOST_WORK = 700_000
# The information that the data must hold for each symbol of a formula.
_BITS_FOR_A_SYMBOL = 3
# The bank evaluates its terms on about this many positions.
_SAMPLE = 40
# Games are often irregular at first, so some of the first positions may be exceptions.
_LONGEST_PREFIX = 32
_MOST_EXCEPTIONS = 8
_EXCEPTION_COST = 3
# If every guess were tried on the other part, it would no longer be a test.
_MOST_TESTED = 20


def candidates(positions: Numbers, target: NDArray[Any]) -> Iterator[tuple[str, int]]:
    """Yield claims to test, simplest first, each with the number of positions it was fitted on."""
    if len(target) < _FEWEST_POSITIONS:
        return
    cut = 2 * len(target) // 3
    yield from _fitting_claims(positions[:cut], target[:cut], _SHORT, _SHORT)
    values, counts = np.unique(target, return_counts=True)
    unusual = np.flatnonzero(target != values[counts.argmax()])
    if len(unusual) >= _FEWEST_POSITIONS:
        # Where losses are rare, a third of them must still be left for the test.
        cut = min(cut, int(unusual[2 * len(unusual) // 3]))
        # With enough symbols anything fits, so a formula must be shorter than the data.
        most = _information(counts.tolist()) / _BITS_FOR_A_SYMBOL
        # Guesses reach two symbols past the bank, so a small one often saves building the large.
        yield from _fitting_claims(positions[:cut], target[:cut], _SHORT, min(most, _SHORT + 2))
        yield from _fitting_claims(positions[:cut], target[:cut], _MOST_COST, most)


def _information(counts: list[int]) -> float:
    """Return the bits that it takes to say in which order labels with these counts come.

    That is the logarithm of their multinomial coefficient.
    """
    nats = math.lgamma(sum(counts) + 1) - sum(math.lgamma(count + 1) for count in counts)
    return nats / math.log(2)


def _fitting_claims(
    positions: Numbers, target: NDArray[Any], depth: int, most: float
) -> list[tuple[str, int]]:
    """Return the simplest claims that fit these positions and cost at most `most`.

    They are built from a bank of the terms that cost at most `depth`.
    """
    variables = dict(zip(letters(positions.shape[1]), positions.T.copy(), strict=True))
    sample = _sample(target)
    found: dict[str, int] = {}
    with np.errstate(all="ignore"):
        bank = TermBank({name: part[sample] for name, part in variables.items()}, depth, _MOST_WORK)
        guess: Any = guess_conditions if target.dtype == bool else guess_values
        prefixes = {0} if depth == _SHORT else {0, _prefix_length(target)}
        guesses = [guess(bank, sample, variables, target, prefix) for prefix in sorted(prefixes)]
        for each in chain(*guesses, periodic(variables, target)):
            if written := _claim_with_exceptions(each, positions, variables, target):
                cost, claim = written
                if cost <= most and len(claim) <= MAX_FORMULA_LENGTH:
                    found[claim] = min(cost, found.get(claim, cost))
    simplest = sorted(found, key=found.__getitem__)[:_MOST_TESTED]
    return [(claim, len(target)) for claim in simplest]


def _sample(target: NDArray[Any]) -> NDArray[Any]:
    """Return the indices of the first position, the last, and others chosen at random.

    Lost positions get up to half the places, however rare they are. The seed is fixed, so a search
    always gives the same answer.
    """
    random = np.random.default_rng(0)
    kinds = [target, ~target] if target.dtype == bool else [np.ones(len(target), bool)]
    chosen = [random.permutation(np.flatnonzero(kind))[: _SAMPLE // len(kinds)] for kind in kinds]
    return np.unique(np.concatenate([[0, len(target) - 1], *chosen]))


def _prefix_length(target: NDArray[Any]) -> int:
    """Return how many of the first positions may be exceptions. Most evidence lies past them."""
    prefix = min(_LONGEST_PREFIX, len(target) // 6)
    if target.dtype == bool and len(rare := np.flatnonzero(target != (target.mean() > 0.5))):
        prefix = min(prefix, int(rare[len(rare) // 3]))
    return prefix


def _claim_with_exceptions(
    guess: Guess, positions: Numbers, variables: Variables, target: NDArray[Any]
) -> tuple[int, str] | None:
    """Return the cost and text of a guess's claim, with the positions where it fails as exceptions.

    The result is None if they are too many, or if one lies in the larger half of the positions.
    """
    wrong = np.flatnonzero(guess.values != target)
    # Several wrong Grundy values of single numbers are not listed, but written as "n <= 70 or ...".
    skips_prefix = len(wrong) > 2 and "n" in variables and target.dtype != bool
    if len(wrong) and (
        wrong[-1] >= len(target) // 2 or (len(wrong) > _MOST_EXCEPTIONS and not skips_prefix)
    ):
        return None
    cost = guess.cost + _EXCEPTION_COST * len(wrong)

    def among(rows: NDArray[Any], negated: bool = False) -> str:
        if "n" in variables:
            return membership("n", variables["n"][rows].tolist(), negated)
        return membership(
            tuple_text(variables), list(map(tuple, positions[rows].tolist())), negated
        )

    if target.dtype != bool:
        claim = f"grundy == {guess.text}"
        if skips_prefix:
            return cost, f"n <= {variables['n'][wrong[-1]]} or {claim}"
        return cost, f"{among(wrong)} or {claim}" if len(wrong) else claim
    condition = guess.text
    if len(not_lost := wrong[~target[wrong]]):
        condition = f"({condition})" if " or " in condition else condition
        condition += f" and {among(not_lost, negated=True)}"
    if len(lost := wrong[target[wrong]]):
        condition = f"({condition})" if " and " in condition else condition
        condition += f" or {among(lost)}"
    return cost, f"lost when {condition}"
