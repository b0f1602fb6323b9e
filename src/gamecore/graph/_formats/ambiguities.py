"""Refuses edge lists that can be read as written, but that probably mean something else.

Nearly any text is a valid edge list, so a matrix, a line of counts or a remark beside a name would
be solved as some other game, with no error. Nothing here changes the game: a check passes, adds a
note, or raises an error that names the flag which overrides it.
"""

import re
from collections import defaultdict
from itertools import compress, filterfalse

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import brief
from gamecore.graph._formats.game import LineError, ParsedGame, parts_of
from gamecore.graph._formats.header import Header, Row, named_columns, shown
from gamecore.graph._formats.lines import Block
from gamecore.graph._formats.spelling import NUMBER, names_of, pieces, unmasked
from gamecore.graph._nodes.digraph import Nodes

MOVE, END, BARE = range(3)  # the kinds of row: "a,b", "a," and "a"

# What people and programs write for "no move".
_MISSING = {"na", "n/a", "nan", "null", "none", "#n/a", "<na>", "-", "\u2013", "\u2014", "\u2205"}
_MISSING |= {"", "[]", "{}"}
_BULLET = r"[-*+>\u2022\u2013]|[0-9]+[.)]"
# A name with a bullet or a label before it, brackets round it, or a remark after it.
_DECORATED = re.compile(
    rf"(?:{_BULLET}|\|[^|]*\||(?:\w+ )?[0-9]+:) +(.+)|(?:[\[{{(]|\*\*)(.+)(?:[\]}})]|\*\*)"
    r"|(.*?\S)(?: +[#%/;]| *: | +(?:[^\w\s]+|or|and) |(?<=\w) *[(\[{]).*"
)
# Quick tests that spare most names the slower ones: a name with no decoration, one word that is not
# in _MISSING, and several words with the first as a group.
_PLAIN = re.compile(r"\w++(?:[-. ](?!or |and )\w++)*+")
_HARMLESS = re.compile(r"(?!(?i:na|nan|null|none)$)\w[\w.-]*+")
_WORDS = re.compile(r"([^\W\d]\w*+)(?: (?!or |and )\w++)++")
_FLOAT_BIT = re.compile(r"[01]\.0+(?:e\+00)?")
_GAP = re.compile(r"[\s,;>]")
_LITERAL = "or give --literal if every name is as written"


def refuse_other_layouts(rows: list[Row], dialect: str) -> None:
    """Refuse a matrix, a printed list of pairs, and lines such as "- a b" or "a to b".

    For these neither --rows edges nor --rows lists would be right, so the usual advice for a wide
    row would mislead.
    """
    if rows and _is_matrix([row.names for row in rows]):
        raise LineError(
            rows[0].line,
            "an adjacency matrix cannot be read; write one move on each line, "
            "or give --literal if this is no matrix",
        )
    if len(rows) == 1 and _are_printed_pairs(rows[0].names, dialect):
        raise LineError(rows[0].line, f"this may be a list of moves; put it in [ ], {_LITERAL}")
    wide = [row for row in rows if len(row.names) > 2 and any(row.names[2:])]
    if 2 * len(wide) > len(rows) and not named_columns(wide[0].names):
        firsts, seconds = ({row.names[column] for row in wide} for column in (0, 1))
        between = len(seconds) == 1 and re.fullmatch(r"to|[<=>:|/~-]+", wide[0].names[1])
        if between or (all(re.fullmatch(_BULLET, x) for x in firsts) and not firsts & seconds):
            mark = brief(wide[0].names[1 if between else 0])
            raise LineError(wide[0].line, f"{mark} seems to be no position; remove it, {_LITERAL}")


def _are_printed_pairs(names: list[str], dialect: str) -> bool:
    pairs = {name for name in names if re.fullmatch(r"\([^,]+,[^,]+\)", name)}
    return len(pairs) == len(names) > (1 if dialect == "csv" else 2)


def _is_matrix(rows: list[list[str]]) -> bool:
    """Whether the rows are a square of numbers, with or without labels or a size above it."""
    size, first = len(rows[-1]), rows[0]
    # Two columns are an edge list, unless they hold 0.0 and 1.0 as numpy saves them.
    small = size < 2 or (size == 2 and not all(map(_FLOAT_BIT.fullmatch, first)))
    if small or named_columns(first) or any(len(row) != size for row in rows[1:]):
        return False
    # Only the opening rows of a large matrix are at hand.
    whole = size if size < 100 else min(size, len(rows) - 1)
    labels = [row[0] for row in rows[1:]]
    if len(labels) >= whole - 1 and first[-(size - 1) :][: len(labels)] == labels:
        return all(NUMBER.fullmatch(cell or "0") for row in rows[1:] for cell in row[1:])
    # The first row may be the size, or labels of the columns alone.
    if len(first) != size or not NUMBER.fullmatch(first[0]) or first == [*map(str, range(size))]:
        rows = rows[1:] if len(rows) != size else rows
    cells = [cell for row in rows for cell in row]
    if (len(rows) != size and size < 100) or not all(map(NUMBER.fullmatch, cells)):
        return False
    values = [float(cell.replace(",", ".")) for cell in cells]
    # An adjacency matrix has only 0 and 1, or a zero diagonal, or mostly zeros.
    return set(values) <= {0, 1} or not any(values[:: size + 1]) or values.count(0) > len(cells) / 2


