"""gamecore graph on large files: the whole command, beside networkx's reader alone."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import best_time, ceiling, peak_megabytes, speedup

EDGES = 10**6
SHORT_LINES = 2_500_000  # 10 MB of "a b"
NETWORKX = (
    "import sys, networkx as nx; nx.read_edgelist(sys.argv[1], create_using=nx.DiGraph, data=False)"
)
FORMS = {
    "spaces": lambda edges: "".join(f"{a} {b}\n" for a, b in edges),
    "quoted CSV": lambda edges: "from,to\n" + "".join(f'"{a}","{b}"\n' for a, b in edges),
    "CSV with weights": lambda edges: "".join(
        f"{a},{b},{at / 8}\n" for at, (a, b) in enumerate(edges)
    ).replace("_", " "),
    "arrows": lambda edges: "".join(f"{a} -> {b}\n" for a, b in edges),
    "DOT": lambda edges: "digraph {\n" + "".join(f"  {a} -> {b};\n" for a, b in edges) + "}\n",
    "JSON": json.dumps,
}


def figures(options):
    numbers = np.random.default_rng(1).integers(0, EDGES, (EDGES, 2)).tolist()
    edges = [(f"room_{a}", f"room_{b}") for a, b in numbers]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game")
        for form, write in FORMS.items():
            path.write_text(write(edges))
            start = edges[0][0].replace("_", " " if "weights" in form else "_")
            seconds, megabytes = _measure(path, "--start", start)
            yield ceiling(f"10^6 named edges as {form}", seconds, 3, "s")
            yield ceiling("The same, peak memory", megabytes, 250, "MB")
            if form == "spaces":
                reading = [sys.executable, "-c", NETWORKX, path]
                peer = best_time(lambda command=reading: subprocess.run(command, check=True), 1)
                yield speedup("The same, time", seconds, "networkx, reading only", peer, 1)
        path.write_text("a b\n" * SHORT_LINES)
        yield ceiling("10 MB of `a b` lines, peak memory", _measure(path)[1], 150, "MB")


def _measure(path, *options):
    command, peaks = [sys.executable, "-m", "gamecore", "graph", str(path), *options], []
    return best_time(lambda: peaks.append(peak_megabytes(command)), 2), max(peaks)
