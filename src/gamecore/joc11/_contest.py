"""Reads the contest's file: the number of boards, then each board as its side and its rows.

Functions pass along `at`, the offset of the next byte to read that is not white space.
"""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from gamecore._reading import display_name, read_bytes, to_utf8
from gamecore.errors import InputError, LimitError
from gamecore.joc11._board import MAX_SIDE, Board, Source
from gamecore.joc11._scan import copy_rows, skip_blanks, skip_cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_FILE_BYTES = 1 << 30
MAX_BOARDS = 1_000_000
CONTEST_INPUT = "joc11.in"
CONTEST_OUTPUT = "joc11.out"
STATEMENT_BOARDS = 6
STATEMENT_SIDE = 300

_LONGEST_WORD = 24
# These count as white space. The first three come with text that is copied from a web page, and
# the last is the byte-order mark that stays in the middle when two files are joined.
_UNICODE_BLANKS = [blank.encode() for blank in "\u00a0\u200b\u2028\ufeff"]
_FORBIDDEN_BY_STRICT = {
    b"\r": "a carriage return; lines end with a line feed alone",
    b" ": "a space",
    b"\t": "a tab",
    b"\v": "a vertical tab",
    b"\f": "a form feed",
    b"\x1a": "an end-of-file character",
    b"\n\n": "an empty line",
    b"\n0": "a number that starts with 0",
    b"a": "a lower-case a",
    b"b": "a lower-case b",
    **dict.fromkeys(_UNICODE_BLANKS, "an invisible character"),
}


def read_file(path: str, strict: bool = False) -> Iterator[Board]:
    """Yield the boards of a file, or of standard input for "-"."""
    name = display_name(path)
    return read_boards(read_bytes(path, MAX_FILE_BYTES), name, f"{name}:", strict)


def _without_utf16(data: bytes) -> bytes | None:
    """Return the low bytes of UTF-16 text whose high bytes are all zero, or else None."""
    for mark, low in (BOM_UTF16_LE, 0), (BOM_UTF16_BE, 1):
        units = data.removeprefix(mark)
        if 0 in units[:2] and len(units) % 2 == 0 and not units[1 - low :: 2].strip(b"\0"):
            return None if 0 in units[low::2] else units[low::2]
    return None


def read_boards(data: bytes, name: str, label: str, strict: bool = False) -> Iterator[Board]:
    """Yield the boards of a text. An error is raised only when it is reached, so read to the end.

    In a message, `name` stands for the whole text and `label` goes before a line number. With
    `strict`, the text must keep to the statement's layout and limits.
    """
    # A board is all ASCII, so Unicode adds only a byte-order mark, and in UTF-16 a zero beside each
    # byte. Dropping those spares the contest program the slow import of the detector, to which a
    # board has too few letters to show UTF-16 anyway.
    text = to_utf8(_without_utf16(data) or data.removeprefix(BOM_UTF8), name)
    if strict:
        if text != data:
            raise InputError(f"{label}1: --strict forbids a byte-order mark, UTF-16 and code pages")
        _check_strict_layout(Source(text, label))
    if not text.isascii():
        for blank in _UNICODE_BLANKS:
            text = text.replace(blank, b" ")
    source = Source(text.removesuffix(b"\x1a"), label)
    at = skip_blanks(source.data, 0)
    if at == len(source.data):
        raise source.error_at(at, "there is no board")
    # The first two words tell which of four forms the text has: rows alone; the contest's form,
    # a count and then a side; a count of 1 and then rows; or one side and then rows.
    first = _word(source, at)
    second = skip_blanks(source.data, at + len(first))
    if not strict and not first[:1].isdigit():
        yield read_bare_board(source, at)
    elif strict or skip_cells(source.data, second) == second:
        yield from _read_counted(source, at, strict)
    elif first == b"1":
        yield read_bare_board(source, second)
    else:
        board, at = _read_sized(source, at, strict)
        _check_end(source, at, "the board; to give several, start with their number")
        yield board


def read_bare_board(source: Source, at: int) -> Board:
    """Read the rest of the text as one board without numbers, as wide as its first row."""
    data = source.data
    width = skip_cells(data, at) - at
    if width > MAX_SIDE:
        raise source.error_at(
            at, f"a row of {width:,} cells; the limit is {MAX_SIDE:,}", LimitError
        )
    if width == 0:
        raise _bad_character(source, at)
    # Rows may be separated by spaces if the board is all on one line. If it has several lines, a
    # space between cells is a typing mistake, and must not be read as the start of a new row.
    line_ends = [end for end in (data.find(b"\n", at), data.find(b"\r", at)) if end >= 0]
    row_per_line = skip_blanks(data, min(line_ends, default=len(data))) < len(data)
    cells, height, a, b, end = copy_rows(data, at, width, MAX_SIDE, row_per_line)
    if end < len(data):
        if height == MAX_SIDE:
            raise source.error_at(end, f"more rows than the limit of {MAX_SIDE:,}", LimitError)
        raise _row_error(source, end, width, a, b)
    return _require_starts(Board(cells, height, width, a, b, source, at))


