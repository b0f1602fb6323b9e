"""One of each object that a user can pickle. samples/0.1.0.pickle holds those of release 0.1.0."""

from fractions import Fraction

import numpy as np

from gamecore import Outcome
from gamecore.graph import solve, solve_batch, solve_edges, solve_scored


def take(n):
    return [n - k for k in (1, 3, 4) if k <= n]


def shrink(n):
    return [sign * (abs(n) - k) for k in (1, 2) if k <= abs(n) for sign in (1, -1)]


def shrink_many(n):
    return [(k - np.abs(n), np.abs(n) >= k) for k in (1, 2)]


def either_end(row):
    return [(row[1:], row[0]), (row[:-1], row[-1])] if row else []


def objects():
    plain = solve(12, take)
    cyclic = solve_edges([0, 1, 1, 3, 4, 4], [1, 0, 2, 4, 3, 5], terminal={Outcome.WIN: [5]})
    batch = solve_batch(9, shrink_many)
    dict(batch), dict(batch)  # many lookups make it keep a hash table
    try:
        plain[99]
    except KeyError as error:
        unknown = error
    return {
        "plain": plain,
        "misere": solve("abc", lambda text: [text[1:]] * bool(text), misere=True),
        "folded": solve(-9, shrink, canonical=abs),
        "edges": cyclic,
        "batch": batch,
        "folded batch": solve_batch(-9, shrink_many, canonical=np.abs),
        "scores": solve_scored((4, Fraction(1, 3), 1, 3), either_end),
        "strip": plain.chart(grundy=True, lang="ro"),
        "grid": solve((2, 2), lambda p: [(a, p[1]) for a in range(p[0])]).chart(),
        "picture": solve_edges([0, 1, 1], [1, 0, 2]).chart(layout="graph"),
        "pattern": solve(60, take).pattern(),
        "verdict": plain.check("lost when n % 2 == 0"),
        "error": unknown,
    }
