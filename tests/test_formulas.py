"""The search for formulas. What it finds for a game is then tried on a larger one."""

import random
from itertools import product
from math import isqrt

import numpy as np
import pytest

from gamecore import InputError
from gamecore._teaching.fit import terms
from gamecore._teaching.fit.bank import TermBank
from gamecore._teaching.formula import Formula
from gamecore.graph import solve
from gamecore.heaps import custom, grundys_game, kayles, nim, subtraction

pytestmark = pytest.mark.once


def ruler(n):
    """Turn coin n and any run of coins just before it."""
    return (tuple(range(first, n)) for first in range(1, n + 1))


def mock_turtles(n):
    """Turn coin n and up to two coins before it."""
    return ((i, j) for i in range(n) for j in range(i + 1) if i != j or not i)


def lasker(n):
    return [*range(n), *((k, n - k) for k in range(1, n))]


def chomp(rows):
    a, b = rows
    return [(k, min(k, b)) for k in range(1, a)] + [(a, k) for k in range(b)]


def wythoff(gap):
    """Take from one heap, or from both by amounts that differ by less than `gap`."""

    def moves(heaps):
        a, b = heaps
        yield from take_any(heaps)
        for k in range(1, a + 1):
            yield from ((a - k, b - m) for m in range(max(1, k - gap + 1), min(b + 1, k + gap)))

    return moves


def take_any(heaps):
    return [(*heaps[:i], left, *heaps[i + 1 :]) for i, n in enumerate(heaps) for left in range(n)]


@pytest.mark.parametrize(
    ("rule", "grundy", "part"),
    [
        (ruler, True, "grundy == (n & -n)"),
        (mock_turtles, True, "popcount(n - 1) % 2"),
        (lasker, True, "n % 4"),
        (lambda n: range(n // 2 + 1), True, "grundy == bit_length(n)"),
        (lambda n: range((n + 1) // 2, n), False, "lost when (n & (n + 1)) == 0"),
    ],
)
def test_a_formula_for_one_heap_holds_past_its_data(rule, grundy, part):
    game = custom(rule)
    fit = game.formula(grundy=grundy, up_to=64)
    assert part in fit.claim
    assert (fit.proved, fit.bound, fit.fitted + fit.tested) == (False, 64, 65)
    assert fit.tested >= 65 // 3
    assert "checked up to 64, not proved" in str(fit)
    assert game.check(fit.claim, up_to=130)


@pytest.mark.parametrize(
    ("moves", "parts", "size", "misere", "part"),
    [
        (chomp, 2, 10, False, "lost when a == b + 1"),
        (wythoff(1), 2, 20, False, "isqrt(5 * "),
        (wythoff(1), 2, 20, True, "(a, b) not in ((0, 0), (1, 2), (2, 1))"),
        (wythoff(2), 2, 24, False, "a % 2 == b % 2 and"),
        (take_any, 3, 7, False, "lost when (a ^ b ^ c) == 0"),
    ],
)
def test_a_formula_for_tuples_holds_past_its_data(moves, parts, size, misere, part):
    fit = solve((size,) * parts, moves, misere=misere).formula()
    assert part in fit.claim
    assert solve((2 * size,) * parts, moves, misere=misere).check(fit.claim)


def test_a_period_proves_a_formula():
    assert str(subtraction(range(1, 100)).formula(grundy=True)) == (
        "grundy == n % 100 (proved for every position)"
    )
    assert kayles().formula(grundy=True).claim.startswith("n <= 70 or grundy == (4, 1, 2, 8, 1,")
    assert subtraction([1, 2]).formula(misere=True).text("ro").startswith("P când n % 3 == 1 (dem")
    assert nim().formula(grundy=True, heaps=2, up_to=9).claim == "grundy == (a ^ b)"


def test_what_fails_further_out_is_not_offered():
    # The first rule changes in the part that is held out, and the second past the bound.
    assert not custom(lambda n: [n - 1] if n != 90 else [88, 89]).formula(grundy=True, up_to=99)
    assert not subtraction([1, 200]).formula(up_to=99)


def test_when_nothing_fits_it_says_what_it_saw():
    fit = grundys_game().formula(up_to=30)
    assert (bool(fit), fit.claim) == (False, None)
    assert str(fit) == (
        "No formula was found (checked up to 30). Lost: 0, 1, 2, 4, 7, 10, 20, 23, 26."
    )
    squares = custom(lambda n: [n - k * k for k in range(1, isqrt(n) + 1)])
    assert str(squares.formula(grundy=True, up_to=99)).endswith(
        "values: 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1 and 88 more."
    )


def test_noise_has_no_formula():
    coin = random.Random(0).random
    lost = {pair: coin() < 0.3 for pair in product(range(1, 8), repeat=2)} | {(0, 0): True}
    assert not solve(starts=lost, moves=lambda pair: [] if lost[pair] else [(0, 0)]).formula()


@pytest.mark.parametrize("starts", [["a"], [(1, 2), 3], [2**63], [(1, 0.5)], [()]])
def test_positions_must_be_numbers_of_one_shape(starts):
    with pytest.raises(InputError, match="a formula needs"):
        solve(starts=starts, moves=lambda _: []).formula()


def test_a_term_s_text_means_what_the_search_computed():
    sample = {"a": np.array([0, 1, 5, 12, 9]), "b": np.array([3, 0, 7, 2, 9])}
    bank = TermBank(sample, 6, 10**6)
    for index in range(0, len(bank.values), 41):
        for a, b, value in zip(*sample.values(), bank.values[index], strict=True):
            assert Formula(f"{terms.comparand(bank.term(index))} == {value}")((a, b))
