"""LeetCode 913: the mouse runs from node 1 for the hole at 0; the cat starts at 2.

The side to move is part of the position, so each side has its own moves and endings.
"""

from gamecore import Outcome
from gamecore.graph import solve


def value_for_mouse(graph):
    def moves(position):
        mouse, cat, turn = position
        if turn == "mouse":
            return [(node, cat, "cat") for node in graph[mouse]]
        return [(mouse, node, "mouse") for node in graph[cat] if node != 0]

    def terminal(position):
        mouse, cat, turn = position
        if mouse not in (0, cat):
            return None
        return Outcome.WIN if turn == ("mouse" if mouse == 0 else "cat") else Outcome.LOSS

    start = (1, 2, "mouse")
    return solve(start, moves, terminal=terminal)[start]


if __name__ == "__main__":
    print(value_for_mouse([[1, 3], [0], [3], [0, 2]]))
