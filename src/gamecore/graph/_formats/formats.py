"""Decides a file's format, and solves what that format's parser reads."""

import re
from collections.abc import Callable

import numpy as np

from gamecore._checks import brief
from gamecore._reading import display_name, read_text
from gamecore.errors import InputError, LimitError
from gamecore.graph._formats import dot, json_forms, libraries, text
from gamecore.graph._formats.game import LineError, Options, ParsedGame, line_at
from gamecore.graph._formats.lines import DIALECTS
from gamecore.graph._formats.spelling import lookalikes, visible
from gamecore.graph._nodes.digraph import OPEN, Digraph
from gamecore.graph._nodes.index import ObjectIndex
from gamecore.graph._values.solution import Solution, solve_graph

MAX_FILE_BYTES = 100_000_000

_PARSERS: dict[str, Callable[[str, Options], ParsedGame]] = {
    **dict.fromkeys(DIALECTS, text.read),
    "dot": dot.read,
    "json": json_forms.read,
    "mtx": libraries.read_matrix_market,
    "graphml": libraries.read_graphml,
    "gml": libraries.read_gml,
}
FORMATS = tuple(_PARSERS)

# Any run of blank space and comments. The quantifiers in this package are possessive (*+, ++)
# wherever they can be, so that a long line cannot make a pattern backtrack for ever.
_COMMENTS = r"(?:\s++|(?:#|%|//|```).*+|/\*(?s:.*?)\*/)*+"
# How a file of each format opens. Some have no parser, and are listed so that they are refused by
# name and not misread as an edge list.
_OPENINGS = {
    "mtx": r"\s*+%+MatrixMarket",
    "dot": _COMMENTS.join(
        ["", r"(?:strict\b)?", r'(?:di)?graph\b(?:\s*"[^"]*+"|\s+\w+)?[^{\n]*+', "{"]
    ),
    "json": r"\s*+\[\s*+\[(?!\s*+')|" + _COMMENTS + r'(?:\[\s*\{|\{\s*+(?:"|[^{}\n]*?:\s*+[\[({]))',
    "graphml": r"(?:\s++|<\?.*?\?>|<!(?s:--.*?--)>|<!DOCTYPE[^>]*+>)*+<graphml\b",
    "gml": _COMMENTS + r"(?:(?:Creator|Version)\b.*+\s++)*+graph\s*+\[(?:\s|\w+\s)",
    "XML other than GraphML": r"\s*+<(?:\?xml|!DOCTYPE|gexf\b|svg\b|html\b)",
    "Pajek": _COMMENTS + r"(?:\*network\b.*+\s++)?\*(?:vertices\s+\d|(?:arcs|edges)(?:list)?\s*\n)",
    "DIMACS": r"(?:c\b.*+\s++)*+p +[a-z]+ +\d+ +\d+\s+[acen] ",
    "Trivial Graph Format": r"(?:\d++ [^\W\d].*+\n)++#\n\d+ \d+\s",
    "A program": _COMMENTS + r"\w+ *= *[\[({]\s*+[\[({'\"]",
}


def solve_file(path: str, misere: bool, options: Options) -> tuple[Solution[str], list[str]]:
    """Return the solved game, and notes on whatever was not taken at face value."""
    name = display_name(path)
    content = read_text(path, MAX_FILE_BYTES, options.encoding)
    try:
        game = read_game(content, options)
    except LineError as error:
        raise InputError(f"{name}:{error}") from None
    except LimitError as error:
        raise LimitError(f"{name}: {error}") from None
    del content  # The solver needs its memory.
    notes = [f"{name}:{line}: note: {remark}" for line, remark in sorted(game.notes)]
    if not options.literal and (pair := lookalikes(game.names.positions)):
        notes.append(f"{name}: note: {' and '.join(map(brief, pair))} are taken as two positions")
    graph = Digraph(game.take_moves(), np.full(len(game.names.positions), OPEN, np.int8))
    return solve_graph(graph, ObjectIndex(game.names), misere), notes


def read_game(content: str, options: Options) -> ParsedGame:
    """Parse `content` in the format that `options` gives, or that its opening shows."""
    if "\0" in content:
        raise text.not_text(line_at(content, content.index("\0")))
    if content.startswith("```") and content.rstrip().endswith("\n```"):  # pasted from Markdown
        content = content[content.index("\n") : content.rindex("\n```")]
    format = options.format or _format_of(content)
    # The other formats can spell any name exactly, so their text is left as it is.
    if format in (None, "mtx", *DIALECTS):
        content = visible(content)
        format = format or _format_of(content)  # A colour code may have hidden the opening.
    game = _PARSERS[format](content, options) if format else text.read(content, options)
    if not game.pairs:
        raise LineError(1, "no moves; expected lines such as 'a b' or 'a,b'")
    return game


def _format_of(content: str) -> str | None:
    """Return the format that the opening shows, or None for a plain edge list."""
    for format, opening in _OPENINGS.items():
        if re.match(opening, content, re.IGNORECASE):
            if format not in _PARSERS:
                raise LineError(1, f"{format} cannot be read; save the moves as CSV, DOT or JSON")
            return format
    return None
