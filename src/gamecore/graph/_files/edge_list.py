"""Reads a game from an edge list, as people save it. What is ambiguous is refused."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Set
from itertools import takewhile
from typing import Literal

import numpy as np

from gamecore._checks import brief
from gamecore._reading import display_name, read_text
from gamecore.errors import InputError
from gamecore.graph._core.digraph import OPEN, Digraph
from gamecore.graph._core.names import ObjectNames
from gamecore.graph._core.walk import Numbering
from gamecore.graph._files.edge_rows import Fault, Row, cut_rows, pieces
from gamecore.graph._solution import Solution

RowKind = Literal["edges", "lists"]

MAX_FILE_BYTES = 100_000_000
_MOST_TITLE_ROWS = 20
_NOISE = r"(?:node|vertex|position|state|id|name|nod|pozitie|pozitia)*"
_SOURCE = re.compile(
    f"{_NOISE}(?:source|from|src|start|origin|parent|tail|sursa|dela|din|u){_NOISE}"
)
_TARGET = re.compile(
    f"{_NOISE}(?:target|to|dst|dest|destination|end|child|head|next|tinta|destinati[ae]|la|in|v){_NOISE}"
)
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]+)?")
_FIRST_PAIR = re.compile(
    r"(?:#[\t -~]*\n)*(?P<source>\w+)(?P<gap>[ ,\t])(?P<target>\w+)(?=\n\d)", re.ASCII
)
_MISSING = {"na", "n/a", "nan", "null", "none", "#n/a", "<na>", "-", "\u2013", "\u2014", "\u2205"}


def solve_file(
    path: str, misere: bool = False, header: bool | None = None, kind: RowKind | None = None
) -> Solution[str]:
    try:
        positions, edges = parse_edges(read_text(path, MAX_FILE_BYTES), header, kind)
    except Fault as fault:
        raise InputError(f"{display_name(path)}:{fault}") from None
    sources, targets = np.array(edges, np.int32).reshape(-1, 2).T.copy()
    graph = Digraph((sources, targets), np.full(len(positions), OPEN, np.int8))
    return Solution(graph, ObjectNames(Numbering(positions)), misere)


def parse_edges(
    text: str, header: bool | None = None, kind: RowKind | None = None
) -> tuple[list[str], list[int]]:
    """The names in order of appearance, and the source and target number of each edge in turn."""
    if (names := _numbered_edges(text, header)) is not None:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        return list(numbers), list(map(numbers.__getitem__, names))
    rows = cut_rows(clean_name(text))
    if header is not False:
        rows = _below_header(rows, bool(header), kind)
    for row in rows:
        while len(row.names) > 1 and not row.names[-1] and (len(row.names) > 2 or row.is_list):
            row.names.pop()
    if kind != "lists":
        rows = _without_extra_columns(rows, kind)
    rows = _as_whole_numbers(rows)
    nodes: dict[str, int] = {}
    edges: list[int] = []
    for line, (name, *targets), _ in rows:
        if not name:
            raise Fault(line, "the position that the move starts from is missing")
        source = nodes.setdefault(name, len(nodes))
        for target in filter(None, targets):
            edges += source, nodes.setdefault(target, len(nodes))
    if not edges:
        raise Fault(rows[0].line if rows else 1, "no moves; expected lines such as 'a b' or 'a,b'")
    _refuse_stray_lines(rows)
    _refuse_false_ends(rows, nodes.keys())
    return list(nodes), edges


def _numbered_edges(text: str, header: bool | None) -> list[str] | None:
    """A short cut for the form that large files take: all the numbers, or None for other files."""
    if (form := _FIRST_PAIR.match(text)) is None:
        return None
    body = text[form.end() :].rstrip("\n")
    if re.search(rf"\n(?![0-9]+{form['gap']}[0-9]+$)", body, re.MULTILINE):
        return None
    first, names = [form["source"], form["target"]], body.replace(",", " ").split()
    if header or (header is None and _named_columns(first) == (0, 1)):
        return names if _named_columns(first) in (None, (0, 1)) else None
    may_be_counts = header is None and first[1].lstrip("0") == str(len(names) // 2)
    return first + names if "".join(first).isdigit() and not may_be_counts else None


def clean_name(text: str) -> str:
    """Without the differences that do not show on a screen."""
    visible = re.sub("[\u200b\ufeff]|\x1b\\[[0-9;]*m", "", text.replace("\u00a0", " "))
    return unicodedata.normalize("NFC", visible)


def lookalikes(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names that may be one position, typed in two ways."""
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().replace(" ", "").removesuffix(".")
        if re.fullmatch(r"[0-9]{1,3}([,.][0-9]{3})+", plain):
            plain = re.sub("[,.]", "", plain)
        if seen.setdefault(plain, name) != name:
            return seen[plain], name
    return None