def check_padding(block: Block, columns: tuple[int, int], game: ParsedGame) -> None:
    """Refuse or note names that become one when the spaces round them are dropped.

    In a board written as "X " or " X", the spaces are empty cells, and so part of the name.
    """
    # For each field as written: the first line where it is a source (0), and a target (1).
    uses: dict[str, dict[int, int]] = defaultdict(dict)
    for line, row in zip(*block, strict=True):
        for side, column in enumerate(columns if len(row) > max(columns) else ()):
            uses[row[column]].setdefault(side, line)
    spellings = defaultdict(list)
    for field, name in zip(uses, names_of(list(uses)), strict=True):
        if name and not field.strip().startswith("\1"):
            spellings[name].append(field)
    one_length = len({len(field) for field in uses if field}) == 1
    for name, fields in spellings.items():
        for field in fields if len(fields) > 1 else ():
            written, line = unmasked(field), min(uses[field].values())
            beside_bare = name in map(unmasked, fields)
            if written == name:
                continue
            boards = one_length and len(set(map(len, spellings))) > 1
            if boards or (beside_bare and len(uses[field]) == 2):
                raise LineError(
                    line, f"{brief(written)} may be {brief(name)}; write it so, {_LITERAL}"
                )
            typed = written.lstrip() == name and 0 not in uses[field]  # as in "a, b"
            if len(uses[field]) == 2 or (beside_bare and not typed):
                game.note(line, f"{brief(written)} is read as {brief(name)}")
                return


