"""Connect four at compiled speed: gamecore graph examples/connect_four_compiled.py --play

Each column has a spare bit on top. It holds a 1 above its stones, and below that a 1 for each
stone of the side to move. So a board of w by h takes w * (h + 1) bits.
"""

from numba import njit

from gamecore.graph import PLAY_ON, solve_compiled

WIDTH, HEIGHT = 5, 4


def rules(width, height):
    """(start, moves, terminal, mirror)."""
    bits = height + 1
    column = (1 << bits) - 1
    bottom = sum(1 << x * bits for x in range(width))
    board = bottom * (column >> 1)
    below = tuple(bottom * (column >> step) for step in (1, 2, 4))

    @njit
    def stones(position):
        # Smear each column's top 1 downwards. What lies below it is the column's stones.
        filled = position | position >> 1 & below[0]
        filled |= filled >> 2 & below[1]
        filled |= filled >> 4 & below[2]
        return filled >> 1 & board

    @njit
    def moves(position, out):
        taken, count = stones(position), 0
        # Adding a column's bottom bit carries into its lowest free cell.
        free = (taken + bottom) & board
        while free:
            cell = free & -free
            # XOR swaps the colours. Adding the cell moves the column's top 1 up, and leaves a 0,
            # which is now the opponent's stone.
            out[count] = (position ^ taken) + cell
            free, count = free ^ cell, count + 1
        return count

    @njit
    def terminal(position):
        taken, fours = stones(position), 0
        theirs = taken & ~position
        # A step goes up a column, along a row or along a diagonal. Two pairs make four.
        for step in (1, bits - 1, bits, bits + 1):
            pairs = theirs & theirs >> step
            fours |= pairs & pairs >> 2 * step
        return -1 if fours else 0 if taken == board else PLAY_ON

    @njit
    def mirror(position):
        image = 0
        for x in range(width):
            image = image << bits | position >> x * bits & column
        return min(position, image)

    return bottom, moves, terminal, mirror


start, moves, terminal, canonical = rules(WIDTH, HEIGHT)
layered = True


def _columns(position):
    return [f"{position >> x * (HEIGHT + 1) & (2 << HEIGHT) - 1:b}"[:0:-1] for x in range(WIDTH)]


def show(position):
    columns = _columns(position)
    marks = str.maketrans("10", "OX" if len("".join(columns)) % 2 else "XO")
    rows = zip(*(column.translate(marks).ljust(HEIGHT, ".") for column in columns), strict=True)
    return "\n".join(map(" ".join, [*reversed(list(rows)), map(str, range(1, WIDTH + 1))]))


def name_move(position, following):
    pairs = zip(_columns(position), _columns(following), strict=True)
    return next(x + 1 for x, (before, after) in enumerate(pairs) if len(before) < len(after))


if __name__ == "__main__":
    solution = solve_compiled(start, moves, terminal=terminal, layered=True, threads=2)
    print(f"{solution[start]}, {len(solution):,} positions")
