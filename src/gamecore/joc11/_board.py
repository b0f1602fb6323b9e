"""A checked board, and the text that it came from."""

from __future__ import annotations

from gamecore.errors import InputError

# The kernel keeps a cell's number in 31 bits, and the length of a diagonal in 15.
MAX_SIDE = 20_000
WALL = ord("#")
# A table for `translate` that turns the search's marks back into open cells.
_UNMARKED = bytes(WALL if byte == WALL else ord(".") for byte in range(256))


class Source:
    """The text of some boards, kept so that an error can name its line.

    `label` goes before the line's number in a message, as "joc11.in:" or "row " do.
    """

    __slots__ = ("data", "label")

    def __init__(self, data: bytes, label: str) -> None:
        self.data = data
        self.label = label

    def error_at(self, at: int, cause: str, kind: type[InputError] = InputError) -> InputError:
        """Make the error for the byte at offset `at`, or for the last line if that is the end."""
        if at >= len(self.data):
            at = len(self.data.rstrip())
        count = self.data.count
        # A line may end with LF, CR or CRLF, and the last of these must count only once.
        line = 1 + count(b"\n", 0, at) + count(b"\r", 0, at) - count(b"\r\n", 0, at)
        return kind(f"{self.label}{line}: {cause}")


class Board:
    """A grid with a border of walls, in the layout that _scan.pyx describes.

    `a` and `b` are the cell numbers of the two starts, and `offset` is where the board begins in
    `source`. The search writes its marks over the open cells, so a board can be searched only
    once, and any byte other than a wall stands for an open cell.
    """

    __slots__ = ("a", "b", "cells", "height", "offset", "source", "stride", "width")

    def __init__(
        self, cells: bytearray, height: int, width: int, a: int, b: int, source: Source, offset: int
    ) -> None:
        self.cells = cells
        self.height = height
        self.width = width
        self.stride = width + 1
        self.a = a
        self.b = b
        self.source = source
        self.offset = offset

    def cell(self, row: int, column: int) -> int:
        return (row + 1) * self.stride + column + 1

    def coordinates(self, cell: int) -> tuple[int, int]:
        return divmod(cell - self.stride - 1, self.stride)

    def describe(self, cell: int) -> str:
        row, column = self.coordinates(cell)
        return f"row {row + 1}, column {column + 1}"

    def steps(self, cell: int) -> list[tuple[str, int]]:
        """Return the open neighbours of a cell, each after its compass letter."""
        around = zip("NESW", (-self.stride, 1, self.stride, -1), strict=True)
        return [
            (direction, cell + step)
            for direction, step in around
            if self.cells[cell + step] != WALL
        ]

    def rows(self, letters: dict[int, str] | None = None) -> list[str]:
        """Return the board as text, with `letters` on some cells; by default on the two starts."""
        cells = self.cells.translate(_UNMARKED)
        for cell, letter in ({self.a: "A", self.b: "B"} if letters is None else letters).items():
            cells[cell] = ord(letter)
        starts = (self.cell(row, 0) for row in range(self.height))
        return [cells[start : start + self.width].decode() for start in starts]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self is other or self.rows() == other.rows()
