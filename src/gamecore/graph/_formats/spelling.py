"""How names are written: quotes, brackets, and spellings that may mean one position.

A separator inside quotes or brackets is part of the name, as in "New York" or (1, 2). `masked`
replaces such separators by control characters, which no text file holds. A whole block of lines can
then be cut by `str.split` or `csv`, with no loop in Python over its characters, and `names_of`
restores the names afterwards.
"""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from gamecore.graph._formats.game import ParsedGame
from gamecore.graph._nodes.walk import Numbering

ARROW = r"-{1,3}>|=>|\u2192"
NUMBER = re.compile(r"[-+]?+[0-9]++(?:[.,][0-9]*+)?+(?:[eE][-+]?+[0-9]++)?+")
# Text in quotes or brackets. An apostrophe opens a quote only at the start of a field, so that
# Sant'Anna is a plain name. Round and square brackets may be nested two deep.
_ENCLOSED = re.compile(
    r"""( "(?:[^"\n]++|"")*+" | \u201c[^\u201c\u201d\n]*+\u201d
    | '(?<![^\s,;|:>(\[]')[^'\n]*+'(?![^\s,;|:)\]-]) | \{[^{}\n]*+\}
    | \((?:[^()\n]++|\([^()\n]*+\))*+\) | \[(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+\] )""",
    re.VERBOSE,
)
# Each separator and the control character that stands for it in masked text.
_SEPARATORS, _PLACEHOLDERS = "\"'\u201c\u201d \t,;|:>\u2192", "\1\2\3\4\5\6\7\10\16\17\20\21"
_MASK, _UNMASK = (
    str.maketrans(_SEPARATORS, _PLACEHOLDERS),
    str.maketrans(_PLACEHOLDERS, _SEPARATORS),
)
_QUOTES = ("\1\1", "\2\2", "\3\4")  # masked: double, single and curly
_OPENERS = "\"'\u201c([{"
_OPENER, _GAP = re.compile(f"[{re.escape(_OPENERS)}]"), re.compile(rf"[\s,;]++|{ARROW}")
_BATCH = 1 << 14


def visible(text: str) -> str:
    """Return `text` without the differences that do not show on a screen.

    These are zero-width and no-break spaces, a terminal's colour codes, and the two ways in which
    Unicode can store an accent.
    """
    if text.isascii() and "\x1b" not in text:
        return text
    text = re.sub("[\u200b\ufeff]|\x1b\\[[0-9;]*m", "", text.replace("\u00a0", " "))
    return unicodedata.normalize("NFC", text)


def has_opener(text: str) -> bool:
    """Whether `text` has an opening quote or bracket."""
    # A pattern is faster on one name, and a search for each character on a block.
    return bool(_OPENER.search(text)) if len(text) < 99 else any(map(text.__contains__, _OPENERS))


def masked(text: str) -> str:
    """Return `text` with placeholders for the separators inside quotes and brackets."""
    if not has_opener(text):
        return text
    parts = _ENCLOSED.split(text)
    if len(parts) > 1:
        parts[1::2] = "\n".join(parts[1::2]).translate(_MASK).split("\n")
    return "".join(parts)


def unmasked(text: str) -> str:
    return text.translate(_UNMASK)


def names_of(fields: list[str], trim: bool = True) -> list[str]:
    """Return the names in masked fields, without their quotes or the spaces outside those."""
    names = list(map(str.strip, fields)) if trim else fields
    joined = "\n".join(names)
    if not any(placeholder in joined for placeholder in _PLACEHOLDERS):
        return names
    if any(quotes[0] in joined for quotes in _QUOTES):
        joined = "\n".join(
            bare[1:-1].replace("\1\1", "\1") if bare[:1] + bare[1:][-1:] in _QUOTES else name
            for name, bare in zip(names, map(str.strip, names), strict=True)
        )
    return unmasked(joined).split("\n")


def pieces(name: str) -> list[str]:
    """Return what `name` would fall into at spaces, commas, semicolons and arrows."""
    if not has_opener(name):
        return _GAP.split(name.strip())
    return names_of(_GAP.split(masked(name.strip())))


def merge_whole_numbers(game: ParsedGame) -> None:
    """If every name is a whole number, make 1.0 and 1 the same position.

    pandas writes a column of integers as floats once it has an empty cell.
    """
    names, found = game.names.positions, False
    for batch in _batches(names):
        if not re.fullmatch(r"(?:-?[0-9]++(?:\.0)?+\0)++", batch):
            return
        found = found or "." in batch
    if found:
        game.names = Numbering()
        numbers = game.numbers([name.removesuffix(".0") for name in names])
        game.set_moves(np.array(numbers, np.int32)[game.moves])


def lookalikes(names: list[str]) -> tuple[str, str] | None:
    """Return two names that may be one position typed in two ways, if there are any."""
    if all(_plain(batch) == batch for batch in _batches(names)):
        return None
    # Only hashes are kept, because a second table of a million names would double the memory.
    plain = (name for batch in _batches(names) for name in _plain(batch).split("\0")[:-1])
    hashes = np.fromiter(map(hash, plain), np.int64)
    repeats = np.flatnonzero(np.diff(np.sort(hashes)) == 0)
    if not len(repeats) or len(hashes) != len(names):
        return None
    # Of the pairs with equal hashes, report the one that the file completes first.
    order = hashes.argsort(kind="stable")
    first = repeats[order[repeats + 1].argmin()]
    return names[order[first]], names[order[first + 1]]


def _batches(names: list[str]) -> Iterator[str]:
    """Yield many names in one string, each ended by a zero, so that one call handles them all."""
    return ("\0".join(names[at : at + _BATCH]) + "\0" for at in range(0, len(names), _BATCH))


def _plain(batch: str) -> str:
    """Remove case, spaces, backticks, a final "." or "!", and thousands separators."""
    plain = unicodedata.normalize("NFKC", batch).casefold().replace(" ", "").replace("`", "")
    plain = plain.replace(".\0", "\0").replace("!\0", "\0")
    if "," not in plain and "." not in plain:
        return plain
    thousands = r"\0[0-9]{1,3}(?:[,.][0-9]{3})+(?=\0)"
    return re.sub(thousands, lambda number: re.sub("[,.]", "", number[0]), "\0" + plain)[1:]
