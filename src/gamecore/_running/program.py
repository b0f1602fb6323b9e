"""The program under test, as a judge sees it: it runs, its output piles up, and it ends."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from gamecore._running.command import describe_refusal
from gamecore._running.pipes import readable, send
from gamecore._running.usage import Usage, usage_so_far
from gamecore.errors import InputError

_KEPT_OUTPUT = 2000
_CHUNK_BYTES = 1 << 16
_KEEPER = os.path.join(os.path.dirname(__file__), "keeper.py")


def scratch_folder(cleanup: ExitStack) -> str:
    try:
        folder = tempfile.mkdtemp(prefix="gamecore-judge-")
    except OSError as error:
        raise InputError(f"cannot make a temporary folder: {error.strerror}") from None
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Program:
    """A command that is run again and again under one keeper, which removes `folder` at the end."""

    OUTPUT_LIMIT = 8 << 20

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        cleanup: ExitStack,
        home: str = os.curdir,
        variables: dict[str, str] | None = None,
    ) -> None:
        self._name = command[0]
        try:
            keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", _KEEPER, folder, home, *command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                # We read the output as UTF-8. A Python program would write to our pipe in Windows'
                # code page, and crash on a letter that it prints to a console without trouble.
                env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (variables or {}),
                # Ctrl-C must reach only the judge, which then stops the keeper in good order.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise InputError(f"{self._name}: cannot run: {error.strerror}") from None
        assert keeper.stdin and keeper.stdout and keeper.stderr
        self._orders = keeper.stdin.fileno()
        self._notices = keeper.stdout.fileno()
        self._prints = keeper.stderr.fileno()
        cleanup.callback(keeper.__exit__, None, None, None)
        # The keeper is told to quit, because it would see no end of its input while a forked
        # copy of this process holds the pipe open.
        cleanup.callback(send, self._orders, "quit")
        self._unread: deque[str] = deque()
        self._forget()

    def _forget(self) -> None:
        self._pid: int | None = None
        self._printed = 0
        self._last_printed = b""
        self.status: int | None = None  # None until it ends by itself
        self.usage = Usage()

    @property
    def output(self) -> str:
        """The end of what it has printed."""
        return self._last_printed.decode(errors="replace")

    @property
    def flooded(self) -> bool:
        return self._printed > self.OUTPUT_LIMIT

    @contextmanager
    def running(self, calls: int | None = None) -> Iterator[None]:
        """Start the program, which may talk on the pipe `calls`. Afterwards none of it is alive."""
        self._forget()
        self._calls = calls
        send(self._orders, "start")
        self._pid = int(self._next_notice().removeprefix("started "))
        yield
        send(self._orders, "stop")
        while self._next_notice() != "stopped":
            pass
        # The rest of the output is drained, but only up to the limit, because a process that
        # escaped the keeper may still be printing.
        for _ in range(self.OUTPUT_LIMIT // _CHUNK_BYTES):
            if not readable([self._prints], 0):
                break
            self._collect_output()

    def receive(self, seconds: float) -> bytes:
        """Return the next bytes that the program writes to its pipe of calls.

        They are empty if it has exited, has printed past the limit, or is silent for `seconds`.
        """
        deadline = time.perf_counter() + seconds
        while not self.flooded:
            if self._unread:
                self.status = int(self._next_notice().split()[1])
            left = deadline - time.perf_counter() if self.status is None else 0
            calls = [] if self._calls is None else [self._calls]
            ready = readable([*calls, self._prints, self._notices], max(left, 0))
            if self._prints in ready:
                self._collect_output()
            if self._calls in ready:
                if data := self._read_calls(self._calls):
                    return data
            elif self._notices in ready:
                self._read_notices()
            elif left <= 0:
                break
        return b""

    def measure(self) -> None:
        """Update `usage` while the program runs. When it exits, the keeper reports the total."""
        if self._pid is not None and self.status is None:
            self._note(usage_so_far(self._pid))

    def let_finish(self, seconds: float) -> None:
        """Give it a moment to exit by itself, which flushes what it has printed."""
        self._calls = None
        self.receive(seconds)

    def _note(self, usage: Usage) -> None:
        old = self.usage
        self.usage = Usage(max(old.seconds, usage.seconds), max(old.kilobytes, usage.kilobytes))

    def _read_calls(self, calls: int) -> bytes:
        try:
            data = os.read(calls, _CHUNK_BYTES)
        except BlockingIOError:
            return b""
        if not data:
            self._calls = None
        return data

    def _collect_output(self) -> None:
        data = os.read(self._prints, _CHUNK_BYTES)
        self._printed += len(data)
        self._last_printed = (self._last_printed + data[-_KEPT_OUTPUT:])[-_KEPT_OUTPUT:]

    def _next_notice(self) -> str:
        if not self._unread:
            self._read_notices()
        notice = self._unread.popleft()
        word, _, detail = notice.partition(" ")
        if word == "refused":
            raise InputError(describe_refusal(self._name, detail))
        if word == "exited":
            _, seconds, kilobytes = detail.split()
            self._note(Usage(float(seconds), int(kilobytes)))
        return notice

    def _read_notices(self) -> None:
        # Each notice is one short write, so a read never splits one.
        data = os.read(self._notices, _CHUNK_BYTES)
        if not data:
            if self._pid is not None and sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._pid, signal.SIGKILL)
            raise InputError(f"{self._name}: the process that watches over it has died")
        self._unread.extend(data.decode().splitlines())