def _below_header(rows: list[Row], required: bool, kind: RowKind | None) -> list[Row]:
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        columns = _named_columns(row.names)
        if columns is None:
            continue
        body = [later for later in rows[index + 1 :] if later.names != row.names]
        titles = {row.names[column] for column in columns}
        others = [*rows[:index], *body]
        if required or not any(titles.intersection(other.names) for other in others):
            if index and not required:
                _refuse_edges_above(rows[:index], body, row.line)
            # Further columns of next positions must not be dropped unseen, as notes are.
            more = [
                column
                for column in range(columns[1] + 1, max((len(r.names) for r in body), default=0))
                if column != columns[0]
                and (
                    kind == "lists"
                    or column >= len(row.names)
                    or _TARGET.fullmatch(_letters(row.names[column]))
                )
            ]
            return [_pick(later, columns, more) for later in body]
    if required:
        return rows[1:]
    _refuse_counts(rows)
    # Words above a body that is all numbers are a title or a header.
    first = next((i for i, row in enumerate(rows) if _NUMBER.fullmatch(row.names[0])), 0)
    if 0 < first <= _MOST_TITLE_ROWS and not any(
        any(map(_NUMBER.fullmatch, row.names[:2])) for row in rows[:first]
    ):
        body = rows[first:]
        if all(_NUMBER.fullmatch(name) for row in body for name in row.names[:2] if name):
            return body
    _refuse_titles(rows)
    return rows


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", name.lower()))


def _named_columns(names: list[str]) -> tuple[int, int] | None:
    plain = list(map(_letters, names))
    sources, targets = (
        [column for column, name in enumerate(plain) if words.fullmatch(name)]
        for words in (_SOURCE, _TARGET)
    )
    return (sources[0], targets[0]) if sources and targets else None


def _pick(row: Row, columns: tuple[int, int], more: list[int]) -> Row:
    if len(row.names) == 1 or row.is_list:
        return row
    edge = [row.names[c] if c < len(row.names) else "" for c in columns]
    return Row(row.line, edge + [row.names[c] for c in more[: bisect_left(more, len(row.names))]])


def _refuse_edges_above(above: list[Row], body: list[Row], line: int) -> None:
    """Rows above a header are titles, unless they look like part of the game."""
    names = {name for row in body for name in row.names if name}
    if any(names.intersection(row.names[:2]) for row in above) or not body:
        raise Fault(line, "this may be a header or a move; give --header or --no-header")


def _refuse_counts(rows: list[Row]) -> None:
    """Contest files open with counts of nodes and edges, which read just like a move."""
    if len(rows) < 2 or rows[0].is_list:
        return
    if not all(re.fullmatch("[0-9]{1,10}", name) for name in rows[0].names):
        return
    counts = list(map(int, rows[0].names))
    names = {name for row in rows[1:] for name in row.names[:2] if name}
    if len(counts) == 1:
        ambiguous = counts[0] in (len(rows) - 1, len(names)) and rows[0].names[0] not in names
    else:
        # A start may follow the moves, on a line of its own.
        moves = len(rows) - 1, sum(len(row.names) > 1 for row in rows[1:])
        ambiguous = len(counts) == 2 and counts[1] in moves and counts[0] >= len(names)
    if ambiguous:
        raise Fault(
            rows[0].line,
            f"{' '.join(rows[0].names)!r} may be a count of positions and moves; "
            "give --header to skip it, or --no-header if it is part of the game",
        )


