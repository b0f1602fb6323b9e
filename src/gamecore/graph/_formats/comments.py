"""Tells comments from names that start with #, % or //.

A line such as "#1,b" may be either. Such lines are skipped while the file is read, and
`Comments.check` looks at them again once all the positions are known.
"""

import re
from collections.abc import Callable

from gamecore._checks import brief
from gamecore.graph._formats.game import LineError, ParsedGame, line_at
from gamecore.graph._formats.header import named_columns

_MARKS = ("#", "%", "//", "```")
_OPENING = 1 << 18
_MOST_KEPT = 100_000
# A mark that a space follows, which is how prose is written and how names are not.
_SPACED = r"(?:#+|%+|//+)(?!\S)"
TRAILING = re.compile(r"[ \t](?:#|//)(?!\S).*")
_ADVICE = "give --comments if it is a comment, or --no-comments if the file has none"


class Comments:
    """Removes comments, and remembers them so that they can be checked against the whole game.

    `allowed` is True for --comments, False for --no-comments, and None if the file must tell.
    """

    def __init__(self, text: str, allowed: bool | None) -> None:
        self._allowed = allowed
        self._skipped: dict[str, int] = {}
        self._remarks: dict[str, int] = {}
        opening = text[:_OPENING]
        # A mark that opens the target of some move belongs to names, unless a space follows it.
        self._name_marks = [m for m in _MARKS if allowed is None and _starts_names(m, opening)]
        marks = [re.escape(mark) for mark in _MARKS if mark not in self._name_marks]
        self._comment = re.compile(rf"\s*(?:{'|'.join([_SPACED, *marks])})")

    def without_lines(self, block: str, first: int) -> str:
        """Return `block`, whose first line has the number `first`, with comment lines emptied."""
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
        return self._allowed is not False and marked and bool(TRAILING.search(block))

    def without_trailing(self, block: str, first: int, delimiter: str | None) -> str:
        """Return the masked `block` without the comments at the ends of its lines.

        A name may well have " # " inside it, so a line is refused if the cut would lose its target.
        """
        if not self.has_trailing(block):
            return block
        for tail in TRAILING.finditer(block) if self._allowed is None else ():
            kept = block[block.rfind("\n", 0, tail.start()) + 1 : tail.start()]
            if delimiter:
                cuts_move = delimiter in tail[0] and delimiter not in kept
                remark = "the end of this line is taken as a comment; --no-comments keeps it"
                if remark not in self._remarks:
                    self._remarks[remark] = first - 1 + line_at(block, tail.start())
            else:
                # One name is left, and the rest is a bare mark or ends as networkx's {...} does.
                cuts_move = len(kept.split()) == 1 and tail[0].strip(" \t#/")[-1:] in "}"
            if cuts_move:
                line = first - 1 + line_at(block, tail.start())
                raise LineError(line, f"{brief(tail[0].strip())} may be part of a move; {_ADVICE}")
        return TRAILING.sub("", block)

    def check(self, game: ParsedGame, cut: Callable[[str], list[str]]) -> None:
        """Refuse or note the skipped lines that could be moves of this game.

        `cut` splits a line into names, as the file's other lines were split.
        """
        for remark, line in self._remarks.items():
            game.note(line, remark)
        for comment, line in self._skipped.items() if self._allowed is None else ():
            if not (names := cut(comment)):
                continue
            source = names[0].lstrip("#%/` ").strip("'\"")
            spaced = re.match(_SPACED, comment.lstrip(" "))
            is_prose = spaced and not source and any(name[:1] != "{" for name in names[2:])
            is_pair = len(names) > 1 and not is_prose
            linked = is_pair and names[1] in game
            # "#1,b" is in doubt if "#1" is a position, or if "b" is one and "1" is not. If both
            # are, it is more likely a move that was commented out, and gets only a note.
            if names[0] in game or (linked and not spaced and source not in game):
                raise LineError(line, f"{brief(comment)} may be a move; {_ADVICE}")
            if is_pair and (linked or not spaced) and not named_columns([source, *names[1:]]):
                game.note(line, f"{brief(comment)} is skipped as a comment")


def _starts_names(mark: str, opening: str) -> bool:
    """Whether some line's second name starts with `mark`."""
    second = rf"(?m)^[ \t]*+(?!{_SPACED})[^\s,;|]++(?:[,;|\t ]|->)++\"?(?:{mark})++[^\s{mark}]"
    return mark in opening and bool(re.search(second, opening))
