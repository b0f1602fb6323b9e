"""Tic-tac-toe, with and without its eight symmetries. A board is a string of nine cells."""

from operator import itemgetter

from gamecore import Outcome
from gamecore.graph import solve

EMPTY = "." * 9
LINES = [slice(0, 3), slice(3, 6), slice(6, 9), slice(0, 9, 4), slice(2, 7, 2)]
LINES += [slice(column, 9, 3) for column in range(3)]
TURN, FLIP = itemgetter(6, 3, 0, 7, 4, 1, 8, 5, 2), itemgetter(2, 1, 0, 5, 4, 3, 8, 7, 6)


def moves(board):
    mark = "X" if board.count(".") % 2 else "O"
    return [board[:i] + mark + board[i + 1 :] for i in range(9) if board[i] == "."]


def terminal(board):
    if any(board[line] in ("XXX", "OOO") for line in LINES):
        return Outcome.LOSS
    return None if "." in board else Outcome.DRAW


def canonical(board):
    forms = [tuple(board), FLIP(board)]
    for _ in range(3):
        forms += map(TURN, forms[-2:])
    return "".join(min(forms))


if __name__ == "__main__":
    whole = solve(EMPTY, moves, terminal=terminal)
    folded = solve(EMPTY, moves, terminal=terminal, canonical=canonical)
    print(f"{whole[EMPTY]}, {len(whole):,} positions, {len(folded)} up to symmetry")
    print(folded.best_moves("X........"))
