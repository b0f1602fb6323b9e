"""A checked board, and the text that it came from."""

from __future__ import annotations

from gamecore.errors import InputError

MAX_SIDE = 20_000  # the kernel numbers cells in 31 bits and measures diagonals in 15
WALL = ord("#")
_UNMARKED = bytes(WALL if byte == WALL else ord(".") for byte in range(256))


class SourceText:
    """Text that can name the place of a fault: `label` goes before the number of its line."""

    __slots__ = ("data", "label")

    def __init__(self, data: bytes, label: str) -> None:
        self.data = data
        self.label = label

    def error_at(self, at: int, cause: str, kind: type[InputError] = InputError) -> InputError:
        if at >= len(self.data):
            at = len(self.data.rstrip())
        count = self.data.count
        line = 1 + count(b"\n", 0, at) + count(b"\r", 0, at) - count(b"\r\n", 0, at)
        return kind(f"{self.label}{line}: {cause}")


class Board:
    """A grid with a wall all round, whose cells are numbered row by row.

    The search writes its marks over the open cells, so a board is searched once, and any byte
    but a wall is an open cell.
    """

    __slots__ = ("a", "b", "cells", "height", "offset", "source", "stride", "width")

    def __init__(
        self,
        cells: bytearray,
        height: int,
        width: int,
        a: int,
        b: int,
        source: SourceText,
        offset: int,
    ) -> None:
        self.cells = cells
        self.height = height
        self.width = width
        self.stride = width + 1
        self.a = a
        self.b = b
        self.source = source
        self.offset = offset

    def copy(self) -> Board:
        shape = (self.height, self.width, self.a, self.b)
        return Board(self.cells.copy(), *shape, self.source, self.offset)

    def cell(self, row: int, column: int) -> int:
        return (row + 1) * self.stride + column + 1

    def coordinates(self, cell: int) -> tuple[int, int]:
        return divmod(cell - self.stride - 1, self.stride)

    def describe(self, cell: int) -> str:
        row, column = self.coordinates(cell)
        return f"row {row + 1}, column {column + 1}"

    def steps(self, cell: int) -> list[tuple[str, int]]:
        """The open neighbours of a cell, each with its compass letter."""
        around = zip("NESW", (-self.stride, 1, self.stride, -1), strict=True)
        return [
            (direction, cell + step)
            for direction, step in around
            if self.cells[cell + step] != WALL
        ]

    def rows(self, letters: dict[int, str] | None = None) -> list[str]:
        """The board as text, with `letters` on some cells; by default those are the starts."""
        cells = self.cells.translate(_UNMARKED)
        for cell, letter in ({self.a: "A", self.b: "B"} if letters is None else letters).items():
            cells[cell] = ord(letter)
        starts = (self.cell(row, 0) for row in range(self.height))
        return [cells[start : start + self.width].decode() for start in starts]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self is other or self.rows() == other.rows()
