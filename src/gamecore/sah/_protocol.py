"""The referee's side of the pipes.

Each call is a line, and so is its reply:

    init            ok RA1DE3RD7
    whitemove RB2   ok RB2
    blackmove       ok RC8

A call that ends the game is answered "won" or "lost" instead.
"""

from collections.abc import Iterator

from gamecore.sah._module import printable
from gamecore.sah._referee import GameOver, Referee
from gamecore.sah._result import Verdict

_LONGEST_LINE = 256


class LineProtocol:
    """Turns the bytes that a program sends into calls of a referee, and gives the replies."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._unfinished = b""

    def replies(self, data: bytes) -> Iterator[str]:
        """Answer each call that `data` completes, until the game is over."""
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        # A line that is already too long is refused at once, since its end may never come.
        if len(self._unfinished) > _LONGEST_LINE:
            lines.append(self._unfinished)
        try:
            for line in lines:
                yield f"ok {self._answer(line)}"
        except GameOver as over:
            yield "won" if over.result.won else "lost"

    def _answer(self, line: bytes) -> str:
        text = line.removesuffix(b"\r").decode(errors="replace")
        if len(line) > _LONGEST_LINE:
            self._referee._raise_game_over(
                Verdict.BAD_PROTOCOL, f"a call is over {_LONGEST_LINE} bytes long"
            )
        if text == "init":
            return self._referee.init()
        if text == "blackmove":
            return self._referee.blackmove()
        if not text.startswith("whitemove "):
            self._referee._raise_game_over(
                Verdict.BAD_PROTOCOL, f'"{printable(text)}" is not a call'
            )
        move = text.removeprefix("whitemove ")
        self._referee.whitemove(move)
        return move
