"""A false `canonical` is refused by every solver, and a sound one never."""

import random
from functools import cache, partial

import numpy as np
import pytest

from gamecore import InputError, Outcome
from gamecore.graph import (
    PLAY_ON,
    again,
    solve,
    solve_batch,
    solve_compiled,
    solve_scored,
    solve_sums,
)
from gamecore.graph._solvers import symmetry
from tests.graph.test_compiled import writing

FALSE = "canonical is not a symmetry of the rules: it turns "


class Hex:
    """A position has a bit for each stone of the first player, and above those the second's."""

    def __init__(self, side):
        self.side, self.cells = side, side * side
        for name in "next_positions", "mirror", "half_turn":
            setattr(self, name, cache(getattr(self, name)))

    def moves(self, position):
        shift = self.cells * (position.bit_count() % 2)
        taken = position | position >> self.cells
        return [position | 1 << cell + shift for cell in range(self.cells) if not taken >> cell & 1]

    def is_over(self, position):
        side, second = self.side, 1 - position.bit_count() % 2
        stones = position >> self.cells * second
        free = {divmod(c, side)[:: 1 - 2 * second] for c in range(self.cells) if stones >> c & 1}
        reached = [cell for cell in free if cell[0] == 0]
        for y, x in reached:
            near = {(y, x - 1), (y, x + 1), (y - 1, x), (y + 1, x), (y - 1, x + 1), (y + 1, x - 1)}
            reached += near & free
            free -= near
        return any(y == side - 1 for y, _ in reached)

    def next_positions(self, position):
        return [] if self.is_over(position) else self.moves(position)

    def mirror(self, position):
        return self._least(position, lambda c: c + self.side - 1 - 2 * (c % self.side))

    def half_turn(self, position):
        return self._least(position, lambda c: c + self.cells - 1 - 2 * (c % self.cells))

    def _least(self, position, image):
        return min(position, sum(1 << image(c) for c in range(2 * self.cells) if position >> c & 1))


def in_batches(start, moves, canonical, **options):
    def kinds(positions):
        rows = [moves(position) for position in positions.tolist()]
        for k in range(max(map(len, rows))):
            yield [row[k] if k < len(row) else 0 for row in rows], [k < len(row) for row in rows]

    return solve_batch(
        start, kinds, canonical=lambda ps: np.array([*map(canonical, ps.tolist())]), **options
    )


SOLVERS = {
    "plain": lambda start, moves, form: solve(start, moves, canonical=form),
    "batch": in_batches,
    "compiled": lambda start, moves, form: solve_compiled(start, writing(moves), canonical=form),
    "scored": lambda start, moves, form: solve_scored(
        start, lambda p: [(to, 0) for to in moves(p)], final=lambda _: -1, canonical=form
    ),
    "sums": lambda start, moves, form: solve_sums(
        start, lambda p: [[to] for to in moves(p)], canonical=form
    ),
}


@pytest.mark.once
@pytest.mark.parametrize("solver", SOLVERS)
def test_hex_has_a_half_turn_but_no_mirror(solver):
    game = Hex(3)
    with pytest.raises(InputError, match=FALSE + r"\d+ into \d+, but .*; their values would be"):
        SOLVERS[solver](0, game.next_positions, game.mirror)
    assert len(SOLVERS[solver](0, game.next_positions, game.half_turn)) < 3000


@pytest.mark.once
def test_the_refusal_is_repeatable_and_shows_a_real_difference():
    game, messages = Hex(3), set()
    for work in (
        partial(solve, 0, game.moves, terminal=lambda p: Outcome.LOSS if game.is_over(p) else None),
        partial(
            solve_compiled,
            0,
            writing(game.moves),
            terminal=lambda p: -1 if game.is_over(p) else PLAY_ON,
            layered=True,
        ),
    ) * 2:
        with pytest.raises(InputError, match="the game is over only at") as caught:
            work(canonical=game.mirror)
        messages.add(str(caught.value))
        position, form = [
            int(w) for w in str(caught.value).replace(",", "").split() if w.isdigit()
        ][:2]
        assert game.mirror(position) == form
        assert game.is_over(position) != game.is_over(form)
    assert len(messages) <= 2


def test_a_game_too_large_to_solve_is_checked_without_values(monkeypatch):
    monkeypatch.setattr(symmetry, "_MOST_WORK", 25_000)
    game = Hex(5)

    def check(canonical):
        expand = symmetry.one_at_a_time(
            lambda p: (symmetry.move_to(to, canonical) for to in game.next_positions(p)),
            lambda _: -1,
        )
        symmetry.check_symmetry([0], canonical, expand)

    check(game.half_turn)
    with pytest.raises(InputError, match=FALSE):
        check(game.mirror)


