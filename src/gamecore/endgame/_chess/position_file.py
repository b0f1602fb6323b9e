"""Finds the positions in a file of FEN or EPD lines, in CSV, or in the FEN tags of PGN."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, product
from typing import NamedTuple
from urllib.parse import unquote_plus

from gamecore._reading import read_lines
from gamecore.endgame._chess.position import Position
from gamecore.endgame._chess.tags import variant_fault, with_whole_tags
from gamecore.errors import InputError

_LONGEST_FEN = 100_000
_LONGEST_LINE = 16 << 20  # a longer one ends the reading
_MOST_TITLES = 10
# Word processors replace hyphens and quotes, and web pages add invisible characters.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u200b\ufeff"),
    }
)
_PLACEMENT = r"(?:[1-8KQRBNPkqrbnp]{1,8}/){7}[1-8KQRBNPkqrbnp]{1,8}"
_STARTS_AS_FEN = re.compile(_PLACEMENT).match
_FEN_CELL = re.compile(_PLACEMENT + r"[\s_]+[wb](?:[\s_]+[\w-]+){0,4}").fullmatch
_ADDRESS = re.compile(rf"(?:https?://|www\.|lichess\.)\S*?[/=]({_PLACEMENT}[^?&#]*).*")
_WRAPPED = re.compile(r"""(?:\[FEN\s+)?(["'])(.*)\1\s*\]?""")
_TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^"\\]|\\.)*+)"\s*\]')
_MOVE_TEXT = re.compile(r"\d+\.|\*|1-0|0-1|1/2-|\{").match
_STRING = r'"((?:[^"\\]|\\.)*+)"?'
_ID = re.compile(rf"{_STRING}|[;\s]id\s+(?:{_STRING}|([^;\s]+))")
_ESCAPE = re.compile(r'\\(["\\])')
_COUNTER = re.compile(r"\b(?:hmvc|fmvn)\b", re.IGNORECASE).search
_CLOCK_HEADING = re.compile(r"hmvc|half.?move.?clock|rule.?50").fullmatch
_HAS_CLOCK = re.compile(r"(?:\S+\s+){4}\d|.*\bhmvc\b", re.IGNORECASE).match
_COLUMN_NAMES = ("fen", "epd")

Lines = Iterator[tuple[int, str]]


class Entry(NamedTuple):
    line_number: int
    text: str
    fault: str = ""

    @property
    def id(self) -> str | None:
        """EPD's name for the position."""
        names = (
            _ESCAPE.sub(r"\1", found[2] or found[3] or "") for found in _ID.finditer(self.text)
        )
        return next(filter(None, names), None)

    def position(self) -> Position:
        if self.fault:
            raise InputError(self.fault)
        return Position.parse(self.text)


def read_positions(path: str, encoding: str | None = None) -> Iterator[Entry]:
    """Each position, or line that should have been one. The first lines show the format."""
    lines = _without_titles(_lines(path, encoding))
    fen_tag: list[tuple[int, str]] = []  # held until the next line shows whether this is PGN
    for number, line in chain(lines, [(0, "#")]):
        tag = _TAG.match(line)
        if (tag and tag[1] != "FEN") or (fen_tag and _MOVE_TEXT(line)):
            yield from _pgn_entries(chain(fen_tag, [(number, line)], lines))
            return
        if text := tidy(line):
            yield from (Entry(at, tidy(held)) for at, held in fen_tag)
            fen_tag = [(number, line)] if tag else []
        if column := _fen_column(line):
            yield from _csv_entries(lines, *column)
        elif text and not tag and not text.startswith("#"):
            yield Entry(number, _only_fen_cell(line) or text)


def tidy(line: str) -> str:
    """Return the position without the quotes, commas, PGN tag or web address around it."""
    line = line.translate(_PLAIN).strip().rstrip(",;\t ")
    if line.endswith(('"', "'", "]")) and (wrapped := _WRAPPED.fullmatch(line)):
        line = wrapped[2].replace('""', '"')
    if line.startswith(("http", "www.", "lichess.")) and (
        address := _ADDRESS.fullmatch(unquote_plus(line))
    ):
        line = address[1]
    first, space, rest = line.partition(" ")
    return first.replace("_", " ") + space + rest


def _lines(path: str, encoding: str | None) -> Lines:
    for number, line in with_whole_tags(read_lines(path, _LONGEST_LINE, encoding)):
        if len(line) > _LONGEST_FEN + 1:
            yield number, line[0].ljust(_LONGEST_FEN + 1, "?")  # refused, unless it is a comment
        elif not line.startswith("```"):
            yield number, line.translate(_PLAIN).replace("\n", " ").strip(" ")


def _without_titles(lines: Lines) -> Lines:
    """Spreadsheets often have some rows above the header."""
    top = list(islice(lines, _MOST_TITLES + 1))
    for at, (_, line) in enumerate(top):
        if _fen_column(line):
            return chain(top[at:], lines)
        if re.search(r"/[\dKQRBNPkqrbnp]+/[\dKQRBNPkqrbnp]+/", line):
            break
    return chain(top, lines)


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _fen_column(line: str) -> tuple[str, int, list[int]] | None:
    """If this is a table's header, return its delimiter, FEN column and columns of clocks."""
    if line.count("/") < 7 and not line.startswith("# "):
        for name, delimiter in product(_COLUMN_NAMES, ",;\t"):
            if name in line.lower() and name in (names := _cells(line.lower(), delimiter)):
                clocks = [at for at, heading in enumerate(names) if _CLOCK_HEADING(heading)]
                return delimiter, names.index(name), clocks
    return None


def _only_fen_cell(line: str) -> str | None:
    """In a row without a header. After a FEN, a tab or a semicolon means something else."""
    for delimiter in "," if _STARTS_AS_FEN(line.lstrip()) else ",;\t":
        if delimiter in line:
            fens = list(filter(_FEN_CELL, _cells(line, delimiter)))
            # An EPD operand may hold a comma too, and the operations after it still count.
            if len(fens) == 1 and not _has_operations(line.replace(fens[0], "")):
                return tidy(fens[0])
    return None


def _has_operations(text: str) -> bool:
    return bool(_COUNTER(text) or re.search(r"; +id ", text))


def _csv_entries(lines: Lines, delimiter: str, column: int, clocks: list[int]) -> Iterator[Entry]:
    number = 0

    def texts() -> Iterator[str]:
        nonlocal number
        for number, line in lines:  # noqa: B007
            yield line + "\n"

    try:
        for row in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            text = tidy("".join(row[column : column + 1]))
            clock = "".join(row[at] for at in clocks if at < len(row))
            if any("\n" in cell and re.search(_PLACEMENT, cell) for cell in row):
                yield Entry(number, "", "an open quote has swallowed the positions up to here")
            elif _STARTS_AS_FEN(text) and " " not in text and sum(map(bool, row)) > 1:
                yield Entry(number, "", "its FEN column lacks the side to move")
            elif text.lower() in _COLUMN_NAMES:
                continue  # the header again, as in joined files
            elif _COUNTER(" ".join(row[column + 1 :])) and not _COUNTER(text):
                yield Entry(number, "", "its hmvc or fmvn is outside the position's column")
            elif clock.strip("0 ") and not _HAS_CLOCK(text):
                yield Entry(number, "", "its halfmove clock is outside the position's column")
            elif any(map(str.strip, row)) and (text or row[0][:1] != "#"):
                yield Entry(number, text, "" if text else "its FEN column is empty")
    except csv.Error as error:
        yield Entry(number, "", f"broken CSV, so the rest is not read: {error}")


def _pgn_entries(lines: Lines) -> Iterator[Entry]:
    entry, variant = None, ""
    for number, line in chain(lines, [(0, "")]):
        tags = dict(_TAG.findall(line)) if line.lstrip().startswith("[") else {}
        if entry and ("FEN" in tags or not tags):
            yield entry._replace(fault=variant_fault(variant))
            entry = None
        variant = tags.get("Variant", variant) if tags else ""
        if "FEN" in tags or line.startswith("[FEN"):
            entry = Entry(number, tidy(tags.get("FEN", line)))
