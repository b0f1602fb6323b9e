"""Splits the text of an edge list into rows of fields, in a known dialect.

The work is done a block of lines at a time, so that only one block's strings are alive at once.
Fields are masked, as `spelling` explains.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gamecore.errors import LimitError
from gamecore.graph._formats.comments import Comments
from gamecore.graph._formats.game import LineError, line_at, undirected
from gamecore.graph._formats.spelling import ARROW, has_opener, masked, names_of, unmasked

DELIMITERS = {"tsv": "\t", "semicolons": ";", "bars": "|", "csv": ","}
LIST_DIALECTS = ("arrows", "lists")  # in which every field after the first is a next position
DIALECTS = (*DELIMITERS, "spaces", *LIST_DIALECTS, "tuples")

# Characters in a block. Many rows alive at once would set off full garbage collections, each of
# which visits all the names.
_BLOCK = 1 << 14
_LONGEST_LINE = 10_000_000
_ARROW, _COLON, _LIST_GAP = re.compile(ARROW), re.compile(r":(?!\S)"), re.compile(r"[\s,;]++")
_LABELLED_ARROW = re.compile(r" --?+[^\s>-]++-> ")  # "a -1-> b"
_STRING = r""""(?:[^"\\\n]++|\\.)*+"|(?<![\w\\])'(?:[^'\\\n]++|\\.)*+'"""
# What a tuple holds. A pattern cannot recurse, so the loop allows brackets three deep.
_INSIDE = r"[^()\[\]\n]*+"
for _ in range(3):
    _INSIDE = rf"(?:[^()\[\]\n'\"]++|{_STRING}|'|[(\[]{_INSIDE}[)\]])*+"
_TUPLE = re.compile(rf"\s*+[(\[]({_INSIDE})[)\]][ \t]*+(?:,|(?=\s*+\Z|\n|#|//))(?: *(?:#|//).*)?")


class Block(NamedTuple):
    """Rows of masked fields, with the line of each. Empty lines may be among them."""

    lines: Sequence[int]
    rows: list[list[str]]


def slices(text: str, comments: Comments) -> Iterator[tuple[int, str]]:
    """Yield each block's first line number and its text, with comment lines emptied."""
    start, first = 0, 1
    while start < len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        if end - start > _LONGEST_LINE + _BLOCK:
            raise LimitError(f"a line is longer than the limit of {_LONGEST_LINE:,} characters")
        block = text[start:end]
        yield first, comments.without_lines(block, first)
        start, first = end + 1, first + block.count("\n") + 1


def blocks(text: str, dialect: str, comments: Comments) -> Iterator[Block]:
    """Yield the rows of `text`, a block at a time."""
    if dialect == "tuples":
        yield from _tuples(text, comments)
        return
    # In "a: [b, c]" the brackets mark a list, unless a line opens with a name in brackets.
    bracketed = dialect == "lists" and not re.search(r"(?m)^[ \t]*\[", text)
    for first, block in slices(text, comments):
        delimiter = DELIMITERS.get(dialect)
        if (
            delimiter
            and not comments.has_trailing(block)
            and (rows := _standard_rows(block, delimiter))
        ):
            yield Block(range(first, first + len(rows)), rows)
            continue
        block = comments.without_trailing(masked(block), first, delimiter)
        if '"' in block:
            line = first - 1 + line_at(block, block.index('"'))
            raise LineError(line, "a quote is not closed on this line")
        yield _cut(block, first, dialect, bracketed)


def names_on(line: str, dialect: str) -> list[str]:
    """Return the names that one line would have, or none if it does not fit the dialect."""
    try:
        rows = _cut(masked(line), 1, "csv" if dialect == "tuples" else dialect, False).rows
    except LineError:
        return []
    return names_of(rows[0]) if rows else []


def are_tuples(text: str) -> bool:
    """Whether `text` opens as "(1, 2)" on each line, or as a printed list of them."""
    if _list_span(text):
        return True
    lines = [line for line in text[:_BLOCK].split("\n", 50)[:50] if line.strip()]
    return bool(lines) and all(_TUPLE.fullmatch(line.rstrip()) for line in lines[:-1] or lines)


def _cut(block: str, first: int, dialect: str, bracketed: bool) -> Block:
    """Split a masked block that has no comments."""
    if dialect == "arrows":
        return _arrows(block, first)
    lines = block.split("\n")
    if dialect == "lists":
        rows = [_list(line, number, bracketed) for number, line in enumerate(lines, first)]
    elif dialect == "spaces":
        rows = list(map(str.split, lines))
        if any(mark in block for mark in ",;:-\u2192>"):
            rows = [_spaced_names(row, number) for number, row in enumerate(rows, first)]
    else:
        reader = csv.reader(lines, delimiter=DELIMITERS[dialect], strict=True)
        try:
            rows = list(reader)
        except csv.Error as error:
            raise LineError(first - 1 + reader.line_num, f"broken CSV: {error}") from None
    return Block(range(first, first + len(rows)), rows)


