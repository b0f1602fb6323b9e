"""Cuts the text of an edge list into rows of names, in whichever style it was written."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple, NoReturn

from gamecore.errors import InputError

_SAMPLE_LINES = 2000
# Quotes and brackets hold a name together: "New York", (1, 2).
_HELD = r"""
    "(?>(?:[^"]|"")*)" | \u201c[^\u201c\u201d]*+\u201d | (?<![^\s,;|:>(\[])'[^']*+'(?![^\s,;|:)\]-])
    | \((?>(?:[^()]|\([^()]*\))*)\) | \[(?>(?:[^\[\]]|\[[^\[\]]*\])*)\] | \{[^{}]*+\}
"""
_HOLDERS = re.compile("[\"'\u201c(\\[{]")
_ARROW = r"-{1,3}>|=>|\u2192"
_COMMENT = r"\s(?:\#|//)(?:\s|$)"
# Excel's note of the separator, and a rule or a row of dashes under a header.
_NO_CONTENT = re.compile(r"sep=.?|(?=.*---)[-=|:+ ]*+|-[,;\t]-(?:[,;\t].*)?")
# How Matrix Market and Gephi say that edges have no direction.
_BOTH_WAYS = re.compile(r'\A%%MatrixMarket.*symmetric|[,;\t]"?Undirected\b')
_LIST_GAP = r"[\s,;]++"
_LONGEST_HELD_LINE = 100_000


class Row(NamedTuple):
    line: int
    names: list[str]
    # Whether the line's own syntax says that all the names after the first are targets.
    is_list: bool = False


class _Splitter:
    """Splits at a pattern, except inside quotes and brackets."""

    def __init__(self, separator: str) -> None:
        self._plain = re.compile(separator)
        self._careful = re.compile(f"{_HELD}|(?P<gap>{separator})", re.VERBOSE)

    def __call__(self, text: str) -> list[str]:
        if not _HOLDERS.search(text):
            return self._plain.split(text)
        fields, start = [], 0
        for match in self._careful.finditer(text):
            if match["gap"]:
                fields.append(text[start : match.start()])
                start = match.end()
        return [*fields, text[start:]]


_AT_COMMENT, _AT_ARROW, _AT_COLON = map(_Splitter, (_COMMENT, _ARROW, r":(?=\s|$)"))
_AT_SPACE, _AT_COMMA, _AT_SEMICOLON = map(_Splitter, (r"\s++", ",", ";"))
_AT_LIST_GAP = _Splitter(_LIST_GAP)
_AT_DELIMITER = (_Splitter(r"\t"), _AT_SEMICOLON, _Splitter(r"\|"), _AT_COMMA)


class Fault(InputError):
    """A problem on one line. The reader adds the file's name."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")


def pieces(name: str) -> list[str]:
    """What a name would fall into under the other styles."""
    return [piece for part in _AT_ARROW(name) for piece in _AT_LIST_GAP(part)]


