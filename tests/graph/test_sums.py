"""Games that split, held to solving the whole sum as one graph and to published values."""

import pickle
import random
import runpy
from functools import reduce
from itertools import count, repeat
from operator import xor

import pytest

from examples import cram, hackenbush
from gamecore import InputError, LimitError, Outcome, heaps
from gamecore.graph import again, solve, solve_sums
from tests.oracles import heaps as oracle
from tests.support import ROOT, needs_memory_cap, run_capped


def cuts(sides):
    a, b = sides
    yield from ([(k, b), (a - k, b)] for k in range(2, a - 1))
    yield from ([(a, k), (a, b - k)] for k in range(2, b - 1))


def upright(sides):
    return tuple(sorted(sides))


def after(parts, index, left):
    return tuple(sorted([*parts[:index], *left, *parts[index + 1 :]]))


@pytest.mark.parametrize("seed", range(25))
def test_random_games_match_the_graph_of_whole_sums(seed):
    chance = random.Random(seed)
    rules = {0: []} | {
        n: [chance.choices(range(n), k=chance.randrange(3)) for _ in range(chance.randrange(4))]
        for n in range(1, 7)
    }
    parts = tuple(sorted(chance.choices(range(7), k=3)))
    sums = solve_sums(starts=parts, moves=rules.__getitem__)
    whole = solve(
        parts, lambda p: [after(p, i, left) for i, n in enumerate(p) for left in rules[n]]
    )
    for position in whole:
        assert sums.grundy(*position) == whole.grundy(position)
        assert sums.outcome(*position) is whole[position].outcome
    assert {(index, tuple(left)) for index, left in sums.winning_moves(*parts)} == {
        (index, tuple(left))
        for index, n in enumerate(parts)
        for left in rules[n]
        if whole[after(parts, index, left)].outcome is Outcome.LOSS
    }


def test_large_values():
    sums = solve_sums(150, lambda n: ([k] for k in range(n)))
    assert dict(sums) == {n: n for n in range(151)}


def test_canonical_forms():
    plain, folded = solve_sums((9, 12), cuts), solve_sums([9, 12], cuts, canonical=upright)
    assert len(folded) < len(plain)
    assert all(folded[sides] == value for sides, value in plain.items())
    assert folded.winning_moves((9, 4), (5, 7)) == plain.winning_moves((9, 4), (5, 7))


def test_deep_games_neither_recurse_nor_lose_their_place():
    assert solve_sums(100_000, lambda n: [[n - k] for k in (1, 2) if k <= n])[100_000] == 1
    # Each position has a side branch, which is reached only after the deep one.
    comb = solve_sums(30_000, lambda n: [[n - 1], [-n, -n]] if n > 0 else [])
    assert [comb[n] for n in (1, 2, 29_999, 30_000)] == [1, 2, 1, 2]


def test_a_function_may_reuse_its_list():
    shared = []

    def rule(n):
        shared[:] = oracle.grundys_rule(n)
        return shared

    assert solve_sums(20, rule)[18] == heaps.grundys_game().grundy(18)
    assert heaps.custom(rule).grundy(40) == heaps.grundys_game().grundy(40)


def test_teaching():
    sums = solve_sums(starts=range(12), moves=lambda n: [[n - k] for k in (1, 2, 3) if k <= n])
    assert sums.check("grundy == n % 4")
    assert sums.check("grundy == n % 3").counterexample == 3
    assert sums.chart().text().splitlines()[-1].split()[1:6] == list("01230")
    assert sums.explain(5, 2).splitlines() == [
        "5 + 2 is won (W): the move to 2 + 2 leaves a lost position (rule 2).",
        "The parts' Grundy values are 1, 2; their XOR is 3, and 0 means lost.",
    ]
    assert "după 3, adversarul mută la 0" in sums.explain(4, lang="ro")
    assert "there is no move" in sums.explain(0, 0)
    assert (5 in sums, 12 in sums, sums.get(12)) == (True, False, None)


def test_a_pickle_holds_the_moves_rather_than_the_function():
    sums = solve_sums((6, 9), lambda sides: cuts(sides), canonical=upright)
    copy = pickle.loads(pickle.dumps(sums))
    assert copy == sums
    moves = {(i, *map(upright, left)) for i, left in sums.winning_moves((6, 9), (2, 4))}
    assert {(i, *left) for i, left in copy.winning_moves((6, 9), (2, 4))} == moves


