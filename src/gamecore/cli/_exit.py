"""How every command and script ends: one set of exit statuses, and never a traceback."""

from __future__ import annotations

import os
import sys
from io import TextIOWrapper

from gamecore.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

OK = 0
FAILED = 1  # a check or a game was not passed
BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def report(message: object) -> None:
    from gamecore._teaching.words import position_name  # The contest scripts rarely get here.

    # Messages quote file names and what files hold, which must not drive the terminal.
    lines = map(position_name, f"gamecore: {message}".split("\n"))
    print(*lines, sep="\n", file=sys.stderr)


def run_guarded(command: Callable[[], int]) -> int:
    """Run `command` and turn the ways in which it can stop into an exit status."""
    if sys.stdin is None:  # The process was started with it closed, which is read as empty.
        sys.stdin = open(os.devnull)  # noqa: SIM115
    _set_encoding(sys.stdin, "utf-8-sig", "replace")
    _set_encoding(sys.stdout, "utf-8", "backslashreplace")
    _set_encoding(sys.stderr, "utf-8", "backslashreplace")
    try:
        try:
            return command()
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except InputError as error:
        report(error)
    except MemoryError:
        report("not enough memory")
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        closed_pipe = _is_closed_pipe(error)
        _drop_output()
        if closed_pipe:
            return CLOSED_PIPE
        report(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
    return BAD_INPUT


def _set_encoding(stream: object, encoding: str, errors: str) -> None:
    """Give a file or a pipe `encoding`, where Windows would use a code page that lacks letters.

    A console keeps its own encoding, and `errors` keeps a stray character from ending the command.
    """
    if isinstance(stream, TextIOWrapper):
        try:  # noqa: SIM105 (importing contextlib would slow the start of the contest program)
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors=errors)
        except ValueError:
            pass  # The program that called us has closed the stream, or has begun to read it.


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that has lost its reader as an invalid argument."""
    from errno import EINVAL
    from stat import S_ISFIFO

    if sys.platform == "win32" and error.errno == EINVAL and error.filename is None:
        return sys.__stdout__ is not None and S_ISFIFO(os.fstat(1).st_mode)
    return isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    # Python flushes standard output again at exit, which would fail a second time.
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
