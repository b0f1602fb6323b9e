"""Reads text files as editors and shells really save them."""

import io
import os
import sys

from gamecore.errors import InputError, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CHUNK_BYTES = 1 << 20
# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_WIDE_MARKS = (
    (b"\xff\xfe\x00\x00", "utf-32"),
    (b"\x00\x00\xfe\xff", "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
)


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_bytes(path: str, limit: int) -> bytes:
    """The content of a file, or of standard input for "-". An endless stream stops at `limit`."""
    name = display_name(path)
    chunks: list[bytes] = []
    size = 0
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            stated_size = os.fstat(file.fileno()).st_size
            while max(size, stated_size) <= limit and (chunk := file.read(_CHUNK_BYTES)):
                size += len(chunk)
                chunks.append(chunk)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if max(size, stated_size) > limit:
        raise LimitError(f"{name}: larger than the limit of {limit:,} bytes")
    return b"".join(chunks)


def to_utf8(data: bytes, name: str) -> bytes:
    """`data` without a byte-order mark, and recoded if it is UTF-16 or UTF-32."""
    encoding = _wide_encoding(data)
    if encoding is not None:
        try:
            data = data.decode(encoding).encode()
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            raise InputError(f"{name}:{line}: broken {encoding.upper()} text") from None
    return data.removeprefix(b"\xef\xbb\xbf")


def read_text(path: str, limit: int) -> str:
    """A file's text, with "\\n" for every line ending."""
    text = _decode(to_utf8(read_bytes(path, limit), display_name(path)))
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_lines(path: str, longest: int) -> "Iterator[str]":
    """The same for a file of any size, a line at a time. Each may have its own 8-bit encoding."""
    name = display_name(path)
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            wide = _wide_encoding(file.peek(4))
            text = io.TextIOWrapper(file, wide or "latin-1")
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise LimitError(f"{name}:{number}: a line of over {longest:,} characters")
                if not line.isascii():
                    # Joined files have a mark wherever one of them began.
                    line = (line if wide else _decode(line.encode("latin-1"))).replace("\ufeff", "")
                yield line.removesuffix("\x1a")
    except UnicodeError:
        raise InputError(f"{name}: broken {str(wide).upper()} text") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def _decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        # What Windows programs write when they do not write Unicode; Latin-1 fills its gaps.
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            return data.decode("latin-1")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each of the first two characters.
    zeros = tuple(byte == 0 for byte in data[:4])
    if zeros == (False, True, False, True):
        return "utf-16-le"
    return "utf-16-be" if zeros == (True, False, True, False) else None
