"""The table of positions, as text, CSV and a picture."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any, Literal, get_args

from gamecore._checks import brief
from gamecore._pickles import Picklable, as_call
from gamecore._teaching import pictures
from gamecore._teaching.words import position_name, printable, words_for
from gamecore.errors import InputError, LimitError
from gamecore.value import Outcome

Layout = Literal["strip", "grid", "graph"]

MAX_CHART_POSITIONS = 5_000_000
_TEXT_WIDTH = 80
_MOST_POSITIONS_IN_REPR = 2000
_WIDEST_COLUMN = 40
# One long name pads every row, so a count of positions does not bound the text.
_MOST_CHARACTERS = 300_000_000
# Spreadsheets run a cell that starts like this, unless it is just a number. Where they split at
# semicolons or tabs, our quotes mean nothing, and a cell can start in the middle of a name.
_SPREADSHEET_FORMULA = re.compile(
    r"""(?: \A | (?<=[;\t\r\n]) )
        (?! [-+]?\d+(?:\.\d+)?(?:;|\Z) )
        (?= [\s"]*[-=+@\uff0d\uff1d\uff0b\uff20] | \A[\t\r\n] )""",
    re.VERBOSE,
)


def require_chart_size(count: int) -> None:
    if count > MAX_CHART_POSITIONS:
        raise LimitError(f"a table is limited to {MAX_CHART_POSITIONS:,} positions")


class Chart(Picklable):
    """A table of positions with their outcomes, as text, CSV or a picture.

    Do not call this class: the ``chart`` method of a solution or of a heap game returns one. Whole
    numbers are laid out as a strip, pairs of them as a grid, and other positions as a graph.
    ``print`` shows the text, and a notebook shows the picture.

    Examples
    --------
    >>> from gamecore import heaps
    >>> print(heaps.nim().chart(2, 3))
      0 1 2 3
    0 L W W W
    1 W L W W
    2 W W L W
    """

    # How a game names its positions, and whether the picture shows its names for the best moves.
    # Only `_rename` sets these.
    _show: Callable[[Any], str] | None = None
    _draws_moves = False
    _own_attributes = """
        _arrows _axes _columns _draws_moves _grundy_in_grid _layout _letters _order _outcomes
        _positions _show _words
    """

    def __init__(
        self,
        positions: Sequence[Any],
        outcomes: Sequence[int],
        columns: dict[str, list[Any]],
        arrows: Sequence[pictures.Arrow],
        layout: Layout | None,
        lang: str,
        *,
        axes: tuple[str, str] = ("a", "b"),
        grundy_in_grid: bool = True,
    ) -> None:
        # `outcomes` has each position's `Outcome.value`, and `columns` has more lists in the same
        # order, under their keys in `words.py`. Only a picture of a graph uses `arrows`.
        self._axes, self._grundy_in_grid = axes, grundy_in_grid
        self._positions, self._outcomes, self._columns = positions, outcomes, columns
        self._arrows, self._words = arrows, words_for(lang)
        self._layout = _choose_layout(positions, layout)
        # The indices of the positions, in the order in which they are shown.
        self._order: Sequence[int] = range(len(positions))
        if self._layout != "graph":
            self._order = sorted(self._order, key=positions.__getitem__)
        self._letters = {outcome.value: self._words.letter(outcome) for outcome in Outcome}

    def _as_call(self) -> tuple[Any, ...]:
        table = self._positions, self._outcomes, self._columns, self._arrows
        options = {"axes": self._axes, "grundy_in_grid": self._grundy_in_grid}
        return as_call("graph.Chart", *table, self._layout, self._words.lang, **options)

    def _init_from_release(self, old: dict[str, Any]) -> None:
        table = old["_positions"], old["_outcomes"], old["_columns"], old["_arrows"]
        Chart.__init__(self, *table, old["_layout"], old["_words"].lang)
        # The first release had neither of these.
        self._axes = old.get("_axes", self._axes)
        self._grundy_in_grid = old.get("_grundy_in_grid", False)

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
        """Return the table as text for a terminal.

        Returns
        -------
        str
            A strip folded to 80 columns, a grid of letters, or a line for each position of a graph.

        Raises
        ------
        LimitError
            If the text would pass 300,000,000 characters.

        Examples
        --------
        >>> from gamecore import heaps
        >>> print(heaps.subtraction([1, 2]).chart(6, misere=True).text())
        position 0 1 2 3 4 5 6
        outcome  W L W W L W W
        """
        if self._layout == "strip":
            return _joined("\n\n", self._strip_blocks())
        if self._layout == "grid":
            return self._grid_text()
        return _aligned(lambda: (list(map(_cell, row)) for row in self._rows()), right=False)

    def csv(self) -> str:
        """Return the table as CSV, with a heading and then a row for each position.

        Returns
        -------
        str
            Lines that end in CR LF, so write them to a file opened with ``newline=""``. An
            apostrophe goes before anything that a spreadsheet would run as a formula.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.nim().chart(2).csv().splitlines()
        ['position,outcome,grundy', '0,L,0', '1,W,1', '2,W,2']
        """
        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\r\n")
        for row in self._rows():
            cells = ("" if item is None else printable(item) for item in row)
            writer.writerow(
                cell if cell.isalnum() else _SPREADSHEET_FORMULA.sub("'", cell) for cell in cells
            )
        return output.getvalue()

    def svg(self) -> str:
        """Return the table as a picture.

        Returns
        -------
        str
            An SVG document. In a graph, the best moves of won and drawn positions are dark.

        Raises
        ------
        LimitError
            If a strip or a grid has more than 10,201 positions, or a graph has more than 200
            positions or 5,000 moves.

        Examples
        --------
        >>> from pathlib import Path
        >>> from gamecore import heaps
        >>> picture = heaps.nim().chart(5, 5).svg()
        >>> _ = Path("nim.svg").write_text(picture, encoding="utf-8")
        """
        pictures.require_drawable(self._layout, len(self._positions))
        notes = self._grundy_shown()
        cells = [
            pictures.Cell(
                self._positions[i] if self._layout == "grid" else self._name(i),
                Outcome(self._outcomes[i]),
                notes[i] if notes else "",
            )
            for i in self._order
        ]
        if self._layout == "graph":
            for i, move in enumerate(self._columns["best_move"] if self._draws_moves else ()):
                if move is not None and cells[i].outcome is not Outcome.LOSS:
                    cells[i] = cells[i]._replace(note=f"{cells[i].note} {move}".strip())
            return pictures.draw_graph(cells, self._arrows, self._words)
        if self._layout == "grid":
            return pictures.draw_grid(cells, self._axes, self._words)
        return pictures.draw_strip(cells, self._words)

    def _rename(
        self,
        show: Callable[[Any], str] | None,
        best_move: Callable[[Any], str | None],
        draw_moves: bool,
    ) -> None:
        """Use a game's own names for its positions and their best moves, in CSV and the picture."""
        self._show, self._draws_moves = show, draw_moves
        self._columns["best_move"] = list(map(best_move, self._positions))
        # The cells of a grid have no room for names.
        if self._layout == "grid" and len(self._positions) <= pictures.MOST_NODES:
            self._layout, self._order = "graph", range(len(self._positions))

    def _name(self, index: int) -> Any:
        position = self._positions[index]
        return position if self._show is None else self._show(position)

    def _grundy_shown(self) -> list[int] | None:
        hidden = self._layout == "grid" and not self._grundy_in_grid
        return None if hidden else self._columns.get("grundy")

    def _records(self) -> list[dict[str, Any]]:
        """Return the rows for JSON, which is the same in every language."""
        return [
            {"position": self._positions[i], "outcome": str(Outcome(self._outcomes[i]))}
            | {key: column[i] for key, column in self._columns.items()}
            for i in self._order
        ]

    def _rows(self) -> Iterator[list[Any]]:
        """Yield the headings, and then a row for each position."""
        yield [self._words(key) for key in ("position", "outcome", *self._columns)]
        columns = list(self._columns.values())
        for i in self._order:
            yield [self._name(i), self._letters[self._outcomes[i]], *(each[i] for each in columns)]

    def _strip_blocks(self) -> Iterator[str]:
        """Yield the horizontal table in blocks that fit the width of a terminal."""
        lines: dict[str, Callable[[int], str]] = {
            "position": lambda i: printable(self._positions[i]),
            "outcome": lambda i: self._letters[self._outcomes[i]],
        }
        if notes := self._grundy_shown():
            lines["grundy"] = lambda i: str(notes[i])
        margin = max(len(self._words(key)) for key in lines)
        width = 1 + max(max(map(len, map(cell, self._order))) for cell in lines.values())
        count = max(1, (_TEXT_WIDTH - margin) // width)
        for first in range(0, len(self._order), count):
            block = self._order[first : first + count]
            yield "\n".join(
                self._words(key).ljust(margin) + "".join([cell(i).rjust(width) for i in block])
                for key, cell in lines.items()
            )

    def _grid_text(self) -> str:
        """Return a grid of the outcomes' letters, and below it one of any Grundy values."""
        _, columns = pictures.grid_axes(self._positions)

        def rows(label: Callable[[int], str]) -> Iterator[list[str]]:
            yield ["", *map(printable, columns)]
            for a, row in groupby(self._order, lambda i: self._positions[i][0]):
                labels = {self._positions[i][1]: label(i) for i in row}
                yield [printable(a), *(labels.get(b, ".") for b in columns)]

        text = _aligned(lambda: rows(lambda i: self._letters[self._outcomes[i]]), right=True)
        if notes := self._grundy_shown():
            values = _aligned(lambda: rows(lambda i: str(notes[i])), right=True)
            return f"{text}\n\n{self._words('grundy')}\n{values}"
        return text


def _choose_layout(positions: Sequence[Any], wanted: Layout | None) -> Layout:
    """Return the layout that suits the positions, or check that the `wanted` one does."""
    if wanted is not None and wanted not in get_args(Layout):
        raise InputError(f"layout must be 'strip', 'grid' or 'graph', not {brief(wanted)}")
    fitting: Layout = "graph"
    if positions and all(map(_is_number, positions)):
        fitting = "strip"
    elif positions and all(map(_is_pair, positions)):
        rows, columns = pictures.grid_axes(positions)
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


def _aligned(rows: Callable[[], Iterator[list[str]]], right: bool) -> str:
    """Return a table with its columns padded to line up.

    `rows` is called twice, to measure and then to write, so that only one row is held at a time.
    """
    widths = [0] * len(next(rows()))
    for row in rows():
        widths = list(map(max, widths, map(len, row)))
    widths = [min(_WIDEST_COLUMN, width) for width in widths]
    pad, gap = (str.rjust, " ") if right else (str.ljust, "  ")
    return _joined("\n", (gap.join(map(pad, row, widths)).rstrip() for row in rows()))


def _joined(separator: str, pieces: Iterable[str]) -> str:
    """Join the pieces, but raise LimitError as soon as they pass the limit of characters."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        size += len(piece)
        if size > _MOST_CHARACTERS:
            raise LimitError(f"a table's text is limited to {_MOST_CHARACTERS:,} characters")
    return separator.join(kept)
