"""Checks the command that a judge is given, and says why it did not start or how it crashed."""

import os
import sys
from collections.abc import Sequence
from shutil import which
from signal import Signals, strsignal

from gamecore.errors import InputError, LimitError

Word = str | os.PathLike[str]

_LONGEST_TIME_LIMIT = 86_400
_SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hpp", ".pas", ".pp", ".dpr", ".lpr"),
    *(".cs", ".go", ".hs", ".java", ".kt", ".rs"),
)


def check_time_limit(seconds: float) -> None:
    if seconds is None:
        raise InputError("the judge needs a time limit, or a loop would never end")
    if not seconds > 0:
        raise InputError(f"the time limit must be more than 0 seconds, not {seconds}")
    if seconds > _LONGEST_TIME_LIMIT:
        raise LimitError(f"the time limit can be at most {_LONGEST_TIME_LIMIT:,} seconds")


def command_line(command: Word | Sequence[Word]) -> list[str]:
    if isinstance(command, str | os.PathLike):
        command = [command]
    words = [os.fspath(word) for word in command]
    if not words or not words[0]:
        raise InputError("no program to judge")
    if any("\0" in word for word in words):
        raise InputError("the command holds a zero byte")
    name = words[0]
    if name.lower().endswith(".py") and os.path.isfile(name):
        # This Python is the one that is sure to find gamecore.
        return [sys.executable, *words]
    if os.path.isfile(name) and not os.path.dirname(name) and which(name) is None:
        return [os.path.join(os.curdir, name), *words[1:]]
    return words


def describe_refusal(name: str, cause: str) -> str:
    """Say why the system would not start the program `name`, given the system's own `cause`."""
    if name.lower().endswith(_SOURCE_SUFFIXES) and os.path.isfile(name):
        cause = "it is source code; compile it, and judge the program that the compiler makes"
    return f"{name}: cannot run: {cause}"


def describe_crash(status: int) -> str:
    if status > 0:
        # Windows reports a fault as a status such as 0xc0000005.
        return f"the program ended with status {hex(status) if status >> 16 else status}"
    if -status not in set(Signals):
        return f"the program was killed by signal {-status}"
    return f"the program was killed by {Signals(-status).name} ({strsignal(-status)})"
