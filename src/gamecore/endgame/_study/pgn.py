"""Cuts PGN into games and finds their main lines, keeping every character.

python-chess sets up the boards and reads the moves. Its own reader would drop text that it does
not know, and take "Sf3" for a pawn's move.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamecore._reading import display_name, read_lines
from gamecore.errors import InputError, LimitError

MOST_CHARACTERS = 4 << 20  # of one game
EVALUATIONS = "-+=/~\xb1\u2213\u2a71\u2a72\u221e\u25a1"
_RESULT = r"1[-\u2013]0|0[-\u2013]1|1/2[-\u2013]1/2|1/2|\xbd[-\u2013]\xbd|\*"
# "--" is a null move. N, D and RR stand for a novelty, a diagram and an editor's remark.
_GLYPH = rf"[!?]+|\$\d+|e\.p\.|(?!--(?!\+))[{EVALUATIONS}]+|(?:N|D|RR)(?![^\s){{])"
_TAG = re.compile(r'\s*\[\s*([A-Za-z0-9][A-Za-z0-9_+#=:-]*)\s*"(.*?)"\s*\]')
_GLUED_TAG = re.compile(rf'({_RESULT})[ \t\x1a]*(?=\[Event ")')
_ESCAPE = re.compile(r'\\(["\\])')
_COMMENT = re.compile(r"(\{)[^}]*+\Z|\{[^}]*+\}|;.*|^%.*")
_ENDS_GAME = re.compile(rf"(?:^|[\s)])(?:{_RESULT})\Z").search
_OPENS_GAME = re.compile(r"\[|1\.\s*[A-Za-z]").match
_TOKEN = re.compile(
    rf"""\{{[^}}]*+\}} | ;.* | ^%.*
    | (?P<result>{_RESULT})
    | \d++(?![-/])[.\s]* | [.\u2026]+ | {_GLYPH}
    | (?P<bracket>[(){{}}])
    | (?P<move>[^\s(){{}};$!?*]+ | \S)""",
    re.VERBOSE | re.MULTILINE,
)
_GLYPHS = re.compile(rf"(?:\s*(?:{_GLYPH}))*")
_COMMENTS = re.compile(r"(?:\s*(?:\{[^}]*\}|\$\d+))*")


class BrokenGameError(InputError):
    """Its text is wrong at `place` of the moves."""

    def __init__(self, cause: str, place: int = 0) -> None:
        super().__init__(cause)
        self.place = place


@dataclass
class GameText:
    """`head` ends with the last tag. Together with `moves` it is the whole text."""

    first_line: int
    tags: dict[str, str] = field(default_factory=dict)
    head: str = ""
    moves: str = ""

    def line_of(self, place: int) -> int:
        return self.first_line + self.head.count("\n") + self.moves.count("\n", 0, place)

    def main_line(self) -> Iterator[re.Match[str]]:
        """Each word outside comments and variations that has to be a move."""
        opened, ended = list[int](), False
        for token in _TOKEN.finditer(self.moves):
            kind = token.lastgroup
            if kind == "move" and not opened:
                if ended:
                    raise BrokenGameError(f"{token[0][:20]!r} follows the result", token.start())
                yield token
            elif kind == "result" and not opened:
                ended = True
            elif kind == "bracket":
                if token[0] == "(":
                    opened.append(token.start())
                elif token[0] == ")" and opened:
                    opened.pop()
                else:
                    cause = "is never closed" if token[0] == "{" else "closes nothing"
                    raise BrokenGameError(f"{token[0]!r} {cause}", token.start())
        if opened:
            raise BrokenGameError("'(' is never closed", opened[0])

    def with_notes(self, notes: list[tuple[int, str, str]]) -> str:
        """Adds a glyph and a note to each move that ends at a place, after those that it has."""
        parts, done = [self.head], 0
        for place, glyph, note in notes:
            glyphs = _end_of(_GLYPHS, self.moves, place)
            comments = _end_of(_COMMENTS, self.moves, glyphs)
            # Other programs pad, wrap and join comments when they save a game again.
            if note[1 : note.index("}")] not in " ".join(self.moves[glyphs:comments].split()):
                present = self.moves[place:glyphs].replace("??", " $4 ").split()
                glyph = "" if glyph in present else f" {glyph}"
                parts += self.moves[done:glyphs], glyph, self.moves[glyphs:comments], f" {note}"
                done = comments
        return "".join([*parts, self.moves[done:]])


def read_games(path: str) -> Iterator[GameText]:
    game, lines, size, depth = GameText(1), list[str](), 0, 0
    in_comment = in_moves = ended = False
    for number, line in _lines(path):
        gap = lines != [] and lines[-1].isspace()
        # A comment or variation that is never closed must not swallow the games after it.
        tag = _TAG.match(line) if not in_comment or gap or line.startswith('[Event "') else None
        if tag:
            starts_game = in_moves or (tag[1] in game.tags and (gap or tag[1] == "Event"))
            in_comment = False
        else:
            opens = gap and not in_comment and _OPENS_GAME(line) is not None
            bare, in_comment = _without_comments(line, in_comment)
            starts_game = in_moves and bare != "" and (opens or (ended and not depth))
        if starts_game:
            game.moves = "".join(lines)
            yield game
            game, lines, size, depth, in_moves = GameText(number), [], 0, 0, False
        if (size := size + len(line)) > MOST_CHARACTERS:
            where = f"{display_name(path)}:{game.first_line}"
            raise LimitError(f"{where}: a game of over {MOST_CHARACTERS:,} characters")
        if tag:
            while tag:
                game.tags[tag[1]], end = _ESCAPE.sub(r"\1", tag[2]), tag.end()
                tag = _TAG.match(line, end)
            game.head += "".join(lines) + line[:end]
            lines, line = [], line[end:]
            if line == "\n":
                game.head += line
                continue
            bare, in_comment = _without_comments(line, False)
        lines.append(line)
        # Words among the tags, such as a broken tag, do not end them.
        if bare and (in_moves or not bare.startswith("[")):
            in_moves, ended = True, _ENDS_GAME(bare[-8:]) is not None
            depth = max(0, depth + bare.count("(") - bare.count(")"))
        elif bare:
            in_comment, game.tags[""] = False, bare
    if game.tags or in_moves:
        game.moves = "".join(lines)
        yield game


def _lines(path: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path, MOST_CHARACTERS), 1):
        # Joined files, of which one lacked its last line break.
        if '[Event "' in line and not line.startswith("[") and (glue := _GLUED_TAG.search(line)):
            yield number, line[: glue.end(1)] + "\n\n"
            line = line[glue.end() :]
        yield number, line


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    """And whether a comment goes on past the line."""
    bare = _COMMENT.sub(r" \1", "{" + line if in_comment else line).strip()
    return bare.removesuffix("{").rstrip(), bare.endswith("{")


def _end_of(run: re.Pattern[str], text: str, place: int) -> int:
    found = run.match(text, place)
    return found.end() if found else place
