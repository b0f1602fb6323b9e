"""Judges a Sah program as an interactive task: it runs as a process, and calls the referee."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from gamecore._running.command import Word, check_time_limit, command_line, describe_crash
from gamecore._running.pipes import open_pipe, pipe_path, send
from gamecore._running.program import Program, scratch_folder
from gamecore.sah._module import CALLS_VARIABLE, REPLIES_VARIABLE
from gamecore.sah._protocol import LineProtocol
from gamecore.sah._referee import Referee
from gamecore.sah._result import Result, Verdict
from gamecore.sah._strings import EXAMPLE, read_start

STATEMENT_SECONDS = 1.0
_MAX_EXIT_SECONDS = 2.0


def judge(
    command: Word | Sequence[Word],
    positions: str | Iterable[str] = EXAMPLE,
    *,
    defence: str = "longest",
    seed: int = 0,
    time_limit: float = STATEMENT_SECONDS,
) -> list[Result]:
    """Run a program against the referee, once for each position.

    This is no sandbox: the program has all the rights of the caller.

    Parameters
    ----------
    command
        The program, or a list of it and its arguments. A program whose name ends in `.py` is run
        by this Python.
    positions
        One start, such as `"RA1DE3RD7"`, or several.
    defence
        How Black plays: `"longest"`, `"random"` or `"traps"`.
    seed
        Fixes the moves of the random defence.
    time_limit
        The seconds that the program has for each game. This is wall time from its start, less
        the time that the referee takes to answer.

    Returns
    -------
    list of Result
        One for each position, in order. A program that crashes or hangs gets a verdict, and
        raises nothing.

    Raises
    ------
    InputError
        If the program cannot be started, or a position, the defence or the time limit is invalid.
    LimitError
        If the time limit is longer than a day.

    Examples
    --------
    >>> import sys
    >>> from gamecore import sah
    >>> code = "from gamecore import sah; sah.init(); sah.whitemove('DC8')"
    >>> results = sah.judge([sys.executable, "-c", code], ["RB6DC1RA8", "RA1DE3RD7"], time_limit=60)
    >>> [str(result.verdict) for result in results]
    ['win', 'illegal move']
    """
    return list(games(command, positions, defence, seed, time_limit))


def games(
    command: Word | Sequence[Word],
    positions: str | Iterable[str],
    defence: str,
    seed: int,
    time_limit: float,
) -> Generator[Result, None, None]:
    """Yield the results of `judge` as they come. Bad input raises before the first game."""
    words = command_line(command)
    starts = [positions] if isinstance(positions, str) else list(positions)
    for start in starts:
        read_start(start)
    check_time_limit(time_limit)
    with ExitStack() as cleanup:
        folder = scratch_folder(cleanup)
        paths = {name: pipe_path(folder, name) for name in (CALLS_VARIABLE, REPLIES_VARIABLE)}
        program = Program(words, folder, cleanup, variables=paths)
        for start in starts:
            referee = Referee(start, defence=defence, seed=seed, time_limit=time_limit)
            with ExitStack() as pipes:
                calls, replies = (open_pipe(path, pipes) for path in paths.values())
                with program.running(calls):
                    result = _play(
                        program, replies, referee, min(time_limit / 4, _MAX_EXIT_SECONDS)
                    )
            yield replace(result, output=program.output)


def _play(program: Program, replies: int, referee: Referee, exit_seconds: float) -> Result:
    """Answer a running program's calls until the game ends, or the program does.

    After the last call the program gets `exit_seconds` to end by itself and flush its output.
    """
    protocol = LineProtocol(referee)
    referee._start_clock()
    while data := program.receive(referee._seconds_left()):
        for reply in protocol.replies(data):
            send(replies, reply)
        if referee.result is not None:
            program.let_finish(exit_seconds)
            return referee.result
    if program.flooded:
        reason = f"the program printed more than {program.OUTPUT_LIMIT >> 20} MiB"
        return referee._record_verdict(Verdict.OUTPUT_FLOOD, reason)
    if program.status is None:
        return referee._record_timeout()
    if program.status == 0:
        return referee._record_verdict(
            Verdict.EARLY_EXIT, "the program ended before the game was over"
        )
    return referee._record_verdict(Verdict.CRASH, describe_crash(program.status))