def cut_rows(text: str) -> list[Row]:
    if control := re.search("[\x00-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise Fault(line, "this is not a text file; save it as CSV or plain text")
    if both_ways := _BOTH_WAYS.search(text):
        _undirected(text.count("\n", 0, both_ways.start()) + 1)
    if (rows := _json_rows(text)) is not None:
        return rows
    lines = list(_content_lines(text))
    if lines and re.match(r"(strict\s+)?(di)?graph\b[^{]*\{", " ".join(t for _, t in lines[:2])):
        return list(_dot_rows(lines))
    sample = [content for _, content in lines[:_SAMPLE_LINES]]
    if all(re.fullmatch(r"\([^()]*\),?|\[[^\[\]]*\],?", content) for content in sample):
        # Pairs as Python prints them.
        lines = [(line, content.rstrip(",")[1:-1]) for line, content in lines]
        sample = [content for _, content in lines[:_SAMPLE_LINES]]
    cut = _choose_style(sample)
    return [row for line, content in lines for row in cut(line, content) if any(row.names)]


def _content_lines(text: str) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(text.split("\n"), 1):
        bare = content.strip()
        if not bare or bare.startswith(("#", "//", "%", "```")) or _NO_CONTENT.fullmatch(bare):
            continue
        if _HOLDERS.search(content):
            if len(content) > _LONGEST_HELD_LINE:
                raise Fault(
                    line,
                    f"quotes or brackets on a line of over {_LONGEST_HELD_LINE:,} characters",
                )
            if content.count('"') % 2:
                raise Fault(line, "a quote is not closed on this line")
        # A leading tab may stand for an empty cell, so it stays.
        yield line, (_AT_COMMENT(content)[0] if "#" in bare or "//" in bare else content).strip(" ")


def _choose_style(sample: list[str]) -> Callable[[int, str], Iterator[Row]]:
    def count(split: _Splitter) -> int:
        return sum(sum(map(bool, map(str.strip, split(content)))) > 1 for content in sample)

    # Titles and lone names are in the minority; the separator of most other lines rules.
    half = max(map(count, (_AT_ARROW, _AT_LIST_GAP, *_AT_DELIMITER))) / 2
    if count(_AT_ARROW) > half:
        return _arrow_rows
    if count(_AT_COLON) > half:
        return partial(_colon_rows, bracketed=not any(text.startswith("[") for text in sample))
    for split in _AT_DELIMITER:
        if count(split) > half and not (split is _AT_DELIMITER[0] and _tabs_are_spaces(sample)):
            return lambda line, content: iter([Row(line, _names(split(content)))])
    return _spaced_rows


def _tabs_are_spaces(sample: list[str]) -> bool:
    """Whether tabs only line the columns up, or are mixed with spaces between two names."""
    lines = [(content.strip(), _AT_SPACE(content.strip())) for content in sample]
    if all(len(names) <= 2 for _, names in lines):
        # Two words that no line with a tab mentions are rather one name, or a title.
        tabbed = {name for content, names in lines if "\t" in content for name in names}
        return all(len(names) < 2 or tabbed.intersection(names) for _, names in lines)
    return any("\t\t" in content.strip() for content in sample) and all(
        len(list(filter(str.strip, content.split("\t")))) <= 2 for content in sample
    )


def _spaced_rows(line: int, content: str) -> Iterator[Row]:
    fields = _AT_SPACE(content.strip().rstrip(",;"))
    if len(fields) == 3 and (re.fullmatch(_ARROW, fields[1]) or fields[1] == "-"):
        del fields[1]
    elif len(fields) == 3 and fields[1] == "--":
        _undirected(line)
    elif fields[0].endswith((",", ";", ":")):
        raise Fault(line, f"this line separates names with {fields[0][-1]!r}, but most use spaces")
    yield Row(line, _names(fields))


def _arrow_rows(line: int, content: str) -> Iterator[Row]:
    """Reads "a -> b", the chain "a -> b -> c" and the list "a -> b, c"."""
    *chain, last = _AT_ARROW(content.strip().rstrip(",;"))
    if not chain:
        yield Row(line, _names([last]))
        return
    if any(source.endswith("<") for source in chain):
        _undirected(line)
    if any(len(split(source)) > 1 for source in chain for split in (_AT_COMMA, _AT_SEMICOLON)):
        raise Fault(
            line, "a comma or semicolon before an arrow; quote the name, or start a new line"
        )
    for source, target in pairwise(chain):
        yield Row(line, _names([source, target]), True)
    yield Row(line, _names([chain[-1], *_AT_COMMA(last)]), True)


def _colon_rows(line: int, content: str, bracketed: bool) -> Iterator[Row]:
    """Reads "a: b c", "a: b, c" and, unless brackets belong to the names, "a: [b, c]"."""
    source, *rest = _AT_COLON(content)
    if len(rest) > 1:
        raise Fault(line, "expected one colon, as in 'a: b c'")
    targets = "".join(rest).strip()
    if bracketed and re.fullmatch(r"\[.*\]", targets):
        targets = targets[1:-1]
    split = _AT_COMMA if len(_AT_COMMA(targets)) > 1 else _AT_LIST_GAP
    yield Row(line, _names([source, *split(targets)]), bool(rest))


def _dot_rows(lines: list[tuple[int, str]]) -> Iterator[Row]:
    """The edges of a flat Graphviz digraph."""
    opened = False
    for line, content in lines:
        if not opened:
            if re.match(r"(strict\s+)?graph\b", content):
                _undirected(line)
            _, brace, content = content.partition("{")
            opened = bool(brace)
        if line == lines[-1][0]:
            content = content.removesuffix("}")
        for statement in _AT_SEMICOLON(content):
            statement = re.sub(r'("[^"]*+")|\[(?:"[^"]*+"|[^]["])*\]', r"\1", statement).strip()
            bare = re.sub(r'"[^"]*+"', "x", statement)
            if re.fullmatch(r"|node|edge|graph|\w+\s*=\s*[\w.]+", bare):
                continue
            if re.search(r"[][{}=:]|/\*|[\w.]\s++[\w.]", bare):
                raise Fault(line, "only plain Graphviz statements such as 'a -> b;' can be read")
            yield from _arrow_rows(line, statement)


def _json_rows(text: str) -> list[Row] | None:
    """Reads [["a", "b"], ...], [{"source": ...}, ...] and {"a": ["b", "c"], ...}."""
    if not re.match(r"\s*(\[\s*[\[{]|\{\s*\")", text):
        return None
    try:
        document = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise Fault(error.lineno, f"broken JSON: {error.msg}") from None
    except RecursionError:
        raise Fault(1, "broken JSON: it is nested too deeply") from None
    rows = []
    for entry in document:
        match entry:
            case (str(source), list(targets)) if isinstance(document, tuple):
                rows.append(Row(1, [source, *targets], True))
            case [_, _] if isinstance(entry, list):
                rows.append(Row(1, entry, True))
            case tuple() if {"source", "target"} <= (fields := dict(_pairs(entry))).keys():
                rows.append(Row(1, [fields["source"], fields["target"]], True))
            case _:
                rows.append(Row(1, [""]))
        if not all(isinstance(name, str) and name for name in rows[-1].names):
            raise Fault(1, f"JSON entry {len(rows)}: expected [source, target] or name: [targets]")
    return rows


def _pairs(entry: tuple[object, ...]) -> list[tuple[str, str]]:
    return [pair for pair in entry if isinstance(pair, tuple) and len(pair) == 2]


def _names(fields: list[str]) -> list[str]:
    return [_unquoted(name) if name[:1] in "\"'\u201c" else name for name in map(str.strip, fields)]


def _unquoted(name: str) -> str:
    if len(name) > 1 and name[0] + name[-1] in ('""', "''", "\u201c\u201d"):
        return name[1:-1].replace('""', '"').strip()
    return name


def _undirected(line: int) -> NoReturn:
    raise Fault(line, "a move has a direction; write each way as its own edge, as in 'a -> b'")
