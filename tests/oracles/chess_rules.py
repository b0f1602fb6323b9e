"""Positions and one-move look-ahead by python-chess, which shares no code with gamecore."""

import chess

from gamecore import Outcome, Value


def letters_of(ending):
    second_king = ending.index("K", 1)
    return ending[:second_king] + ending[second_king:].lower()


def board_of(letters, squares, white_to_move):
    """The board, or None if the position is illegal. Unreachable positions are legal."""
    board = chess.Board(None)
    board.turn = white_to_move
    for letter, square in zip(letters, squares, strict=True):
        board.set_piece_at(int(square), chess.Piece.from_symbol(letter))
    if len(set(squares)) < len(letters) or board.pawns & chess.BB_BACKRANKS:
        return None
    return None if board.was_into_check() else board


def random_board(ending, rng):
    """A legal position with either side to move and either colour as the stronger."""
    letters = letters_of(ending)
    while True:
        board = board_of(letters, rng.sample(range(64), len(letters)), rng.random() < 0.5)
        if board is not None:
            return board.mirror() if rng.random() < 0.5 else board


def en_passant_pair(ending, rng):
    """A position, and the one after a double push in it that can be taken en passant."""
    letters = letters_of(ending)
    while True:
        squares = rng.sample(range(64), len(letters))
        white, file = rng.random() < 0.5, rng.randrange(7)
        start, beside = rng.sample((file, file + 1), 2)
        start, end, beside = (
            (start + 8, start + 24, beside + 24) if white else (start + 48, start + 32, beside + 32)
        )
        squares[letters.index("P" if white else "p")] = start
        squares[letters.index("p" if white else "P")] = beside
        before = board_of(letters, squares, white)
        if before is not None and before.is_legal(chess.Move(start, end)):
            after = before.copy()
            after.push(chess.Move(start, end))
            if after.has_legal_en_passant():
                return before, after


def rank_of(value):
    """Larger is better for the side to move."""
    return value.outcome.value * (1000 - (value.plies or 0))


def values_by_move(board, probe):
    values = {}
    for move in board.legal_moves:
        board.push(move)
        reply = probe(board)
        board.pop()
        plies = None if reply.plies is None else reply.plies + 1
        values[move.uci()] = Value(Outcome(-reply.outcome.value), plies)
    return values


def best_of_children(board, probe):
    no_move = Value(Outcome.LOSS, 0) if board.is_check() else Value(Outcome.DRAW)
    return max(values_by_move(board, probe).values(), key=rank_of, default=no_move)


def gaviota_value(tables, board):
    """python-chess gives 0 both for a draw and for a side that is mated."""
    plies = tables.probe_dtm(board)
    if plies == 0:
        return Value(Outcome.LOSS, 0) if board.is_checkmate() else Value(Outcome.DRAW)
    return Value(Outcome.WIN if plies > 0 else Outcome.LOSS, abs(plies))
