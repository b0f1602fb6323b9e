"""The CPU time and peak memory that a program has used."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float = 0.0
    kilobytes: int = 0  # the peak of its largest process, or 0 if that is too small to be known


def usage_so_far(pid: int) -> Usage:
    """Return a lower bound on what a running process and its descendants have used.

    The figures come from Linux's /proc. On other systems they are 0.
    """
    ticks = pages = 0
    if sys.platform != "linux":
        return Usage()
    tree = [pid]
    for member in tree:
        with suppress(OSError, IndexError):  # The process may exit at any moment.
            # Children are listed last, so that one which ends meanwhile is never counted twice.
            with open(f"/proc/{member}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
            # These are utime, stime, cutime and cstime, so reaped children count too, and rss.
            ticks += sum(map(int, fields[11:15]))
            pages = max(pages, int(fields[21]))
            with open(f"/proc/{member}/task/{member}/children", "rb") as file:
                tree += map(int, file.read().split())
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGESIZE") >> 10)
