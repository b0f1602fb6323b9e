"""Grundy values and periods, held to the literal rules and to published values."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecore import InputError, LimitError, heaps
from gamecore.heaps import Period, _table, custom, octal, subtraction
from tests.oracles import heaps as oracle

codes = st.builds(
    "{}.{}".format, st.sampled_from("0004"), st.text("01234567", min_size=1, max_size=4)
)
amount_sets = st.lists(st.integers(1, 25), min_size=1, max_size=5)


@pytest.fixture(params=["0", "1"], ids=["vector", "portable"])
def either_path(request, monkeypatch):
    monkeypatch.setenv("GAMECORE_PORTABLE", request.param)


@settings(max_examples=60)
@given(codes)
def test_octal_games_match_their_literal_rules(code):
    rule = oracle.octal_rule(code)
    assert octal(code).table(80).tolist() == oracle.table(rule, 80)
    assert custom(rule).table(25).tolist() == oracle.table(rule, 25)


# Sparse by value, sparse with the heap's parity, dense, and with values past one byte.
@pytest.mark.parametrize("code", ["0.6", "0.354", "0.106", "0.104", "4.045", "0.00007", "0.6474"])
def test_long_tables_match_trying_every_split(code, monkeypatch):
    expected = oracle.long_octal_table(code, 5000)
    for portable in "01":
        monkeypatch.setenv("GAMECORE_PORTABLE", portable)
        assert np.array_equal(octal(code).table(5000), expected)


def test_any_choice_of_rare_values_gives_the_same_table(monkeypatch, either_path):
    monkeypatch.setattr("gamecore.heaps._sparse_space._WORTHWHILE_SHARE", 2)
    code = "0." + "7" * 40 + "3" * 260
    expected = oracle.long_octal_table(code, 900)
    assert expected.max() > 255
    assert np.array_equal(octal(code).table(900), expected)


def test_grundys_game(either_path):
    table = heaps.grundys_game().table(6000)
    assert table[:21].tolist() == [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0]
    assert table[:60].tolist() == oracle.table(oracle.grundys_rule, 59)
    assert np.array_equal(table, oracle.long_octal_table("4.", 6000, unequal=True))


def test_a_table_grown_in_steps_is_the_same():
    game, rng = octal("0.16"), random.Random(1)
    expected = octal("0.16").table(9000)
    sizes = sorted(rng.sample(range(9000), 100))
    assert [game.grundy(size) for size in sizes] == expected[sizes].tolist()
    game.table(10)[:] = 99
    assert np.array_equal(game.table(9000), expected)


@pytest.mark.parametrize(
    ("game", "start", "length"),
    [
        (heaps.kayles(), 71, 12),
        (heaps.dawson(), 52, 34),
        (octal("0.07"), 53, 34),
        (octal("0.156"), 3479, 349),
        (octal("0.16"), 105351, 149459),
        (octal("0.56"), 326640, 144),
    ],
    ids=repr,
)
def test_published_periods(game, start, length):
    assert game.period() == Period(start, length)
    assert game.grundy(10**18) == game.table(start + length)[start + (10**18 - start) % length]


def assert_least_true_period(period, values):
    start, length = period.start, period.length
    assert np.array_equal(values[start:-length], values[start + length :])
    assert start == 0 or values[start - 1] != values[start - 1 + length]
    assert not any(np.array_equal(values[start:-p], values[start + p :]) for p in range(1, length))


def test_no_period_is_claimed_that_a_longer_table_breaks():
    proved = 0
    for code in (f"{head}.{tail:02o}" for head in "04" for tail in range(64)):
        game = octal(code)
        # Every length of table is tried, so the proof comes at the first moment it is allowed.
        if period := next(filter(None, map(game.period, range(50))), None):
            assert_least_true_period(period, oracle.long_octal_table(code, 150))
            proved += 1
    assert proved > 60


def test_a_period_waits_for_the_theorem():
    needed = 2 * 71 + 2 * 12 + 2 - 1
    assert heaps.kayles().period(needed - 1) is None
    assert heaps.kayles().period(needed) == Period(71, 12)
    # These values alternate for a long while, and then stop.
    assert subtraction([1, 1000]).period(900) is None
    assert subtraction([1, 1000]).period() == Period(0, 1001)


def test_a_period_does_not_depend_on_earlier_calls():
    for make in heaps.kayles, lambda: subtraction([2, 5, 7]):
        used = make()
        used.table(1000)
        for last in 0, 10, 28, 29, 30, 166, 167, 5000:
            assert used.period(last) == make().period(last)
    used = subtraction([1, 15_000])
    before = used.check("n >= 0 or n < 0"), used.pattern(), used.formula(up_to=20)
    assert used.period()
    assert (used.check("n >= 0 or n < 0"), used.pattern(), used.formula(up_to=20)) == before


def test_the_default_search_ends_at_the_same_heap_after_any_calls(monkeypatch):
    monkeypatch.setattr(_table, "SEARCH_WORK", 300_000)
    fresh, used = octal("0.156"), octal("0.156")
    for last in range(0, 9000, 37):
        used.period(last)
    assert used.period(9000) == Period(3479, 349)
    assert (fresh.period(), used.period()) == (None, None)
    assert fresh._table._search_size == used._table._search_size


@settings(max_examples=40)
@given(amount_sets)
def test_subtraction_games_and_their_periods(amounts):
    game = subtraction(amounts)
    period = game.period()
    last = 3 * (period.start + period.length) + 60
    values = oracle.table(oracle.subtraction_rule(amounts), last)
    assert game.table(last).tolist() == values
    assert_least_true_period(period, np.array(values))


def test_games_without_a_proved_period(monkeypatch):
    monkeypatch.setattr(_table, "SEARCH_WORK", 10**7)
    for game in (
        octal("0.6"),
        heaps.grundys_game(),
        heaps.nim(),
        custom(range),
        subtraction([10**20]),
    ):
        assert game.period() is None
    with pytest.raises(LimitError, match="no period is proved"):
        octal("0.6").grundy(10**18)
    assert heaps.nim().grundy(10**30) == 10**30


def test_subtract_a_square():
    table = subtraction(k * k for k in range(1, 7)).table(34)
    assert np.flatnonzero(table == 0).tolist() == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34]


def test_a_custom_rule_is_asked_only_about_heaps_within_reach():
    assert custom(lambda n: [n // 2]).grundy(2**200) == 1
    assert custom(lambda n: [np.int64(n - 1)]).grundy(5001) == 1


def test_earlier_calls_do_not_use_up_a_custom_game_s_limit():
    game = custom(lambda n: [n // 2], limit=50)
    assert [game.grundy(odd << 30) for odd in (1, 3, 5)] == [1, 0, 1]


@pytest.mark.parametrize("spelling", [".77", " 0.770\n", "0,77", "\u00b777"])
def test_spellings_of_an_octal_code(spelling):
    assert octal(spelling) == heaps.kayles()


def test_games_and_results_pickle():
    for game in heaps.kayles(), heaps.nim(), subtraction([2, 5]), custom(oracle.grundys_rule):
        table, position = game.table(300 if game.period() else 30), game.position(5, 6, misere=True)
        results = (
            position.outcome,
            game.period(),
            game.pattern(up_to=30),
            game.check("n == 0", up_to=9),
        )
        game_copy, position_copy, copies = pickle.loads(pickle.dumps((game, position, results)))
        assert (copies, position_copy.outcome) == (results, position.outcome)
        assert np.array_equal(game_copy.table(len(table) - 1), table)


REFUSED = {
    "8 is not an octal digit": lambda: octal("0.78"),
    "before the point must be 0 or 4": lambda: octal("1.7"),
    "expected a point and then digits": lambda: octal("77"),
    "text such as '0.77', not 0.77": lambda: octal(0.77),
    "limit of 1,000 digits": lambda: octal("0." + "7" * 1001),
    "an amount to take must be at least 1, not 0": lambda: subtraction([1, 0]),
    "must be a whole number, not 1.5": lambda: subtraction([1.5]),
    "at least one amount": lambda: subtraction([]),
    "must be a list": lambda: subtraction(3),
    "a heap must be at least 0, not -1": lambda: heaps.nim().grundy(-1),
    "a heap must be at least 0, not -2": lambda: heaps.kayles().position(3, -2),
    "a heap must be a whole number, not 1e": lambda: heaps.kayles().grundy(1e18),
    r"rule\(1\) leaves must be at least 0, not -1": lambda: custom(lambda n: [n - 2]).grundy(1),
    r"rule\(4\) leaves must be smaller than that, not 4": lambda: custom(lambda n: [n]).grundy(4),
    r"rule\(1\) gave None": lambda: custom(lambda n: None).table(1),
    "limit of 50 heaps": lambda: custom(lambda n: [n - 1], limit=50).grundy(10**18),
    "rule must be a function": lambda: custom([1, 2]),
    "do not decide misere play": lambda: heaps.nim().position(1, misere=True).grundy,
    "cannot add": lambda: heaps.nim().position(1, misere=True) + heaps.nim().position(1),
    "a heap is a pair": lambda: heaps.Position([3, 4]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input_is_named(message):
    with pytest.raises(InputError, match=message):
        REFUSED[message]()


def test_a_value_past_the_limit_is_refused_not_wrapped(monkeypatch):
    monkeypatch.setattr(_table, "MAX_VALUE", 15)
    with pytest.raises(LimitError, match="heap 16 has a Grundy value above"):
        subtraction(range(1, 40)).table(50)


@pytest.mark.parametrize("kind", [TypeError, StopIteration])
def test_the_rule_s_exception_arrives_unchanged(kind):
    error = kind("mine")

    def rule(heap):
        raise error

    game = custom(rule)
    for attempt in (
        lambda: game.table(3),
        lambda: game.chart(3, 3),
        lambda: game.position(3).outcome,
        lambda: game.position(3, 2, misere=True).outcome,
    ):
        with pytest.raises(kind) as caught:
            attempt()
        assert caught.value is error
