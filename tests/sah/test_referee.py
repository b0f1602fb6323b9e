import io
import pickle
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from xml.etree import ElementTree

import chess
import chess.pgn
import pytest

from gamecore import InputError, LimitError
from gamecore.endgame._chess.position import Position
from gamecore.sah import GameOver, Referee, Verdict, _defences, _referee, player, random_positions
from gamecore.sah._strings import SQUARES, from_uci
from tests.oracles.sah import board_of, move_of, replay
from tests.sah.cases import BOXED, CORNER, EXAMPLE, STATEMENT_CASES, waiting


def following(steps):
    def play(module):
        for step in steps:
            calls = {"init": module.init, "black": module.blackmove}
            calls[step]() if step in ("init", "black") else module.whitemove(step)

    return play


@pytest.mark.parametrize("defence", ["longest", "random", "traps"])
@pytest.mark.parametrize("case", STATEMENT_CASES)
def test_verdicts(case, defence):
    position, steps, verdict, move_number, reason = STATEMENT_CASES[case]
    result = Referee(position, defence=defence).run(following(steps))
    assert (result.verdict, result.move_number) == (verdict, move_number)
    assert reason in result.reason
    assert result.fen == replay(position, result.moves).fen()


@pytest.mark.parametrize(
    ("position", "move", "reason"),
    [
        (EXAMPLE, "RA1", "the king is already on A1"),
        (EXAMPLE, "DE3", "the queen is already on E3"),
        (EXAMPLE, "DF5", "no rank, file or diagonal leads from E3 to F5"),
        (EXAMPLE, "DD7", "the black king stands on D7"),
        ("RA1DB1RD7", "RB1", "the queen stands on B1"),
        ("RA1DB1RD7", "DA1", "the white king stands on A1"),
        ("RC3DA1RE8", "DE5", "the queen would pass over the white king on C3"),
        ("RC3DA1RE5", "DG7", "the queen would pass over the white king on C3"),
        (CORNER, "RB7", "the kings would be adjacent"),
    ],
)
def test_illegal_moves_are_explained(position, move, reason):
    result = Referee(position).run(following(["init", move]))
    assert result.verdict is Verdict.ILLEGAL_MOVE
    assert result.reason == f'whitemove("{move}"): {reason}'
    assert result.moves == ()


def test_every_move_is_judged_as_python_chess_would():
    for position in [*random_positions(20), CORNER]:
        board = board_of(position)
        legal = list(board.legal_moves)
        for move in (piece + square for piece in "RD" for square in SQUARES):
            result = Referee(position).run(following(["init", move]))
            assert (result.verdict is Verdict.ILLEGAL_MOVE) == (move_of(board, move) not in legal)


@pytest.mark.parametrize(
    "parameter",
    ["", "DC", "DC8 ", "DC8\n", "QC8", "DI8", "DC9", "DC0", "DC\u0668", "\ud800", None, 7, b"DC8"],
)
def test_bad_parameters(parameter):
    result = Referee(CORNER).run(following(["init", parameter]))
    assert result.verdict is Verdict.BAD_PARAMETER
    assert result.reason.isascii() and result.reason.isprintable()


def test_the_verdict_is_final():
    referee = Referee(CORNER)
    referee.init()
    assert referee.result is None
    for move in ("dc8", "DC8"):
        with pytest.raises(GameOver, match="bad parameter") as over:
            referee.whitemove(move)
        assert over.value.result is referee.result
    assert not isinstance(over.value, Exception)


@pytest.mark.parametrize(
    ("play", "verdict"),
    [
        (lambda _: 1 / 0, Verdict.CRASH),
        (lambda _: sys.exit(3), Verdict.CRASH),
        (lambda _: sys.exit(), Verdict.EARLY_EXIT),
    ],
)
def test_a_player_that_stops(play, verdict):
    result = Referee().run(play)
    assert result.verdict is verdict
    assert ("Traceback" in result.output) == (verdict is Verdict.CRASH)


