"""Damaged position strings and damaged calls, against python-chess."""

import random
import sys

import pytest

from gamecore import InputError
from gamecore.sah import Referee, judge, player, random_positions
from gamecore.sah._protocol import LineProtocol
from tests.fuzz.mutation import mutants
from tests.oracles.sah import board_of, verdict
from tests.sah.cases import EXAMPLE, PATIENT, STATEMENT_CASES


def calls(steps):
    names = {"init": "init", "black": "blackmove"}
    return "".join(f"{names.get(step, f'whitemove {step}')}\n" for step in steps).encode()


def samples():
    """For each start, whole games from it."""
    games = {}
    for position, steps, *_ in STATEMENT_CASES.values():
        games.setdefault(position, []).append(calls(steps))
    moves = Referee().run(player).moves
    games[EXAMPLE].append(calls(["init", *(step for m in moves[::2] for step in (m, "black"))]))
    return games


def expected(position, data, moves):
    *lines, rest = data.split(b"\n")
    lines += [rest] * (len(rest) > 256)
    texts = [line.removesuffix(b"\r").decode("latin-1") * (len(line) <= 256) for line in lines]
    return verdict(position, texts, moves[1::2])


def test_position_strings():
    accepted = 0
    for data in mutants([start.encode() for start in random_positions(50)], 10_000):
        text = data.decode(errors="surrogateescape")
        board = board_of(text)
        try:
            referee = Referee(text)
        except InputError as error:
            assert board is None
            assert str(error).isprintable()
        else:
            assert (referee.fen(), referee.init()) == (board.fen(), text)
            accepted += 1
    assert accepted > 100


def test_calls_in_any_pieces():
    rng = random.Random(0)
    seen = set()
    for position, games in samples().items():
        for data in mutants(games, 400):
            referee = Referee(position)
            protocol, replies, at = LineProtocol(referee), [], 0
            while at < len(data) and referee.result is None:
                size = rng.choice((1, 7, 300, 10_000))
                replies += protocol.replies(data[at : at + size])
                at += size
            result = referee.result
            found = result and str(result.verdict)
            assert found == expected(position, data, referee._moves), data
            assert ("won" in replies) == (found == "win")
            assert result is None or result.reason.isprintable()
            seen.add(found)
    assert len(seen) >= 9


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
def test_calls_through_the_pipes(tmp_path):
    """The program writes it all at once, reads no reply, and exits."""
    path = tmp_path / "calls"
    command = ["sh", "-c", 'cat "$0" >"$GAMECORE_SAH_CALLS"', path]
    for position, games in samples().items():
        for data in mutants(games, 3, seed=1):
            path.write_bytes(data)
            (result,) = judge(command, position, time_limit=PATIENT)
            unfinished = "too many moves" if result.moves_used == 30 else "early exit"
            assert str(result.verdict) == (expected(position, data, result.moves) or unfinished)
