"""A table's counts by depth as a bar chart, in text and as a picture."""

from collections.abc import Iterator, Mapping

from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.value import Outcome, Value

Counts = Mapping[str, Mapping[Value, int]]  # by the side to move

_BAR_CHARACTERS = 50
_COLUMN, _ROW, _BAR = 420, 14, 220
_COLOURS = {Outcome.WIN: "#2e7d32", Outcome.DRAW: "#888", Outcome.LOSS: "#c62828"}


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


def chart_svg(ending: str, counts: Counts) -> str:
    from gamecore._svg import document, element

    parts = []
    for column, (side, by_value) in enumerate(counts.items()):
        x = 10 + column * _COLUMN
        parts.append(element("text", _heading(ending, side, by_value), x=x, y=20, font_size=13))
        for row, (outcome, label, count, share) in enumerate(_bars(by_value)):
            y, width = 30 + row * _ROW, max(1, share * _BAR)
            parts += [
                element("text", label, x=x, y=y + 10, font_size=11),
                element(
                    "rect", x=x + 85, y=y, width=width, height=_ROW - 2, fill=_COLOURS[outcome]
                ),
                element("text", f"{count:,}", x=x + 90 + width, y=y + 10, font_size=11),
            ]
    height = 40 + _ROW * max(map(len, counts.values()))
    return document(len(counts) * _COLUMN, height, f"{ending} by depth to mate", parts)


def _heading(ending: str, side: str, by_value: Mapping[Value, int]) -> str:
    return f"{ending}, {side.title()} to move: {sum(by_value.values()):,} positions"


def _bars(by_value: Mapping[Value, int]) -> Iterator[tuple[Outcome, str, int, float]]:
    # Draws can outnumber any one depth a thousandfold, so they do not set the scale.
    longest = max((n for value, n in by_value.items() if value.plies is not None), default=1)
    for value, count in by_value.items():
        verb = "mates" if value.outcome is Outcome.WIN else "mated"
        label = "draw" if value.plies is None else f"{verb} in {abs(moves_to_mate(value))}"
        yield value.outcome, label, count, min(1, count / longest)
