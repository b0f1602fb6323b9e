"""Draws labelled positions in SVG, as a strip, a grid or a graph.

Lengths are in pixels. A point is a complex number x + yj, with y running down the page, so that
`centre - 7j` is 7 pixels above the centre, and multiplying by -1j turns a direction to its left.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gamecore._svg import document, element
from gamecore._teaching.words import Words, position_name, printable
from gamecore.errors import LimitError
from gamecore.value import Outcome

Arrow = tuple[int, int, bool]  # source, target, and whether the move is a best one
Point = complex

MOST_NODES = 200
_MOST_ARROWS = 5000
_MOST_CELLS = 10_201  # two heaps of 0 to 100

# Blue and orange stay apart for colour-blind readers; each cell has its letter as well.
_FILLS = {Outcome.WIN: "#cfe3f7", Outcome.LOSS: "#f7b267", Outcome.DRAW: "#e3e3e3"}
_INK, _FAINT = "#1f2933", "#a8b0b8"
_MARGIN = 12
_CELL = 28
_LETTER_WIDTH = 7.5
_STRIP_WIDTH = 720
_LEGEND_HEIGHT = 26
_NODE_HEIGHT = 38
_LONGEST_NAME = 24
# How far an arrow may bend to its left, or if negative to its right, in the order of preference.
_BENDS = (0, 12, -12, 40, -40, 70, -70, 110, -110, 170, -170)
# A curve is cut into this many pieces to see where it passes.
_SAMPLES = 16


class Cell(NamedTuple):
    """What a picture shows of one position."""

    position: Any
    outcome: Outcome
    note: object  # a Grundy value, the name of a best move, or ""


def require_drawable(layout: str, count: int) -> None:
    most = MOST_NODES if layout == "graph" else _MOST_CELLS
    if count > most:
        raise LimitError(f"a picture of a {layout} is limited to {most:,} positions, not {count:,}")


def grid_axes(pairs: Iterable[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Return the numbers of a grid's rows and those of its columns, in ascending order."""
    rows, columns = zip(*pairs, strict=True)
    return sorted(set(rows)), sorted(set(columns))


