"""Named pipes on POSIX and on Windows.

A pipe with a name opens like a file in any language, needs no system header in sah.h, and reaches
a program through wrappers that close descriptors.
"""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _BUFFER_BYTES = 4096
    _EAGER_SECONDS = 0.002

    def pipe_path(folder: str, name: str) -> str:
        return rf"\\.\pipe\{os.path.basename(folder)}-{name}"

    def open_pipe(path: str, cleanup: ExitStack) -> int:
        """Make a pipe and return our end of it."""
        sizes = (_winapi.PIPE_UNLIMITED_INSTANCES, _BUFFER_BYTES, _BUFFER_BYTES)
        handle = _winapi.CreateNamedPipe(
            path, _winapi.PIPE_ACCESS_DUPLEX, _winapi.PIPE_WAIT, *sizes, 0, _winapi.NULL
        )
        descriptor = msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
        cleanup.callback(os.close, descriptor)
        return descriptor

    def readable(descriptors: Sequence[int], seconds: float) -> list[int]:
        """Return the descriptors that can be read, after waiting at most `seconds` for one."""
        # Windows has no select() for pipes, so they are polled. A sleep may overrun by
        # milliseconds, which would count against the program, so the first tries only yield.
        start = time.perf_counter()
        while True:
            ready = [descriptor for descriptor in descriptors if _is_readable(descriptor)]
            waited = time.perf_counter() - start
            if ready or waited >= seconds:
                return ready
            time.sleep(0 if waited < _EAGER_SECONDS else _EAGER_SECONDS / 4)

    def _is_readable(descriptor: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0])
        except OSError as error:
            # Any other error says that the program has not opened its end yet.
            return error.winerror == _winapi.ERROR_BROKEN_PIPE

else:
    import selectors

    # poll() is preferred because select() fails on high descriptors, but some systems lack it.
    _Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

    def pipe_path(folder: str, name: str) -> str:
        return os.path.join(folder, name)

    def open_pipe(path: str, cleanup: ExitStack) -> int:
        """Make a pipe and return our end of it."""
        os.mkfifo(path, 0o600)
        # We hold both ends, so that the program's open() never waits and our write never fails.
        descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        cleanup.callback(os.close, descriptor)
        cleanup.callback(_remove, path)
        return descriptor

    def _remove(path: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(path)

    def readable(descriptors: Sequence[int], seconds: float) -> list[int]:
        """Return the descriptors that can be read, after waiting at most `seconds` for one."""
        with _Selector() as selector:
            for descriptor in descriptors:
                selector.register(descriptor, selectors.EVENT_READ)
            return [key.fd for key, _ in selector.select(seconds)]


def send(descriptor: int, line: str) -> None:
    # The write fails if the reader has exited, which the judge learns from the keeper's notices.
    with suppress(OSError):
        os.write(descriptor, f"{line}\n".encode())
