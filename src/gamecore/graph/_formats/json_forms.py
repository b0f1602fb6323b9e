"""Reads JSON: a list of pairs or records, an object of lists, or networkx's nodes and links.

The outer brackets are walked here, and `json` decodes what lies in them a part at a time, because a
whole decoded document would take ten times the file's size.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gamecore._checks import brief
from gamecore.errors import LimitError
from gamecore.graph._formats.game import LineError, Options, ParsedGame, line_at, undirected
from gamecore.graph._formats.header import named_columns
from gamecore.graph._formats.spelling import merge_whole_numbers

_MOST_VALUES = 20_000_000
_PART = 1 << 14
_SPACE = re.compile(r"\s*")
_LINKS = re.compile(r'"(?:links|edges)"\s*:\s*\[\s*[\[{]')
_AFTER_ENTRY = re.compile(r"[\]}](?=\s*,)")
# A name is text, so numbers keep their spelling.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def read(text: str, options: Options) -> ParsedGame:
    if sum(map(text.count, "[{,")) > _MOST_VALUES:
        raise LimitError(f"more than the limit of {_MOST_VALUES:,} JSON values")
    reader = _JsonReader(text)
    try:
        if reader.sees("["):
            reader.moves(skip=bool(options.header))
        elif _LINKS.search(text):
            reader.nodes_and_links()
        else:
            reader.lists(options.literal)
        if not reader.sees("") or reader.at < len(text):
            raise json.JSONDecodeError("Extra data", text, reader.at)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 20].partition("\n")[0]
        found = f" (found {brief(rest)})" if rest else ""
        raise LineError(error.lineno, f"broken JSON: {error.msg}{found}") from None
    except RecursionError:
        raise reader.error("broken JSON: it is nested too deeply") from None
    if not options.literal:
        merge_whole_numbers(reader.game)
    return reader.game


class _JsonReader:
    """A cursor, `at`, in the text, with a method for each of the three layouts."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.game = text, 0, ParsedGame()

    def moves(self, skip: bool = False) -> None:
        """Read a list of [source, target] pairs or records. `skip` drops the first."""
        done = 0
        for start, entries in self._parts():
            pairs: list[Any] = [
                [entry.get("source"), entry.get("target")] if type(entry) is dict else entry
                for entry in entries
            ]
            sound = set(map(type, pairs)) == {list} and set(map(len, pairs)) == {2}
            names = list(chain.from_iterable(pairs)) if sound else []
            if set(map(type, names)) != {str}:
                bad = next(
                    i for i, pair in enumerate(pairs) if not _is_names(pair) or len(pair) != 2
                )
                # Decode the entries before the bad one again, to find its line.
                self.at = start
                for _ in range(bad):
                    self._value()
                    self._take(",")
                raise self.error(
                    f"JSON entry {done + bad + 1}: expected [source, target]; "
                    "an adjacency matrix and lists by index cannot be read"
                )
            self.game.add(names[2:] if skip and not done else names)
            done += len(entries)

    def lists(self, literal: bool) -> None:
        """Read an object that maps each position to a list of next positions."""
        names: list[str] = []
        sizes: dict[str, int] = {}
        for source in self._keys():
            targets = self._value()
            if not _is_names(targets):
                raise self.error(f"JSON entry {brief(source)}: expected a list of next positions")
            if len(sizes) < 20:
                sizes[source] = len(targets)
            for target in targets:
                names += source, target
            if len(names) > _PART or not targets:
                self.game.add(names)
                self.game.numbers([source])
                names = []
        self.game.add(names)
        # {"source": [...], "target": [...]} has the same shape, but means another game.
        keys = list(sizes)
        columns = [keys[column] for column in named_columns(keys) or ()]
        is_table = columns and len(set(sizes.values())) == 1
        if not literal and (is_table or sizes.keys() in ({"nodes", "edges"}, {"nodes", "links"})):
            raise LineError(
                1,
                "a JSON table of columns cannot be read; save it as CSV or as records, "
                f"or give --literal if {' and '.join(map(brief, columns or keys))} are positions",
            )

    def nodes_and_links(self) -> None:
        listed = 0
        for key in self._keys():
            if key in ("links", "edges"):
                self.moves()
            elif key == "nodes":
                for _, nodes in self._parts():
                    names: list[Any] = [n.get("id") if type(n) is dict else n for n in nodes]
                    if not _is_names(names):
                        raise self.error("node-link JSON: each node needs a text or a number as id")
                    self.game.numbers(names)
                    listed += len(names)
            elif self._value() is False and key == "directed":
                raise undirected(line_at(self.text, self.at))
        # Links may count the nodes from 0 instead of naming them.
        if listed and listed != len(self.game.names.positions):
            raise LineError(
                1, "node-link JSON: the nodes repeat an id, or a link names none of them"
            )

    def sees(self, mark: str) -> bool:
        """Skip blank space, and return whether `mark` comes next."""
        self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.text.startswith(mark, self.at)

    def error(self, cause: str) -> LineError:
        self.sees("")
        return LineError(line_at(self.text, self.at), cause)

    def _take(self, mark: str) -> None:
        if not self.sees(mark):
            raise json.JSONDecodeError(f"Expecting {mark!r}", self.text, self.at)
        self.at += 1

    def _value(self) -> Any:
        self.sees("")
        value, self.at = _DECODER.raw_decode(self.text, self.at)
        return value

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        """Step through a list or an object. At each yield the caller reads one member."""
        self._take(opening)
        if not self.sees(closing):
            yield
            while self.sees(","):
                self.at += 1
                yield
        self._take(closing)

    def _keys(self) -> Iterator[str]:
        for _ in self._members("{", "}"):
            if not self.sees('"'):
                self._take('"')
            key = self._value()
            self._take(":")
            yield key

    def _parts(self) -> Iterator[tuple[int, list[Any]]]:
        """Yield the entries of a list, many at a time, with the offset of the first.

        A part ends at a closing bracket before a comma. If that is inside a string or an entry, the
        part does not decode, and entries are read singly for a while.
        """
        singly_until = 0
        for _ in self._members("[", "]"):
            start, entries = self.at, None
            if start >= singly_until:
                cut = _AFTER_ENTRY.search(self.text, start + _PART, start + 2 * _PART)
                try:
                    if cut:
                        entries = _DECODER.decode(f"[{self.text[start : cut.end()]}]")
                        self.at = cut.end()
                except json.JSONDecodeError:
                    pass
                if entries is None:
                    singly_until = start + _PART // 8
            yield start, entries or [self._value()]


def _is_names(value: object) -> bool:
    return type(value) is list and set(map(type, value)) <= {str}
