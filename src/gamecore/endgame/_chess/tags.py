"""PGN's tag pairs, for the reader of games and the reader of positions."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

# A value may go on in the next line, unless that line opens another tag.
TAG = re.compile(r'\s*\[\s*([A-Za-z0-9][A-Za-z0-9_+#=:-]*)\s*"((?:.|\n(?!\s*\[))*?)"\s*\]')
_WHOLE_TAGS = re.compile(f"(?:{TAG.pattern})*")
_MOST_LINES = 4  # of one tag: a line for each of its tokens

# Variants that differ from chess only in the start, in castling or in the time control. Any
# other name is refused, since many real variants have FENs and moves that are legal in chess.
_CHESS_960 = re.compile(r"960|d?frc|(?:double)?fischerr?andom(?:960)?|freestyle|wild(?:fr|22)")
_ORDINARY = re.compile(
    r"|standard|normal|classic(?:al)?|orthodox|illegal|(?:from|custom)position|setup|thematic"
    r"|odds|handicap|shuffle|nocastl(?:e|ing)|wildcastle|wild(?:[0-8]|8a)"
    r"|bullet|lightning|blitz|rapid|untimed|correspondence|blindfold"
)


def with_whole_tags(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines with their numbers from 1, joining those over which a tag is spread."""
    numbered, ahead = enumerate(lines, 1), deque[tuple[int, str]]()
    while first := ahead.popleft() if ahead else next(numbered, None):
        number, line = first
        while not line.endswith('"]\n') and (start := _open_tag(line)) is not None:
            ahead += islice(numbered, _MOST_LINES - 1 - len(ahead))
            tag = TAG.match("".join([line, *(text for _, text in ahead)]), start)
            if tag is None or line.count("\n") > _MOST_LINES:
                break
            while len(line) < tag.end():
                line += ahead.popleft()[1]
        yield number, line


def variant_fault(variant: str) -> str:
    """Return why the tables cannot judge a game with this Variant tag, or "" if they can."""
    if is_chess_960(variant) or _ORDINARY.fullmatch(_bare(variant)):
        return ""
    return f"the tables are for chess, not for the variant {variant[:20]}"


def is_chess_960(variant: str) -> bool:
    return _CHESS_960.fullmatch(_bare(variant)) is not None


def _bare(variant: str) -> str:
    return re.sub(r"chess|[\W_]", "", variant.lower())


def _open_tag(line: str) -> int | None:
    """Return where a line of tags opens one that it does not close."""
    if not line.lstrip().startswith("["):
        return None
    end = whole.end() if (whole := _WHOLE_TAGS.match(line)) else 0
    return end if line[end:].lstrip().startswith("[") else None
