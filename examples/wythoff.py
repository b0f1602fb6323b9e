"""Wythoff's game: take any amount from one heap, or the same amount from both."""

from gamecore import Outcome
from gamecore.graph import solve


def moves(heaps):
    a, b = heaps
    yield from ((a - k, b) for k in range(1, a + 1))
    yield from ((a, b - k) for k in range(1, b + 1))
    yield from ((a - k, b - k) for k in range(1, min(a, b) + 1))


if __name__ == "__main__":
    solution = solve((13, 13), moves)
    lost = [(a, b) for (a, b), value in solution.items() if a < b and value.outcome is Outcome.LOSS]
    print(*sorted(lost))