def draw_strip(cells: Sequence[Cell], words: Words) -> str:
    """Draw a row of cells, folded into several if it is too wide."""
    width = _width_for(label for cell in cells for label in (cell.position, cell.note))
    across = min(len(cells), max(1, int(_STRIP_WIDTH // width)))
    lines = {words("position"): -23j, words("outcome"): 0j}
    if cells[0].note != "":
        lines[words("grundy")] = 24j
    left, pitch = _width_for(lines), _CELL + 16 * len(lines) - 2
    shapes = []
    for index, cell in enumerate(cells):
        row, column = divmod(index, across)
        start = Point(_MARGIN, _MARGIN + row * pitch + 16 + _CELL / 2)
        if not column:
            shapes += [_label(name, start + offset, "start") for name, offset in lines.items()]
        centre = start + left + (column + 0.5) * width
        shapes += [
            _text(cell.position, centre - 23j),
            *_box(centre, width, cell.outcome, words.letter(cell.outcome)),
            *([_text(cell.note, centre + 24j, size=11)] if cell.note != "" else []),
        ]
    height = math.ceil(len(cells) / across) * pitch
    return _with_legend(shapes, left + across * width, height, cells, words)


def draw_grid(cells: Sequence[Cell], axes: tuple[str, str], words: Words) -> str:
    """Draw positions that are pairs. `axes` names what the rows and the columns count."""
    rows, columns = grid_axes(cell.position for cell in cells)
    labels = [f"{words.letter(cell.outcome)} {cell.note}".strip() for cell in cells]
    width = _width_for([*rows, *columns, *(f"{label} " for label in labels)])
    left = _width_for(axes[:1])
    x = {b: _MARGIN + left + (index + 1.5) * width for index, b in enumerate(columns)}
    y = {a: _MARGIN + (index + 1.9) * _CELL for index, a in enumerate(rows)}
    shapes = [
        _label(axes[0], Point(_MARGIN + left, y[rows[0]]), "end"),
        _label(axes[1], Point(x[columns[0]] - 4, _MARGIN + 8), "start"),
    ]
    shapes += [_text(b, Point(x[b], _MARGIN + _CELL)) for b in columns]
    shapes += [_text(a, Point(_MARGIN + left + width / 2, y[a])) for a in rows]
    for ((a, b), outcome, _), label in zip(cells, labels, strict=True):
        shapes += _box(Point(x[b], y[a]), width, outcome, label)
    across = left + width + max(len(columns) * width, _width_for(axes[1:]) + width / 2)
    return _with_legend(shapes, across, (len(rows) + 1.7) * _CELL, cells, words)


def draw_graph(cells: Sequence[Cell], arrows: Sequence[Arrow], words: Words) -> str:
    """Draw play from left to right, with the best moves of won and drawn positions dark."""
    if len(arrows) > _MOST_ARROWS:
        raise LimitError(f"a picture is limited to {_MOST_ARROWS:,} moves, not {len(arrows):,}")
    names = [_shortened(position_name(cell.position)) for cell in cells]
    width = max(_NODE_HEIGHT, _width_for(names) + 10, _width_for(f"W {c.note}" for c in cells))
    layers = _layers(len(cells), arrows)
    tallest = max(map(len, layers), default=0)
    step = Point(width + 50, _NODE_HEIGHT + 26)
    centres = {
        node: Point(column * step.real, (row + (tallest - len(layer)) / 2) * step.imag)
        for column, layer in enumerate(layers)
        for row, node in enumerate(layer)
    }
    router = _Router(centres.values(), width, step)
    pairs = {(source, target) for source, target, _ in arrows}
    curves = [
        (
            best and cells[source].outcome is not Outcome.LOSS,
            router.curve(centres[source], centres[target], (target, source) in pairs),
        )
        for source, target, best in arrows
    ]
    corner = Point(width / 2, _NODE_HEIGHT / 2)
    extremes = [centre + sign * corner for centre in centres.values() for sign in (-1, 1)]
    extremes += [point for _, curve in curves for point in _sample_points(curve)]
    xs, ys = [point.real for point in extremes] or [0], [point.imag for point in extremes] or [0]
    shift = Point(_MARGIN - min(xs), _MARGIN - min(ys))
    shapes: list[str] = []
    # The dark arrows are drawn last, so that no faint one covers them.
    for strong, curve in sorted(curves, key=lambda item: item[0]):
        shapes += _arrow([point + shift for point in curve], strong)
    for node, centre in centres.items():
        shapes += _node(centre + shift, width, names[node], cells[node], words)
    return _with_legend(shapes, max(xs) - min(xs), max(ys) - min(ys) + 8, cells, words)


def _layers(size: int, arrows: Sequence[Arrow]) -> list[list[int]]:
    """Return the nodes of each column. A node comes after its parents, as far as cycles allow."""
    parents: list[list[int]] = [[] for _ in range(size)]
    for source, target, _ in arrows:
        if source != target:
            parents[target].append(source)
    depths: dict[int, int] = {}
    heights: dict[int, float] = {}
    layers: list[list[int]] = []
    while len(depths) < size:
        waiting = [node for node in range(size) if node not in depths]
        ready = (node for node in waiting if all(parent in depths for parent in parents[node]))
        entered = (node for node in waiting if any(parent in depths for parent in parents[node]))
        # If a cycle leaves no node ready, break it at a node that some placed node leads to.
        node = next(ready, next(entered, waiting[0]))
        depths[node] = 1 + max((depths.get(parent, -1) for parent in parents[node]), default=-1)
        layers += [[] for _ in range(depths[node] + 1 - len(layers))]
        layers[depths[node]].append(node)
    for layer in layers:
        # The barycentre heuristic: sorting by the parents' mean height makes fewer arrows cross.
        layer.sort(
            key=lambda n: sum(heights.get(p, 0) for p in parents[n]) / (len(parents[n]) or 1)
        )
        heights |= {node: row - len(layer) / 2 for row, node in enumerate(layer)}
    return layers


class _Router:
    """Bends each arrow as little as keeps it clear of the nodes, which stand on a lattice."""

    def __init__(self, centres: Iterable[Point], width: float, step: Point) -> None:
        self._width, self._step = width, Point(step.real, step.imag / 2)
        self._taken = set(centres)

    def curve(self, start: Point, end: Point, two_way: bool) -> list[Point]:
        """Return the four points of a Bezier curve from the rim of one node to that of another."""
        if start == end:
            first, second = start + Point(-24, -48), start + Point(24, -48)
            tail = _border_point(start, first, self._width)
            tip = _border_point(end, second, self._width)
            return [tail, first, second, tip]
        curves = (
            self._bent(start, end, bend)
            for bend in _BENDS
            # Arrows that go both ways each keep to their own left.
            if bend > 0 or not two_way
        )
        return min(curves, key=lambda curve: self._collisions(curve, (start, end)))

    def _bent(self, start: Point, end: Point, bend: float) -> list[Point]:
        span = end - start
        aside = bend * span * -1j / abs(span)
        tail = _border_point(start, start + span / 3 + aside, self._width)
        tip = _border_point(end, end - span / 3 + aside, self._width)
        third = (tip - tail) / 3
        return [tail, tail + third + aside / 2, tip - third + aside / 2, tip]

    def _collisions(self, curve: list[Point], ends: tuple[Point, Point]) -> int:
        """Count the points of a curve that lie on or near a node other than its two ends.

        Rounding a point to the lattice finds the few nodes that can be near it. The lattice has
        half rows, because columns of odd and of even height are both centred.
        """
        across, down = self._step.real, self._step.imag
        count = 0
        for point in _sample_points(curve):
            near = Point(round(point.real / across) * across, round(point.imag / down) * down)
            if abs(point.real - near.real) < self._width / 2 + 6:
                count += any(
                    centre in self._taken
                    and centre not in ends
                    and abs(point.imag - centre.imag) < _NODE_HEIGHT / 2 + 5
                    for centre in (near, near + down * 1j, near - down * 1j)
                )
        return count


def _sample_points(curve: list[Point]) -> Iterator[Point]:
    """Yield points along a cubic Bezier curve, without its ends."""
    a, b, c, d = curve
    for t in (sample / _SAMPLES for sample in range(1, _SAMPLES)):
        yield (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


def _border_point(centre: Point, towards: Point, width: float) -> Point:
    """Return where the line from a node's centre towards a point leaves the node's rectangle."""
    way = towards - centre
    return centre + way / max(abs(way.real) / (width / 2), abs(way.imag) / (_NODE_HEIGHT / 2))


def _arrow(curve: list[Point], strong: bool) -> Iterator[str]:
    colour, tip = _INK if strong else _FAINT, curve[3]
    back = (curve[2] - tip) / abs(curve[2] - tip)
    path = f"M{_points(curve[:1])} C{_points([*curve[1:3], tip + 6 * back])}"
    yield element("path", d=path, fill="none", stroke=colour, stroke_width=2 if strong else 1)
    head = [tip, tip + back * (9 + 4j), tip + back * (9 - 4j)]
    yield element("polygon", points=_points(head), fill=colour)


def _node(centre: Point, width: float, name: str, cell: Cell, words: Words) -> Iterator[str]:
    yield _rectangle(centre, width, _NODE_HEIGHT, fill=_FILLS[cell.outcome], stroke=_INK, rx=7)
    yield _text(name, centre - 7j)
    label = f"{words.letter(cell.outcome)} {cell.note}".strip()
    yield _text(label, centre + 9j, size=11, font_weight="bold")


def _box(centre: Point, width: float, outcome: Outcome, label: str) -> Iterator[str]:
    yield _rectangle(centre, width, _CELL, fill=_FILLS[outcome], stroke="white")
    yield _text(label, centre, font_weight="bold")


def _label(text: str, place: Point, anchor: str) -> str:
    return _text(text, place, text_anchor=anchor, font_style="italic")


def _rectangle(centre: Point, width: float, height: float, **style: Any) -> str:
    x, y = centre.real - width / 2, centre.imag - height / 2
    return element("rect", x=x, y=y, width=width, height=height, **style)


def _text(text: object, centre: Point, size: int = 12, **style: Any) -> str:
    style = {"font_size": size, "text_anchor": "middle", "fill": _INK} | style
    return element("text", printable(text), x=centre.real, y=centre.imag + 0.35 * size, **style)


def _with_legend(
    shapes: list[str], width: float, height: float, cells: Sequence[Cell], words: Words
) -> str:
    """Return the whole SVG document, with a legend of the outcomes that occur below the shapes."""
    x, y = float(_MARGIN), _MARGIN + height + _LEGEND_HEIGHT / 2
    for outcome, fill in _FILLS.items():
        if any(cell.outcome is outcome for cell in cells):
            label = f"{words.letter(outcome)} = {words(str(outcome))}"
            shapes.append(_rectangle(Point(x + 7, y), 14, 14, fill=fill))
            shapes.append(_text(label, Point(x + 20, y), text_anchor="start"))
            x += 38 + _LETTER_WIDTH * len(label)
    size = max(width + 2 * _MARGIN, x), height + _LEGEND_HEIGHT + 2 * _MARGIN
    return document(math.ceil(size[0]), math.ceil(size[1]), words("chart"), shapes)


def _width_for(labels: Iterable[object]) -> float:
    return max(_CELL, 6 + _LETTER_WIDTH * max(map(len, map(printable, labels)), default=0))


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "\u2026"


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
