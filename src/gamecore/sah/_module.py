"""The statement's three calls for a Python program under the judge: the twin of sah.h."""

import os
import sys
from contextlib import suppress
from functools import cache
from io import BufferedReader, BufferedWriter

CALLS_VARIABLE = "GAMECORE_SAH_CALLS"
REPLIES_VARIABLE = "GAMECORE_SAH_REPLIES"
_LONGEST_PARAMETER = 32
_NO_REFEREE = "sah: this program needs the referee. Run it as: gamecore sah judge -- python PROGRAM"


def init() -> str:
    """The white king, the queen and the black king, such as "RA1DE3RD7". Call it once, first."""
    return _call("init")


def whitemove(move: str, /) -> None:
    """Move the king ("RB1") or the queen ("DE4"). On mate it ends the program."""
    _call(f"whitemove {printable(move)}")


def blackmove() -> str:
    """Black's reply, such as "RC8"."""
    return _call("blackmove")


def printable(parameter: object) -> str:
    """Any parameter as one short line of ASCII. Only a well-formed move looks like one."""
    if not isinstance(parameter, str):
        parameter = f"<{type(parameter).__name__}>"
    data = parameter[:_LONGEST_PARAMETER].encode(errors="replace")[:_LONGEST_PARAMETER]
    return "".join(chr(byte) if 32 <= byte < 127 else f"\\x{byte:02x}" for byte in data)


@cache
def _pipes() -> tuple[BufferedReader, BufferedWriter]:
    # Reading comes first: where no pipe exists, writing would make a file.
    return open(os.environ[REPLIES_VARIABLE], "rb"), open(os.environ[CALLS_VARIABLE], "wb")


def _call(line: str) -> str:
    # What is still in a buffer would be lost if the program were killed.
    with suppress(AttributeError, OSError, ValueError):
        sys.stdout.flush()
    try:
        replies, calls = _pipes()
        calls.write(f"{line}\n".encode())
        calls.flush()
        reply = replies.readline().decode()
    except (KeyError, OSError):
        reply = ""
    if not reply.startswith("ok "):
        raise SystemExit({"won\n": 0, "lost\n": 1}.get(reply, _NO_REFEREE))
    return reply.removeprefix("ok ").rstrip()
