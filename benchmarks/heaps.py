"""gamecore.heaps beside ogs, Piotr Beling's solver of octal games, on one thread."""

import re
import subprocess

import numpy as np

from benchmarks.measure import Figure, best_time, seconds_text, speedup
from gamecore.heaps import Period, grundys_game, octal, subtraction

PERIODS = {"0.16": (105351, 149459), "0.56": (326640, 144), "0.354": (10061916, 1180)}
# All of ogs's rare/common methods. Its other method, "naive", is quadratic.
OGS_METHODS = ("rc", "rcs", "rc2", "rc2s")
OGS_TRIAL_HEAPS = 1_000_000
UNITS = {"s": 1, "ms": 1e-3, "\u00b5s": 1e-6, "ns": 1e-9}


def figures(options):
    for code, (start, length) in PERIODS.items():
        yield _period(code, Period(start, length), options.ogs)
    yield _officers(options.ogs)
    yield _largest("Officers", octal("0.6"), 319, 1274955)
    yield _largest("Grundy's game", grundys_game(), 231, 763622)
    amounts = np.random.default_rng(1).choice(np.arange(1, 10**6), 100, replace=False)
    sticks = best_time(lambda: subtraction(amounts).table(10**6))
    yield Figure("Subtraction game, 100 amounts, to 10^6", seconds_text(sticks))


def _period(code, expected, ogs):
    def find():
        assert octal(code).period() == expected

    ours = best_time(find, 2 if expected.start > OGS_TRIAL_HEAPS else 5)
    # ogs cannot stop by itself, so it is told the least table that proves the period.
    last = 2 * (expected.start + expected.length) + len(code) - 2
    method, peer, report = _fastest_ogs(ogs, code, last)
    assert not ogs or f"length {expected.length} and pre-period {expected.start}" in report
    return speedup(f"Period of {code}", ours, f"ogs {method}", peer, 2)


def _officers(ogs):
    tables = []
    ours = best_time(lambda: tables.append(octal("0.6").table(10**6)), 3)
    method, peer, report = _fastest_ogs(ogs, "0.6", 10**6)
    assert not ogs or f"checksum: {_fletcher(tables[0]):X}" in report
    return speedup("Officers (0.6) to 10^6", ours, f"ogs {method}", peer, 2)


def _largest(name, game, value, heap):
    tables = []
    ours = best_time(lambda: tables.append(game.table(2**21 - 1)), 1)
    assert (tables[0].max(), tables[0].argmax()) == (value, heap)
    return Figure(f"{name} to 2^21: largest value {value} at {heap:,}", seconds_text(ours))


def _fastest_ogs(ogs, code, last):
    """ogs's best method, its time and its report. A long job is run by the winner of a trial."""
    if ogs is None:
        return "", None, ""
    trial = min(last, OGS_TRIAL_HEAPS)
    best = min(_run_ogs(ogs, code, trial, method) for method in OGS_METHODS)
    final = _run_ogs(ogs, code, last, best[1])
    seconds, method, report = min(best, final) if trial == last else final
    return method, seconds, report


def _run_ogs(ogs, code, last, method):
    """ogs's own time for the table leaves out its start and its search for a period."""
    command = [ogs, code, "-n", str(last), "-m", method]
    report = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    number, unit = re.search(r"calculation time: ([\d.]+)(\S+)", report).groups()
    return float(number) * UNITS[unit], method, report


def _fletcher(values):
    """The checksum that ogs prints: two running sums of 16 bits."""
    sums = np.cumsum(values, dtype=np.uint16)
    return int(sums.sum(dtype=np.uint16)) << 16 | int(sums[-1])
