"""Finds the positions in a file of FEN or EPD lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gamecore._reading import read_text

MOST_BYTES = 256 << 20
# Word processors replace hyphens and quotes, and web pages add invisible characters.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u200b\ufeff"),
    }
)
_WRAPPED = re.compile(r"""(?:\[FEN\s+)?(["'])(.*)\1\s*\]?""")


def read_positions(path: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither empty nor a comment, with its number."""
    text = read_text(path, MOST_BYTES)
    for number, line in enumerate(re.finditer(r".*\n?", text), 1):
        if (position := tidy(line[0])) and not position.startswith("#"):
            yield number, position


def tidy(line: str) -> str:
    """The position, without the quotes, commas or PGN tag that it was saved in."""
    line = line.translate(_PLAIN).strip().rstrip(",;\t ")
    wrapped = _WRAPPED.fullmatch(line) if line.endswith(('"', "'", "]")) else None
    return wrapped[2].replace('""', '"') if wrapped else line
