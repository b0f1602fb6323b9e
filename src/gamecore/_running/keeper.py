"""A small process between the judge and the program, which sees that nothing is left running.

It is a process of its own because it must outlive a judge that is killed, and because on Linux it
adopts every orphan below it, which a library must not do to its host. It runs as a script:

    python keeper.py FOLDER HOME PROGRAM ARGS...

Orders come on standard input and notices go to standard output, one a line:

    start   ->  "started PID", and later "exited STATUS SECONDS KILOBYTES"; or "refused CAUSE"
    stop    ->  "stopped", once the program and all that it started are gone

Anything else ends the keeper, which then removes FOLDER. The program runs in the folder HOME, and
prints to our standard error.
"""

import ctypes
import errno
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

# A thread's stack follows `ulimit -s` by default, which contestants set very high.
_WATCHER_STACK_BYTES = 1 << 20

if sys.platform == "win32":
    _CREATE_SUSPENDED = 0x4
    _NO_ERROR_DIALOGS = 0x8003
    _ACCOUNTING = 1
    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p

    def _prepare() -> None:
        _kernel.SetErrorMode(_NO_ERROR_DIALOGS)

    class _ProcessTree:
        """The program and all that it starts, held in a job object."""

        def __init__(self, command: list[str], home: str) -> None:
            # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word is LimitFlags. With
            # this flag, Windows kills the job even if the keeper itself is killed.
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 1 << 32 else 28))()
            limits[4] = _KILL_ON_JOB_CLOSE
            # The program starts suspended, so that it can have no child before it is in the job.
            self.root = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=2,
                cwd=home,
                creationflags=_CREATE_SUSPENDED,
            )
            handle = ctypes.c_void_p(self.root._handle)  # type: ignore[attr-defined]
            self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            if not (
                _kernel.SetInformationJobObject(
                    self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits)
                )
                and _kernel.AssignProcessToJobObject(self._job, handle)
            ):
                self.root.kill()
                raise ctypes.WinError(ctypes.get_last_error())
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def wait(self) -> tuple[int, float, int]:
            status = self.root.wait()
            # The accounting structure starts with the user and kernel CPU times, in units of
            # 100 ns. The limits structure ends with the peak memory of one process and of the job.
            times = (ctypes.c_int64 * 6)()
            sizes = (ctypes.c_size_t * (18 if sys.maxsize > 1 << 32 else 28))()
            for kind, answer in (_ACCOUNTING, times), (_EXTENDED_LIMITS, sizes):
                _kernel.QueryInformationJobObject(
                    self._job, kind, answer, ctypes.sizeof(answer), None
                )
            return status, (times[0] + times[1]) / 1e7, sizes[-2] >> 10

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def reap(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    import resource

    _PR_SET_CHILD_SUBREAPER = 36

    def _prepare() -> None:
        # Writing a core file can take longer than the time limit.
        # Where Linux pipes cores to a collector it ignores a limit of 0, and only 1 stops them.
        allowed = resource.getrlimit(resource.RLIMIT_CORE)[1]
        size = int(sys.platform == "linux" and allowed != 0)
        resource.setrlimit(resource.RLIMIT_CORE, (size, size))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    class _ProcessTree:
        """The program and all that it starts: a process group, and the orphans that we adopt."""

        def __init__(self, command: list[str], home: str) -> None:
            self.root = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=2, cwd=home, start_new_session=True
            )

        def wait(self) -> tuple[int, float, int]:
            _, code, used = os.wait4(self.root.pid, 0)
            self.root.returncode = os.waitstatus_to_exitcode(code)
            peak = used.ru_maxrss >> 10 if sys.platform == "darwin" else used.ru_maxrss
            seconds = round(used.ru_utime + used.ru_stime, 6)
            return self.root.returncode, seconds, peak if peak > _inherited_peak() else 0

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.root.pid, signal.SIGKILL)

        def reap(self) -> None:
            # This process is a subreaper, so killing its children hands it their children, even
            # those that left the process group. The loop ends when waitpid finds no child at all.
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0] or _kill_children():
                    pass

    def _inherited_peak() -> int:
        """Return the kilobytes below which a child's peak memory says nothing about the child.

        Linux starts a child's peak at its parent's size. It counts both only roughly, so a
        megabyte is added.
        """
        with suppress(OSError, IndexError), open("/proc/self/status", "rb") as file:
            return int(file.read().partition(b"VmHWM:")[2].split()[0]) + 1024
        return 0

    def _kill_children() -> bool:
        """Kill and reap our own children, and return whether there was any that we could kill."""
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
    # The write fails if the judge is gone. Reading the next order then ends the keeper.
    with suppress(OSError):
        os.write(1, f"{notice}\n".encode(errors="replace"))


def _keep(command: list[str], home: str) -> bool:
    """Run the program until the next order, and return whether that order is "stop"."""
    try:
        tree = _ProcessTree(command, home)
    except OSError as error:
        # Windows' own words for this are a template, with "%1" in place of the name.
        foreign = error.errno == errno.ENOEXEC or "%1" in str(error.strerror)
        _notify(f"refused {'it is no program for this system' if foreign else error.strerror}")
        return False
    watcher = threading.Thread(target=lambda: _notify("exited {} {} {}".format(*tree.wait())))
    try:
        _notify(f"started {tree.root.pid}")
        watcher.start()
        return sys.stdin.readline() == "stop\n"
    except RuntimeError:
        _notify("refused the system allows no more threads")
        return False
    finally:
        tree.kill()
        if watcher.ident is not None:
            watcher.join()
        tree.reap()


def _main(folder: str, home: str, *command: str) -> None:
    threading.stack_size(_WATCHER_STACK_BYTES)
    _prepare()
    try:
        while sys.stdin.readline() == "start\n" and _keep(list(command), home):
            _notify("stopped")
    finally:
        # This import is late to keep the keeper small, for the reason in _inherited_peak.
        from shutil import rmtree

        rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
