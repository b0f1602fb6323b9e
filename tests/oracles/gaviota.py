"""Miguel Ballicora's Gaviota tables, read through Debian's libgaviotatb."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np

LIBRARY = "libgaviotatb.so.1"
DEBIAN_TABLES = Path("/usr/share/gaviotatb/gtb4")
UNANSWERED = 999


class Gaviota:
    """libgtb has one global state, so a process can have only one of these open."""

    def __init__(self, folder, cache_bytes=1 << 30):
        source = Path(__file__).with_name("gaviota_rows.c")
        with tempfile.TemporaryDirectory() as scratch:
            shim = f"{scratch}/gaviota_rows.so"
            command = ["cc", "-O2", "-shared", "-fPIC", source, "-o", shim, "-lgaviotatb"]
            subprocess.run(command, check=True)
            self._shim = ctypes.CDLL(shim)
        self._folder = str(folder).encode()
        self._shim.open_tables(self._folder, ctypes.c_size_t(cache_bytes))

    def close(self):
        self._shim.close_tables()

    def probe(self, men, rows, white_to_move):
        """Outcomes and plies as Table.probe gives them; UNANSWERED marks an illegal position."""
        rows = np.ascontiguousarray(rows, np.uint8)
        outcomes, plies = np.empty((2, len(rows)), np.int16)
        self._shim.probe_rows(
            men.encode(),
            rows.ctypes,
            ctypes.c_size_t(len(rows)),
            int(white_to_move),
            outcomes.ctypes,
            plies.ctypes,
        )
        return outcomes, plies
