"""The compiled examples against the literal rules. The benchmark solves them at full size."""

import random

import numpy as np
import pytest

pytest.importorskip("numba")

from examples import connect_four, connect_four_compiled, dobutsu_shogi, quixo
from gamecore import Outcome
from gamecore.graph import PLAY_ON, solve, solve_compiled
from tests.oracles import boards


def next_positions(game, position):
    out = np.empty(64, np.int64)
    return out[: getattr(game.moves, "py_func", game.moves)(position, out)].tolist()


def test_connect_four_matches_the_batch_form_whether_layered_or_not():
    start, moves, terminal, mirror = connect_four_compiled.rules(4, 4)
    expected = connect_four.solve_board(4, 4).counts()
    for layered, threads in (True, 1), (True, 3), (False, 1), (False, 3):
        whole = solve_compiled(start, moves, terminal=terminal, layered=layered, threads=threads)
        assert len(whole) == 161_029
        assert whole.counts() == expected
    folded = solve_compiled(start, moves, terminal=terminal, canonical=mirror, layered=True)
    assert len(folded) < 0.51 * len(whole)
    for position in whole.positions[::997].tolist():
        assert folded.move_values(position) == whole.move_values(position)


def test_quixo_on_three_by_three_matches_its_literal_rules():
    def ending(rows):
        return None if (sign := boards.quixo_ending(rows)) is None else Outcome(sign)

    moves, terminal, canonical = quixo.rules(3)
    solution = solve_compiled(0, moves, terminal=terminal, canonical=canonical, threads=2)

    def least(rows):
        forms = [rows, rows[::-1]]
        for _ in range(6):
            forms.append(boards._rotated(forms[-2]))
        return min(forms)

    literal = solve(("...",) * 3, boards.quixo_moves, terminal=ending, canonical=least)
    assert len(solution) == len(literal)
    for rows, value in literal.items():
        cells = enumerate("".join(rows))
        assert solution[sum({".": 0, "X": 1, "O": 512}[mark] << i for i, mark in cells)] == value


def test_dobutsu_shogi_matches_its_literal_rules_in_random_games():
    def literal(position):
        *rows, foot = dobutsu_shogi.show(position).splitlines()
        cells = {(int(row[0]) - 1, x): row[2 + 2 * x] for row in rows for x in range(3)}
        board = {cell: piece for cell, piece in cells.items() if piece != "."}
        return board, "".join(sorted(foot.split()[-1].strip("-")))

    def ordered(positions):
        return sorted((sorted(board.items()), hands) for board, hands in positions)

    chance, position, endings = random.Random(1), dobutsu_shogi.start, set()
    for _ in range(600):
        following = next_positions(dobutsu_shogi, position)
        assert ordered(map(literal, following)) == ordered(boards.shogi_moves(*literal(position)))
        assert len({dobutsu_shogi.name_move(position, to) for to in following}) == len(following)
        signs = [dobutsu_shogi.terminal(to) for to in following]
        expected = [boards.shogi_ending(*literal(to)) for to in following]
        assert [None if sign == PLAY_ON else sign for sign in signs] == expected
        endings.update(signs)
        going_on = [to for to, sign in zip(following, signs, strict=True) if sign == PLAY_ON]
        position = chance.choice(going_on or [dobutsu_shogi.start])
    assert endings == {1, -1, PLAY_ON}
