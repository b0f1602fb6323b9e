"""The program under test, as the judge sees it: calls come in, replies go out, output piles up."""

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

from gamecore.errors import InputError
from gamecore.sah._module import CALLS_VARIABLE, REPLIES_VARIABLE
from gamecore.sah._pipes import open_pipe, pipe_path, readable

_KEPT_OUTPUT = 2000
_CHUNK_BYTES = 1 << 16
_KEEPER = os.path.join(os.path.dirname(__file__), "_keeper.py")


class Program:
    """A command that is run once for each game, under one keeper (see _keeper.py)."""

    OUTPUT_LIMIT = 8 << 20

    def __init__(self, command: Sequence[str], cleanup: ExitStack) -> None:
        self._name = command[0]
        self._folder = tempfile.mkdtemp(prefix="gamecore-sah-")
        cleanup.callback(shutil.rmtree, self._folder, ignore_errors=True)
        self._paths = {
            CALLS_VARIABLE: pipe_path(self._folder, "calls"),
            REPLIES_VARIABLE: pipe_path(self._folder, "replies"),
        }
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", _KEEPER, self._folder, *command],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | self._paths,
            # Ctrl-C must reach only the judge, which then stops the keeper in good order.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert keeper.stdin and keeper.stdout and keeper.stderr
        self._orders = keeper.stdin.fileno()
        self._notices = keeper.stdout.fileno()
        self._prints = keeper.stderr.fileno()
        cleanup.callback(keeper.__exit__, None, None, None)
        # Closing its input would not do: a forked copy of this process may hold that open.
        cleanup.callback(self._send, self._orders, "quit")
        self._unread: deque[str] = deque()
        self._forget()

    def _forget(self) -> None:
        self._pid: int | None = None
        self._printed = 0
        self.output = b""  # the end of what it has printed
        self.status: int | None = None

    @property
    def flooded(self) -> bool:
        return self._printed > self.OUTPUT_LIMIT

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start the program. Afterwards, nothing that it started is alive."""
        self._forget()
        with ExitStack() as cleanup:
            self._calls = open_pipe(self._paths[CALLS_VARIABLE], cleanup)
            self._replies = open_pipe(self._paths[REPLIES_VARIABLE], cleanup)
            self._sources = [self._calls, self._prints, self._notices]
            self._send(self._orders, "start")
            word, _, detail = self._next_notice().partition(" ")
            if word != "started":
                raise InputError(f"{self._name}: cannot run: {detail}")
            self._pid = int(detail)
            yield
            self._send(self._orders, "stop")
            while self._next_notice() != "stopped":
                pass
            # Bounded, because a process that the keeper cannot see may still be printing.
            for _ in range(self.OUTPUT_LIMIT // _CHUNK_BYTES):
                if not readable([self._prints], 0):
                    break
                self._collect_output()

    def receive(self, seconds: float) -> bytes:
        """The next bytes of its calls; none if it has ended, flooded or used up `seconds`."""
        deadline = time.perf_counter() + seconds
        while not self.flooded:
            if self._unread:
                self.status = int(self._next_notice().removeprefix("exited "))
            left = deadline - time.perf_counter() if self.status is None else 0
            ready = readable(self._sources, max(left, 0))
            if self._prints in ready:
                self._collect_output()
            if self._calls in ready:
                if data := self._read_calls():
                    return data
            elif self._notices in ready:
                self._read_notices()
            elif left <= 0:
                break
        return b""

    def reply(self, line: str) -> None:
        self._send(self._replies, line)

    def let_finish(self, seconds: float) -> None:
        """Give it a moment to exit by itself, which flushes what it has printed."""
        self._sources = [self._prints, self._notices]
        self.receive(seconds)

    def _read_calls(self) -> bytes:
        try:
            data = os.read(self._calls, _CHUNK_BYTES)
        except BlockingIOError:
            return b""
        if not data:
            self._sources.remove(self._calls)
        return data

    def _collect_output(self) -> None:
        data = os.read(self._prints, _CHUNK_BYTES)
        self._printed += len(data)
        self.output = (self.output + data[-_KEPT_OUTPUT:])[-_KEPT_OUTPUT:]

    def _next_notice(self) -> str:
        if not self._unread:
            self._read_notices()
        return self._unread.popleft()

    def _read_notices(self) -> None:
        # Each notice is one short write, so a read never splits one.
        data = os.read(self._notices, _CHUNK_BYTES)
        if not data:
            if self._pid is not None and sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._pid, signal.SIGKILL)
            raise InputError(f"{self._name}: the process that watches over it has died")
        self._unread.extend(data.decode().splitlines())

    @staticmethod
    def _send(descriptor: int, line: str) -> None:
        # A reader that has gone shows up in the notices.
        with suppress(OSError):
            os.write(descriptor, f"{line}\n".encode())
