"""A table's counts by depth as a bar chart, in text and as a picture."""

from collections.abc import Iterator, Mapping

from gamecore._svg import document, element
from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.value import Outcome, Value

Depths = Mapping[Value, int] | Mapping[tuple[int, int], int]  # by depth to mate, or WDL and DTZ
Counts = Mapping[str, Depths]  # by the side to move

_BAR_CHARACTERS = 50
_COLUMN, _ROW, _BAR = 420, 14, 220
_COLOURS = {2: "#2e7d32", 1: "#9ccc65", 0: "#888", -1: "#ef9a9a", -2: "#c62828"}
_WORDS = {2: "win", 1: "cursed", 0: "draw", -1: "blessed", -2: "loss"}


def chart_text(ending: str, counts: Counts) -> str:
    lines = []
    for side, by_value in counts.items():
        lines.append(_heading(ending, side, by_value))
        for _, label, count, share in _bars(by_value):
            lines.append(
                f"  {label:13}{count:>12,} {'#' * round(share * _BAR_CHARACTERS)}".rstrip()
            )
        lines.append("")
    return "\n".join(lines)


def chart_svg(ending: str, counts: Counts, metric: str = "depth to mate") -> str:
    parts = []
    for column, (side, by_value) in enumerate(counts.items()):
        x = 10 + column * _COLUMN
        parts.append(element("text", _heading(ending, side, by_value), x=x, y=20, font_size=13))
        for row, (wdl, label, count, share) in enumerate(_bars(by_value)):
            y, width = 30 + row * _ROW, max(1, share * _BAR)
            parts += [
                element("text", label, x=x, y=y + 10, font_size=11),
                element("rect", x=x + 85, y=y, width=width, height=_ROW - 2, fill=_COLOURS[wdl]),
                element("text", f"{count:,}", x=x + 90 + width, y=y + 10, font_size=11),
            ]
    height = 40 + _ROW * max(map(len, counts.values()))
    return document(len(counts) * _COLUMN, height, f"{ending} by {metric}", parts)


def _heading(ending: str, side: str, by_value: Depths) -> str:
    return f"{ending}, {side.title()} to move: {sum(by_value.values()):,} positions"


def _bars(by_value: Depths) -> Iterator[tuple[int, str, int, float]]:
    rows = [(*_label(value), count) for value, count in by_value.items()]
    # Draws can outnumber any one depth a thousandfold, so they do not set the scale.
    longest = max((count for wdl, _, count in rows if wdl), default=1)
    for wdl, label, count in rows:
        yield wdl, label, count, min(1, count / longest)


def _label(value: Value | tuple[int, int]) -> tuple[int, str]:
    if isinstance(value, Value):
        verb = "mates" if value.outcome is Outcome.WIN else "mated"
        label = "draw" if value.plies is None else f"{verb} in {abs(moves_to_mate(value))}"
        return 2 * value.outcome.value, label
    wdl, dtz = value
    return wdl, f"{_WORDS[wdl]} {abs(dtz)}" if dtz else "mated" if wdl else "draw"
