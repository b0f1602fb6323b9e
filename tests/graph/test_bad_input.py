import itertools

import numpy as np
import pytest
from scipy import sparse

from gamecore import InputError, LimitError, Outcome
from gamecore.graph import solve, solve_batch, solve_edges, solve_scored


def down(n):
    return [n - 1] * (n > 0)


def down_in_batches(positions):
    return [(positions - 1, positions > 0)]


REFUSED = {
    r"position \[1\] is unhashable": lambda: solve([1], down),
    r"position \(1, \[\]\) is unhashable": lambda: solve(0, lambda n: [(1, [])]),
    r"position \{\} is unhashable": lambda: solve(1, down)[{}],
    "7 is not a position": lambda: solve(1, down).best_moves(7),
    r"moves\(0\) gave None": lambda: solve(0, lambda n: None),
    r"terminal\(0\) gave False": lambda: solve(0, down, terminal=lambda n: False),
    "moves must be a function": lambda: solve(0, {0: []}),
    "either one start": lambda: solve(0, down, starts=[1]),
    "starts must be a list": lambda: solve(starts=3, moves=down),
    "limit must be at least 1": lambda: solve(0, down, limit=0),
    "position 2 can recur": lambda: solve(0, lambda n: [[1], [2], [3], [2]][n]).grundy(0),
    "need normal play": lambda: solve(1, down, misere=True).grundy(0),
    "every end is lost": lambda: solve(1, down, terminal={0: Outcome.DRAW}.get).grundy(1),
    "scores need a game without cycles": lambda: solve_scored(0, lambda n: [(0, 1)]),
    r"must yield \(next position, points\)": lambda: solve_scored(1, down),
    "finite number, not nan": lambda: solve_scored(1, lambda n: [(0, np.nan)] * n),
    "finite number, not None": lambda: solve_scored(0, down, final=lambda n: None),
    r"targets\[1\] is 3, out of range for 3 nodes": lambda: solve_edges([0, 1], [1, 3], 3),
    r"sources\[0\] is -1, out of range": lambda: solve_edges([-1], [0]),
    "is 4294967296, out of range": lambda: solve_edges([2**32], [0], 2),
    "2 sources but 1 targets": lambda: solve_edges([0, 1], [1], 2),
    "integers of up to 64 bits, not float64": lambda: solve_edges([0.5], [1], 2),
    "not bool": lambda: solve_edges([True], [False], 2),
    "not object": lambda: solve_edges([2**70], [0], 2),
    r"not one of shape \(1, 1\)": lambda: solve_edges([[0]], [[0]], 1),
    "must be a flat array": lambda: solve_edges([[0], []], [0, 0], 1),
    "masked entries": lambda: solve_edges(np.ma.masked_equal([0, 1], 1), [1, 0], 2),
    "size must be a whole number": lambda: solve_edges([0], [1], 2.0),
    "must be square": lambda: solve_edges(sparse.csr_array((2, 3))),
    "give sources and targets": lambda: solve_edges(np.eye(2)),
    "terminal must give a dict": lambda: solve_edges([0], [1], terminal={1: Outcome.WIN}),
    "mask must have shape": lambda: solve_edges([0], [1], terminal={Outcome.WIN: [True]}),
    "start must hold integers": lambda: solve_batch(1.0, down_in_batches),
    "must yield pairs": lambda: solve_batch(1, lambda p: [p - 1]),
    "from moves must hold integers": lambda: solve_batch(1, lambda p: [(p / 2, p > 0)]),
    "expected 1 entries, not 2": lambda: solve_batch(1, lambda p: [([0, 0], True)]),
    "must be 1 booleans, not int64": lambda: solve_batch(1, lambda p: [(p, p)]),
    "gave -1, which does not fit uint64": lambda: solve_batch(2**63, lambda p: [([-1], True)]),
    "lang must be": lambda: solve(1, down).explain(1, lang="fr"),
    "a grid needs": lambda: solve(1, down).chart(layout="grid"),
    "a pattern needs": lambda: solve("a", lambda word: []).pattern(),
}

PAST_A_LIMIT = {
    "limit of 100 positions": lambda: solve(0, lambda n: [n + 1], limit=100),
    "limit of 50 positions": lambda: solve(0, itertools.count, limit=50),
    "limit of 20 positions": lambda: solve(starts=itertools.count(), moves=down, limit=20),
    "limit of 99 positions": lambda: solve_batch(0, lambda p: [(p + 1, True)], limit=99),
    "limit of 1,000 plies": lambda: solve_batch(0, lambda p: [(p + 1, True)], limit=10**4),
    "limit of 30 positions": lambda: solve_scored(0, lambda n: [(n + 1, 0)], limit=30),
    "0 has more than the limit of 1,048,576 moves": lambda: solve(0, itertools.repeat, limit=9),
    "size is 1000000000000, past the limit": lambda: solve_edges([0], [1], 10**12),
    "limit is 10000000000, past the limit": lambda: solve(0, down, limit=10**10),
    "limited to 200 positions": lambda: solve(300, down).chart(layout="graph").svg(),
    "limited to 5,000 moves": lambda: solve(150, range).chart(layout="graph").svg(),
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input_is_named(message):
    with pytest.raises(InputError, match=message) as caught:
        REFUSED[message]()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_limits_are_stated(message):
    with pytest.raises(LimitError, match=message):
        PAST_A_LIMIT[message]()


def test_a_game_that_just_fits_its_limit_is_solved():
    assert (
        len(solve(99, down, limit=100)) == len(solve_batch(99, down_in_batches, limit=100)) == 100
    )


def test_an_unknown_position_is_a_key_error_too():
    with pytest.raises(KeyError):
        solve(1, down)[5]


@pytest.mark.parametrize(
    "kind", [TypeError, KeyError, ValueError, StopIteration, KeyboardInterrupt]
)
def test_the_user_s_exception_arrives_unchanged(kind):
    error = kind("mine")

    def fail(*_):
        raise error

    class Awkward:
        __hash__ = __iter__ = fail

    for attempt in (
        lambda: solve(1, fail),
        lambda: solve(1, down, terminal=fail),
        lambda: solve(1, down, canonical=fail),
        lambda: solve(Awkward(), down),
        lambda: solve(1, lambda n: Awkward()),
        lambda: solve(1, down).check(fail),
        lambda: solve_scored(1, fail),
        lambda: solve_scored(0, down, final=fail),
        lambda: solve_batch(1, fail),
        lambda: solve_batch(1, down_in_batches, terminal=fail),
        lambda: solve_batch(1, down_in_batches, canonical=fail),
    ):
        with pytest.raises(kind) as caught:
            attempt()
        assert caught.value is error
