"""The table of positions, as text, CSV and a picture."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any, Literal, get_args

from gamecore._checks import brief
from gamecore._teaching import pictures as _pictures
from gamecore._teaching.words import position_name, words_for
from gamecore.errors import InputError, LimitError
from gamecore.value import Outcome

Layout = Literal["strip", "grid", "graph"]

MAX_CHART_POSITIONS = 5_000_000
_TEXT_WIDTH = 80
_MOST_POSITIONS_IN_REPR = 2000
_WIDEST_COLUMN = 40
# Spreadsheets run a cell that starts like this, unless it is just a number.
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)(\s*[-=+@]|[\t\r\n])")


def require_chart_size(count: int) -> None:
    if count > MAX_CHART_POSITIONS:
        raise LimitError(f"a table is limited to {MAX_CHART_POSITIONS:,} positions")


class Chart:
    """Positions with their labels: a strip of numbers, a grid of pairs, or any graph.

    The `chart` methods make one. A notebook shows its picture.
    """

    def __init__(
        self,
        positions: Sequence[Any],
        outcomes: Sequence[int],
        columns: dict[str, list[Any]],
        arrows: Sequence[_pictures.Arrow],
        layout: Layout | None,
        lang: str,
    ) -> None:
        self._positions, self._outcomes, self._columns = positions, outcomes, columns
        self._arrows, self._words = arrows, words_for(lang)
        self._layout = _choose_layout(positions, layout)
        self._order: Sequence[int] = range(len(positions))
        if self._layout != "graph":
            self._order = sorted(self._order, key=positions.__getitem__)
        self._letters = {outcome.value: self._words.letter(outcome) for outcome in Outcome}

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        count = len(self._positions)
        return (
            self.text() if count <= _MOST_POSITIONS_IN_REPR else f"<Chart of {count:,} positions>"
        )

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except LimitError:
            return None

    def text(self) -> str:
        if self._layout == "strip":
            return "\n\n".join(self._strip_blocks())
        if self._layout == "grid":
            return _aligned(self._grid_rows(), right=True)
        rows = [[_cell(item) for item in row] for row in self._rows()]
        return _aligned(rows, right=False)

    def csv(self) -> str:
        """One row for each position. A name that a spreadsheet would run gets a leading '."""
        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\r\n")
        for row in self._rows():
            cells = ("" if item is None else str(item) for item in row)
            writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
        return output.getvalue()

    def svg(self) -> str:
        _pictures.require_drawable(self._layout, len(self._positions))
        notes = self._columns.get("grundy")
        cells = [
            _pictures.Cell(
                self._positions[i], Outcome(self._outcomes[i]), notes[i] if notes else ""
            )
            for i in self._order
        ]
        if self._layout == "graph":
            return _pictures.draw_graph(cells, self._arrows, self._words)
        draw = _pictures.draw_strip if self._layout == "strip" else _pictures.draw_grid
        return draw(cells, self._words)

    def _records(self) -> list[dict[str, Any]]:
        """The rows for JSON, which is the same in every language."""
        return [
            {"position": self._positions[i], "outcome": str(Outcome(self._outcomes[i]))}
            | {key: column[i] for key, column in self._columns.items()}
            for i in self._order
        ]

    def _rows(self) -> Iterator[list[Any]]:
        yield [self._words(key) for key in ("position", "outcome", *self._columns)]
        columns = list(self._columns.values())
        for i in self._order:
            yield [
                self._positions[i],
                self._letters[self._outcomes[i]],
                *(each[i] for each in columns),
            ]

    def _strip_blocks(self) -> Iterator[str]:
        """The lesson's horizontal table, folded to the width of a terminal."""
        lines = {
            "position": [str(self._positions[i]) for i in self._order],
            "outcome": [self._letters[self._outcomes[i]] for i in self._order],
        }
        if notes := self._columns.get("grundy"):
            lines["grundy"] = [str(notes[i]) for i in self._order]
        margin = max(len(self._words(key)) for key in lines)
        width = 1 + max(len(cell) for cells in lines.values() for cell in cells)
        count = max(1, (_TEXT_WIDTH - margin) // width)
        for first in range(0, len(self._order), count):
            yield "\n".join(
                self._words(key).ljust(margin)
                + "".join([cell.rjust(width) for cell in cells[first : first + count]])
                for key, cells in lines.items()
            )

    def _grid_rows(self) -> list[list[str]]:
        letters = {self._positions[i]: self._letters[self._outcomes[i]] for i in self._order}
        rows, columns = _pictures.grid_axes(letters)
        return [
            ["", *map(str, columns)],
            *([str(a), *(letters.get((a, b), ".") for b in columns)] for a in rows),
        ]


def _choose_layout(positions: Sequence[Any], wanted: Layout | None) -> Layout:
    if wanted is not None and wanted not in get_args(Layout):
        raise InputError(f"layout must be 'strip', 'grid' or 'graph', not {brief(wanted)}")
    fitting: Layout = "graph"
    if positions and all(map(_is_number, positions)):
        fitting = "strip"
    elif positions and all(map(_is_pair, positions)):
        rows, columns = _pictures.grid_axes(positions)
        # Scattered pairs would make a vast grid that is nearly empty.
        if len(rows) * len(columns) <= max(100, 10 * len(positions)):
            fitting = "grid"
    if wanted not in (None, "graph", fitting):
        need = "whole numbers" if wanted == "strip" else "close-set pairs of whole numbers"
        raise InputError(f"a {wanted} needs positions that are {need}")
    return wanted or fitting


def _is_number(position: object) -> bool:
    return type(position) is int or isinstance(position, Integral)


def _is_pair(position: object) -> bool:
    return isinstance(position, tuple) and len(position) == 2 and all(map(_is_number, position))


def _cell(item: object) -> str:
    return "-" if item is None else position_name(item)


def _aligned(rows: list[list[str]], right: bool) -> str:
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*rows, strict=True)]
    pad, gap = (str.rjust, " ") if right else (str.ljust, "  ")
    return "\n".join(gap.join(map(pad, row, widths)).rstrip() for row in rows)
