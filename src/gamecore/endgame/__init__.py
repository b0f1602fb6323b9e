"""Chess endings solved exactly, with or without the fifty-move rule (docs/endgame.md)."""

import sys as _sys

from gamecore.endgame._chess import material as _material
from gamecore.endgame._chess import position as _position
from gamecore.endgame._errors import FiftyMoveWarning, MissingTableError, TableFileError
from gamecore.endgame._index import memory as _memory
from gamecore.endgame._probe.ruling import Ruling
from gamecore.endgame._table import Table
from gamecore.endgame._tablebase import Tablebase

__all__ = [
    "FiftyMoveWarning",
    "MissingTableError",
    "Ruling",
    "Table",
    "TableFileError",
    "Tablebase",
    "adjudicate",
    "annotate",
    "best_moves",
    "build",
    "find",
    "generate",
    "mating_line",
    "mating_pgn",
    "move_values",
    "practise",
    "probe",
    "probe_dtz",
    "probe_wdl",
]

# Released pickles name these modules.
_sys.modules[f"{__name__}._material"] = _material
_sys.modules[f"{__name__}._scores"] = _memory
_sys.modules[f"{__name__}._board"] = _position
_sys.modules[f"{__name__}._building"] = _sys.modules[__name__]  # for `build`

_default = Tablebase()
adjudicate = _default.adjudicate
annotate = _default.annotate
best_moves = _default.best_moves
find = _default.find
generate = _default.generate
mating_line = _default.mating_line
mating_pgn = _default.mating_pgn
move_values = _default.move_values
practise = _default.practise
probe = _default.probe
probe_dtz = _default.probe_dtz
probe_wdl = _default.probe_wdl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamecore.endgame._store.building import build
else:
    # Loaded on first use: a contest program that only probes imports this on its own clock.
    def __getattr__(name: str) -> object:
        if name != "build":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gamecore.endgame._store.building import build

        return build

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