class RowChecker:
    """The checks that need the whole game, and the line of each move.

    `pairs`, `lines` and `kinds` run in step. A row without a move has its one name twice in
    `pairs`.
    """

    def __init__(self, game: ParsedGame, lines: Nodes, kinds: NDArray[np.uint8]) -> None:
        self.game, self.lines, self.kinds = game, lines, kinds
        self.names, self.pairs = game.names.positions, game.moves
        self.are_moves = kinds == MOVE

    def refuse_counts(self, sample: list[Row], header: Header, skipped: bool) -> None:
        """Refuse the layout of a programming contest, whose counts and queries read like moves.

        Such a file has perhaps the number of tests, then "n m" for n positions and m moves, then
        the moves, and perhaps queries. `skipped` says that --header has removed the first row.
        """
        if len(sample) < 2 or header.columns or not _counts(sample[0]):
            return
        first, second = (_counts(row) for row in sample[:2])
        tests = len(first) == 1 and first[0] > 0 and len(second) == 2
        row, counts = (sample[1], second) if tests else (sample[0], first)
        # A row with several targets has several pairs, and counts once.
        opens_row = np.append(True, self.lines[1:] != self.lines[:-1])
        below = np.flatnonzero(opens_row & (self.lines > row.line))
        moves = int(self.are_moves[below].sum())
        if len(counts) == 2 or (len(counts) == 3 and len(sample[1].names) == 2):
            size, count = counts[0], moves if moves in counts[1:] else counts[1]
            counted, rest = below[:count], below[count:]
            nodes = np.flatnonzero(self._mask_of(self.pairs[counted]))
            if 0 < count <= len(below) and len(nodes) <= size:
                exact = count in (moves, len(below))
                if exact and not tests and not skipped:
                    self._refuse_count(row)
                in_range = all(
                    self.names[node].isdecimal() and int(self.names[node][:20]) <= size
                    for node in nodes
                )
                fits = in_range and self.are_moves[counted].all()
                if (tests and (exact or fits)) or (
                    fits and not exact and self._are_queries(rest, skipped)
                ):
                    raise LineError(
                        row.line,
                        f"{shown(row)} may count positions and moves, with other counts or queries "
                        "round them; leave only the moves, or give --no-header if all are moves",
                    )
        # A lone number that is in no move may count the rows or the positions.
        if len(first) == 1 and not skipped:
            used = self._mask_of(self.pairs[self.lines > sample[0].line])
            if first[0] in (len(below) + tests, used.sum()) and not used[0]:
                self._refuse_count(sample[0])

    def _are_queries(self, rest: NDArray[np.intp], skipped: bool) -> bool:
        """Whether the rows after the counted moves look like queries."""
        bare = self.pairs[rest[self.kinds[rest] == BARE], 0]
        closing = [self.names[node] for node in self.pairs[rest[-1]]] == ["0", "0"]
        # A game that counts down fits too, but no move leads to its first position.
        is_reached = self.pairs[0, 0] in self.pairs[self.are_moves, 1]
        return bool(
            skipped
            or is_reached
            or len(rest) == 1
            or not self.are_moves[rest[0]]
            or (closing and self.are_moves[rest[-1]])
            or np.isin(bare, self.pairs[self.are_moves, 0]).any()
        )

    def _refuse_count(self, row: Row) -> None:
        raise LineError(
            row.line,
            f"{shown(row)} may be a count of positions and moves; "
            "give --header to skip it, or --no-header if it is part of the game",
        )

    def refuse_title(self, first: Row) -> None:
        """Refuse opening words that no other row mentions, since they may be a title.

        If other moves are just as isolated from the rest, the words get only a note.
        """
        if not re.search(r"[^\W\d]{2}", " ".join(first.names)):
            return  # numbers and single letters are usual names, and no title
        if any(map(NUMBER.fullmatch, first.names[2:])):
            return  # nor has a title a weight
        sources, targets = self.pairs.T
        uses = np.bincount(sources, minlength=len(self.names))
        uses += np.bincount(targets[targets != sources], minlength=len(self.names))
        apart = (uses <= 1)[sources] & (uses <= 1)[targets]
        # `top` is the number of isolated pairs that open the file, or 0 if all are isolated.
        top = int(apart.argmin())
        doubt = (
            f"{shown(first)} may be a title or a header; "
            "start the line with '# ', or give --no-header if it is part of the game"
        )
        if top and self.are_moves[top:].any() and not (apart & self.are_moves)[top:].any():
            raise LineError(first.line, doubt)
        if apart[0] and self.are_moves[1:].any():
            self.game.note(first.line, doubt)

    def refuse_stray_lines(self) -> None:
        """Refuse a line in another dialect, which would silently become one position."""
        bare = self.kinds == BARE
        if not bare.any():
            return
        for node in np.flatnonzero(
            self._mask_of(self.pairs[bare]) & ~self._mask_of(self.pairs[~bare])
        ):
            first, *others = _GAP.split(name := self.names[node])
            if others and (first in self.game or len(pieces(name)) > 1):
                raise LineError(
                    self._line_of(node),
                    f"{brief(name)} is not separated like the other lines; "
                    f"start it with '# ' if it is a comment, {_LITERAL}",
                )

    def refuse_false_terminals(self) -> None:
        """Refuse a terminal position that seems to be a misspelling of something else.

        A name that opens no row has no moves, and is lost. So "b (take 1)" for "b", or "NA" for no
        move at all, would turn a value round.
        """
        opens, reached = (
            self._mask_of(self.pairs[:, 0]),
            self._mask_of(self.pairs[:, 1][self.are_moves]),
        )
        # The decoration may be on the source, as in "- b -> c". No move then reaches that name.
        odd = filterfalse(_PLAIN.fullmatch, compress(self.names, (opens & ~reached).tobytes()))
        starts = {core: name for name in odd if (core := _undecorated(name)) != name}
        ends = compress(self.names, (~opens).tobytes())
        for name in ends if starts else filterfalse(_HARMLESS.fullmatch, ends):
            if doubt := self._doubt(name, starts, opens):
                line = self._line_of(self.game.names.find(name))
                raise LineError(line, f"{brief(name)} may {doubt}, {_LITERAL}")

    def _doubt(self, name: str, starts: dict[str, str], opens: NDArray[np.bool_]) -> str | None:
        """Return what else the terminal position `name` may mean, and how to mend it, or None."""
        if (words := _WORDS.fullmatch(name)) and words[1] not in self.game and name not in starts:
            return None  # a short cut for large files of names such as "room 12"
        if name.strip().lower() in _MISSING:
            return "mean no move; leave it out"
        core = _undecorated(name)
        if core in starts:
            return f"be the position {brief(starts[core])}; write both alike"
        if core != name and (node := self.game.names.find(core)) is not None and opens[node]:
            return f"be the position {brief(core)}; leave out the rest"
        if _GAP.search(core) and len(parts := pieces(core)) > 1:
            found = map(self.game.__contains__, parts)
            if any(found) if name[0] != "(" and "".join(parts).isdigit() else all(found):
                return "be several positions; write one move on each line"
            if (
                (node := self.game.names.find(parts[0])) is not None
                and opens[node]
                and core == name
            ):
                return f"be the position {brief(parts[0])}; leave out the rest"
        return None

    def _mask_of(self, nodes: Nodes) -> NDArray[np.bool_]:
        """Return for each position whether it is among `nodes`."""
        found = np.zeros(len(self.names), np.bool_)
        for part in parts_of(nodes):
            found[part] = True
        return found

    def _line_of(self, node: object) -> int:
        return int(self.lines[(self.pairs == node).any(axis=1).argmax()])


def _counts(row: Row) -> list[int]:
    """Return the numbers in `row`, or none if it holds anything else."""
    names = list(filter(None, row.names))
    return list(map(int, names)) if all(re.fullmatch("[0-9]{1,10}", n) for n in names) else []


def _undecorated(name: str) -> str:
    """Return `name` without a bullet before it, brackets round it or a remark after it."""
    for _ in "before", "after":
        if _PLAIN.fullmatch(name) or len(name) > 200 or not (match := _DECORATED.fullmatch(name)):
            break
        name = match[match.lastindex or 0].strip("'\" ")
    return name
