"""The statement's three calls, for a Python program under the judge. sah.h does the same for C.

Each call sends one line to the referee through a named pipe, and waits for a line in reply (see
_protocol.py). No rules are checked here.
"""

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
    """Start the game, in a program that runs under the judge. Call it once, before any move.

    Returns
    -------
    str
        The white king, the queen and the black king, such as `"RA1DE3RD7"`.

    Raises
    ------
    SystemExit
        When the game ends, with status 0 for a win and 1 for a loss; or with a message, if the
        program was not started by the judge.

    Examples
    --------
    A whole program, which `gamecore sah judge -- program.py` can run:

    ```python
    from gamecore.sah import blackmove, init, whitemove

    position = init()
    while True:
        whitemove("DE4")  # Choose a better move here.
        reply = blackmove()
    ```
    """
    return _call("init")


def whitemove(move: str, /) -> None:
    """Make White's move, in a program that runs under the judge.

    Parameters
    ----------
    move
        `R` for the king or `D` for the queen, and then its new square, such as `"DE4"`. Mate
        wins the game, and a malformed or illegal move loses it.

    Raises
    ------
    SystemExit
        When the game ends, with status 0 for a win and 1 for a loss; or with a message, if the
        program was not started by the judge.
    """
    _call(f"whitemove {printable(move)}")


def blackmove() -> str:
    """Ask for Black's reply, in a program that runs under the judge.

    Returns
    -------
    str
        The black king's move, such as `"RC8"`.

    Raises
    ------
    SystemExit
        When the game ends, with status 0 for a win and 1 for a loss; or with a message, if the
        program was not started by the judge.
    """
    return _call("blackmove")


def printable(parameter: object) -> str:
    """Return any parameter as one short line of ASCII, safe for the pipe and for a terminal.

    A well-formed move is unchanged, and nothing else comes out looking like one.
    """
    if not isinstance(parameter, str):
        parameter = f"<{type(parameter).__name__}>"
    data = parameter[:_LONGEST_PARAMETER].encode(errors="replace")[:_LONGEST_PARAMETER]
    return "".join(chr(byte) if 32 <= byte < 127 else f"\\x{byte:02x}" for byte in data)


@cache
def _pipes() -> tuple[BufferedReader, BufferedWriter]:
    # Open for reading first. If the pipes are missing, that fails, where writing would make a file.
    return open(os.environ[REPLIES_VARIABLE], "rb"), open(os.environ[CALLS_VARIABLE], "wb")


def _call(line: str) -> str:
    """Send one call and return the text of its reply, or end the program if the game is over."""
    # Flush what the program has printed, which would be lost if the judge later killed it.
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
