"""Draws a board, its shortest paths and the model game."""

import re
from collections.abc import Iterable, Iterator

from gamecore._svg import document, element
from gamecore.errors import LimitError
from gamecore.joc11._board import Board
from gamecore.joc11._kernel import ShortestPaths

MAX_PICTURE_CELLS = 4_000_000

_COLOURS = {"A": "#c2410c", "B": "#1d4ed8"}
_WALL = "#374151"
_PATH = "#fde9a9"
_MARGIN = 12
_CAPTION_HEIGHT = 42
_CAPTION_WIDTH = 300


def fits(board: Board) -> bool:
    return board.height * board.width <= MAX_PICTURE_CELLS


def draw(board: Board, paths: ShortestPaths, moves: Iterable[str], title: str, legend: str) -> str:
    if not fits(board):
        raise LimitError(
            f"a picture holds up to {MAX_PICTURE_CELLS:,} cells, not {board.height * board.width:,}"
        )
    scale = max(1, min(28, 900 // max(board.height, board.width)))
    width, height = board.width * scale, board.height * scale
    baseline = height + _MARGIN + 20
    parts = [
        # Inside this group a cell is one unit wide.
        f'<g transform="translate({_MARGIN} {_MARGIN}) scale({scale})">',
        _cells(_path_rows(board, paths), _PATH),
        _cells(board.rows(), _WALL),
        *_lines(board, scale),
        *_game(board, list(moves), unit=max(1, 14 / scale)),
        "</g>",
        element("text", title, x=_MARGIN, y=baseline, font_size=14, font_weight="bold"),
        element("text", legend, x=_MARGIN, y=baseline + 16, font_size=10, fill=_WALL),
    ]
    full_width = max(width, _CAPTION_WIDTH) + 2 * _MARGIN
    return document(full_width, height + _CAPTION_HEIGHT + 2 * _MARGIN, title, parts)


def _path_rows(board: Board, paths: ShortestPaths) -> Iterator[str]:
    """Yield rows in which "#" marks the cells of shortest paths."""
    for row in range(board.height):
        cells = range(board.cell(row, 0), board.cell(row, board.width))
        yield "".join(["#" if paths.layer(cell) >= 0 else "." for cell in cells])


def _cells(rows: Iterable[str], colour: str) -> str:
    """Draw the "#" cells of `rows` as one SVG path, with a rectangle for each stretch of them."""
    outline = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, text in enumerate(rows)
        for run in re.finditer("#+", text)
    )
    return element("path", d=outline, fill=colour, shape_rendering="crispEdges")


def _lines(board: Board, scale: int) -> Iterator[str]:
    """Draw the frame, and the grid lines if the cells are large enough for them."""
    pen = {"fill": "none", "stroke": _WALL, "stroke_width": 1 / scale}
    if scale >= 8:
        across = (f"M0 {row}h{board.width}" for row in range(1, board.height))
        down = (f"M{column} 0v{board.height}" for column in range(1, board.width))
        yield element("path", None, d="".join([*across, *down]), opacity=0.2, **pen)
    yield element("rect", None, width=board.width, height=board.height, **pen)


def _game(board: Board, moves: list[str], unit: float) -> Iterator[str]:
    """Draw the two routes, the jump and the starts.

    `unit` is the size of a marker in cells. It grows with the board, so that markers stay legible.
    """
    starts = {"A": board.coordinates(board.a), "B": board.coordinates(board.b)}
    for player, own, centre in (("A", moves[::2], 0.39), ("B", moves[1::2], 0.61)):
        start, directions, colour = starts[player], "".join(own), _COLOURS[player]
        # Each route is drawn a little off the centre of its cells, so that both show in a corridor.
        points = " ".join(
            f"{x + centre:.2f},{y + centre:.2f}" for y, x in _turning_points(start, directions)
        )
        pen = {"stroke": colour, "stroke_width": 0.12 * unit, "stroke_linejoin": "round"}
        yield element("polyline", None, points=points, fill="none", **pen)
        yield _circle(_cell_after(start, directions), 0.15 * unit, centre, fill=colour)
    # The players pass each other once, so there is at most one jump.
    for ply in (ply for ply, move in enumerate(moves) if len(move) == 2):
        player = "AB"[ply % 2]
        cell = _cell_after(starts[player], "".join(moves[ply % 2 : ply : 2]) + moves[ply][0])
        colour = _COLOURS[player]
        yield _circle(cell, 0.4 * unit, fill="none", stroke=colour, stroke_width=unit / 12)
    for player, (row, column) in starts.items():
        yield _circle((row, column), 0.42 * unit, fill=_COLOURS[player])
        # The letter is drawn large and then scaled down, because browsers round tiny fonts up.
        place = f"translate({column + 0.5} {row + 0.5}) scale({unit / 20:g})"
        font = {"font_size": 12, "font_weight": "bold", "text_anchor": "middle", "fill": "white"}
        yield element("text", player, y=4.3, transform=place, **font)


def _turning_points(cell: tuple[int, int], directions: str) -> Iterator[tuple[int, int]]:
    """Yield the corners of the route that follows `directions` from `cell`, and both its ends."""
    yield cell
    for run in re.finditer("N+|E+|S+|W+", directions):
        yield (cell := _cell_after(cell, run[0]))


def _cell_after(cell: tuple[int, int], directions: str) -> tuple[int, int]:
    count = directions.count
    return cell[0] + count("S") - count("N"), cell[1] + count("E") - count("W")


def _circle(cell: tuple[int, int], radius: float, centre: float = 0.5, **style: object) -> str:
    return element("circle", None, cx=cell[1] + centre, cy=cell[0] + centre, r=radius, **style)
