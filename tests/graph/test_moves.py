"""What moves are worth, moves that keep the turn, and points of every kind."""

import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from gamecore import InputError, LimitError, Outcome, Value
from gamecore.graph import again, solve, solve_scored
from tests.graph.stored_objects import take

WIN, DRAW, LOSS = Outcome.WIN, Outcome.DRAW, Outcome.LOSS


def test_values_are_ordered_for_the_mover():
    ordered = [Value(LOSS, 0), Value(LOSS, 8), Value(DRAW), Value(WIN, 9), Value(WIN, 1)]
    for i, a in enumerate(ordered):
        for j, b in enumerate(ordered):
            assert (a < b, a <= b, a > b, a >= b) == (i < j, i <= j, i > j, i >= j)
    with pytest.raises(TypeError):
        assert Value(DRAW) < 1


def test_counts_move_values_and_winning_moves():
    solution = solve(20, take)
    assert solution.counts() == Counter(solution.values())
    assert list(solution.counts()) == sorted(set(solution.values()), reverse=True)
    assert solution.move_values(3) == {2: Value(WIN, 3), 0: Value(WIN, 1)}
    assert solution.move_values(2) == {1: Value(LOSS, 2)}
    assert [solution.winning_moves(n) for n in (3, 2, 0)] == [[0, 2], [], []]


def by_rounds(game, misere):
    """Round k finds what is decided in k plies. A move is (next position, keeps the turn)."""
    known = {p: (1 if misere else -1, 0) for p in game if not game[p]}
    for plies in count(1):
        found = {}
        for position in game.keys() - known.keys():
            signs = {known.get(to, [0])[0] * (1 if keeps else -1) for to, keeps in game[position]}
            if max(signs):
                found[position] = max(signs), plies
        if not found:
            break
        known |= found
    return {p: Value(Outcome(sign), plies) for p, (sign, plies) in known.items()}


@pytest.mark.parametrize("seed", range(30))
def test_extra_turns_match_the_definition(seed):
    chance, misere = random.Random(seed), seed % 3 == 0
    game = {
        n: [(chance.randrange(30), chance.random() < 0.4) for _ in range(chance.randrange(4))]
        for n in range(30)
    }

    def moves(n):
        return [again(-to) if keeps else to for to, keeps in game[abs(n)]]

    solution = solve(starts=game, moves=moves, misere=misere, canonical=abs)
    expected = dict.fromkeys(game, Value(DRAW)) | by_rounds(game, misere)
    assert solution == expected
    charted = {row["position"]: row["best_move"] for row in solution.chart()._records()}
    for n in filter(game.get, game):
        assert max(solution.move_values(-n).values()) == expected[n]
        best = solution.best_moves(n)[0]
        assert charted[n] == (best if isinstance(best, int) else again(-best.position))


def test_an_extra_turn_is_explained_and_has_no_grundy_value():
    solution = solve(
        starts="ad", moves={"a": [again("b")], "b": "c", "c": "", "d": [again("c")]}.get
    )
    assert (solution["a"], solution.best_moves("a")) == (Value(WIN, 2), [again("b")])
    assert "the move to b keeps the turn" in solution.explain("a")
    assert "keeps the turn in a lost one, such as c" in solution.explain("d")
    for work in (
        lambda: solution.grundy("a"),
        lambda: again(again(1)),
        lambda: solve(again(1), take),
    ):
        with pytest.raises(InputError):
            work()


@pytest.mark.parametrize(("rows", "columns", "lead"), [(1, 1, -1), (2, 2, 2)])
def test_dots_and_boxes_has_its_published_scores(rows, columns, lead):
    boxes = [
        {(y, x - 1), (y, x + 1), (y - 1, x), (y + 1, x)}
        for y in range(1, 2 * rows, 2)
        for x in range(1, 2 * columns, 2)
    ]

    def moves(free):
        for line in free:
            closed = sum(box & free == {line} for box in boxes)
            yield again(free - {line}) if closed else free - {line}, closed

    def mirror(free):
        return min(free, frozenset((y, 2 * columns - x) for y, x in free), key=sorted)

    start = frozenset().union(*boxes)
    whole, folded = solve_scored(start, moves), solve_scored(start, moves, canonical=mirror)
    assert whole[start] == lead
    assert len(folded) < len(whole)
    for free in list(whole)[:-1:37]:
        assert folded.move_values(free) == whole.move_values(free)
        assert set(folded.best_moves(free)) == set(whole.best_moves(free))
        assert max(whole.move_values(free).values()) == whole[free] == folded[free]


@pytest.mark.parametrize(
    ("points", "lead"),
    [
        (np.float16(60000), 120000),
        (np.float32(2.0**127), 2.0**128),
        (Fraction(10**400, 3), Fraction(2 * 10**400, 3)),
        (Decimal("1e400"), Decimal("2e400")),
    ],
)
def test_large_points_add_up(points, lead):
    game = {2: [(1, points)], 1: [(0, -points)], 0: []}
    assert solve_scored(2, game.get)[2] == lead


@pytest.mark.parametrize(
    ("first", "second", "error"),
    [
        (1e308, -1e308, LimitError),
        (0.5, Fraction(10**400, 3), LimitError),
        (0.5, 10**400, LimitError),
        (0.5, Decimal(1), InputError),
        (1, Decimal("sNaN"), InputError),
    ],
)
def test_points_that_cannot_be_added_are_refused(first, second, error):
    with pytest.raises(error, match=r"position [12]: "):
        solve_scored(2, {2: [(1, first)], 1: [(0, second)], 0: []}.get)
