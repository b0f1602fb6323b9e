"""Reads Graphviz's DOT language by recursive descent over its grammar.

An edge may join subgraphs, as in "{a b} -> {c d}", and is then a move from each node of one to each
node of the other. Of the attributes, only `dir` changes the game.
"""

import re
from array import array
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain, compress, pairwise

import numpy as np

from gamecore._checks import brief
from gamecore.errors import LimitError
from gamecore.graph._formats.game import LineError, Options, ParsedGame, line_at, undirected

_DEEPEST = 100
_MOST_PARTS = 1_000_000  # subgraphs and links of chains, each of which is an object
_KEYWORDS = "strict|graph|digraph|subgraph|node|edge"
_LETTER = r"A-Za-z_\x80-\x9f\xa1-\U0010ffff"
_WORD = rf"[{_LETTER}][{_LETTER}0-9]*+"
_NUMERAL = r"-?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?+)"
_TOKEN = re.compile(
    rf"""(?:[ \t\n\f\v\xa0\ufeff]++ | (?:\#|//|^%).*+ | /\*(?s:.*?)\*/)*+
    (?: (?P<word>{_WORD}) | (?P<numeral>{_NUMERAL}[{_LETTER}0-9.]*+)
      | "(?P<quoted>(?:[^"\\]++|\\(?s:.))*+)" | (?P<mark>->|--|.|\Z) )""",
    re.VERBOSE | re.MULTILINE,
)
# Large files are made of "a -> b [label=x];" and "a;". _PLAIN matches such a statement whole, if
# its attributes cannot change the game, which is much faster than reading it token by token.
_ID = rf'(?:"[^"\\]*+"|(?!(?i:{_KEYWORDS})\b){_WORD}|[0-9]++(?![{_LETTER}.]))'
_HARMLESS = rf'\[(?:\s*+(?!"?dir\b){_ID}\s*+=\s*+(?!"?invis)(?:{_ID}|{_NUMERAL})[,;]?+)*+\s*+\]'
_PLAIN = re.compile(
    rf'\s*+({_ID})(?:\s*+->\s*+({_ID}))?+(?:\s*+{_HARMLESS})?+(?:\s*+;|(?=\s++[\w"}}]))', re.ASCII
)
_MOST_AT_ONCE = 1000


@dataclass
class _Subgraph:
    """A subgraph, which may be opened again under the same name.

    `spans` are its stretches of the parser's `mentions`. They are gathered into `members` only when
    an edge needs its nodes, so nested subgraphs do not each copy them.
    """

    edge_defaults: dict[str, str] = field(default_factory=dict)
    children: dict[str, "_Subgraph"] = field(default_factory=dict)
    spans: list[slice] = field(default_factory=list)
    members: dict[int, None] = field(default_factory=dict)


def read(text: str, options: Options) -> ParsedGame:
    if options.header:
        raise LineError(1, "DOT has no header; leave out --header")
    return _DotParser(text).graph()


