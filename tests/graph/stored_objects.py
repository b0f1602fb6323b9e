"""One of each object that a user can pickle.

samples/0.1.0.pickle holds `objects()` as the first release pickled them. In
samples/second-release.pickle are those and `later_objects(folder)`, as the second release did.
"""

from fractions import Fraction

import numpy as np

from gamecore import Outcome, graph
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


def shrink_into(n, out):
    out[:2] = 1 - abs(n), 2 - abs(n)
    return min(abs(n), 2)


def drawn_at_two(n):
    return 0 if abs(n) == 2 else graph.PLAY_ON


def won_at_two(n):
    return {Outcome.WIN: np.abs(n) == 2}


def take_or_keep(n):
    return [n - 1, graph.again(n - 2)][:n]


def signed_points(n):
    return [(1 - abs(n), 2), (graph.again(2 - abs(n)), Fraction(1, 2))][: abs(n)]


def split(n):
    return [[left, left + 2 - abs(n)] for left in range(abs(n) - 1)]


def later_objects(folder):
    """What the second release added. Its saved solutions are written to `folder`."""

    def loaded(solution, *moves, **rules):
        solution.save(path := folder / f"{len(list(folder.iterdir()))}.gcs")
        return graph.load(path, *moves, **rules)

    ends, folds = {"terminal": drawn_at_two, "canonical": abs}, {"canonical": np.abs}
    compiled = graph.solve_compiled(-9, shrink_into, **ends)
    batch = solve_batch(-9, shrink_many, terminal=won_at_two, **folds)
    asked = solve_edges([0, 0, 1], [1, 2, 2])
    asked.grundy(0)  # It then holds its Grundy values, and its moves in another form.
    return {
        "asked": asked,
        "extra turns": solve(7, take_or_keep, terminal=lambda n: None),
        "folded with an end": solve(-9, shrink, canonical=abs, terminal=lambda n: None),
        "unsigned": solve_batch(np.uint64(2**63 + 2), lambda n: [(n - np.uint64(1), n > 2**63)]),
        "compiled": compiled,
        "layered": graph.solve_compiled(1, shrink_into, layered=True),
        "loaded without rules": loaded(solve(12, take)),
        "loaded": loaded(solve(12, take, misere=True), take),
        "loaded batch": loaded(batch, shrink_many, terminal=won_at_two, **folds),
        "loaded compiled": loaded(compiled, shrink_into, **ends),
        "folded scores": solve_scored(-7, signed_points, canonical=abs),
        "sums": graph.solve_sums(9, split, canonical=abs),
        "fit": solve(30, lambda n: range(max(0, n - 3), n)).formula(),
        "constants": (graph.again((1, 2)), graph.PLAY_ON),
        "functions": (solve, solve_batch, solve_edges, solve_scored, graph.again),
        "more functions": (graph.solve_compiled, graph.solve_sums, graph.load),
        "classes": (graph.Solution, graph.Scores, graph.Sums),
    }
