import io
import os
import pickle
import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.pgn
import chess.variant
import pytest

from gamecore import InputError, LimitError, Outcome, Value, endgame
from tests.oracles.chess_rules import random_board, rank_of, values_by_move
from tests.support import run_python

START = "8/3k4/8/8/8/4Q3/8/K7 w"
DRAW = Value(Outcome.DRAW)


def win(plies):
    return Value(Outcome.WIN, plies)


@pytest.mark.parametrize(
    ("fen", "value"),
    [
        (START, win(15)),
        ("8/8/7k/8/1pP5/7K/8/8 b - c3 0 1", win(19)),
        ("8/8/7k/8/1pP5/7K/8/8 b - - 0 1", win(27)),
        ("8/8/2P5/7k/3K4/8/8/8 w - - 0 64", win(15)),
        ("8/5P1k/5K2/8/8/8/8/8 w", win(3)),
        ("k7/1Q6/1K6/8/8/8/8/8 b", Value(Outcome.LOSS, 0)),
        ("k7/2Q5/1K6/8/8/8/8/8 b", DRAW),
        ("8/8/8/8/8/8/7k/R3K3 w -", win(5)),
        (f"{START} KQkq - 0 1", win(15)),
        ("8/8/8/8/8/8/k7/2K5 w", DRAW),
    ],
)
def test_known_values(fen, value):
    assert endgame.probe(fen) == value
    assert endgame.probe(chess.Board(fen).mirror()) == value


def test_best_moves_are_all_of_them():
    assert endgame.best_moves(START) == ["a1a2", "a1b2"]
    assert endgame.best_moves("k7/1Q6/1K6/8/8/8/8/8 b") == []


def test_underpromotion():
    fen = "8/5P1k/5K2/8/8/8/8/8 w"
    assert endgame.best_moves(fen) == ["f7f8r"]
    assert endgame.move_values(fen)["f7f8q"] == DRAW
    assert endgame.mating_line(fen) == ["f8=R", "Kh6", "Rh8#"]


def test_an_unexplained_en_passant_square_is_dropped():
    placement = "8/8/8/3k4/8/8/4P3/4K3 w"
    assert endgame.move_values(f"{placement} - d6 0 1") == endgame.move_values(placement)


def test_an_impossible_double_check_is_answered():
    board = chess.Board("R3k2R/8/8/8/8/8/8/K7 b")
    assert not board.is_valid()
    assert endgame.probe(board) == max(values_by_move(board, endgame.probe).values(), key=rank_of)


def test_the_fifty_move_rule_warns_only_when_it_can_matter():
    placement = "8/8/6k1/3B4/3K4/4N3/8/8 w - -"
    with pytest.warns(endgame.FiftyMoveWarning):
        assert endgame.probe(f"{placement} 54 106") == win(47)
    with warnings.catch_warnings(action="error"):
        assert endgame.probe(f"{placement} 53 106") == win(47)


@pytest.mark.parametrize("ask", [endgame.probe, endgame.best_moves, endgame.mating_pgn])
@pytest.mark.parametrize(
    ("position", "error", "cause"),
    [
        ("8/8/8/8/8/8/7k/R3K3 w Q", InputError, "castling"),
        ("8/8/8/8/8/8/7k/1R1K4 w B", InputError, "castling"),
        (chess.STARTING_FEN, LimitError, "too many men: 32"),
        ("k7/8/8/8/8/8/8/Q3K3 w", InputError, "illegal position"),
        ("8/8/8/8/5pPp/8/5K1k/8 b - g3 0 61", endgame.MissingTableError, "endgame build KPPKP"),
        (None, InputError, "not NoneType"),
        (chess.variant.AtomicBoard(START), InputError, "variant atomic"),
    ],
)
def test_refusals(ask, position, error, cause):
    endgame.probe("8/8/8/8/8/8/7k/R3K3 w")  # a table at hand must not skip the checks
    with pytest.raises(error, match=cause):
        ask(position)


@pytest.mark.parametrize("ending", ["KQK", "KPK", "KBNK", "KQKR", "KRKP", "KPKP"])
def test_moves_are_ranked_and_lines_replay_to_mate(ending):
    rng = random.Random(ending)
    for _ in range(10):
        board = random_board(ending, rng)
        value, values = endgame.probe(board), endgame.move_values(board)
        assert values == values_by_move(board, endgame.probe)
        assert list(values.values()) == sorted(values.values(), key=rank_of, reverse=True)
        game = chess.pgn.read_game(io.StringIO(endgame.mating_pgn(board)))
        assert not game.errors
        assert [node.san() for node in game.mainline()] == endgame.mating_line(board)
        if value != DRAW:
            end = game.end().board()
            assert end.is_checkmate()
            assert (len(end.move_stack), end.result()) == (value.plies, game.headers["Result"])


def test_threads_may_probe_while_tables_are_made(folder):
    rng = random.Random(3)
    boards = [random_board(name, rng) for name in ("KQKR", "KPK", "KRKN", "KQK") * 200]
    tables = endgame.Tablebase(folder, cache_megabytes=0.03)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tables.probe, boards)) == list(map(endgame.probe, boards))


def test_a_tablebase_pickles(folder):
    assert pickle.loads(pickle.dumps(endgame.Tablebase(folder).probe))(START) == win(15)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_child_forked_while_a_table_is_being_made_can_probe():
    program = f"""
import os, threading
from gamecore import endgame
endgame.generate("KRK", threads=2)
from gamecore.endgame._store.store import Material
lock = endgame._default._store._making(Material.parse("KQK"), "mates")
holder = threading.Thread(target=lock.acquire)
holder.start()
holder.join()
if os.fork() == 0:
    endgame.generate("KRK", threads=2)
    print(endgame.probe("{START}"), flush=True)
    os._exit(0)
os.wait()
"""
    assert run_python("-c", program).stdout == "win in 15 plies\n"
