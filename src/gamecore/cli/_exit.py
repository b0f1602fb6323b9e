"""How every command and script ends: one set of exit statuses, and never a traceback."""

from __future__ import annotations

import os
import sys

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
    print(f"gamecore: {message}", file=sys.stderr)


def run_guarded(command: Callable[[], int]) -> int:
    """Run `command` and turn the ways in which it can stop into an exit status."""
    if sys.stdin is None:  # started with it closed, which is read as empty
        sys.stdin = open(os.devnull)  # noqa: SIM115
    # A console that lacks a character should not end the command.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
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
    except BrokenPipeError:
        _drop_output()
        return CLOSED_PIPE
    except OSError as error:
        _drop_output()
        report(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
    return BAD_INPUT


def _drop_output() -> None:
    # Python flushes standard output again at exit, which would fail a second time.
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
