"""The player against the longest defence, from every start."""

from collections import Counter

import numpy as np
import pytest

from gamecore.sah import Referee, hardest_positions, player, random_positions
from gamecore.sah._defences import longest
from gamecore.sah._player import choose
from gamecore.sah._strings import read_start, start_text
from tests.oracles.sah import mate_lengths, replay

# The numbers of mates in 1 to 10 moves, in the Gaviota tables.
PUBLISHED = [2448, 5012, 9064, 19964, 26164, 32064, 32104, 15000, 2680, 8]


@pytest.fixture(scope="module")
def optimum():
    lengths = mate_lengths()
    starts = [start_text(*squares) for squares in np.argwhere(lengths).tolist()]
    return dict(zip(starts, lengths[lengths > 0].tolist(), strict=True))


def test_the_oracle_has_the_published_counts(optimum):
    assert Counter(optimum.values()) == dict(enumerate(PUBLISHED, 1))


@pytest.mark.once
def test_every_start_is_mated_in_the_tables_count(optimum):
    # Both sides are deterministic, so games that meet share the rest of their moves.
    known = {}

    def moves_to_mate(position):
        key = (position.white_to_move, *position.men().items())
        if key not in known:
            if position.white_to_move:
                known[key] = 1 + moves_to_mate(position.after(choose(position)))
            elif position.legal_moves():
                known[key] = moves_to_mate(position.after(longest(position, None)))
            else:
                assert position.in_check
                known[key] = 0
        return known[key]

    assert len(optimum) == 144_508
    assert {start: moves_to_mate(read_start(start)) for start in optimum} == optimum


@pytest.mark.parametrize("defence", ["longest", "random", "traps"])
def test_whole_games_replay_in_python_chess(optimum, defence):
    for start in [*hardest_positions(), *random_positions(100, seed=1)]:
        result = Referee(start, defence=defence).run(player)
        board = replay(start, result.moves)
        assert result.won and board.is_checkmate() and board.fen() == result.fen
        assert result.moves_used <= result.optimum == optimum[start]
        assert result.moves_used == result.optimum or defence != "longest"


def test_the_statements_example():
    result = Referee().run(player)
    assert (result.position, result.moves_used) == ("RA1DE3RD7", 8)
    assert result.moves[0] in ("RA2", "RB2")


def test_hardest_positions(optimum):
    assert hardest_positions() == sorted(start for start in optimum if optimum[start] == 10)
    assert hardest_positions(144_508) == sorted(optimum, key=lambda start: (-optimum[start], start))
