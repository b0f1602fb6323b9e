"""Reads a plain edge list.

The dialect and the header are inferred from a sample of the opening rows. The moves are then read a
block of lines at a time, and only numbers are kept for each. Last come the checks of `ambiguities`
that need the whole game.
"""

import re
from array import array
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from gamecore.graph._formats import ambiguities
from gamecore.graph._formats.ambiguities import BARE, END, MOVE
from gamecore.graph._formats.comments import Comments
from gamecore.graph._formats.dialect import sniff_dialect
from gamecore.graph._formats.game import LineError, Options, ParsedGame, line_at, undirected
from gamecore.graph._formats.header import (
    HEADER_OR_MOVE,
    Header,
    Row,
    find_header,
    has_header_words,
    names_targets,
    shown,
    words_above_numbers,
)
from gamecore.graph._formats.lines import DELIMITERS, LIST_DIALECTS, Block, blocks, names_on
from gamecore.graph._formats.spelling import NUMBER, merge_whole_numbers, names_of

_SAMPLE_ROWS = 2000
_SAMPLE_FIELDS = 100_000
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 32))]
# Weights and networkx's {...}, one on each line.
_ATTRIBUTES = re.compile(rf"(?:(?:{NUMBER.pattern}|\{{\}}|\{{[^:\n]*+:.*+)\n)*+")
_WHOLE_NUMBER = re.compile(r"\n[-+]?[0-9]++\n")
# A cell of a line drawn under a header, as in Markdown or the tables that databases print.
_HORIZONTAL_RULE = re.compile(r"[:|]?-{3,}[:|]?|={3,}|[-=+|]*[-=]{3}\+[-=]{3}[-=+|]*|")


def not_text(line: int) -> LineError:
    return LineError(line, "this is not a text file; save it as CSV or plain text")


def read(text: str, options: Options) -> ParsedGame:
    """Read an edge list, in the dialect that `options` gives or that the text shows."""
    if found := [text.index(control) for control in _CONTROLS if control in text]:
        raise not_text(line_at(text, min(found)))
    dialect = options.format
    if note := re.match(r'"?sep=(.?)"?[,;]*(?=\n)', text):  # Excel's hint of the delimiter
        dialect = dialect or {mark: name for name, mark in DELIMITERS.items()}.get(note[1])
        text = text[note.end() :]
    return _EdgeListReader(text, dialect, options).read()


