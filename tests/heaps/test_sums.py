"""Several heaps, held to playing the whole sum out."""

import pickle
from itertools import islice, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecore import InputError, Outcome, Value, heaps
from gamecore.heaps import Move, Position
from tests.oracles import heaps as oracle

RULES = {
    heaps.nim(): oracle.nim_rule,
    heaps.kayles(): oracle.octal_rule("0.77"),
    heaps.dawson(): oracle.octal_rule("0.137"),
    heaps.octal("0.123"): oracle.octal_rule("0.123"),
    heaps.grundys_game(): oracle.grundys_rule,
    heaps.subtraction([2, 3]): oracle.subtraction_rule([2, 3]),
    heaps.custom(oracle.octal_rule("4.3")): oracle.octal_rule("4.3"),
}


def assert_matches_play(pairs, misere):
    position = Position(pairs, misere=misere)
    literal = tuple((RULES[game], size) for game, size in pairs)
    moves = {(i, left): not oracle.wins(to, misere) for i, left, to in oracle.sum_moves(literal)}
    assert (position.outcome is Outcome.WIN) == oracle.wins(literal, misere)
    assert sorted((move.heap, move.leaves) for move in position.moves()) == sorted(moves)
    winning = [(move.heap, move.leaves) for move in position.winning_moves()]
    assert sorted(winning) == sorted(move for move in moves if moves[move])
    for move in position.moves():
        assert (position.play(move).outcome is Outcome.LOSS) == moves[move.heap, move.leaves]


@settings(max_examples=120)
@given(
    st.lists(st.tuples(st.sampled_from(list(RULES)), st.integers(0, 6)), max_size=3), st.booleans()
)
def test_mixed_sums(pairs, misere):
    assert_matches_play(pairs, misere)
    position = Position(pairs, misere=misere)
    assert position.value.outcome is position.outcome


def test_misere_nim_follows_bouton():
    for sizes in product(range(4), repeat=4):
        assert_matches_play([(heaps.nim(), size) for size in sizes], True)
    assert list(heaps.nim().position(10**18, 1, misere=True).winning_moves()) == [
        Move(0, 10**18, ())
    ]


@pytest.mark.parametrize("game", RULES, ids=repr)
def test_one_misere_heap(game):
    for size in range(13):
        assert_matches_play([(game, size)], True)
    lost = [not oracle.wins(((RULES[game], size),), True) for size in range(13)]
    assert game.check(lost.__getitem__, up_to=12, misere=True)


def test_misere_sums_are_not_xor():
    game = heaps.subtraction([1, 2])
    assert game.position(10**18, misere=True).outcome is Outcome.LOSS
    # Two equal heaps cancel under any XOR, yet these differ.
    assert game.position(1, 1, misere=True).outcome is Outcome.WIN
    assert game.position(2, 2, misere=True).outcome is Outcome.LOSS


@pytest.mark.parametrize("code", ["0.77", "0.137", "4.7", "0.6"])
def test_winning_splits_past_the_period(code):
    game, rule = heaps.octal(code), oracle.octal_rule(code)
    values = oracle.long_octal_table(code, 450).tolist()
    for size, other in product((170, 177, 449, 450), range(5)):
        expected = [
            left
            for left in rule(size)
            if values[(*left, 0)[0]] ^ values[(*left, 0, 0)[1]] == other != values[size]
        ]
        moves = (game.position(size) + heaps.nim().position(other)).winning_moves()
        assert sorted(move.leaves for move in moves if move.heap == 0) == sorted(expected)


def test_huge_heaps_give_their_moves_one_by_one():
    position = heaps.kayles().position(10**30) + heaps.dawson().position(10**18, 5)
    moves = list(islice(position.winning_moves(), 200))
    assert len(moves) == 200
    assert {position.play(move).outcome for move in moves} == {Outcome.LOSS}
    dwarfed = heaps.kayles().position(9, 10**18) + heaps.nim().position(10**30)
    assert [move.heap for move in dwarfed.winning_moves()] == [2]
    assert "every move" in heaps.kayles().position(10**18, 10**18).explain()


def test_plies_come_from_a_search():
    assert heaps.nim().position(3, 3).value == Value(Outcome.LOSS, 6)


@pytest.mark.parametrize(
    "move",
    [
        Move(0, 6, (6,)),
        Move(0, 6, (3, 3)),
        Move(0, 5, (4, 1)),
        Move(2, 6, (5, 1)),
        Move(1, 2, (2,)),
        3,
    ],
)
def test_illegal_moves_are_refused(move):
    with pytest.raises(InputError, match="not a legal move"):
        (heaps.grundys_game().position(6) + heaps.nim().position(2)).play(move)


def test_a_heap_with_no_move_does_not_force_a_misere_search():
    game = heaps.subtraction([2, 3])
    for size in range(10**18, 10**18 + 5):
        position = game.position(size, 1, misere=True, limit=10)
        assert position.outcome is game.position(size % 5 + 5, 1, misere=True).value.outcome


@pytest.mark.parametrize("game", [heaps.nim(), heaps.kayles()], ids=repr)
@pytest.mark.parametrize("misere", [False, True])
def test_heaps_too_long_to_print_are_abridged(game, misere):
    for sizes in (10**5000,), (10**5000, 10**5000):
        position = game.position(*sizes, misere=misere)
        assert all("e5000" in text for text in (position.explain(), str(position), repr(position)))


def test_pickles_of_the_first_release_open():
    saved = pickle.loads(Path(__file__).with_name("release.pickle").read_bytes())
    kayles, take, custom = heaps.kayles(), heaps.subtraction([1, 3]), saved["custom"]
    assert saved["games"] == [kayles, take, heaps.nim(), heaps.grundys_game()]
    assert (saved["period"], saved["move"]) == (kayles.period(), Move(0, 5, (3, 1)))
    assert saved["games"][0].misere_quotient().order == 40
    assert (custom.grundy(9), custom.misere_quotient(3).order) == (9, 6)
    fresh = [
        kayles.position(5, 6),
        kayles.position(5, 6, misere=True),
        take.position(7, 4, misere=True) + heaps.nim().position(2, misere=True),
    ]
    for old, new in zip(saved["positions"], fresh, strict=True):
        assert (old, old.outcome, old.value) == (new, new.outcome, new.value)
        assert list(old.winning_moves()) == list(new.winning_moves())
