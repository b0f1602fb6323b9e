"""What people write today: retrograde analysis and a memoised recursion in plain Python.

python -m benchmarks.graph_peers SOLVER REPORT solves connect four 5x4 in a process of its own.
"""

import functools
import sys
import time
from collections import deque
from pathlib import Path

WIDTH, HEIGHT = 5, 4
COLUMN_BITS = HEIGHT + 1
BOARD_BITS = WIDTH * COLUMN_BITS
BOARD = (1 << BOARD_BITS) - 1
COLUMNS = [(1 << c * COLUMN_BITS, 1 << c * COLUMN_BITS + HEIGHT - 1) for c in range(WIDTH)]
FULL = sum(bottom for bottom, _ in COLUMNS) * ((1 << HEIGHT) - 1)


def plain_retrograde(sources, targets, size):
    parents = [[] for _ in range(size)]
    degrees = [0] * size
    for source, target in zip(sources, targets, strict=True):
        parents[target].append(source)
        degrees[source] += 1
    outcomes = [0 if degree else -1 for degree in degrees]
    plies = [-1 if degree else 0 for degree in degrees]
    queue = deque(node for node in range(size) if not degrees[node])
    while queue:
        node = queue.popleft()
        outcome, distance = -outcomes[node], plies[node] + 1
        for parent in parents[node]:
            if not outcomes[parent]:
                degrees[parent] -= 1
                if outcome > 0 or not degrees[parent]:
                    outcomes[parent], plies[parent] = outcome, distance
                    queue.append(parent)
    return outcomes, plies


def connect_four_moves(position):
    own, stones = position >> BOARD_BITS, position & BOARD
    swapped = (own ^ stones) << BOARD_BITS | stones
    return [swapped | (stones + bottom) for bottom, top in COLUMNS if not stones & top]


def connect_four_rules(loss, draw):
    def terminal(position):
        stones = position & BOARD
        theirs = (position >> BOARD_BITS) ^ stones
        for step in (1, COLUMN_BITS - 1, COLUMN_BITS, COLUMN_BITS + 1):
            pairs = theirs & (theirs >> step)
            if pairs & (pairs >> 2 * step):
                return loss
        return draw if stones == FULL else None

    return connect_four_moves, terminal


def with_cache():
    moves, terminal = connect_four_rules(-1, 0)

    @functools.cache
    def value(position):
        ending = terminal(position)
        return -min(map(value, moves(position))) if ending is None else ending

    return lambda: (value(0), value.cache_info().currsize)


def with_plain_functions():
    from gamecore import Outcome
    from gamecore.graph import solve

    moves, terminal = connect_four_rules(Outcome.LOSS, Outcome.DRAW)
    return lambda: _summary(solve(0, moves, terminal=terminal))


def with_batches():
    from examples.connect_four import solve_board

    return lambda: _summary(solve_board(WIDTH, HEIGHT))


def _summary(solution):
    return solution[0].outcome.value, len(solution)


if __name__ == "__main__":
    work = {"cache": with_cache, "plain": with_plain_functions, "batch": with_batches}[
        sys.argv[1]
    ]()
    start = time.process_time()
    value, count = work()
    Path(sys.argv[2]).write_text(f"{value} {count} {time.process_time() - start}")
