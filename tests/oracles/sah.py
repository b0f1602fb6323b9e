"""Sah by the literal rules, sharing nothing with gamecore."""

import re
from itertools import product

import chess
import numpy as np

NEVER = 99
DIRECTIONS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]


def board_of(text):
    """The python-chess board of a string of init, or None unless it is a legal start."""
    if not re.fullmatch("R[A-H][1-8]D[A-H][1-8]R[A-H][1-8]", text):
        return None
    board = chess.Board(None)
    for at, letter in ((1, "K"), (4, "Q"), (7, "k")):
        square = chess.parse_square(text[at : at + 2].lower())
        board.set_piece_at(square, chess.Piece.from_symbol(letter))
    return board if len(board.piece_map()) == 3 and board.is_valid() else None


def move_of(board, text):
    piece = chess.QUEEN if text[0] == "D" else chess.KING
    (start,) = board.pieces(piece, board.turn)
    return chess.Move(start, chess.parse_square(text[1:].lower()))


def replay(position, moves):
    board = board_of(position)
    for text in moves:
        assert move_of(board, text) in list(board.legal_moves)
        board.push(move_of(board, text))
    return board


def verdict(position, lines, replies):
    """The verdict of a list of calls, given Black's moves; None if the game goes on."""
    board, replies = None, iter(replies)
    for line in lines:
        if line == "init":
            if board is not None:
                return "init twice"
            board = board_of(position)
        elif line != "blackmove" and not line.startswith("whitemove "):
            return "bad protocol"
        elif board is None or board.turn != line.startswith("white"):
            return "out of turn"
        elif board.fullmove_number > 30:
            return "too many moves"
        else:
            text = line.removeprefix("whitemove ") if board.turn else next(replies)
            if not re.fullmatch("[RD][A-H][1-8]", text):
                return "bad parameter"
            if move_of(board, text) not in list(board.legal_moves):
                return "illegal move"
            board.push(move_of(board, text))
            if board.is_insufficient_material():
                return "queen lost"
            if not any(board.legal_moves):
                return "win" if board.is_check() else "stalemate"
    return None


def _ray(square, way):
    file, rank = square % 8 + way[0], square // 8 + way[1]
    return [8 * rank + file, *_ray(8 * rank + file, way)] if 0 <= file < 8 > rank >= 0 else []


def mate_lengths():
    """White's moves to mate, indexed [king, queen, black king]; 0 for an illegal start."""
    steps = [[ray[0] for way in DIRECTIONS if (ray := _ray(at, way))] for at in range(64)]
    king, queen, black = np.indices((64, 64, 64))
    near = np.maximum(abs(king % 8 - black % 8), abs(king // 8 - black // 8)) < 2
    sees = np.zeros((64, 64, 64), bool)  # the queen's view, which only its own king blocks
    for at, way in product(range(64), DIRECTIONS):
        ray = _ray(at, way)
        for length, target in enumerate(ray, 1):
            sees[:, at, target] = True
            sees[ray[:length], at, target] = False
    placed = ~near & (king != queen) & (queen != black)
    safe = ~near & ~sees  # where the black king may step, the queen's square included

    white = np.full((64, 64, 64), NEVER, np.int8)
    while True:
        defended = np.empty_like(white)
        for at in range(64):
            options = np.where(safe[:, :, steps[at]], white[:, :, steps[at]], -1).max(axis=2)
            defended[:, :, at] = np.where(options >= 0, options, NEVER * ~sees[:, :, at])
        defended[~placed] = NEVER
        best = np.stack([defended[steps[at]].min(axis=0) for at in range(64)])
        for target in range(64):
            # In a legal start the queen does not see the black king, so cannot pass over it.
            slide = np.where(sees[:, :, target, None], defended[:, None, target, :], NEVER)
            best = np.minimum(best, slide)
        best = np.where(placed & ~sees, np.minimum(best + 1, NEVER), NEVER).astype(np.int8)
        if (best == white).all():
            return np.where(placed & ~sees, white, 0)
        white = best
