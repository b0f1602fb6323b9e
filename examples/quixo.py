"""Quixo on a small board: gamecore graph examples/quixo.py --play

Take a blank cube or one of yours from the rim, and push it back in, with your mark, at another end
of its row or column. A full line wins, but a move that also completes the opponent's line loses.
A position is two bitboards: the mover's cubes, and above them the opponent's.
"""

import numpy as np
from numba import njit

from gamecore.graph import PLAY_ON, solve_compiled

SIDE = 4


def pushes(side):
    """For each move, the cells from the cube that is taken to the end where it goes back in."""
    grid = np.arange(side * side).reshape(side, side)
    for i, line in [*enumerate(grid.tolist()), *enumerate(grid.T.tolist())]:
        for cells in line, line[::-1]:
            yield from (cells[k:] for k in range(side - 1 if i in (0, side - 1) else 1))


def rules(side):
    """(moves, terminal, canonical) for a side of 3 or 4."""
    cells, grid = side * side, np.arange(side * side).reshape(side, side)
    board = (1 << cells) - 1
    lines = tuple(
        int(sum(1 << line)) for line in (*grid, *grid.T, *map(np.diag, (grid, grid[::-1])))
    )
    table = np.array(
        [(1 << p[0], 1 << p[-1], sum(1 << c for c in p[1:]), p[1] - p[0]) for p in pushes(side)]
    )
    # Each bitboard's eight images under turns and reflections.
    orders = [np.rot90(each, turns).ravel() for each in (grid, grid.T) for turns in range(4)]
    bits = np.arange(board + 1)[:, None] >> np.arange(cells) & 1
    images = (bits @ (1 << np.array(orders)).T).astype(np.uint16)

    @njit
    def moves(position, out):
        swapped, count = position >> cells | (position & board) << cells, 0
        for i in range(len(table)):
            taken, end, pushed, step = table[i, 0], table[i, 1], table[i, 2], table[i, 3]
            moved = swapped & (pushed | pushed << cells)
            rest = (swapped ^ moved) & ~(taken << cells)
            # The pushed cubes slide by -step cells. Two shifts do that for a step of either sign.
            out[count] = rest | moved << side >> side + step | end << cells
            # The move counts only if the cube was not the opponent's; else it is overwritten.
            count += not swapped & taken
        return count

    @njit
    def terminal(position):
        own = theirs = False
        for line in lines:
            own |= position & line == line
            theirs |= position >> cells & line == line
        return 1 if own else -1 if theirs else PLAY_ON

    @njit
    def canonical(position):
        own, theirs = position & board, position >> cells
        for i in range(1, 8):
            position = min(position, np.int64(images[theirs, i]) << cells | images[own, i])
        return position

    return moves, terminal, canonical


start = 0
moves, terminal, canonical = rules(SIDE)


def show(position):
    """X is the side to move."""
    marks = [".XO"[(position >> c & 1) + 2 * (position >> SIDE**2 + c & 1)] for c in range(SIDE**2)]
    rows = [f"{y + 1} {' '.join(marks[y * SIDE :][:SIDE])}" for y in range(SIDE)]
    return "\n".join([*rows, "  " + " ".join("abcd"[:SIDE])])


def name_move(position, following):
    """The cube that is taken and the end where it goes back in, as in a1-d1."""
    out = np.empty(64, np.int64)
    legal = [push for push in pushes(SIDE) if not position >> SIDE**2 + push[0] & 1]
    push = legal[out[: moves(position, out)].tolist().index(following)]
    return "-".join(f"{'abcd'[cell % SIDE]}{cell // SIDE + 1}" for cell in (push[0], push[-1]))


if __name__ == "__main__":
    solution = solve_compiled(start, moves, terminal=terminal, canonical=canonical, threads=2)
    print(f"{solution[start]}, {len(solution):,} positions up to symmetry")
