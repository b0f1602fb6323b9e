"""Chess endings of up to five men, with exact depth to mate (docs/endgame.md)."""

from gamecore.endgame._building import build
from gamecore.endgame._errors import FiftyMoveWarning, MissingTableError, TableFileError
from gamecore.endgame._table import Table
from gamecore.endgame._tablebase import Tablebase

__all__ = [
    "FiftyMoveWarning",
    "MissingTableError",
    "Table",
    "TableFileError",
    "Tablebase",
    "best_moves",
    "build",
    "generate",
    "mating_line",
    "mating_pgn",
    "move_values",
    "probe",
]

_default = Tablebase()
best_moves = _default.best_moves
generate = _default.generate
mating_line = _default.mating_line
mating_pgn = _default.mating_pgn
move_values = _default.move_values
probe = _default.probe
