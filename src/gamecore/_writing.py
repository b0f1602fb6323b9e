"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import stat

from gamecore.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PARTIAL_SUFFIX = ".partial"


def write_file(path: str | os.PathLike[str], content: str | bytes | Iterable[bytes]) -> None:
    """Replace `path` with `content`. After any failure the old file is as it was."""
    if path == "-" or not os.path.basename(path):
        raise InputError(f"{os.fspath(path)!r} is not the name of a file to write")
    if isinstance(content, str):
        content = content.encode()
    chunks = [content] if isinstance(content, bytes) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, must not be renamed over.
            with open(path, "wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(os.path.realpath(path), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot write: {error.strerror}") from error


def refuse_to_overwrite(path: str, output: str) -> None:
    files = "-" not in (path, output) and os.path.isfile(path) and os.path.isfile(output)
    if files and os.path.samefile(path, output):
        raise InputError(f"{output}: that is the input file; name another for the output")


def _replace(path: str, chunks: Iterable[bytes]) -> None:
    partial = f"{path}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}"
    try:
        with open(partial, "xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)
