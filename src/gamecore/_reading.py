"""Reads text files as editors and shells really save them."""

from __future__ import annotations

import codecs
import io
import os
import sys

from gamecore.errors import InputError, LimitError

# The Joc11 contest program imports this module, and has no time for typing or collections.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CHUNK_BYTES = 1 << 16
# Unicode, and the Windows code pages of Central European, Cyrillic and Western languages. Every
# further candidate would make the guess worse for these.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252"),
)
_END_OF_FILE = "\x1a"  # DOS programs, and `copy` on Windows, leave this at the end.


def display_name(path: str) -> str:
    """Return what messages call the file at `path`."""
    return "<stdin>" if path == "-" else path


def read_bytes(path: str, limit: int) -> bytes:
    """Return a file's content, or standard input's for "-". An endless stream stops at `limit`."""
    name = display_name(path)
    chunks: list[bytes] = []
    size = 0
    try:
        with _open(path) as file:
            stated_size = os.fstat(file.fileno()).st_size
            while max(size, stated_size) <= limit and (chunk := file.read(16 * _CHUNK_BYTES)):
                size += len(chunk)
                chunks.append(chunk)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if max(size, stated_size) > limit:
        raise LimitError(f"{name}: larger than the limit of {limit:,} bytes")
    return b"".join(chunks)


def to_utf8(data: bytes, name: str) -> bytes:
    """Return `data` in UTF-8 without a byte-order mark. Its line endings stay as they are."""
    if _is_ascii(data):
        return data
    return b"".join(text.encode() for text in _decode(io.BytesIO(data), name, None))


def read_text(path: str, limit: int, encoding: str | None = None) -> str:
    """Return a file's text, with a line feed for every line ending.

    The encoding is guessed unless it is given.
    """
    text = "".join(_decode(io.BytesIO(read_bytes(path, limit)), display_name(path), encoding))
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix(_END_OF_FILE)


def read_lines(path: str, longest: int, encoding: str | None = None) -> Iterator[str]:
    """Yield the same text as `read_text` a line at a time, so that the file may have any size."""
    name = display_name(path)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, unfinished = 0, ""
    try:
        with _open(path) as file:
            for text in _decode(file, name, encoding):
                *lines, unfinished = (unfinished + newlines.decode(text)).split("\n")
                for line in lines:
                    if len(line) >= longest:
                        unfinished = line + "\n"
                        break
                    number += 1
                    yield line + "\n"
                if len(unfinished) > longest:
                    raise LimitError(f"{name}:{number + 1}: a line of over {longest:,} characters")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if last := unfinished + newlines.decode("", final=True):
        yield last.removesuffix(_END_OF_FILE)


def checked_encoding(encoding: str) -> str:
    """Return `encoding` if Python can decode text with it."""
    try:
        b"\0\0\0\0".decode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{encoding!r} is not a text encoding; try utf-8 or cp1250") from None
    return encoding


def _open(path: str) -> io.BufferedReader:
    # Windows calls such a name an invalid argument. It is a wildcard that has matched no file.
    if sys.platform == "win32" and {"*", "?"} & set(os.path.basename(path)):
        raise InputError(f"{path}: No such file or directory")
    return open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")


def _decode(file: io.BufferedIOBase, name: str, encoding: str | None) -> Iterator[str]:
    """Yield the text of a stream in pieces, without byte-order marks.

    ASCII reads the same in all the 8-bit encodings, so the guess waits for the first other byte,
    however deep in the file that is.
    """
    chunk, line = file.read1(_CHUNK_BYTES), 1
    while encoding is None and _is_ascii(chunk):
        if not chunk:
            return
        yield chunk.decode()
        chunk, line = file.read1(_CHUNK_BYTES), line + chunk.count(b"\n")
    if encoding is None:
        # A longer sample gives a better guess, but a pipe's writer may be waiting for our answer.
        if file.seekable():
            chunk += file.read(2 * _CHUNK_BYTES)
        elif b"\n" not in chunk[-4:]:
            chunk += file.readline(_CHUNK_BYTES)
        encoding = _guess_encoding(chunk)
    decoder = codecs.getincrementaldecoder(checked_encoding(encoding))()
    try:
        while chunk:
            text = decoder.decode(chunk)
            # Files that were joined have a mark wherever one of them began.
            yield text.replace("\ufeff", "")
            chunk, line = file.read1(_CHUNK_BYTES), line + text.count("\n")
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise InputError(
            f"{name}:{line}: broken {encoding.upper()} text; save the file as UTF-8"
        ) from None


def _guess_encoding(sample: bytes) -> str:
    import chardet  # It takes longer to import than the contest program takes to run.

    # Lines of plain ASCII, such as the moves of a game, would drown the few letters that count.
    telling = b"".join(line for line in sample.splitlines(keepends=True) if not _is_ascii(line))
    guess = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)
    return guess["encoding"] or "utf-8"


def _is_ascii(data: bytes) -> bool:
    """Whether `data` is ASCII text. Zero bytes would be a sign of UTF-16."""
    return data.isascii() and b"\0" not in data
