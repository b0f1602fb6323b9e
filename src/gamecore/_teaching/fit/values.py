"""Guesses at a term that equals the Grundy values."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.bank import TermBank, fingerprints
from gamecore._teaching.fit.shapes import MULTIPLE_COST, irrational_multiples, multiple
from gamecore._teaching.fit.terms import (
    BINARY,
    Guess,
    Numbers,
    Term,
    Variables,
    comparand,
    evaluate,
    text,
    tuple_text,
)

_MOST_OF_A_KIND = 30


def guess_values(
    bank: TermBank, sample: NDArray[Any], variables: Variables, target: Numbers, prefix: int
) -> Iterator[Guess]:
    """Yield terms that seem to equal the Grundy values, apart from the first `prefix` of them.

    `sample` holds the index of the position for each of the bank's columns. Most guesses are
    matched only on the sample, so the caller compares each with all the values.
    """
    columns = sample >= prefix
    values, wanted = bank.values[:, columns], target[sample[columns]]
    for kind in _single_terms, _pairs_of_terms, _leaves_with_terms:
        for cost, term in islice(kind(bank, values, wanted), 3 * _MOST_OF_A_KIND):
            yield Guess(cost, comparand(term), evaluate(term, variables))
    for index in bank.up_to(3):
        x = bank.term(index)
        for surd in irrational_multiples(evaluate(x, variables)[prefix:], target[prefix:]):
            term = multiple(x, *surd)
            cost = int(bank.costs[index]) + MULTIPLE_COST + 2
            yield Guess(cost, comparand(term), evaluate(term, variables))
    if "n" in variables:
        # Try a term of its own for each remainder, as in (n, n + 1)[n % 2].
        for modulus in 2, 3, 4:
            remainders = variables["n"] % modulus
            cases = [remainders[sample[columns]] == each for each in range(modulus)]
            found = [
                next(_single_terms(bank, values[:, case], wanted[case]), None) for case in cases
            ]
            if all(found):
                costs, terms = zip(*filter(None, found), strict=True)
                chosen = np.choose(remainders, [evaluate(term, variables) for term in terms])
                yield Guess(
                    5 + sum(costs), f"{tuple_text(map(text, terms))}[n % {modulus}]", chosen
                )


def _single_terms(bank: TermBank, values: Numbers, wanted: Numbers) -> Iterator[tuple[int, Term]]:
    """Yield the terms of the bank that have the wanted values, each after its cost."""
    for index in np.flatnonzero(fingerprints(values) == fingerprints(wanted))[:_MOST_OF_A_KIND]:
        yield int(bank.costs[index]), bank.term(index)


def _pairs_of_terms(bank: TermBank, values: Numbers, wanted: Numbers) -> Iterator[tuple[int, Term]]:
    """Yield the terms x + y, x - y and x ^ y that have the wanted values.

    The search meets in the middle: each y tells what x must be, and x is looked up by its hash. So
    it reaches twice the cost of the bank's terms without trying all pairs.
    """
    hashes, goal = fingerprints(values), fingerprints(wanted)
    known, cheapest = np.unique(hashes, return_index=True)
    needs = {"+": goal - hashes, "-": goal + hashes, "^": fingerprints(values ^ wanted)}
    for operator, needed in needs.items():
        places = known.searchsorted(needed) % len(known)
        rights = np.flatnonzero(known[places] == needed)
        lefts = cheapest[places[rights]]
        costs = bank.costs[lefts] + bank.costs[rights] + 1
        # Of equal sums, the one with the larger term first reads best.
        for i in np.lexsort((-np.abs(values[lefts, -1]), costs))[:_MOST_OF_A_KIND]:
            yield int(costs[i]), (operator, bank.term(lefts[i]), bank.term(rights[i]))


def _leaves_with_terms(
    bank: TermBank, values: Numbers, wanted: Numbers
) -> Iterator[tuple[int, Term]]:
    """Yield the terms with the wanted values that join a leaf and a term by any operator.

    One position is tried first, which rules out most terms cheaply.
    """
    first_column = int(wanted.argmax())
    column = values[:, first_column].copy()
    for operator, function in BINARY.items():
        for leaf in bank.up_to(1):
            # A step of -1 swaps the operands.
            for step in 1, -1:
                rest = np.flatnonzero(
                    function(*(column, column[leaf])[::step]) == wanted[first_column]
                )
                rest = rest[(function(*(values[rest], values[leaf])[::step]) == wanted).all(axis=1)]
                for index in rest[:1]:
                    operands = (bank.term(index), bank.term(leaf))[::step]
                    yield int(bank.costs[index]) + 2, (operator, *operands)