class _DotParser:
    """A parser with one token of lookahead.

    That token lies from `start` to `end`, and `value` is its text. Its `kind` is "id", a keyword, a
    punctuation mark, or "" at the end of the file.
    """

    def __init__(self, text: str) -> None:
        self.text, self.game = text, ParsedGame()
        self.mentions = array("i")  # every node, each time that it is named
        self.directions = bytearray()  # of each edge as written: 1 forward, 2 back, 3 both
        self.noted: set[str] = set()
        self.kind = self.value = ""
        self.start = self.end = self.parts = 0
        self._advance()

    def graph(self) -> ParsedGame:
        strict = self._accept("strict")
        if self.kind == "graph":
            raise undirected(line_at(self.text, self.start))
        self._expect("digraph")
        if self.kind == "id":
            self._id()
        self._body(_Subgraph(), {}, 0)
        self._accept(";")
        if self.kind:
            raise self._error("the end of the file, after its one graph")
        if self.directions.count(1) < len(self.directions):
            self._turn_edges(strict)
        return self.game

    def _turn_edges(self, strict: bool) -> None:
        """Reverse the edges with dir=back, and double those that go both ways."""
        moves, directions = self.game.moves, np.frombuffer(self.directions, np.uint8)
        if strict:
            # A strict graph merges repeated edges into one, whose direction would be in doubt.
            keys = moves.view(np.int64).ravel()
            if len(np.unique(keys)) != sum(
                len(np.unique(keys[directions == d])) for d in (1, 2, 3)
            ):
                raise LineError(
                    1, "a strict digraph repeats an edge with another dir; write it once"
                )
        self.game.check_room(int(np.count_nonzero(directions == 3)))
        self.game.set_moves(np.concatenate([moves[directions != 2], moves[directions != 1, ::-1]]))

    def _body(self, graph: _Subgraph, inherited: dict[str, str], depth: int) -> None:
        if depth > _DEEPEST:
            raise self._error(f"at most {_DEEPEST} subgraphs in one another")
        self._expect("{")
        first = len(self.mentions)
        while not self._accept("}"):
            defaults = inherited | graph.edge_defaults
            if self.kind in ("graph", "node", "edge"):
                target = graph.edge_defaults if self.kind == "edge" else {}
                self._advance()
                if self.kind != "[":
                    raise self._error("'['; quote a position that is named as a keyword")
                target.update(self._attributes())
            elif not self._accept(";") and not self._plain_statements(defaults):
                self._statement(graph, defaults, depth)
        graph.spans.append(slice(first, len(self.mentions)))

    def _plain_statements(self, defaults: dict[str, str]) -> bool:
        """Read a run of statements that match _PLAIN, and return whether there were any."""
        if defaults.get("dir", "forward") != "forward" or "invis" in defaults.get("style", ""):
            return False
        found: list[tuple[str, ...]] = []
        end = self.start
        while len(found) < _MOST_AT_ONCE and (match := _PLAIN.match(self.text, end)):
            found.append(match.groups(""))
            end = match.end()
        if not found:
            return False
        numbers = self.game.numbers([name.strip('"') for name in chain(*found) if name])
        self.mentions += numbers
        if len(numbers) < 2 * len(found):
            # A statement that only names a node adds no move.
            in_edge = (target for pair in found for name in pair if name for target in pair[1:])
            numbers = array("i", compress(numbers, in_edge))
        self.game.check_room(len(numbers) // 2)
        self.game.pairs += numbers
        self.directions += b"\1" * (len(numbers) // 2)
        self.end = end
        self._advance()
        return True

    def _statement(self, graph: _Subgraph, defaults: dict[str, str], depth: int) -> None:
        start, name = self.start, self._id() if self.kind == "id" else None
        if name is not None and self._accept("="):
            self._id(is_name=False)
            return
        ends = [self._end(graph, defaults, depth) if name is None else self._nodes(name)]
        while self._accept("->"):
            if len(ends) > 1:
                self._count_part()
            ends.append(self._end(graph, defaults, depth))
        if self.kind == "--":
            raise undirected(line_at(self.text, self.start))
        attributes = defaults | self._attributes()
        if len(ends) == 1:
            return
        direction = self._direction(attributes, start)
        for sources, targets in pairwise(map(self._members, ends)):
            self.game.check_room(len(sources) * len(targets))
            for source in sources if targets else ():
                self.game.pairs.extend(node for target in targets for node in (source, target))
            self.directions += bytes([direction]) * (len(sources) * len(targets))

    def _direction(self, attributes: dict[str, str], start: int) -> int:
        direction = attributes.get("dir")
        remarks = {
            "an edge with dir=back is a move from its second node": direction == "back",
            "an edge with dir=none is a move each way": direction == "none",
            "an invisible edge is a move too": "invis" in attributes.get("style", ""),
        }
        for remark in set(compress(remarks, remarks.values())) - self.noted:
            self.noted.add(remark)
            self.game.note(line_at(self.text, start), remark)
        return 2 if direction == "back" else 3 if direction in ("both", "none") else 1

    def _end(
        self, graph: _Subgraph, defaults: dict[str, str], depth: int
    ) -> "_Subgraph | array[int]":
        """Read one end of an edge: a subgraph, or a list of nodes."""
        if self.kind not in ("subgraph", "{"):
            return self._nodes(self._id())
        self._count_part()
        subgraph = _Subgraph()
        if self._accept("subgraph") and self.kind == "id":
            subgraph = graph.children.setdefault(self._id(), subgraph)
        self._body(subgraph, defaults, depth + 1)
        return subgraph

    def _count_part(self) -> None:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise LimitError(f"more than the limit of {_MOST_PARTS:,} subgraphs and chained edges")

    def _members(self, end: "_Subgraph | array[int]") -> Collection[int]:
        if not isinstance(end, _Subgraph):
            return end
        for span in end.spans:
            end.members.update(dict.fromkeys(self.mentions[span]))
        end.spans.clear()
        return end.members

    def _nodes(self, name: str) -> "array[int]":
        numbers = array("i")
        while True:
            numbers += self.game.numbers([name])
            for _ in "port", "compass point":
                if self._accept(":"):
                    self._id()
            if not self._accept(","):
                self.mentions += numbers
                return numbers
            name = self._id()

    def _attributes(self) -> dict[str, str]:
        """Read any lists of attributes, and return those that bear on the game."""
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._id(is_name=False)
                value = self._id(is_name=False) if self._accept("=") else "true"
                if key in ("dir", "style"):
                    attributes[key] = value
                if self.kind in (",", ";"):
                    self._advance()
        return attributes

    def _id(self, is_name: bool = True) -> str:
        """Read an identifier, and join quoted strings that have "+" between them."""
        # Graphviz would cut 2a into the two nodes 2 and a, which nobody means.
        if self.kind != "id" and (is_name or self.kind != "broken numeral"):
            raise self._error("a name; quote one that is not a plain word or number")
        parts = [self.value]
        while self.text[self.start] in '"<':
            self._advance()
            if not self._accept("+"):
                return "".join(parts)
            if not self.text.startswith(('"', "<"), self.start):
                raise self._error("a quoted name")
            parts.append(self.value)
        self._advance()
        return parts[0]

    def _accept(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self._advance()
        return True

    def _expect(self, kind: str) -> None:
        if not self._accept(kind):
            raise self._error(repr(kind))

    def _error(self, expected: str) -> LineError:
        found = brief(self.value) if self.kind else "the end of the file"
        return LineError(
            line_at(self.text, self.start), f"DOT: found {found}, but expected {expected}"
        )

    def _advance(self) -> None:
        token = _TOKEN.match(self.text, self.end)
        assert token and token.lastgroup  # the last choice matches anything
        group = token.lastgroup
        self.start, self.end, self.value = token.start(group), token.end(), token[group]
        self.kind = self.value if group == "mark" else "id"
        if group == "word" and self.value.lower() in _KEYWORDS.split("|"):
            self.kind = self.value.lower()
        elif group == "numeral" and not re.fullmatch(_NUMERAL, self.value):
            self.kind = "broken numeral"
        elif group == "quoted":
            self.start -= 1
            if "\\" in self.value:
                escapes = {'\\"': '"', "\\\n": ""}
                self.value = re.sub(r"(?s)\\.", lambda m: escapes.get(m[0], m[0]), self.value)
        elif self.kind == '"':
            raise LineError(line_at(self.text, self.start), "DOT: a quote is not closed")
        elif self.kind == "<":
            self._html()

    def _html(self) -> None:
        """Finish a token in angle brackets, which may be nested."""
        depth = 0
        for bracket in re.compile("[<>]").finditer(self.text, self.start):
            depth += 1 if bracket[0] == "<" else -1
            if not depth:
                self.kind, self.value = "id", self.text[self.end : bracket.start()]
                self.end = bracket.end()
                return
        raise LineError(line_at(self.text, self.start), "DOT: a '<' is not closed")
