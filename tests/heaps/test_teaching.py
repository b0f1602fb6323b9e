"""Claims, patterns and tables of heap games. What is called proved is tested far beyond."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecore import InputError, Outcome
from gamecore.graph import solve
from gamecore.heaps import custom, dawson, grundys_game, kayles, nim, subtraction
from tests.oracles import heaps as oracle
from tests.support import ROOT


@pytest.mark.parametrize(
    ("claim", "proved"),
    [
        ("lost when n % 4 == 0", True),
        ("won when n & 3 != 0", True),
        ("lost when n % 2 == 0 and (n // 2) % 2 == 0", True),
        ("lost when n in (0, 4) or (n > 5 and (3 * n + 1) % 4 == 1)", True),
        ("lost when n // 4 * 4 == n", False),
        ("lost when n % 4 == 0 and n * n < 10000000", False),
        ("lost when n % 4 == 0 and n < 100000000000", False),
        ("grundy == n % 4", True),
        ("grundy < 4 and (n < 9 or grundy == (0, 1, 2, 3)[n & 3])", True),
        ("grundy <= n", False),
        ("grundy == n - (n >> 2 << 2)", False),
        (lambda n: n % 4 == 0, False),
    ],
)
def test_a_claim_is_proved_only_when_it_is_known_to_repeat(claim, proved):
    verdict = subtraction([1, 2, 3]).check(claim)
    assert (verdict.holds, verdict.proved, verdict.bound) == (
        True,
        proved,
        None if proved else 1000,
    )


@pytest.mark.parametrize(
    ("claim", "counterexample"),
    [
        ("lost when n % 4 == 0 and n != 40000", 40000),
        ("lost when n % 4 == 0 or n % 5001 == 4999", 4999),
        ("lost when n % 4 == 0 and n // 3000 % 2 == 0", 3000),
        ("lost when n % 2 == 0", 2),
        ("grundy == n % 4 and n != 40001", 40001),
    ],
)
def test_a_proof_finds_counterexamples_past_the_bound(claim, counterexample):
    assert subtraction([1, 2, 3]).check(claim).counterexample == counterexample


def test_without_a_period_nothing_is_proved():
    game = custom(oracle.subtraction_rule([1, 2, 3]))
    assert (
        str(game.check("n % 4 == 0", up_to=99))
        == "No counterexample: checked up to 99, not proved."
    )
    assert (
        game.pattern(up_to=99).text("ro")
        == "P când n % 4 == 0 (verificat până la 99, nedemonstrat)"
    )


def test_claims_about_several_heaps():
    assert nim().check("lost when a ^ b ^ c == 0", heaps=3, up_to=7).bound == (7, 7, 7)
    verdict = nim().check(lambda a, b: a == b, heaps=2, up_to=5, misere=True)
    assert (verdict.counterexample, verdict.outcome) == ((0, 0), Outcome.WIN)
    assert kayles().check("a == b", heaps=2, up_to=9).counterexample == (1, 4)


@settings(max_examples=40)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), st.booleans())
def test_a_proved_pattern_holds_far_out(amounts, misere):
    pattern = subtraction(amounts).pattern(misere=misere)
    lost = []
    for n in range(1000):
        options = [lost[n - k] for k in amounts if k <= n]
        lost.append(not any(options) if options else not misere)
    assert pattern.proved
    assert lost == [
        (n % pattern.modulus in pattern.residues) != (n in pattern.exceptions) for n in range(1000)
    ]


def test_patterns_of_named_games():
    assert str(kayles().pattern()) == "never lost, except for n = 0 (proved for every position)"
    assert nim().pattern(misere=True).exceptions == (1,)
    pattern = dawson().pattern()
    assert (pattern.modulus, pattern.residues) == (34, (4, 8, 20, 24, 28))
    assert pattern.exceptions == (0, 14, 34)


def test_charts():
    assert str(subtraction([1, 2]).chart(4, misere=True, lang="ro")) == (
        "poziție  0 1 2 3 4\nrezultat C P C C P"
    )
    rows = [line.split()[1:] for line in nim().chart(3, 4).text().splitlines()[1:]]
    assert np.array_equal(np.array(rows) == "L", np.eye(4, 5))
    assert kayles().chart(1, 1, misere=True).text() == "  0 1\n0 W L\n1 L W"
    assert nim().chart(1, 2, grundy=True).text().endswith("grundy\n  0 1 2\n0 0 1 2\n1 1 0 3")
    plain = subtraction([1, 2, 4]).chart(12, grundy=False)
    assert not any("grundy" in text for text in (plain.text(), plain.csv(), plain.svg()))
    assert nim().chart(1, 2).csv().splitlines()[-1] == '"(1, 2)",W,3'
    picture = (ROOT / "docs/pictures/heaps.svg").read_text("utf-8")
    assert subtraction([1, 3, 4]).chart(20)._repr_svg_() == picture


def test_a_claim_may_give_outcomes():
    game = subtraction([1, 2])
    assert game.check(lambda n: Outcome.WIN if n % 3 else Outcome.LOSS)
    assert game.check(lambda n: Outcome.WIN if n % 2 else Outcome.LOSS).counterexample == 2


def test_grundy_claims_about_several_heaps_and_misere_play():
    assert subtraction([1, 2]).check("grundy == a % 3 ^ b % 3", heaps=2, up_to=9).bound == (9, 9)
    with pytest.raises(InputError, match="misere"):
        nim().check("grundy == n", misere=True)


def test_a_huge_heap_is_explained():
    text = subtraction([1, 2]).position(10**5000, 10**5000 + 1).explain()
    assert text.startswith("(1.000000000...0000000000e5000, 1.000000000...0000000001e5000) is won")
    assert "0000000000e5000" in nim().position(10**5000, 1).explain().splitlines()[-1]


def test_rare_losses_give_no_chance_pattern():
    assert grundys_game().pattern() is None


@pytest.mark.parametrize(
    "game", [subtraction([1, 2, 3]), solve(20, lambda n: range(max(0, n - 3), n))], ids=type
)
def test_a_function_s_result_is_not_guessed_at(game):
    for unclear in (
        lambda n: n % 4,
        lambda n: "First" if n % 4 else "Second",
        lambda n: 1 if n % 4 else -1,
        lambda n: -1 if n % 4 else 1,
        lambda n: None,
    ):
        with pytest.raises(InputError, match="must return True or 1 for a lost position"):
            game.check(unclear)
    for kind in bool, int, np.bool_, np.int8:
        assert game.check(lambda n, kind=kind: kind(n % 4 == 0))
        assert game.check(lambda n, kind=kind: kind(n % 2 == 0)).counterexample == 2
    assert game.check(lambda n: n % 4 == 0 or None)
    assert game.check([1, 0, 1].__getitem__).counterexample == 2


@pytest.mark.parametrize("lang", ["en", "ro"])
def test_a_printed_rule_is_accepted_as_a_claim(lang):
    for game in kayles(), dawson(), subtraction([1, 3, 4]):
        assert game.check(game.pattern().text(lang)).proved
        assert game.check(game.pattern().text(lang))
    assert nim().check(nim().formula(heaps=2, up_to=9).text(lang), heaps=2)
    assert kayles().check(dawson().pattern().text(lang)).counterexample == 4


def test_only_a_closing_remark_is_cut_from_a_claim():
    game = subtraction([1, 2])
    assert game.check(str(game.pattern())).proved
    with pytest.raises(InputError):
        game.check("lost when n % 3 == 0 (checked by hand) or n == 1")
