"""Many positions as one page of diagrams."""

from collections.abc import Sequence

from gamecore._svg import document, element
from gamecore.endgame._chess.position import Position
from gamecore.endgame._draw.picture import board_svg

MOST_DIAGRAMS = 240
_COLUMNS, _CELL, _HEADING = 4, 380, 50


def page_svg(title: str, fens: Sequence[str]) -> str:
    """No moves are shown, so that it can be set as an exercise."""
    parts = [element("text", title, x=30, y=34, font_size=22)]
    for number, fen in enumerate(fens):
        position, (row, column) = Position.parse(fen), divmod(number, _COLUMNS)
        caption = f"{number + 1}. {'White' if position.white_to_move else 'Black'} to move"
        place = f"translate({10 + column * _CELL} {_HEADING + row * _CELL})"
        parts += f'<g transform="{place}">', board_svg(position, (), caption), "</g>"
    width = _CELL * max(2, min(len(fens), _COLUMNS))
    return document(width, _HEADING + _CELL * -(-len(fens) // _COLUMNS), title, parts)
