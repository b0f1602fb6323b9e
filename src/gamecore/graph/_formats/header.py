"""Finds where the moves of delimited text start, and which columns hold them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from gamecore._checks import brief
from gamecore.graph._formats.game import LineError
from gamecore.graph._formats.spelling import NUMBER

_MOST_TITLE_ROWS = 20
# The words of a header, in English and Romanian, as `_letters` leaves them. A filler may stand
# beside one, as in "source_node" or "to id".
_FILLER = r"(?:node|vertex|position|state|id|name|nod|pozitie|pozitia)*"
# "source" and "from" hardly ever name a position, whereas "start" or "u" may.
_CERTAIN_SOURCE = re.compile(f"{_FILLER}(?:source|from|src|sursa|dela){_FILLER}")
_SOURCE = re.compile(
    f"{_CERTAIN_SOURCE.pattern}|{_FILLER}(?:start|origin|parent|tail|din|u){_FILLER}"
)
_TARGET = re.compile(
    f"{_FILLER}(?:target|to|dst|dest|destination|end|child|head|next|tinta|destinati[ae]|la|in|v)"
    f"{_FILLER}"
)
HEADER_OR_MOVE = "this may be a header or a move; give --header or --no-header"


class Row(NamedTuple):
    """The names on one line of the file."""

    line: int
    names: list[str]


class Header(NamedTuple):
    """What lies above the moves. `columns` are the source's and the target's, if it names them."""

    titles: list[Row]
    row: Row | None = None
    columns: tuple[int, int] | None = None
    needs_numbers: bool = False  # words that are a header only if every position is a number

    @property
    def last_line(self) -> int:
        return self.row.line if self.row else self.titles[-1].line if self.titles else 0

    def remarks(self, given: bool) -> list[tuple[int, str]]:
        """Return the notes on what was skipped, by line. `given` says that --header was."""
        remarks = [(row.line, f"{shown(row)} is skipped as a title") for row in self.titles]
        if self.row and self.columns and self.columns[0] > self.columns[1]:
            source, target = (brief(self.row.names[column]) for column in self.columns)
            remarks.append((self.row.line, f"moves lead leftwards, from {source} to {target}"))
        elif self.row and not given and not (self.columns and _is_certain(self.row, self.columns)):
            remark = f"{shown(self.row)} is skipped as a header; --no-header makes it a move"
            remarks.append((self.row.line, remark))
        return remarks


def shown(row: Row) -> str:
    return brief(" ".join(row.names).strip())


def names_targets(name: str) -> bool:
    """Whether `name` could head a column of next positions, as "to" or "to2" does."""
    return bool(_TARGET.fullmatch(_letters(name).rstrip("0123456789")))


def named_columns(names: list[str]) -> tuple[int, int] | None:
    """Return the source's and the target's column, if `names` could be a header that has both."""
    plain = [_letters(name) for name in names[:100]]
    sources = [column for column, name in enumerate(plain) if _SOURCE.fullmatch(name)]
    # "to1" is a column beside "from", but "v1" and "end1" are positions beside "u" and "start".
    numbered = bool(sources and _CERTAIN_SOURCE.fullmatch(plain[sources[0]]))
    targets = [
        column
        for column, name in enumerate(plain)
        if _TARGET.fullmatch(name) or (numbered and names_targets(name))
    ]
    return (sources[0], targets[0]) if sources and targets else None


def has_header_words(row: Row) -> bool:
    return bool((columns := named_columns(row.names)) and _is_certain(row, columns))


def find_header(rows: list[Row], given: bool | None, recurs: Callable[[Row, str], bool]) -> Header:
    """Find the header among `rows`, which open the file, and the titles above it.

    `given` is True for --header, False for --no-header, and None if the file must tell. `recurs`
    says whether a name of a row is used in a different row. That marks it as a position, since the
    words of a title or a header occur once.
    """
    if given is False or not rows:
        return Header([])
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if (columns := named_columns(row.names)) is None:
            continue
        above, body = rows[:index], rows[index + 1 :]
        sure = _is_certain(row, columns)
        are_titles = not any(recurs(title, name) for title in above for name in _endpoints(title))
        used = any(recurs(row, row.names[column]) for column in columns)
        # "u v" is a usual header above numbers, but among other names it may well be a move.
        letters = all(len(row.names[column]) == 1 for column in columns) and not _are_numbers(body)
        if given:
            if not above or sure or (are_titles and not letters and not used):
                return Header(above, row, columns)
        elif sure:
            if used or not are_titles or (above and not body):
                raise LineError(row.line, HEADER_OR_MOVE)
            return Header(above, row, columns)
        elif body and are_titles and not used:
            below_pairs = any(_may_be_move(title, row) for title in above) and not _are_numbers(
                body
            )
            among_letters = letters and any(
                len(n) == 1 for other in body for n in _endpoints(other)
            )
            # Skipping a row that nothing else mentions changes no value; picking columns does.
            # A row that opens with a blank or with "id" is no move, so its columns can be trusted.
            harmless = columns == (0, 1) or re.fullmatch(_FILLER, _letters(row.names[0]))
            if harmless and not below_pairs:
                return Header(above, row, columns)
            # Single letters in the midst of other moves between letters are just a move.
            if not (below_pairs and among_letters):
                raise LineError(row.line, HEADER_OR_MOVE)
    return Header([], rows[0]) if given else words_above_numbers(rows)


def words_above_numbers(rows: list[Row]) -> Header:
    """Return as a header any words, each used once, above rows that hold only numbers."""
    first = next(
        (i for i, row in enumerate(rows) if any(map(NUMBER.fullmatch, _endpoints(row)))), 0
    )
    if not 0 < first <= _MOST_TITLE_ROWS or not _are_numbers(rows[first:]):
        return Header([])
    if (
        max(Counter(name for row in rows[:first] for name in _endpoints(row)).values(), default=1)
        > 1
    ):
        return Header([])
    return Header(rows[: first - 1], rows[first - 1], needs_numbers=True)


def _endpoints(row: Row) -> list[str]:
    """Return the names that would be the source and the target, if the row were a move."""
    return list(filter(None, row.names[:2]))


def _may_be_move(row: Row, below: Row) -> bool:
    """Whether a row is two names. A capital that the next words lack marks a title: "My game"."""
    if len(ends := _endpoints(row)) != 2:
        return False
    capital = len(ends[0]) > 1 and ends[0].istitle()
    return not (capital and (ends[1].islower() or below.names[0].islower()))


def _are_numbers(rows: list[Row]) -> bool:
    return all(NUMBER.fullmatch(name) for row in rows for name in _endpoints(row))


def _is_certain(row: Row, columns: tuple[int, int]) -> bool:
    return bool(_CERTAIN_SOURCE.fullmatch(_letters(row.names[columns[0]])))


def _letters(name: str) -> str:
    """Return `name` in lower case, without accents, spaces and punctuation.

    A single letter keeps its marks, because u' is another name than u.
    """
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFD", name.lower()))
    return name.lower() if len(plain) == 1 else plain