def _without_extra_columns(rows: list[Row], kind: RowKind | None) -> list[Row]:
    wide = [row for row in rows if len(row.names) > 2 and not row.is_list]
    if not wide:
        return rows
    if kind is None:
        numbered = any(_NUMBER.fullmatch(name) for row in rows for name in row.names[:2])
        for row in wide:
            if not all(_is_attribute(field, numbered) for field in row.names[2:]):
                raise Fault(
                    row.line,
                    f"{len(row.names)} fields; give --rows edges to use the first two, "
                    "or --rows lists if all after the first are next positions",
                )
    return [row if row.is_list else Row(row.line, row.names[:2]) for row in rows]


def _is_attribute(field: str, numbered: bool) -> bool:
    """Whether a field is surely no position: networkx's {...}, or a weight."""
    if field.startswith("{") and (field == "{}" or ":" in field):
        return True
    return bool(_NUMBER.fullmatch(field)) and (not numbered or not field.lstrip("+-").isdigit())


def _as_whole_numbers(rows: list[Row]) -> list[Row]:
    """A column with a gap comes out of pandas as 1.0, 2.0; those are the positions 1 and 2."""
    if not any(row.names[-1].endswith(".0") or row.names[0].endswith(".0") for row in rows):
        return rows
    if not all(re.fullmatch(r"(-?[0-9]+(\.0)?)?", name) for row in rows for name in row.names):
        return rows
    return [row._replace(names=[name.removesuffix(".0") for name in row.names]) for row in rows]


def _refuse_stray_lines(rows: list[Row]) -> None:
    """Catches a line in another style, which would silently become a position."""
    lone = [row for row in rows if len(row.names) == 1 and not row.is_list]
    lone = [row for row in lone if len(pieces(row.names[0])) > 1]
    known = {name for row in rows if len(row.names) > 1 for name in row.names} if lone else set()
    for row in lone:
        if row.names[0] not in known:
            raise Fault(
                row.line,
                f"{brief(row.names[0])} is not separated like the other lines; "
                "start it with # if it is a comment",
            )


def _refuse_false_ends(rows: list[Row], known: Set[str]) -> None:
    """A name that opens no row is an end of the game, so a misread one changes the answer."""
    doubts = {name: _doubt(name, known) for name in known - {row.names[0] for row in rows}}
    if any(doubts.values()):
        line, name = next((row.line, n) for row in rows for n in row.names if doubts.get(n))
        raise Fault(
            line,
            f"{brief(name)} may {doubts[name]}, or give it a line of its own if it is a position",
        )


def _doubt(name: str, known: Set[str]) -> str | None:
    if name.lower() in _MISSING:
        return "mean no move; leave it out"
    if name.isalnum():
        return None
    if " #" in name and name.partition(" #")[0].strip() in known:
        return "end in a comment; put a space after the #"
    parts = pieces(name)
    found = [part in known for part in parts]
    if len(parts) > 1 and (all(found) or (any(found) and all(map(str.isdigit, parts)))):
        return "be several positions; write one move on each line"
    return None


def _refuse_titles(rows: list[Row]) -> None:
    """Opening words that share no name with a game that otherwise hangs together."""
    if not rows or not re.search(r"[^\W\d]{2}", text := " ".join(rows[0].names).strip()):
        return  # numbers and single letters are usual names, and no title
    uses = Counter(name for row in rows for name in set(row.names) if name)

    def is_apart(row: Row) -> bool:
        return all(uses[name] <= 1 for name in row.names)

    top = list(takewhile(is_apart, rows))
    moves = [row for row in rows[len(top) :] if any(row.names[1:])]
    if top and moves and not top[0].is_list and not any(map(is_apart, moves)):
        raise Fault(
            top[0].line,
            f"{brief(text)} may be a title or a header; "
            "start the line with #, or give --no-header if it is part of the game",
        )
