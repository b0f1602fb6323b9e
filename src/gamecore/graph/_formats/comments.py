"""Tells comments from names that start with #, % or //."""

import re
from collections.abc import Callable

from gamecore._checks import brief
from gamecore.graph._formats.game import LineError, ParsedGame, line_at
from gamecore.graph._formats.header import named_columns

_MARKS = ("#", "%", "//", "```")
_OPENING = 1 << 18
_MOST_KEPT = 100_000
_SPACED = r"(?:#+|%+|//+)(?!\S)"
_TRAILING = re.compile(r"[ \t](?:#|//)(?!\S).*")
_ADVICE = "give --comments if it is a comment, or --no-comments if the file has none"


class Comments:
    """Removes comments, and remembers them so that they can be held against the finished game."""

    def __init__(self, text: str, allowed: bool | None) -> None:
        self._allowed = allowed
        self._skipped: dict[str, int] = {}
        self._remarks: dict[str, int] = {}
        opening = text[:_OPENING]
        self._name_marks = [m for m in _MARKS if allowed is None and _starts_names(m, opening)]
        marks = [re.escape(mark) for mark in _MARKS if mark not in self._name_marks]
        self._comment = re.compile(rf"\s*(?:{'|'.join([_SPACED, *marks])})")

    def without_lines(self, block: str, first: int) -> str:
        if self._allowed is False or not any(mark in block for mark in _MARKS):
            return block
        lines = block.split("\n")
        for index, line in enumerate(lines):
            if self._comment.match(line):
                lines[index] = ""
                if len(self._skipped) < _MOST_KEPT:
                    self._skipped.setdefault(line, first + index)
            elif line.lstrip().startswith(_MARKS):
                remark = "a name starts with a comment's mark; give --comments to skip such lines"
                self._remarks.setdefault(remark, first + index)
        return "\n".join(lines)

    def has_trailing(self, block: str) -> bool:
        marked = "#" in block or "//" in block
        return self._allowed is not False and marked and bool(_TRAILING.search(block))

    def without_trailing(self, block: str, first: int, delimiter: str | None) -> str:
        """`block` is masked. A file with a delimiter may well have " # " inside a name."""
        if not self.has_trailing(block):
            return block
        for tail in _TRAILING.finditer(block) if self._allowed is None else ():
            kept = block[block.rfind("\n", 0, tail.start()) + 1 : tail.start()]
            if delimiter:
                cuts_move = delimiter in tail[0] and delimiter not in kept
                remark = "the end of this line is taken as a comment; --no-comments keeps it"
                if remark not in self._remarks:
                    self._remarks[remark] = first - 1 + line_at(block, tail.start())
            else:
                cuts_move = len(kept.split()) == 1 and tail[0].strip(" \t#/")[-1:] in "}"
            if cuts_move:
                line = first - 1 + line_at(block, tail.start())
                raise LineError(line, f"{brief(tail[0].strip())} may be part of a move; {_ADVICE}")
        return _TRAILING.sub("", block)

    def check(self, game: ParsedGame, cut: Callable[[str], list[str]]) -> None:
        """Refuse or note the comments that could be moves of this game."""
        for remark, line in self._remarks.items():
            game.note(line, remark)
        for comment, line in self._skipped.items() if self._allowed is None else ():
            if not (names := cut(comment)):
                continue
            source, spaced = (
                names[0].lstrip("#%/` ").strip("'\""),
                re.match(_SPACED, comment.lstrip(" ")),
            )
            is_prose = spaced and not source and any(name[:1] != "{" for name in names[2:])
            is_pair = len(names) > 1 and not is_prose
            linked = is_pair and names[1] in game
            if names[0] in game or (linked and not spaced and source not in game):
                raise LineError(line, f"{brief(comment)} may be a move; {_ADVICE}")
            if is_pair and (linked or not spaced) and not named_columns([source, *names[1:]]):
                game.note(line, f"{brief(comment)} is skipped as a comment")


def _starts_names(mark: str, opening: str) -> bool:
    """Whether some line's second name starts with `mark`."""
    second = rf"(?m)^[ \t]*+(?!{_SPACED})[^\s,;|]++(?:[,;|\t ]|->)++\"?(?:{mark})++[^\s{mark}]"
    return mark in opening and bool(re.search(second, opening))