def test_only_the_players_time_counts(monkeypatch):
    now = [0.0]

    def slow_defence(position, rng):
        now[0] += 100
        return _defences.longest(position, rng)

    def slow_player(module):
        for step in ["init", *waiting(30)]:
            now[0] += 0.125
            following([step])(module)

    monkeypatch.setattr(_referee, "perf_counter", lambda: now[0])
    monkeypatch.setitem(_defences.DEFENCES, "longest", slow_defence)
    result = Referee(BOXED, time_limit=1).run(slow_player)
    assert (result.verdict, len(result.moves), result.seconds) == (Verdict.TIME_LIMIT, 7, 1.125)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"position": "ra1de3rd7"}, "capitals"),
        ({"position": "RA1DE3"}, "expected the white king"),
        ({"position": "R" * 10**6}, "expected the white king"),
        ({"position": None}, "not NoneType"),
        ({"position": "RA1DA1RD7"}, "share a square"),
        ({"position": "RA1DE3RB2"}, "adjacent"),
        ({"position": "RA1DE3RE7"}, "Black is in check"),
        ({"defence": "best"}, "longest, random, traps"),
        ({"time_limit": 0}, "more than 0"),
        ({"time_limit": float("nan")}, "more than 0"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(InputError, match=cause) as error:
        Referee(**options)
    assert len(str(error.value)) < 140


def test_random_defence_follows_its_seed():
    def game(seed):
        return Referee(defence="random", seed=seed).run(player).moves

    assert game(5) == game(5)
    assert len({game(seed) for seed in range(20)}) > 10


def careless(seed):
    """Sees a mate in one; otherwise leaves Black few moves, and thinks no further."""
    rng = Random(seed)

    def appeal(position):
        freedom = len(position.legal_moves())
        return 99 if position.in_check and not freedom else 3 * rng.random() - freedom

    def play(referee):
        referee.init()
        while True:
            position = Position.parse(referee.fen())
            move = max(position.legal_moves(), key=lambda move: appeal(position.after(move)))
            referee.whitemove(from_uci(position, move))
            referee.blackmove()

    return play


def test_traps_catch_a_careless_player_soonest():
    def results(defence):
        starts = enumerate(random_positions(150))
        return [Referee(start, defence=defence).run(careless(seed)) for seed, start in starts]

    games = {defence: results(defence) for defence in _defences.DEFENCES}
    survived = {name: sum(game.moves_used for game in games[name]) for name in games}
    assert survived["traps"] < 0.9 * min(survived["longest"], survived["random"])
    verdicts = Counter(game.verdict for game in games["traps"])
    assert verdicts[Verdict.QUEEN_LOST] and verdicts[Verdict.STALEMATE]
    assert not verdicts[Verdict.CRASH]


@pytest.mark.parametrize("case", STATEMENT_CASES)
def test_pgn_reads_in_python_chess(case):
    position, steps, verdict, _, _ = STATEMENT_CASES[case]
    result = Referee(position).run(following(steps))
    game = chess.pgn.read_game(io.StringIO(result.pgn()))
    board = game.end().board()
    assert not game.errors
    assert board.fen() == result.fen
    assert game.headers["Verdict"] == str(verdict)
    assert game.headers["Result"] == (board.result() if not board.is_fivefold_repetition() else "*")


def test_a_parameter_cannot_add_moves_to_the_pgn():
    result = Referee(CORNER).run(following(["init", "} 1. Qc8# {"]))
    assert not list(chess.pgn.read_game(io.StringIO(result.pgn())).mainline_moves())


def test_results_pickle_and_draw():
    result = Referee().run(player)
    assert pickle.loads(pickle.dumps(result)) == result
    assert pickle.loads(pickle.dumps(GameOver(result))).result == result
    assert ElementTree.fromstring(result.svg()).tag.endswith("svg")


def test_threads():
    def game(start):
        return Referee(start, defence="random").run(player).moves

    starts = random_positions(100)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(game, starts)) == list(map(game, starts))


def test_random_positions():
    starts = random_positions(500, seed=3)
    assert len(set(starts)) == 500 and all(map(board_of, starts))
    assert random_positions(20, seed=3) == starts[:20] != random_positions(20, seed=4)
    with pytest.raises(LimitError, match="144,508"):
        random_positions(10**12)
    with pytest.raises(InputError):
        random_positions(-1)