def _read_counted(source: Source, at: int, strict: bool) -> Iterator[Board]:
    """Read the number of boards, and then yield that many."""
    maximum = STATEMENT_BOARDS if strict else MAX_BOARDS
    count, at = _read_number(source, at, "the number of boards", 1, maximum, strict)
    for done in range(count):
        if at == len(source.data):
            raise source.error_at(at, f"too few boards: the file ends after {done} of {count}")
        board, at = _read_sized(source, at, strict)
        if done + 1 == count:
            if _word(source, at).isdigit():
                raise source.error_at(at, f"too many boards: the file declares {count}")
            _check_end(source, at, "the last board")
        yield board


def _read_sized(source: Source, start: int, strict: bool) -> tuple[Board, int]:
    """Read a side and the square board after it. Return the board and the next offset."""
    maximum = STATEMENT_SIDE if strict else MAX_SIDE
    side, at = _read_number(source, start, "the side of a board", 2, maximum, strict)
    cells, height, a, b, at = copy_rows(source.data, at, side, side, False)
    if height < side:
        if at == len(source.data) or _word(source, at).isdigit():
            raise source.error_at(at, f"too few rows: the board ends after {height} of {side}")
        raise _row_error(source, at, side, a, b)
    if skip_cells(source.data, at) == at + side:
        raise source.error_at(at, f"too many rows: the board's side is {side}")
    return _require_starts(Board(cells, side, side, a, b, source, start)), at


def _read_number(
    source: Source, at: int, meaning: str, minimum: int, maximum: int, strict: bool
) -> tuple[int, int]:
    """Read a number within bounds, called `meaning` in errors. Return it and the next offset."""
    word = _word(source, at)
    if not word.isdigit():
        raise source.error_at(at, f"expected {meaning}, found {_quoted(word)}")
    if len(word) == _LONGEST_WORD or int(word) > maximum:
        shown = word.decode() + "..." * (len(word) == _LONGEST_WORD)
        if strict:
            raise source.error_at(at, f"{meaning} is {shown}; the statement allows {maximum}")
        raise source.error_at(at, f"{meaning} is {shown}; the limit is {maximum:,}", LimitError)
    if int(word) < minimum:
        raise source.error_at(at, f"{meaning} is {int(word)}; it must be at least {minimum}")
    return int(word), skip_blanks(source.data, at + len(word))


def _word(source: Source, at: int) -> bytes:
    words = source.data[at : at + _LONGEST_WORD].split(None, 1)
    return words[0] if words else b""


def _quoted(word: bytes) -> str:
    return repr(word.decode(errors="replace"))


def _require_starts(board: Board) -> Board:
    for player, start in (("A", board.a), ("B", board.b)):
        if start < 0:
            raise board.source.error_at(board.offset, f"the board has no start {player}")
    return board


def _check_end(source: Source, at: int, what: str) -> None:
    if at < len(source.data):
        raise source.error_at(at, f"found {_quoted(_word(source, at))} after {what}")


def _row_error(source: Source, at: int, width: int, a: int, b: int) -> InputError:
    """Work out why `copy_rows` stopped at this row. `a` and `b` are the starts found before it."""
    data = source.data
    end = skip_cells(data, at)
    following = skip_blanks(data, end)
    if following == end < len(data):
        return _bad_character(source, end)
    if end - at != width:
        cause = f"a {'short' if end - at < width else 'long'} row: length {end - at}, not {width}"
        if end - at < width and following < len(data) and not data[end:following].strip(b" \t"):
            cause += " (a blank ends a row)"
        return source.error_at(at, cause)
    row = data[at:end].upper()
    for player, start in (("A", a), ("B", b)):
        if row.count(player.encode()) + (start >= 0) > 1:
            return source.error_at(at, f"a second start {player}")
    return source.error_at(at, "a blank inside a row")


def _bad_character(source: Source, at: int) -> InputError:
    column = at - max(source.data.rfind(b"\n", 0, at), source.data.rfind(b"\r", 0, at))
    character = source.data[at : at + 4].decode(errors="replace")[0]
    cause = f"stray character {character!r} in column {column}; a cell is '.', '#', 'A' or 'B'"
    return source.error_at(at, cause)


def _check_strict_layout(source: Source) -> None:
    """Raise an error for the first place at which the text has something that --strict forbids."""
    # With a line feed in front, the patterns that start with one also match on the first line.
    text = b"\n" + source.data
    violations = [
        (at - 1 + pattern.startswith(b"\n"), cause)
        for pattern, cause in _FORBIDDEN_BY_STRICT.items()
        if (at := text.find(pattern)) >= 0
    ]
    if not text.endswith(b"\n"):
        violations.append((len(source.data), "a last line without a line feed"))
    if violations:
        at, cause = min(violations)
        raise source.error_at(at, f"--strict forbids {cause}")