def _standard_rows(block: str, delimiter: str) -> list[list[str]] | None:
    """Return the rows if `csv` can read the unmasked block, which is faster, and else None.

    It cannot if a name in brackets might be cut, a space stands beside a quote, or a quote runs
    over the end of a line.
    """
    if has_opener(block.replace('"', "")):
        field = rf"""(?:"(?:[^"\n]++|"")*+"|[^"'\u201c(\[{{{delimiter}\n]*+)"""
        if not re.fullmatch(rf"{field}(?:[{delimiter}\n]{field})*+", block):
            return None
    if '"' in block and (' "' in block or '" ' in block or block.count('"') % 2):
        return None
    lines = block.split("\n")
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, strict=True))
    except csv.Error:
        return None
    return rows if len(rows) == len(lines) else None


def _spaced_names(row: list[str], line: int) -> list[str]:
    """Return the names among the words of a line, without an arrow or a final "," or ";"."""
    if row and row[-1][-1] in ",;":
        row = " ".join(row).rstrip(",;").split() or row
    if len(row) == 3 and row[1] in ("-", "--"):
        raise undirected(line)
    if len(row) == 3 and _ARROW.fullmatch(row[1]):
        return row[::2]
    if row and row[0][-1] in ",;:":
        raise LineError(line, f"this line separates names with {row[0][-1]!r}, but most use spaces")
    return row


def _arrows(block: str, first: int) -> Block:
    """Read "a -> b", the chain "a -> b -> c" and the list "a -> b, c"."""
    if "-->" in block or "=>" in block or "\u2192" in block:
        block = _ARROW.sub("->", block)
    if label := _LABELLED_ARROW.search(block):
        line = first - 1 + line_at(block, label.start())
        raise LineError(line, "the arrow seems to have a label; leave it out, or quote the name")
    rows = [line.split("->") for line in block.split("\n")]
    if max(map(len, rows)) <= 2 and not any(mark in block for mark in ",;<"):
        return Block(range(first, first + len(rows)), rows)
    lines: list[int] = []
    moves: list[list[str]] = []
    for line, (*chain, last) in enumerate(rows, first):
        for source in chain:
            if source.endswith("<"):
                raise undirected(line)
            if "," in source or ";" in source:
                cause = "a comma or semicolon before an arrow; quote the name, or start a new line"
                raise LineError(line, cause)
        last = last.rstrip().rstrip(",;")
        moves += map(list, pairwise(chain))
        moves.append([chain[-1], *last.split(",")] if chain else [last])
        lines += [line] * max(1, len(chain))
    return Block(lines, moves)


def _list(content: str, line: int, bracketed: bool) -> list[str]:
    """Read "a: b c", "a: b, c" and, unless brackets belong to the names, "a: [b, c]"."""
    source, *rest = _COLON.split(content)
    if len(rest) > 1:
        raise LineError(line, "expected one colon, as in 'a: b c'")
    if not rest:
        return [source]
    targets = rest[0].strip()
    if bracketed and targets[:1] == "[" and targets[-1] == "]":
        targets = masked(unmasked(targets[1:-1]))
    return [source, *(targets.split(",") if "," in targets else _LIST_GAP.split(targets))]


def _list_span(text: str) -> tuple[int, int] | None:
    """Return the offsets of what lies inside the brackets, if `text` is one list of tuples."""
    opening = re.match(r"\s*+[\[({](?=\s*+[(\[])", text)
    if opening and text.rstrip()[-1] in "])}":
        start = at = opening.end()
        end = len(text.rstrip()) - 1
        while at < start + _BLOCK and (item := _TUPLE.match(text, at, end)):
            at = item.end()
        if at >= start + _BLOCK or not text[at:end].strip():
            return start, end
    return None


def _tuples(text: str, comments: Comments) -> Iterator[Block]:
    text = comments.without_lines(text, 1)
    at, end = _list_span(text) or (0, len(text))
    line = line_at(text, at)
    while True:
        lines, items, stop = [], [], at + _BLOCK
        while at < stop and (item := _TUPLE.match(text, at, end)):
            line += item[0].count("\n")
            lines.append(line)
            items.append(item[1])
            at = item.end()
        if not items:
            break
        inner = _ARROW.sub(",", masked("\n".join(items))).split("\n")
        yield Block(lines, [x.split(",") if "," in x else _LIST_GAP.split(x) for x in inner])
    if rest := text[at:end].lstrip():
        raise LineError(line_at(text, end - len(rest)), "expected a pair such as (1, 2)")
