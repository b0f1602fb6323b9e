"""Guesses at a condition that tells the lost positions.

A predicate is *necessary* if every lost position passes it. The answer is one such predicate that no other
position passes, or two joined by "and". The same search on the other positions gives != and "or".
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

_MOST_ALONE = 300
_MOST_JOINED = 250
_MOST_PAIRS = 30
_MOST_COST_IN_BOUND = 4
_LARGEST_BOUND = 16
_MOST_MEMBERS = 4
_NEGATIONS = {"==": "!=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class _Predicate(NamedTuple):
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
    """`sample` holds the position of each of the bank's columns; the first `prefix` may differ."""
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
        # For each set of wrong positions, as bits, the cheapest predicate that lets just those through.
        inexact: dict[int, _Predicate] = {}
        for predicate in sorted(predicates, key=lambda predicate: predicate.cost):
            if predicate.passed[positive].all():
                if false_positives := int.from_bytes(
                    np.packbits(predicate.passed & negative).tobytes()
                ):
                    inexact.setdefault(false_positives, predicate)
                else:
                    yield Guess(
                        predicate.cost + negated,
                        predicate.text(negated),
                        predicate.passed != negated,
                    )
        pairs = [(inexact[x], inexact[y]) for x, y in combinations(inexact, 2) if not x & y]
        pairs.sort(key=lambda pair: pair[0].cost + pair[1].cost)
        for x, y in pairs[:_MOST_PAIRS]:
            both = (" or " if negated else " and ").join([x.text(negated), y.text(negated)])
            yield Guess(x.cost + y.cost + 1, both, (x.passed & y.passed) != negated)


def _equalities(
    bank: TermBank, positive: Truths, negative: Truths, variables: Variables
) -> Iterator[_Predicate]:
    """Each term beside the cheapest one that equals it on the sample's positive."""
    hashes = fingerprints(bank.values[:, positive])
    _, cheapest, group = np.unique(hashes, return_index=True, return_inverse=True)
    rights = np.flatnonzero(cheapest[group] != np.arange(len(group)))
    lefts = cheapest[group[rights]]
    costs = bank.costs[lefts] + bank.costs[rights] + 1
    others = bank.values[:, negative]
    false_positives = others[lefts] == others[rights]
    order = costs.argsort(kind="stable")
    alone, useful = (
        order[~false_positives.any(axis=1)[order]],
        order[~false_positives.all(axis=1)[order]],
    )
    for i in dict.fromkeys(chain(alone[:_MOST_ALONE], useful[:_MOST_JOINED])):
        yield _equality(int(costs[i]), bank.term(lefts[i]), bank.term(rights[i]), variables)


def _equality(cost: int, left: Term, right: Term, variables: Variables) -> _Predicate:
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
    """Terms with small values, of which a few occur positive and the rest negative."""
    small = np.flatnonzero((bank.values.view(np.uint64) <= _LARGEST_BOUND).all(axis=1))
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
    """Bounds on the cheapest terms, and a part that is an irrational multiple of one of them."""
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
    match term:
        case ("abs", inner):
            return _is_difference(inner)
        case str() | ("-" | "min" | "max", str(), str()):
            return True
    return False


def _bound(cost: int, term: Term, relation: str, bound: int, passed: Truths) -> _Predicate:
    match term, relation, bound:
        case ("-", int(), _), _, _:
            pass  # the same bound comes up for the term alone, which reads better
        case ("-", left, right), _, 0:
            return _Predicate(cost - 2, left, relation, right, passed)
        case (("-", left, right), ">=", 1) | (("-", left, right), "<=", -1):
            return _Predicate(cost - 2, left, relation[0], right, passed)
    # A bound can be moved to suit the data, so it explains less than an equality does.
    return _Predicate(cost + 1, term, relation, bound, passed)
