"""Formulas whose constants are read from the data, since they are too long to be enumerated.

These are periodic tables, and Beatty sequences: the multiples of an irrational, rounded down.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.terms import Guess, Numbers, Term, Variables, text, tuple_text

MULTIPLE_COST = 5
_MOST_MULTIPLES = 3
_LARGEST_COEFFICIENT = 12


@cache
def _surds() -> tuple[list[tuple[int, int, int]], NDArray[np.float64]]:
    """Return the irrational roots (p + sqrt(d)) / q of quadratics, smallest coefficients first.

    They come as a list of (p, d, q), and as an array of their values.
    """
    span = range(-_LARGEST_COEFFICIENT, _LARGEST_COEFFICIENT + 1)
    surds = []
    for a, b, c in sorted(product(span, repeat=3), key=lambda each: sum(map(abs, each))):
        d = b * b - 4 * a * c
        if a > 0 and d > 0 and math.isqrt(d) ** 2 != d and math.gcd(a, b, c) == 1:
            surds.append((-b, d, 2 * a) if b % 2 else (-b // 2, d // 4, a))
    return surds, np.array([(p + math.sqrt(d)) / q for p, d, q in surds])


def irrational_multiples(x: Numbers, y: Numbers) -> Iterator[tuple[int, int, int]]:
    """Yield the simplest (p, d, q) for which y is the floor of x (p + sqrt(d)) / q."""
    positive = x > 0
    if positive.any() and x.min() >= 0:
        # Each pair puts the slope in the interval from y / x up to (y + 1) / x.
        low, high = (y[positive] / x[positive]).max(), ((y[positive] + 1) / x[positive]).min()
        if low < high:
            surds, values = _surds()
            fitting = np.flatnonzero((low <= values) & (values < high))
            yield from (surds[index] for index in fitting[:_MOST_MULTIPLES])


def multiple(x: Term, p: int, d: int, q: int) -> Term:
    """Return a term for the floor of x (p + sqrt(d)) / q that uses only whole numbers."""
    term: Term = ("isqrt", ("*", ("*", d, x), x))
    if p:
        linear = x if abs(p) == 1 else ("*", abs(p), x)
        term = ("+", linear, term) if p > 0 else ("-", term, linear)
    return term if q == 1 else ("//", term, q)


def periodic(variables: Variables, target: NDArray[Any]) -> Iterator[Guess]:
    """Yield the shortest table on remainders that the larger half of the positions follows.

    The values may also rise by the same amount each period, which is arithmetic periodicity. The
    positions must be consecutive numbers.
    """
    n = variables.get("n")
    if n is None or np.any(np.diff(n) != 1):
        return
    late = target[len(n) // 2 :].astype(np.int64)
    for length in range(2, len(late) // 2 + 1):
        rises = late[length:] - late[:-length]
        if np.ptp(rises) == 0:
            rise = int(rises[0])
            trend = n if rise == length else n // length * rise
            # Take the last period without its trend, rotated so that index i is for remainder i.
            table = np.roll((target - trend)[-length:], n[-length] % length)
            cost, formula = _remainders(table) if target.dtype == bool else _lookup(table)
            if rise:
                periods: Term = "n" if rise == length else ("//", "n", length)
                slope = periods if rise in (1, length) else ("*", rise, periods)
                cost, formula = cost + 2, f"{text(slope)} + {formula}"
            yield Guess(cost, formula, trend + table[n % length])
            return


def _remainders(lost: Numbers) -> tuple[int, str]:
    """Return the cost and text of a condition that is true for just the lost remainders."""
    residues, subject = np.flatnonzero(lost).tolist(), f"n % {len(lost)}"
    if len(residues) > 2 and residues[-1] < len(residues):
        return 6, f"{subject} < {len(residues)}"
    return 4 + len(residues), membership(subject, residues)


def _lookup(table: Numbers) -> tuple[int, str]:
    """Return the cost and text of a term that gives each remainder's entry of the table."""
    subject, step = f"n % {len(table)}", max(1, int(np.count_nonzero(table == 0)))
    if np.array_equal(table, np.arange(len(table)) // step):
        return (4, subject) if step == 1 else (6, f"{subject} // {step}")
    return 3 + len(table), f"{tuple_text(table)}[{subject}]"


def membership(subject: str, members: list[Any], negated: bool = False) -> str:
    """Return the text of a test that `subject` is one of the members, or is none of them."""
    if len(members) == 1 and not isinstance(members[0], tuple):
        return f"{subject} {'!=' if negated else '=='} {members[0]}"
    return f"{subject} {'not in' if negated else 'in'} {tuple(members)}"
