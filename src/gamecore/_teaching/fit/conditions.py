"""Guesses at a condition that tells the lost positions from the others.

The lost positions are the positive examples, and the others the negative ones. Only predicates that
are true of every positive example are kept. A guess is one of those that has no false positives, or
two joined by "and" that have none in common. The search then runs again with the examples swapped,
and negating its guesses gives the conditions with != and "or".
"""

from collections.abc import Iterator
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.bank import TermBank, fingerprints
from gamecore._teaching.fit.shapes import MULTIPLE_COST, irrational_multiples, membership, multiple
from gamecore._teaching.fit.terms import Guess, Term, Variables, comparand, constant_cost, evaluate

Truths = NDArray[np.bool_]

# How many equalities are evaluated in full: of those that have no false positive on the sample, and
# of those that rule out at least one negative example there.
_MOST_ALONE = 300
_MOST_JOINED = 250
_MOST_PAIRS = 30
_MOST_COST_IN_BOUND = 4
_LARGEST_BOUND = 16
_MOST_MEMBERS = 4
_NEGATIONS = {"==": "!=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class _Predicate(NamedTuple):
    """One comparison, such as `a == b + 1`. `passed` is its truth at each position."""

    cost: int
    left: Term
    relation: str
    right: Any  # a term, or for "in" a list of numbers
    passed: Truths

    def text(self, negated: bool) -> str:
        if self.relation == "in":
            return membership(comparand(self.left), self.right, negated)
        relation = _NEGATIONS[self.relation] if negated else self.relation
        return f"{comparand(self.left)} {relation} {comparand(self.right)}"


def guess_conditions(
    bank: TermBank, sample: NDArray[Any], variables: Variables, lost: Truths, prefix: int
) -> Iterator[Guess]:
    """Yield conditions that are true of just the lost positions, apart from the first `prefix`.

    `sample` holds the index of the position for each of the bank's columns.
    """
    trusted = np.arange(len(lost)) >= prefix
    for negated in False, True:
        positive, negative = (lost != negated) & trusted, (lost == negated) & trusted
        if not positive.any():
            yield Guess(1, str(negated), np.full(len(lost), negated))
            continue
        predicates = chain(
            _equalities(bank, positive[sample], negative[sample], variables),
            _memberships(bank, positive, negative, sample, variables),
            _bounds_and_multiples(bank, positive, variables),
        )
        # A set of false positives is an integer with a bit for each position, so that `x & y` is
        # those that two predicates share. Only the cheapest predicate is kept for each set.
        inexact: dict[int, _Predicate] = {}
        for predicate in sorted(predicates, key=lambda predicate: predicate.cost):
            if predicate.passed[positive].all():
                bits = np.packbits(predicate.passed & negative)
                if false_positives := int.from_bytes(bits.tobytes()):
                    inexact.setdefault(false_positives, predicate)
                else:
                    passed = predicate.passed != negated
                    yield Guess(predicate.cost + negated, predicate.text(negated), passed)
        pairs = [(inexact[x], inexact[y]) for x, y in combinations(inexact, 2) if not x & y]
        pairs.sort(key=lambda pair: pair[0].cost + pair[1].cost)
        for x, y in pairs[:_MOST_PAIRS]:
            both = (" or " if negated else " and ").join([x.text(negated), y.text(negated)])
            yield Guess(x.cost + y.cost + 1, both, (x.passed & y.passed) != negated)


def _equalities(
    bank: TermBank, positive: Truths, negative: Truths, variables: Variables
) -> Iterator[_Predicate]:
    """Yield equalities of two terms that agree on the positive examples of the sample.

    Grouping the terms by their hash on those examples finds them without trying all pairs. Each
    term is set equal to the cheapest of its group.
    """
    hashes = fingerprints(bank.values[:, positive])
    _, cheapest, group = np.unique(hashes, return_index=True, return_inverse=True)
    rights = np.flatnonzero(cheapest[group] != np.arange(len(group)))
    lefts = cheapest[group[rights]]
    costs = bank.costs[lefts] + bank.costs[rights] + 1
    others = bank.values[:, negative]
    false_positives = others[lefts] == others[rights]
    order = costs.argsort(kind="stable")
    alone = order[~false_positives.any(axis=1)[order]]
    useful = order[~false_positives.all(axis=1)[order]]
    for i in dict.fromkeys(chain(alone[:_MOST_ALONE], useful[:_MOST_JOINED])):
        yield _equality(int(costs[i]), bank.term(lefts[i]), bank.term(rights[i]), variables)


def _equality(cost: int, left: Term, right: Term, variables: Variables) -> _Predicate:
    """Return `left == right` as people write it: a constant last, and a chain of XORs against 0."""
    match left, right:
        case int(), _:
            left, right = right, left
        case _, ("^", *_):
            left, right = ("^", left, right), 0
    return _Predicate(
        cost, left, "==", right, evaluate(left, variables) == evaluate(right, variables)
    )


def _memberships(
    bank: TermBank, positive: Truths, negative: Truths, sample: NDArray[Any], variables: Variables
) -> Iterator[_Predicate]:
    """Yield predicates such as `n % 7 in (0, 2)`, on terms whose values are small."""
    # Read as unsigned, a negative value is huge, so one comparison checks both ends of the range.
    small = np.flatnonzero((bank.values.view(np.uint64) <= _LARGEST_BOUND).all(axis=1))
    # The OR of these bits is the set of values that a term takes. A term is of use if its sets for
    # the positive and the negative examples are disjoint.
    bits = 1 << bank.values[small]
    in_positive, in_negative = (
        np.bitwise_or.reduce(bits[:, part[sample]], axis=1) for part in (positive, negative)
    )
    for index in islice(small[in_positive & in_negative == 0], _MOST_PAIRS):
        term = bank.term(index)
        values = evaluate(term, variables)
        members = np.unique(values[positive]).tolist()
        if len(members) <= _MOST_MEMBERS:
            cost = int(bank.costs[index]) + 2 * len(members)
            yield _Predicate(cost, term, "in", members, np.isin(values, members))


def _bounds_and_multiples(
    bank: TermBank, positive: Truths, variables: Variables
) -> Iterator[_Predicate]:
    """Yield bounds on the cheapest terms, and equalities with an irrational multiple of one.

    The second kind describes games like Wythoff's, where the smaller heap of a lost pair is the
    difference of the heaps times the golden ratio, rounded down.
    """
    parts: list[tuple[int, Term]] = [(1, name) for name in variables]
    if len(variables) == 2:
        parts.append((3, ("min", *variables)))
    part_values = [evaluate(part, variables)[positive] for _, part in parts]
    for index in bank.up_to(_MOST_COST_IN_BOUND):
        term, cost = bank.term(index), int(bank.costs[index])
        values = evaluate(term, variables)
        within = values[positive]
        for relation, bound in (">=", int(within.min())), ("<=", int(within.max())):
            passed = values >= bound if relation == ">=" else values <= bound
            if abs(bound) <= _LARGEST_BOUND and not passed.all():
                yield _bound(cost + 1 + constant_cost(bound), term, relation, bound, passed)
        if len(variables) > 1 and _is_difference(term):
            for (part_cost, part), wanted in zip(parts, part_values, strict=True):
                for surd in irrational_multiples(within, wanted):
                    total = part_cost + cost + MULTIPLE_COST
                    yield _equality(total, part, multiple(term, *surd), variables)


def _is_difference(term: Term) -> bool:
    """Return whether a term is a variable, or the difference, minimum or maximum of two."""
    match term:
        case ("abs", inner):
            return _is_difference(inner)
        case str() | ("-" | "min" | "max", str(), str()):
            return True
    return False


def _bound(cost: int, term: Term, relation: str, bound: int, passed: Truths) -> _Predicate:
    """Return a bound on a term, with `a - b >= 0` written as `a >= b`, and so on."""
    match term, relation, bound:
        case ("-", int(), _), _, _:
            pass  # the same bound comes up for the term alone, which reads better
        case ("-", left, right), _, 0:
            return _Predicate(cost - 2, left, relation, right, passed)
        case (("-", left, right), ">=", 1) | (("-", left, right), "<=", -1):
            return _Predicate(cost - 2, left, relation[0], right, passed)
    # A bound can be moved to suit the data, so it explains less than an equality does.
    return _Predicate(cost + 1, term, relation, bound, passed)
