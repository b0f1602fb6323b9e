"""Cram: place a domino on two free cells. The free cells fall apart into independent regions."""

from gamecore.graph import solve_sums


def board(rows, columns):
    return frozenset((row, column) for row in range(rows) for column in range(columns))


def regions(cells):
    """The connected groups of cells, each slid into the corner so that equal shapes match."""
    cells = set(cells)
    while cells:
        region = [cells.pop()]
        for row, column in region:
            near = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            region += near & cells
            cells -= near
        top, left = map(min, zip(*region, strict=True))
        yield frozenset((row - top, column - left) for row, column in region)


def moves(region):
    for row, column in region:
        for other in (row + 1, column), (row, column + 1):
            if other in region:
                yield regions(region - {(row, column), other})


if __name__ == "__main__":
    strips = [board(3, columns) for columns in range(1, 6)]
    sums = solve_sums(starts=strips, moves=moves)
    print(*(sums[strip] for strip in strips))
    print(sums.outcome(board(3, 4), board(3, 5)))
