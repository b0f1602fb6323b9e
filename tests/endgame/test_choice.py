import random

import chess
import pytest

from gamecore import endgame
from gamecore.endgame._apps.uci import Engine
from tests.oracles.chess_rules import random_board
from tests.oracles.fifty_moves import literal_results


@pytest.fixture(scope="module")
def engine():
    engine = Engine(None)
    engine._prober = endgame._default._prober  # which other tests have filled
    return engine


def go(engine, board):
    moves = " ".join(move.uci() for move in board.move_stack)
    assert not engine.respond(f"position fen {board.root().fen()} moves {moves}")
    *information, best = engine.respond("go")
    return best.split()[1], information[-1].partition("score ")[2].partition(" tbhits")[0]


def play(engine, board, opponent, engine_moves_first=True):
    side = board.turn == engine_moves_first
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition(3)):
        board.push_uci(go(engine, board)[0] if board.turn == side else opponent(board))
    return board


def longest_to_zeroing(board):
    return endgame.adjudicate(board).best_moves[0]


def longest_to_mate(board):
    return endgame.best_moves(board)[0]


def boards_with(ending, wanted, count):
    rng = random.Random(ending)
    while count:
        board = random_board(ending, rng)
        if wanted(endgame.probe_dtz(board)):
            count -= 1
            yield board


@pytest.mark.parametrize("defence", [longest_to_zeroing, longest_to_mate])
@pytest.mark.parametrize("ending", ["KRKN", "KQKR", "KRKP", "KPK"])
def test_it_wins_with_no_ply_to_spare(engine, ending, defence):
    for board in boards_with(ending, lambda dtz: dtz > 4, 4):
        board.halfmove_clock = 100 - endgame.probe_dtz(board)
        assert play(engine, board, defence).is_checkmate(), board.root().fen()


@pytest.mark.parametrize("ending", ["KRKN", "KQKR"])
def test_it_holds_a_draw_by_one_ply(engine, ending):
    for board in boards_with(ending, lambda dtz: dtz < -8, 4):
        board.halfmove_clock = 101 + endgame.probe_dtz(board)
        assert go(engine, board)[1] == "cp 0"
        assert not play(engine, board, longest_to_zeroing).is_checkmate(), board.root().fen()


def shuffled(board, rng):
    """After two quiet moves each, played there and back twice but for the last few plies."""
    there = []
    for _ in range(2):
        best = endgame.adjudicate(board).best_moves or ["0000"]
        there.append(chess.Move.from_uci(best[0] if rng.random() < 0.8 else rng.choice(best)))
        board.push(there[-1])
    back = [chess.Move(move.to_square, move.from_square) for move in there]
    for move in (back + there + back)[: rng.randint(3, 5)]:
        if not board.is_legal(move):
            return None
        board.push(move)
    return board if board.halfmove_clock >= len(board.move_stack) and all(there) else None


@pytest.mark.parametrize("ending", ["KRK", "KPK"])
def test_repetition_is_judged_as_by_the_literal_rules(engine, ending):
    rng = random.Random(5)
    for start in boards_with(ending, lambda dtz: 2 < abs(dtz) < 5, 25):
        if board := shuffled(start, rng):
            moves, board = board.move_stack, board.root()
            board.halfmove_clock = 97 - len(moves)
            for move in moves:
                board.push(move)
            results = literal_results(board)
            assert results[go(engine, board)[0]] == max(results.values()), board.root().fen()


@pytest.mark.parametrize("ending", ["KRK", "KPK", "KBNK"])
def test_it_wins_around_positions_that_have_stood_twice(engine, ending):
    def eager_to_repeat(board):
        for move in board.legal_moves:
            board.push(move)
            repeats = board.is_repetition(3)
            board.pop()
            if repeats:
                return move.uci()
        return longest_to_zeroing(board)

    rng, won = random.Random(6), 0
    for start in boards_with(ending, lambda dtz: 6 < dtz < 30, 8):
        if (board := shuffled(start, rng)) and not (score := go(engine, board)[1]).endswith(" 0"):
            assert play(engine, board, eager_to_repeat, "-" not in score).is_checkmate()
            won += 1
    assert won


def test_it_takes_a_draw_by_repetition(engine):
    board = chess.Board("8/8/8/3k4/8/8/8/KR6 w")
    for move in ["Rc1", "Ke5", "Rb1", "Kd5", "Rc1", "Ke5", "Rb1"]:
        board.push_san(move)
    assert go(engine, board) == ("e5d5", "cp 0")


def test_it_finds_a_repetition_that_lies_far_ahead(engine):
    # A retrograde solution without the positions seen twice has every other move lose.
    board = chess.Board("8/8/1k1p4/8/8/8/5K2/8 w - - 40 1")
    moves = "Kf1 Kc5 Ke1 Kd4 Kd1 Ke4 Kd2 Kd4 Kc1 Kc3 Kd1 Kd4 Kc1 Kc3 Kd1 Kd4 Ke1 Kc5"
    for move in moves.split():
        board.push_san(move)
    assert go(engine, board) == ("e1d1", "cp 0")


def test_a_repetition_with_a_castling_right_is_no_obstacle(engine):
    board = chess.Board("7k/8/8/8/8/8/8/R3K1N1 w Q")
    for move in ["Nf3", "Kg8", "Ng1", "Kh8", "Ke2", "Kg8"]:
        board.push_san(move)
    assert go(engine, board)[1].startswith("mate")


def test_every_variation_is_searched_for_repetitions(engine):
    engine.respond("setoption name MultiPV value 30")
    engine.respond("position fen 8/8/1k1p4/8/8/8/5K2/8 b moves b6c5 f2e2 c5b6 e2f2 b6c5 f2e2")
    lines = engine.respond("go")
    engine.respond("setoption name MultiPV value 1")
    assert len(lines) == 9
    assert not any("cp 1000 " in line for line in lines)


def test_it_keeps_its_rook_in_a_draw(engine):
    def greedy(board):
        return max(endgame.adjudicate(board).best_moves, key=lambda move: takes(board, move))

    def takes(board, move):
        return board.is_capture(chess.Move.from_uci(move))

    for board in boards_with("KRKB", lambda dtz: dtz == 0, 12):
        board.halfmove_clock = 88
        if board.pieces(chess.ROOK, board.turn) and not board.is_check():
            assert play(engine, board, greedy).rooks, board.root().fen()


def test_without_the_rule_it_plays_the_fastest_mate(engine):
    board = chess.Board("8/8/8/8/8/1k6/6P1/6K1 w - - 99 80")
    assert go(engine, board)[0] == "g2g3"
    engine.respond("setoption name Syzygy50MoveRule value false")
    move, score = go(engine, board)
    engine.respond("setoption name Syzygy50MoveRule value true")
    assert move == endgame.best_moves(board)[0]
    assert not move.startswith("g2")
    assert score.startswith("mate")


@pytest.mark.shared
def test_rounded_files_cost_it_no_win(shared_data):
    engine = Engine(None)
    engine.respond(f"setoption name SyzygyPath value {shared_data / 'syzygy'}")
    for board in boards_with("KRKP", lambda dtz: dtz > 4, 8):
        board.halfmove_clock = 100 - endgame.probe_dtz(board)
        assert play(engine, board, longest_to_zeroing).is_checkmate(), board.root().fen()