def test_a_mistake_far_from_the_start_of_a_large_game():
    def moves(n):
        return [(-(abs(n) - 1), n != 0), (abs(n) - 2, (abs(n) > 1) & ((n > 0) | (n < -300)))]

    with pytest.raises(InputError, match=FALSE + r"-\d{1,3} into"):
        solve_batch(2000, moves, canonical=np.abs)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_mistake_that_no_canonical_form_leads_to(solver):
    with pytest.raises(InputError, match=FALSE + "(5 into 0|6 into 1)"):
        SOLVERS[solver](9, lambda n: [n - 1, n - 2][:n], lambda n: n % 5)


@pytest.mark.parametrize("given", [list, iter])
def test_a_mistake_at_the_last_of_many_starts(given):
    def moves(n):
        return [n - 1] * (n > 0)

    for solver, rule in (
        (solve, moves),
        (solve_scored, lambda n: [(m, 1) for m in moves(n)]),
        (solve_sums, lambda n: [(m,) for m in moves(n)]),
    ):
        with pytest.raises(InputError, match=FALSE + "-1 into 1"):
            solver(starts=given(range(50, -2, -1)), moves=rule, canonical=abs)


def test_extra_turns_points_and_final_scores_count():
    with pytest.raises(InputError, match=r"only -1 has a move like the one to again\(0\)"):
        solve(2, {2: [-1], 1: [0], -1: [again(0)], 0: []}.get, canonical=abs)
    with pytest.raises(InputError, match="only -1 has a move like the one to 0 for 5 points"):
        solve_scored(-1, {1: [(0, 4)], -1: [(0, 5)], 0: []}.get, canonical=abs)
    with pytest.raises(InputError, match="they end differently; their values would be -1 and 1"):
        solve_scored(-1, lambda _: [], final=int, canonical=abs)


@pytest.mark.parametrize("misere", [False, True])
def test_random_foldings_are_refused_only_if_they_change_a_value(misere):
    refused = 0
    for seed in range(300):
        chance = random.Random(seed)
        game = {
            n: [
                again(to) if chance.random() < 0.2 else to
                for to in chance.choices(range(9), k=chance.randrange(4))
            ]
            for n in range(9)
        }
        whole = solve(starts=game, moves=game.get, misere=misere)
        a, b = chance.sample(range(9), 2)
        fold = {a: b}
        try:
            folded = solve(
                starts=sorted(game, key=lambda n, a=a: n != a),
                moves=game.get,
                misere=misere,
                canonical=lambda n, fold=fold: fold.get(n, n),
            )
        except InputError:
            refused += 1
            # Folding a position into one that relies on it may spoil even equal values.
            assert whole[a] != whole[b] or _reaches(game, b, a), seed
        else:
            assert {n: folded[n] for n in game} == whole, seed
    assert 100 < refused < 290


def _reaches(game, start, goal):
    return goal in solve(start, game.get)


def test_sound_foldings_that_are_no_symmetry():
    def kayles(n):
        return [[a, n - k - a] for k in (1, 2) for a in range(n - k + 1)]

    def periodic(n):
        return n if n < 84 else 72 + n % 12

    assert solve_sums(196, kayles, canonical=periodic)[196] == solve_sums(196, kayles)[196]

    # One way to end is a declared loss, and the other a position without moves.
    ends = solve(
        2,
        {2: [1, -1], 1: [], -1: [2]}.get,
        terminal={-1: Outcome.LOSS}.get,
        canonical=abs,
    )
    assert str(ends[2]) == "win in 1 ply"

    def opening_only(position, game=Hex(3)):  # noqa: B008
        return game.half_turn(position) if position.bit_count() < 3 else position

    assert solve(0, Hex(3).next_positions, canonical=opening_only)[0].outcome is Outcome.WIN


def test_a_colour_swap_with_float_points():
    def moves(position):
        side, row = position
        return [((-side, row[1:]), sum(row)), ((-side, row[:-1]), sum(row))] if row else []

    start = (-1, (0.1, 0.2, 0.3, 0.7, 0.1, 1e-3))
    folded = solve_scored(start, moves, canonical=lambda p: (1, min(p[1], p[1][::-1])))
    assert folded[start] == pytest.approx(solve_scored(start, moves)[start])


def test_rules_for_canonical_forms_alone_and_lists_that_are_reused():
    assert len(solve(-2, {2: [-1], 1: [0], 0: []}.__getitem__, canonical=abs)) == 3

    def moves(heaps):
        heaps = list(heaps)
        for place, size in enumerate(tuple(heaps)):
            for heaps[place] in range(size):
                yield heaps
            heaps[place] = size

    folded = solve([3, 1, 2], moves, canonical=lambda heaps: tuple(sorted(heaps)))
    assert folded[3, 1, 2].outcome is Outcome.LOSS
