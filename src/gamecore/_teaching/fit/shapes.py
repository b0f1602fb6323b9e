"""Terms whose constants are read from the data, since they are too long to be enumerated."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._teaching.fit.terms import Guess, Numbers, Term, Variables, text, tuple_text

MULTIPLE_COST = 5
_LONGEST_PERIOD = 90
_MOST_MULTIPLES = 3


@cache
def _surds() -> tuple[list[tuple[int, int, int]], NDArray[np.float64]]:
    """Numbers (p + sqrt(d)) / q, simplest first, and their values."""
    roots = [d for d in range(2, 70) if math.isqrt(d) ** 2 != d]
    surds = [(p, d, q) for p in range(-8, 9) for d in roots for q in range(1, 13)]
    surds.sort(key=lambda surd: (abs(surd[0]) + 1) * surd[1] * surd[2])
    return surds, np.array([(p + math.sqrt(d)) / q for p, d, q in surds])


def irrational_multiples(x: Numbers, y: Numbers) -> Iterator[tuple[int, int, int]]:
    """The simplest (p, d, q) for which y is the floor of x (p + sqrt(d)) / q."""
    positive = x > 0
    if positive.any() and x.min() >= 0:
        low, high = (y[positive] / x[positive]).max(), ((y[positive] + 1) / x[positive]).min()
        if low < high:
            surds, values = _surds()
            fitting = np.flatnonzero((low <= values) & (values < high))
            yield from (surds[index] for index in fitting[:_MOST_MULTIPLES])


def multiple(x: Term, p: int, d: int, q: int) -> Term:
    term: Term = ("isqrt", ("*", ("*", d, x), x))
    if p:
        linear = x if abs(p) == 1 else ("*", abs(p), x)
        term = ("+", linear, term) if p > 0 else ("-", term, linear)
    return term if q == 1 else ("//", term, q)


def periodic(variables: Variables, target: NDArray[Any]) -> Iterator[Guess]:
    """The shortest table on remainders that the larger half follows, maybe rising each period."""
    n = variables.get("n")
    if n is None or np.any(np.diff(n) != 1):
        return
    late = target[len(n) // 2 :].astype(np.int64)
    for length in range(2, min(_LONGEST_PERIOD, len(late) // 2) + 1):
        rises = late[length:] - late[:-length]
        if np.ptp(rises) == 0:
            rise = int(rises[0])
            slope: Term = "n" if rise == length else ("//", "n", length)
            trend = n if rise == length else n // length * rise
            table = np.roll((target - trend)[-length:], n[-length] % length)
            values = trend + table[n % length]
            if target.dtype == bool:
                residues = np.flatnonzero(table).tolist()
                yield Guess(4 + len(residues), membership(f"n % {length}", residues), values != 0)
                return
            formula = f"{tuple_text(table)}[n % {length}]"
            if rise:
                formula = (
                    f"{text(slope if rise in (1, length) else ('*', rise, slope))} + {formula}"
                )
            yield Guess(5 + length + 2 * bool(rise), formula, values)
            return


def membership(subject: str, members: list[Any], negated: bool = False) -> str:
    if len(members) == 1 and not isinstance(members[0], tuple):
        return f"{subject} {'!=' if negated else '=='} {members[0]}"
    return f"{subject} {'not in' if negated else 'in'} {tuple(members)}"
