"""Lists every cheap term of the grammar, from the bottom up.

The terms of each cost are made by applying an operator to cheaper ones. Each is evaluated on a
small sample of positions, and of terms that agree on the whole sample only the first is kept. This
pruning by observational equivalence is what keeps their number within reach.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.terms import (
    BINARY,
    COMMUTATIVE,
    UNARY,
    UNARY_COSTS,
    Numbers,
    Term,
    Variables,
    constant_cost,
)

_OPERATORS = [*UNARY, *BINARY]
_LEAF = -1
_CONSTANTS = range(17)
_LARGEST_VALUE = 2**62
_LONGEST_SHIFT = 30
_BATCH = 8192
# The powers of an odd constant modulo 2^64, one for each position that a sample can have.
_WEIGHTS = (np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, 65, dtype=np.uint64)).view(np.int64)


def fingerprints(values: Numbers) -> Any:
    """Return a polynomial hash of each row, modulo 2^64.

    It is linear, so the hash of the sum of two terms is the sum of their hashes.
    """
    return values @ _WEIGHTS[: values.shape[-1]]


class TermBank:
    """Row i of `values` is term i on the sample. Terms are in order of `costs`.

    A term costs one for each operator and leaf, and a little more for large constants and rare
    functions. Levels are added up to `most_cost`, or until one would take over `most_work` terms.
    """

    def __init__(self, sample: Variables, most_cost: int, most_work: int) -> None:
        self._leaves: list[Term] = [*sample, *_CONSTANTS]
        width = len(next(iter(sample.values())))
        leaves = np.array([*sample.values(), *(np.full(width, number) for number in _CONSTANTS)])
        leaf_costs = np.array([1] * len(sample) + list(map(constant_cost, _CONSTANTS)))
        self.values: Numbers = np.empty((0, width), np.int64)
        self.costs: Numbers = np.empty(0, np.int64)
        # How each term is made: the index of its operator, and the rows of its two operands.
        self._recipes: Numbers = np.empty((0, 3), np.int64)
        self._seen: set[int] = set()
        for cost in count(1):
            sizes = np.bincount(self.costs, minlength=cost)
            pairs = sum(sizes[left] * sizes[cost - 1 - left] for left in range(1, cost - 1))
            if cost > most_cost or pairs * len(BINARY) > most_work:
                break
            new = np.flatnonzero(leaf_costs == cost)
            batches = [self._keep_new(leaves[new], _LEAF, new, new), *self._level(cost)]
            self.values = np.concatenate([self.values, *(values for values, _ in batches)])
            self._recipes = np.concatenate([self._recipes, *(recipes for _, recipes in batches)])
            self.costs = np.append(self.costs, np.full(len(self.values) - len(self.costs), cost))

    def term(self, index: int) -> Term:
        """Return the term in a row, as a tree."""
        operator, left, right = self._recipes[index].tolist()
        if operator == _LEAF:
            return self._leaves[int(left)]
        name = _OPERATORS[operator]
        return (name, *map(self.term, [left] if name in UNARY else [left, right]))

    def up_to(self, cost: int) -> range:
        """Return the rows of the terms that cost at most this much."""
        return range(int(self.costs.searchsorted(cost, "right")))

    def _level(self, cost: int) -> Iterator[tuple[Numbers, Numbers]]:
        """Yield the values and recipes of the new terms of this cost, in batches."""
        varies = (self.values != self.values[:, :1]).any(axis=1)
        least, most = self.values.min(axis=1), self.values.max(axis=1)
        size = np.maximum(most, -least).astype(float)
        for name, function in BINARY.items():
            for left, right in self._pairs(cost, name in COMMUTATIVE):
                # Skip terms that are constant, undefined on the sample, or likely to overflow.
                usable = varies[left] | varies[right]
                if name in ("%", "//"):
                    usable &= least[right] > 0
                elif name == ">>":
                    usable &= least[right] >= 0
                elif name == "<<":
                    usable &= (least[right] >= 0) & (most[right] <= _LONGEST_SHIFT)
                elif name == "*":
                    usable &= size[left] * size[right] < _LARGEST_VALUE
                left, right = left[usable], right[usable]
                values = function(self.values[left], self.values[right])
                yield self._keep_new(values, _OPERATORS.index(name), left, right)
        for name, unary in UNARY.items():
            usable = (
                (self.costs == cost - UNARY_COSTS[name])
                & varies
                & ((least >= 0) | (name != "isqrt"))
            )
            inner = np.flatnonzero(usable)
            yield self._keep_new(unary(self.values[inner]), _OPERATORS.index(name), inner, inner)

    def _pairs(self, cost: int, commutative: bool) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """Yield the rows of the pairs of operands that give a term of this cost, in batches."""
        for left_cost in range(cost - 2, (cost // 2 if commutative else 1) - 1, -1):
            lefts = np.flatnonzero(self.costs == left_cost)
            rights = np.flatnonzero(self.costs == cost - 1 - left_cost)
            total = len(lefts) * len(rights)
            for first in range(0, total, _BATCH):
                left, right = np.divmod(np.arange(first, min(total, first + _BATCH)), len(rights))
                yield lefts[left], rights[right]

    def _keep_new(
        self, values: Numbers, operator: int, left: NDArray[Any], right: NDArray[Any]
    ) -> tuple[Numbers, Numbers]:
        """Return the rows of values that no earlier term has, with their recipes."""
        kept = []
        for row, fingerprint in enumerate(fingerprints(values).tolist()):
            if fingerprint not in self._seen:
                self._seen.add(fingerprint)
                kept.append(row)
        recipes = np.column_stack([np.full(len(kept), operator), left[kept], right[kept]])
        return values[kept], recipes
