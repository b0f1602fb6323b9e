"""Runs a program against the referee."""

import os
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from shutil import which
from signal import Signals, strsignal

from gamecore.errors import InputError, LimitError
from gamecore.sah._program import Program
from gamecore.sah._protocol import Conversation
from gamecore.sah._referee import Referee
from gamecore.sah._result import Result, Verdict
from gamecore.sah._strings import EXAMPLE, read_start

Word = str | os.PathLike[str]

STATEMENT_SECONDS = 1.0
_LONGEST_TIME_LIMIT = 86_400
_LONGEST_GRACE = 2.0


def judge(
    command: Word | Sequence[Word],
    positions: str | Iterable[str] = EXAMPLE,
    *,
    defence: str = "longest",
    seed: int = 0,
    time_limit: float = STATEMENT_SECONDS,
) -> list[Result]:
    """Run `command`, a program or a list of it and its arguments, once for each position.

    This is no sandbox: the program has all the rights of the caller.
    """
    return list(games(command, positions, defence, seed, time_limit))


def games(
    command: Word | Sequence[Word],
    positions: str | Iterable[str],
    defence: str,
    seed: int,
    time_limit: float,
) -> Generator[Result, None, None]:
    """Each result as it comes. All input is checked before the first game."""
    words = _command_line(command)
    starts = [positions] if isinstance(positions, str) else list(positions)
    for start in starts:
        read_start(start)
    if time_limit is None:
        raise InputError("the judge needs a time limit, or a loop would never end")
    if time_limit > _LONGEST_TIME_LIMIT:
        raise LimitError(f"the time limit can be at most {_LONGEST_TIME_LIMIT:,} seconds")
    with ExitStack() as cleanup:
        program = Program(words, cleanup)
        for start in starts:
            referee = Referee(start, defence=defence, seed=seed, time_limit=time_limit)
            with program.running():
                result = _play(program, referee, min(time_limit / 4, _LONGEST_GRACE))
            yield replace(result, output=program.output.decode(errors="replace"))


def _command_line(command: Word | Sequence[Word]) -> list[str]:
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


def _play(program: Program, referee: Referee, grace: float) -> Result:
    conversation = Conversation(referee)
    referee._start_clock()
    while data := program.receive(referee._seconds_left()):
        for reply in conversation.replies(data):
            program.reply(reply)
        if referee.result is not None:
            program.let_finish(grace)
            return referee.result
    if program.flooded:
        reason = f"the program printed more than {program.OUTPUT_LIMIT >> 20} MiB"
        return referee._stop(Verdict.OUTPUT_FLOOD, reason)
    if program.status is None:
        return referee._stop_for_time()
    if program.status == 0:
        return referee._stop(Verdict.EARLY_EXIT, "the program ended before the game was over")
    return referee._stop(Verdict.CRASH, _describe_crash(program.status))


def _describe_crash(status: int) -> str:
    if status > 0:
        # Windows reports a fault as a status such as 0xc0000005.
        return f"the program ended with status {hex(status) if status >> 16 else status}"
    if -status not in set(Signals):
        return f"the program was killed by signal {-status}"
    return f"the program was killed by {Signals(-status).name} ({strsignal(-status)})"