REFUSED = {
    "but 1 -> 2 -> 3 -> 1 is one": lambda: solve_sums(0, lambda n: [[n % 3 + 1]]),
    "but None -> None is one": lambda: solve_sums(None, lambda n: [[n]]),
    r"7 -> \.\.\. 9,992 more -> 0": lambda: solve_sums(0, lambda n: [[(n + 1) % 10_000]]),
    r"moves\(3\) gave the move 2; each move must be a list": lambda: solve_sums(3, lambda n: [2]),
    "gave the move 'ab'": lambda: solve_sums("abc", lambda word: [word[:-1]]),
    "gave the move {1}": lambda: solve_sums(3, lambda n: [{1}]),
    r"moves\(3\) gave None": lambda: solve_sums(3, lambda n: None),
    r"position \[1\] is unhashable": lambda: solve_sums(3, lambda n: [[[1]]]),
    "give the parts of a sum as starts": lambda: solve_sums([1, 2], cuts),
    "need alternate turns": lambda: solve_sums(1, lambda n: [[again(0)]]),
    "either one start": lambda: solve_sums(moves=cuts),
    "moves must be a function": lambda: solve_sums(1, {}),
    r"position \(9, 9\) was not solved": lambda: solve_sums((4, 4), cuts).outcome((9, 9)),
}
PAST_LIMITS = {
    "100 positions": lambda: solve_sums(0, lambda n: [[n + 1]], limit=100),
    "1,048,576 moves": lambda: solve_sums(0, lambda n: repeat(()), limit=1),
    "1,048,576 parts": lambda: solve_sums(0, lambda n: [count()], limit=1),
    "1,048,576 starts": lambda: solve_sums(starts=repeat(0), moves=lambda n: [], limit=1),
}


@pytest.mark.parametrize("message", [*REFUSED, *PAST_LIMITS])
def test_bad_input_is_named(message):
    with pytest.raises(InputError if message in REFUSED else LimitError, match=message):
        (REFUSED | PAST_LIMITS)[message]()


@pytest.mark.parametrize("kind", [TypeError, StopIteration])
def test_the_function_s_exception_arrives_unchanged(kind):
    def moves(position):
        raise kind("mine")

    with pytest.raises(kind, match="mine"):
        solve_sums(1, moves)


@needs_memory_cap
def test_waiting_positions_do_not_keep_all_their_moves():
    code = "custom(lambda n: range(n - 1, n - 100, -1), limit=100_000).grundy(10**9)"
    result = run_capped(60_000_000, "from gamecore.heaps import custom", code)
    assert "limit of 100,000 heaps" in result.stderr


def test_hackenbush_trees_follow_the_colon_principle():
    chance = random.Random(1)
    for _ in range(20):
        edges = [(chance.randrange(node), node) for node in range(1, 9)]

        def worth(node, edges=edges):
            return reduce(xor, (1 + worth(top) for bottom, top in edges if bottom == node), 0)

        parts = list(hackenbush.plants(edges))
        assert solve_sums(starts=parts, moves=hackenbush.moves).grundy(*parts) == worth(0)


def test_cram_matches_dawsons_kayles_and_whole_boards():
    rows = [cram.board(1, n) for n in range(1, 20)]
    sums = solve_sums(starts=[*rows, cram.board(3, 4)], moves=cram.moves)
    assert [sums[row] for row in rows] == heaps.octal("0.07").table(19).tolist()[1:]
    cells = cram.board(3, 4)
    dominoes = [
        {a, b} for a in cells for b in cells if (b[0] - a[0], b[1] - a[1]) in {(0, 1), (1, 0)}
    ]
    whole = solve(cells, lambda free: [free - each for each in dominoes if each <= free])
    assert sums[cells] == whole.grundy(cells)


@pytest.mark.parametrize(("name", "first"), [("hackenbush", "[3, 1] win"), ("cram", "1 1 0 1 1")])
def test_an_example_prints_its_answer(name, first, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines()[0] == first
