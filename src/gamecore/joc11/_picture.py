"""Draws a board, its shortest paths and the model game."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gamecore._svg import document, element
from gamecore.errors import LimitError
from gamecore.joc11._board import Board

if TYPE_CHECKING:
    from gamecore.joc11._solver import Solution

MAX_PICTURE_CELLS = 4_000_000

_COLOURS = {"A": "#c2410c", "B": "#1d4ed8"}
_WALL = "#374151"
_PATH = "#fde9a9"
_MARGIN = 12
_CAPTION_HEIGHT = 42
_CAPTION_WIDTH = 300


def fits(board: Board) -> bool:
    return board.height * board.width <= MAX_PICTURE_CELLS


def draw(solution: Solution) -> str:
    board = solution._board
    if not fits(board):
        raise LimitError(
            f"a picture holds up to {MAX_PICTURE_CELLS:,} cells, not {board.height * board.width:,}"
        )
    scale = max(1, min(28, 900 // max(board.height, board.width)))
    width, height = board.width * scale, board.height * scale
    title = f"{solution.winner} wins at distance {solution.distance:,}"
    baseline = height + _MARGIN + 20
    legend = "Yellow: shortest paths. Lines: a model game. Ring: a jump."
    parts = [
        # Inside this group a cell is one unit.
        f'<g transform="translate({_MARGIN} {_MARGIN}) scale({scale})">',
        _cells(_path_rows(solution), _PATH),
        _cells(board.rows(), _WALL),
        *_lines(board, scale),
        *_game(solution, unit=max(1, 14 / scale)),
        "</g>",
        element("text", title, x=_MARGIN, y=baseline, font_size=14, font_weight="bold"),
        element("text", legend, x=_MARGIN, y=baseline + 16, font_size=10, fill=_WALL),
    ]
    full_width = max(width, _CAPTION_WIDTH) + 2 * _MARGIN
    return document(full_width, height + _CAPTION_HEIGHT + 2 * _MARGIN, title, parts)


def _path_rows(solution: Solution) -> Iterator[str]:
    board, layer = solution._board, solution._race.layer
    for row in range(board.height):
        cells = range(board.cell(row, 0), board.cell(row, board.width))
        yield "".join(["#" if layer(cell) >= 0 else "." for cell in cells])


def _cells(rows: Iterable[str], colour: str) -> str:
    """The "#" cells of `rows`, as one shape."""
    outline = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, text in enumerate(rows)
        for run in re.finditer("#+", text)
    )
    return element("path", d=outline, fill=colour, shape_rendering="crispEdges")


def _lines(board: Board, scale: int) -> Iterator[str]:
    pen = {"fill": "none", "stroke": _WALL, "stroke_width": 1 / scale}
    if scale >= 8:
        across = (f"M0 {row}h{board.width}" for row in range(1, board.height))
        down = (f"M{column} 0v{board.height}" for column in range(1, board.width))
        yield element("path", None, d="".join([*across, *down]), opacity=0.2, **pen)
    yield element("rect", None, width=board.width, height=board.height, **pen)


def _game(solution: Solution, unit: float) -> Iterator[str]:
    """The two routes. `unit` is the size of a marker, which stays legible on a large board."""
    routes = {"A": [solution.start.a], "B": [solution.start.b]}
    jumps = []
    for move, position in solution._play():
        player, own, other = (
            ("A", position.a, position.b) if position.turn == "B" else ("B", position.b, position.a)
        )
        if len(move) == 2:
            routes[player].append(other)
            jumps.append((player, other))
        routes[player].append(own)
    for (player, route), centre in zip(routes.items(), (0.39, 0.61), strict=True):
        # Each keeps to its own side of the cells, so that both show in a corridor.
        points = " ".join(f"{column + centre:.2f},{row + centre:.2f}" for row, column in route)
        pen = {"stroke": _COLOURS[player], "stroke_width": 0.12 * unit, "stroke_linejoin": "round"}
        yield element("polyline", None, points=points, fill="none", **pen)
        yield _circle(route[-1], 0.15 * unit, centre, fill=_COLOURS[player])
    for player, cell in jumps:
        yield _circle(
            cell, 0.4 * unit, fill="none", stroke=_COLOURS[player], stroke_width=unit / 12
        )
    for player, route in routes.items():
        row, column = route[0]
        yield _circle(route[0], 0.42 * unit, fill=_COLOURS[player])
        # Drawn large and scaled down, as browsers round tiny fonts up.
        place = f"translate({column + 0.5} {row + 0.5}) scale({unit / 20:g})"
        font = {"font_size": 12, "font_weight": "bold", "text_anchor": "middle", "fill": "white"}
        yield element("text", player, y=4.3, transform=place, **font)


def _circle(cell: tuple[int, int], radius: float, centre: float = 0.5, **style: object) -> str:
    return element("circle", None, cx=cell[1] + centre, cy=cell[0] + centre, r=radius, **style)
