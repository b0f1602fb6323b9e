"""The rules, the strategy, the reason and the picture."""

import pickle
from random import Random
from xml.etree import ElementTree

import pytest

from gamecore import InputError, LimitError, Outcome
from gamecore.joc11 import solve, winner
from tests.joc11.boards import HARD, SAMPLE, SPLITTING, random_board
from tests.oracles.joc11_pairs import Pairs
from tests.oracles.joc11_rules import Rules
from tests.support import ROOT

FORK = ["...B", ".#..", "....", "A..."]


def joined_boards(seed, count, most):
    rng = Random(seed)
    drawn = (random_board(rng, most) for _ in range(count))
    return [rows for rows in drawn if Pairs(rows).distance]


def state_of(position):
    return position.a, position.b, position.turn


def rounds(solution, player):
    """Every position, ply by ply, when `player` follows the strategy and the other does not."""
    positions = {solution.start}
    for _ in range(2 * solution.distance + 1):
        yield from positions
        positions = {
            position.after(move)
            for position in positions
            if not position.winner
            for move in ([solution.move(position)] if position.turn == player else position.moves())
        }
    assert not positions, "the strategy must finish within `distance` turns"


def test_the_strategy_beats_every_line():
    for rows in joined_boards(1, 200, 7) + HARD:
        solution = solve(rows)
        ends = {position.winner for position in rounds(solution, solution.winner)}
        assert ends == {None, solution.winner}, rows


def test_the_loser_takes_every_chance_that_the_winner_gives():
    chances = 0
    for rows in joined_boards(2, 80, 6):
        solution, winners = solve(rows), Rules(rows).winners()
        loser = "B" if solution.winner == "A" else "A"
        for position in rounds(solution, loser):
            if position.turn == loser == winners.get(state_of(position)) and not position.winner:
                chances += 1
                assert winners.get(state_of(position.after(solution.move(position)))) == loser
    assert chances > 100


def test_positions_follow_the_literal_rules():
    rng = Random(3)
    for rows in joined_boards(3, 150, 4):
        rules, position = Rules(rows), solve(rows).start
        for _ in range(30):
            moves = {move: state_of(position.after(move)) for move in position.moves()}
            assert moves == rules.moves(state_of(position))
            assert position.winner == rules.finished(state_of(position))
            if moves:
                position = position.after(rng.choice(position.moves()))


def test_the_sample():
    solution = solve(SAMPLE)
    assert (solution.winner, solution.distance, solution.outcome) == ("A", 7, Outcome.WIN)
    assert " ".join(solution.model_game()) == "S W S W S W EE W E N E"
    assert str(solution.start.after("s")).split() == [".....", "a....", "A.###", ".#...", "....B"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["AB"], "1 step apart, an odd number"),
        (["A.B"], "share their middle cell"),
        (["A..", "...", "..B"], "every middle cell, of 3,"),
        (["A....", "##.#.", "##..B"], "row 1, column 3"),
    ],
)
def test_reasons(rows, words):
    assert words in solve(rows).reason


def test_moves_that_cannot_be_made_are_refused():
    solution = solve(SAMPLE)
    for move in ("W", "EE", "", None):
        with pytest.raises(InputError, match="the moves are N, E, S"):
            solution.start.after(move)
    with pytest.raises(InputError, match="left the shortest paths"):
        solution.move(solution.start.after("N").after("W"))
    with pytest.raises(InputError, match="not one of this board"):
        solution.move(solve(FORK).start)
    adjacent = solve("AB")
    with pytest.raises(InputError, match="the game is over"):
        adjacent.move(adjacent.start.after("E"))


def test_results_pickle():
    solution = solve(SPLITTING[0])
    position = solution.start.after("N")
    copy, position_copy = (pickle.loads(pickle.dumps(item)) for item in (solution, position))
    assert (copy.reason, copy.model_game()) == (solution.reason, solution.model_game())
    assert position_copy == position and hash(position_copy) == hash(position)
    assert copy.move(position_copy) == solution.move(position)


def test_the_picture_shows_the_model_game():
    solution = solve(SAMPLE)
    assert solution._repr_svg_() == solution.svg()
    routes = ElementTree.fromstring(solution.svg()).findall(".//{*}polyline")
    assert [len(route.get("points").split()) for route in routes] == [3, 3]  # ends and corners


def test_a_board_too_large_to_draw():
    solution = solve(["AB" + "#" * 1999, *["#" * 2001] * 2000])
    assert solution._repr_svg_() is None
    with pytest.raises(LimitError, match="4,000,000 cells"):
        solution.svg()


@pytest.mark.parametrize("release", ["0.1.0", "05fad8d"])
def test_pickles_of_the_releases(release):
    data = (ROOT / f"tests/joc11/samples/{release}.pickle").read_bytes()
    solution, position, *functions = pickle.loads(data)
    assert solution.model_game() == solve(SAMPLE).model_game()
    assert position == solution.start.after("S") and solution.move(position) == "W"
    assert functions == [solve, winner]
