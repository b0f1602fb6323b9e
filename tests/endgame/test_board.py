import pickle
import random

import chess
import pytest

from gamecore import InputError
from gamecore.endgame._chess.material import select
from gamecore.endgame._chess.notation import san
from gamecore.endgame._chess.position import Position
from tests.oracles.chess_rules import en_passant_pair, random_board

KQK = "8/3k4/8/8/8/4Q3/8/K7"


def assert_same_moves(board):
    position = Position.parse(board.fen(en_passant="fen"))
    assert position.fen() == board.fen()
    assert position.in_check == board.is_check()
    assert sorted(position.legal_moves()) == sorted(move.uci() for move in board.legal_moves)
    return position


def test_moves_and_san_match_python_chess_in_every_ending():
    rng = random.Random(1)
    boards = [random_board(material.name, rng) for material in select(5) for _ in range(4)]
    boards += [en_passant_pair(name, rng)[1] for name in ("KPKP", "KPPKP", "KRPKP") * 30]
    boards.append(chess.Board("8/8/8/8/5pPp/8/5K1k/8 b - g3 0 61"))  # two pawns may take
    for board in boards:
        position = assert_same_moves(board)
        for move in board.legal_moves:
            assert san(position, move.uci()) == board.san(move)


@pytest.mark.parametrize(
    "start", [chess.STARTING_FEN, "r3k2r/1p4p1/8/2P2P2/2p2p2/8/1P4P1/R3K2R w KQkq -"]
)
def test_whole_games_match_python_chess(start):
    rng = random.Random(2)
    for _ in range(30):
        board, position = chess.Board(start), Position.parse(start)
        while board.ply() < 60 and (moves := list(board.legal_moves)):
            special = [
                move for move in moves if board.is_castling(move) or board.is_en_passant(move)
            ]
            move = rng.choice(moves + 10 * special)
            board.push(move)
            position = position.after(move.uci())
            assert position == assert_same_moves(board)


@pytest.mark.parametrize(
    ("text", "fen_tail"),
    [
        (KQK, "w - - 0 1"),
        (f"  {KQK}\tb\r\n", "b - - 0 1"),
        (f"{KQK} w -", "w - - 0 1"),
        (f"{KQK} w - - 7", "w - - 7 1"),
        (f"{KQK} w - - 0 0", "w - - 0 1"),
        (f"{KQK} w KQkq e6 3 9", "w - - 3 9"),
        (f'{KQK} w - - bm Ka2; id "a; hmvc 5; b"; hmvc 12; fmvn 40;', "w - - 12 40"),
        (f"{KQK} w - - 4 2 bm Ka2;", "w - - 4 2"),
        (f'{KQK} w - - hmvc "60"; fmvn " 70 ";', "w - - 60 70"),
        (f'{KQK} w - - HMVC +60; fmvn"70"', "w - - 60 70"),
        (rf'{KQK} w - - c0 "a \"; hmvc 5; \\"; hmvc 60;', "w - - 60 1"),
        (f"{KQK} b; a remark", "b - - 0 1"),
    ],
)
def test_short_forms_and_epd(text, fen_tail):
    assert Position.parse(text).fen() == f"{KQK} {fen_tail}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "malformed FEN: the text is empty"),
        ("8/3k4/8/8/4Q3/8/K7 w", "malformed FEN: 7 ranks"),
        (f"{KQK}/8 w", "malformed FEN: more than 8 ranks"),
        ("8/3k5/8/8/8/4Q3/8/K7 w", "malformed FEN: rank 7 has 9 squares"),
        ("8/3k4/8/8/8/4D3/8/K7 w", "malformed FEN: 'D' in rank 3"),
        (f"{KQK} x", "malformed FEN: the side to move"),
        (f"{KQK} w 0 1", "malformed FEN: '0' is not a set of castling"),
        (f"{KQK} w - e9", "malformed FEN: 'e9' is not an en passant"),
        (f"{KQK} w - - -1 1", "malformed FEN: '-1' is not a halfmove"),
        (f"{KQK} w - - 0 99999999999", "malformed FEN: .* move number"),
        (f"{KQK} w - - 0 1 moves e3e7", "malformed FEN: moves follow"),
        (f"{KQK} w - - bm Ka2 hmvc 60;", "'bm Ka2 hmvc 60' is not an operation"),
        (f"{KQK} w - - hmvc 60 fmvn 70", "is not an operation"),
        (f"{KQK} w - - hmvc=60;", "is not an operation"),
        (f'{KQK} w - - hmvc "";', "is not a halfmove"),
        (f'{KQK} w - - id "open; hmvc 60;', "never closed"),
        (f"{KQK};b", "malformed FEN: .* semicolons"),
        ("8" * 200_000, "longer than"),
        ("8/8/8/8/8/4Q3/8/K7 w", "illegal position: Black has 0 kings"),
        ("k7/8/8/8/8/4K3/8/K7 w", "illegal position: White has 2 kings"),
        ("8/8/8/8/8/8/k7/K7 w", "illegal position: the kings are adjacent"),
        ("k7/8/8/8/8/8/8/Q3K3 w", "illegal position: Black is in check"),
        ("1P6/4k3/8/8/8/8/4K3/8 w - - 0 1", "illegal position: a pawn on b8"),
    ],
    ids=lambda text: text[:40],
)
def test_each_fault_has_its_own_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(text)


def test_positions_pickle_and_refuse_illegal_moves():
    position = Position.parse(KQK)
    assert {pickle.loads(pickle.dumps(position))} == {position}
    with pytest.raises(InputError, match="'a1a3' is not a legal move"):
        position.after("a1a3")
