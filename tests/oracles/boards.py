"""The literal rules of two board games, on dicts from (row, column) to pieces."""

STEPS = {
    "C": [(1, 0)],
    "E": [(1, 1), (1, -1), (-1, 1), (-1, -1)],
    "G": [(1, 0), (-1, 0), (0, 1), (0, -1)],
    "H": [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1)],
    "L": [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x],
}
SHOGI_CELLS = [(y, x) for y in range(4) for x in range(3)]


def shogi_moves(board, hands):
    """Capitals move up the board. Yields (board, hands), turned round for the next player."""

    def turned(board, hands):
        flipped = {(3 - y, 2 - x): piece.swapcase() for (y, x), piece in board.items()}
        return flipped, "".join(sorted(hands.swapcase()))

    for (y, x), piece in board.items():
        for up, right in STEPS.get(piece, ()):
            target = y + up, x + right
            taken = board.get(target, "")
            if target in SHOGI_CELLS and not taken.isupper():
                after = {cell: each for cell, each in board.items() if cell != (y, x)}
                after[target] = "H" if piece == "C" and target[0] == 3 else piece
                yield turned(after, hands + taken.upper().replace("H", "C"))
    for piece in set(filter(str.isupper, hands)):
        for cell in set(SHOGI_CELLS) - set(board):
            yield turned(board | {cell: piece}, hands.replace(piece, "", 1))


def shogi_ending(board, hands):
    if any("L" not in after.values() for after, _ in shogi_moves(board, hands)):
        return 1
    return -1 if "l" in (board.get((0, x)) for x in range(3)) else None


def quixo_moves(rows):
    """A board is a tuple of strings. X moves, and then the marks are swapped."""
    for turns in range(4):
        for y, row in enumerate(rows):
            for x in range(len(row) - 1):
                if row[x] != "O" and (x == 0 or y in (0, len(rows) - 1)):
                    after = (*rows[:y], row[:x] + row[x + 1 :] + "X", *rows[y + 1 :])
                    for _ in range(4 - turns):
                        after = _rotated(after)
                    yield tuple(line.translate(str.maketrans("XO", "OX")) for line in after)
        rows = _rotated(rows)


def quixo_ending(rows):
    lines = []
    for board in rows, _rotated(rows):
        lines += [*board, "".join(row[i] for i, row in enumerate(board))]
    return 1 if "X" * len(rows) in lines else -1 if "O" * len(rows) in lines else None


def _rotated(rows):
    return tuple("".join(column) for column in zip(*reversed(rows), strict=True))
