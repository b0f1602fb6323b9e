"""A small process between the judge and the program, which sees that nothing is left running.

It is a process of its own because it must outlive a judge that is killed, and because on Linux it
adopts every orphan below it, which a library must not do to its host. It runs as a script:

    python _keeper.py FOLDER PROGRAM ARGS...

Orders come on standard input and notices go to standard output, one a line:

    start   ->  "started PID", and later "exited STATUS"; or "refused CAUSE"
    stop    ->  "stopped", once the program and all that it started are gone

Anything else ends the keeper, which then removes FOLDER. The program prints to our standard error.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

if sys.platform == "win32":
    _CREATE_SUSPENDED = 0x4
    _NO_ERROR_DIALOGS = 0x8003
    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p

    def _prepare() -> None:
        _kernel.SetErrorMode(_NO_ERROR_DIALOGS)

    class _Family:
        """The program and all that it starts, held in a job object."""

        def __init__(self, command: list[str]) -> None:
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word is LimitFlags.
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 1 << 32 else 28))()
            limits[4] = _KILL_ON_JOB_CLOSE
            # Suspended, so that it starts nothing before it is in the job.
            self.head = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=2, creationflags=_CREATE_SUSPENDED
            )
            handle = ctypes.c_void_p(self.head._handle)  # type: ignore[attr-defined]
            self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            if not (
                _kernel.SetInformationJobObject(
                    self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits)
                )
                and _kernel.AssignProcessToJobObject(self._job, handle)
            ):
                self.head.kill()
                raise ctypes.WinError(ctypes.get_last_error())
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def bury(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    import resource

    _PR_SET_CHILD_SUBREAPER = 36

    def _prepare() -> None:
        # Writing a core file can take longer than the time limit.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    class _Family:
        """The program and all that it starts: a process group, and the orphans that we adopt."""

        def __init__(self, command: list[str]) -> None:
            self.head = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True
            )

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.head.pid, signal.SIGKILL)

        def bury(self) -> None:
            # Each round makes orphans of the next generation. With no child left, waitpid raises.
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0] or _kill_children():
                    pass

    def _kill_children() -> bool:
        """Kill and collect our own children. False if there was none that we could."""
        killed = False
        for entry in os.listdir("/proc") if os.path.isdir("/proc") else ():
            if entry.isdigit():
                # waitpid raises for every process that is not our child.
                with suppress(ChildProcessError, PermissionError):
                    if not os.waitpid(int(entry), os.WNOHANG)[0]:
                        os.kill(int(entry), signal.SIGKILL)
                        os.waitpid(int(entry), 0)
                    killed = True
        return killed


def _notify(notice: str) -> None:
    # If the judge is gone, the next order shows it.
    with suppress(OSError):
        os.write(1, f"{notice}\n".encode(errors="replace"))


def _keep(command: list[str]) -> bool:
    """Run the program until the next order. False if that order is not "stop"."""
    try:
        family = _Family(command)
    except OSError as error:
        _notify(f"refused {error.strerror}")
        return False
    watcher = threading.Thread(target=lambda: _notify(f"exited {family.head.wait()}"))
    _notify(f"started {family.head.pid}")
    watcher.start()
    try:
        return sys.stdin.readline() == "stop\n"
    finally:
        family.kill()
        watcher.join()
        family.bury()


def _main(folder: str, *command: str) -> None:
    _prepare()
    try:
        while sys.stdin.readline() == "start\n" and _keep(list(command)):
            _notify("stopped")
    finally:
        with suppress(OSError):
            for name in os.listdir(folder):
                os.remove(os.path.join(folder, name))
            os.rmdir(folder)


if __name__ == "__main__":
    _main(*sys.argv[1:])