class _EdgeListReader:
    def __init__(self, text: str, dialect: str | None, options: Options) -> None:
        self.text, self.options, self.game = text, options, ParsedGame()
        self.comments = Comments(text, options.comments)
        self.dialect = dialect or sniff_dialect(text, self.comments, self.game)
        self.is_delimited = self.dialect in (*DELIMITERS, "spaces")
        self.are_lists = options.rows == "lists" or self.dialect in LIST_DIALECTS
        self.trim = not (options.literal and self.dialect in ("csv", "semicolons", "tsv"))
        self.header = Header([])
        # For each pair in the game: its line, and whether it is a move or one name, twice.
        self.lines, self.kinds = array("i"), bytearray()
        self.horizontal_rules: dict[tuple[str, ...], int] = {}
        # The first row with a further field that may be a position, and the first whose further
        # field is a whole number, which is a weight unless some position is a number too.
        self.wide_row: Row | None = None
        self.numbered_row: Row | None = None

    def read(self) -> ParsedGame:
        game, options = self.game, self.options
        sample = self._sample()
        if not options.literal and self.dialect not in LIST_DIALECTS:
            ambiguities.refuse_other_layouts(sample, self.dialect)
        self._find_header(sample)
        for block in self._blocks():
            self._add(block)
        self._settle_horizontal_rules()
        self.comments.check(game, partial(names_on, dialect=self.dialect))
        if self.header.needs_numbers and not all(map(NUMBER.fullmatch, game.names.positions)):
            raise LineError(self.header.last_line, HEADER_OR_MOVE)
        if not options.literal:
            merge_whole_numbers(game)
        checker = ambiguities.RowChecker(
            game, np.asarray(self.lines), np.frombuffer(self.kinds, np.uint8)
        )
        # Only in delimited text can a row of several names be anything but a move.
        doubtful = sample and (self.is_delimited or len(sample[0].names) == 1)
        if doubtful and self.lines and options.header is not False:
            checker.refuse_counts(sample, self.header, bool(options.header))
        self._refuse_wide_rows()
        if doubtful and self.lines and options.header is None and not self.header.last_line:
            checker.refuse_title(sample[0])
        if not options.literal and MOVE in self.kinds:
            checker.refuse_stray_lines()
            checker.refuse_false_terminals()
            if self.is_delimited and self.dialect != "bars":
                columns = self.header.columns or (0, 1)
                ambiguities.check_padding(next(self._blocks()), columns, game)
        if not checker.are_moves.all():
            game.set_moves(game.moves[checker.are_moves])
        return game

    def _blocks(self) -> Iterator[Block]:
        return blocks(self.text, self.dialect, self.comments)

    def _rows(self, block: Block) -> Iterator[Row]:
        """Yield the rows of `block` that hold a name, unmasked."""
        names = iter(names_of(list(chain.from_iterable(block.rows)), self.trim))
        for line, fields in zip(*block, strict=True):
            if any(row := list(islice(names, len(fields)))):
                yield Row(line, row)

    def _sample(self) -> list[Row]:
        """Return the opening rows, without horizontal rules."""
        sample, fields = [], 0
        for row in chain.from_iterable(map(self._rows, self._blocks())):
            fields += len(row.names)
            if not _is_horizontal_rule(row.names):
                sample.append(row)
            if len(sample) == _SAMPLE_ROWS or (fields > _SAMPLE_FIELDS and len(sample) > 2):
                break
        return sample

    def _find_header(self, sample: list[Row]) -> None:
        given = self.options.header
        if given or self.is_delimited:
            self.header = find_header(sample, given, self._recurs)
        elif given is None:
            header = words_above_numbers(sample)
            if all(len(row.names) == 1 for row in sample if row.line <= header.last_line):
                self.header = header
            if sample and has_header_words(first := sample[0]):
                self.game.note(first.line, f"{shown(first)} is read as a move; --header skips it")
        for line, remark in self.header.remarks(bool(given)):
            self.game.note(line, remark)

    def _recurs(self, row: Row, name: str) -> bool:
        """Whether `name` is also in a row that differs from `row`."""
        word = re.escape(name)
        # Most words of a header occur once in the text, which one search shows without parsing.
        if not any(islice(re.finditer(rf"{word}(?!\w)(?<!\w{word})", self.text), 1, 2)):
            return False
        return any(
            name in other.names and other.names != row.names
            for block in self._blocks()
            if name in names_of(list(chain.from_iterable(block.rows)), self.trim)
            for other in self._rows(block)
        )

    def _add(self, block: Block) -> None:
        if not all(block.rows):
            filled = [index for index, row in enumerate(block.rows) if row]
            block = Block([block.lines[i] for i in filled], [block.rows[i] for i in filled])
        if block.rows and not self._add_plain(block):
            self._add_rows([row for row in self._rows(block) if not self._is_set_aside(row)])

    def _add_plain(self, block: Block) -> bool:
        """Add all the rows at once and return True, if each is one move and needs no remark.

        This is only a faster way to do what `_add_rows` does.
        """
        width, *others = set(map(len, block.rows))
        columns = self.header.columns or (0, 1)
        if others or width <= max(columns) or block.lines[0] <= self.header.last_line:
            return False
        further = self._further_columns(width)
        if further and self.are_lists:
            return False
        names = names_of(
            list(chain.from_iterable(map(itemgetter(*columns), block.rows))), self.trim
        )
        joined = "\n".join(names)
        if not all(names) or "---" in joined or "===" in joined or "-\n-" in joined:
            return False
        if self.header.row and self.header.columns and self.header.row.names[columns[0]] in names:
            return False
        for column in set(range(width)) - {*columns}:
            cells = list(map(itemgetter(column), block.rows))
            if "Undirected" in cells or (column in further and not self._are_weights(cells)):
                return False
        self.game.add(names)
        self.lines.extend(block.lines)
        self.kinds += bytes([MOVE]) * len(block.rows)
        return True

    def _are_weights(self, cells: list[str]) -> bool:
        """Whether a further column can be passed over, with no row in it to remember."""
        if self.options.rows == "edges" or self.wide_row:
            return True
        fields = names_of(cells)
        return _are_attributes(fields) and bool(self.numbered_row or not _has_whole_number(fields))

    def _is_set_aside(self, row: Row) -> bool:
        """Whether `row` is a title, a header or a horizontal rule. Rules are kept for later."""
        if row.line <= self.header.last_line:
            return True
        if self.header.row and self.header.columns and row.names == self.header.row.names:
            self.game.note(row.line, "the header is repeated, and skipped again")
            return True
        if _is_horizontal_rule(row.names):
            self.horizontal_rules.setdefault(tuple(row.names), row.line)
            return True
        return False

    def _settle_horizontal_rules(self) -> None:
        """Skip the rows of dashes, unless the game has positions like them, such as "----"."""
        rows = [Row(line, list(names)) for names, line in self.horizontal_rules.items()]
        if self.options.literal or any(name in self.game for row in rows for name in row.names):
            self._add_rows(rows)
        elif self.dialect != "bars" or len(rows) > 1 or not self.header.row:
            for row in rows:
                self.game.note(row.line, f"{shown(row)} is skipped as a drawn line")

    def _further_columns(self, width: int) -> list[int]:
        """Return the columns that may hold more next positions, and so cannot just be dropped."""
        if not (self.header.row and self.header.columns):
            return list(range(2, width))
        (source, target), titles = self.header.columns, self.header.row.names
        return [
            column
            for column in range(target + 1, width)
            if column != source
            and (self.are_lists or column >= len(titles) or names_targets(titles[column]))
        ]

    def _add_rows(self, rows: list[Row]) -> None:
        names: list[str] = []
        columns, further = self.header.columns or (0, 1), {}
        for row in rows:
            fields = row.names
            # Gephi says in a column of its own whether each edge has a direction.
            if "Undirected" in fields[2:] and not self.are_lists:
                raise undirected(row.line)
            if len(fields) not in further:
                further[len(fields)] = self._further_columns(len(fields))
            source, target = (fields[c] if c < len(fields) else "" for c in columns)
            source, target = (fields[0], "") if len(fields) == 1 else (source, target)
            more = [fields[column] for column in further[len(fields)] if fields[column]]
            if not source:
                raise LineError(row.line, "the position that the move starts from is missing")
            if more and not self.are_lists:
                if not _are_attributes(more):
                    self.wide_row = self.wide_row or row
                elif _has_whole_number(more):
                    self.numbered_row = self.numbered_row or row
                more = []
            targets = [target, *more] if target else more
            if not targets and any(fields[max(columns) + 1 :]):
                self.game.note(row.line, f"{shown(row)} has no move, and is read as a position")
            for target in targets or [source]:
                names += source, target
            kind = MOVE if targets else END if len(fields) > 1 else BARE
            self.lines.extend([row.line] * (len(targets) or 1))
            self.kinds += bytes([kind]) * (len(targets) or 1)
        self.game.add(names)

    def _refuse_wide_rows(self) -> None:
        """Refuse "1 2 3", which may be a move with a weight or a position with two moves."""
        if self.options.rows:
            return
        row = self.wide_row
        if not row and self.numbered_row and any(map(NUMBER.fullmatch, self.game.names.positions)):
            row = self.numbered_row
        if row and self.dialect == "spaces" and row.names[-1].startswith("{"):
            raise LineError(
                row.line, "a name seems to hold a space; quote it, or save the file as CSV"
            )
        if row:
            raise LineError(
                row.line,
                f"{len(row.names)} fields; give --rows edges if the first two are the move, "
                "or --rows lists if all after the first are next positions",
            )


def _is_horizontal_rule(names: list[str]) -> bool:
    return all(map(_HORIZONTAL_RULE.fullmatch, names)) or (len(names) > 1 and set(names) == {"-"})


def _are_attributes(fields: list[str]) -> bool:
    return bool(_ATTRIBUTES.fullmatch("\n".join([*fields, ""])))


def _has_whole_number(fields: list[str]) -> bool:
    return bool(_WHOLE_NUMBER.search("\n".join(["", *fields, ""])))
