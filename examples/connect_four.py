"""Connect four on a small board, with rules that work on whole arrays of positions.

A position is two bitboards in one integer: the stones of the side to move, then all stones.
Each column has a spare bit on top, so that no line runs on into the next column.
"""

from gamecore import Outcome
from gamecore.graph import solve_batch


def rules(width, height):
    """(moves, terminal). Their arithmetic suits one integer as well as an array."""
    column_bits = height + 1
    board_bits = width * column_bits
    board = (1 << board_bits) - 1
    bottoms = [1 << (column * column_bits) for column in range(width)]

    def moves(position):
        own, stones = position >> board_bits, position & board
        swapped = (own ^ stones) << board_bits
        for bottom in bottoms:
            # Adding the bottom bit carries up through the stones into the lowest free cell.
            yield swapped | stones | (stones + bottom), stones & (bottom << (height - 1)) == 0

    def terminal(position):
        theirs = (position >> board_bits) ^ (position & board)
        fours = 0
        # A step goes up a column, along a row or along a diagonal. Two pairs make four.
        for step in (1, column_bits - 1, column_bits, column_bits + 1):
            pairs = theirs & (theirs >> step)
            fours |= pairs & (pairs >> 2 * step)
        full = position & board == sum(bottoms) * ((1 << height) - 1)
        return {Outcome.LOSS: fours != 0, Outcome.DRAW: full}

    return moves, terminal


def solve_board(width, height):
    moves, terminal = rules(width, height)
    return solve_batch(0, moves, terminal=terminal)


if __name__ == "__main__":
    solution = solve_board(4, 4)
    print(f"{solution[0]}, {len(solution):,} positions")
