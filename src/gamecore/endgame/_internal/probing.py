"""What the probe command and the engine use beyond the public names."""

from gamecore.endgame._apps.analysis import Analysis, Finding
from gamecore.endgame._apps.uci import Engine
from gamecore.endgame._chess.notation import numbered, san, san_line
from gamecore.endgame._chess.position_file import Entry, read_positions, tidy

__all__ = [
    "Analysis",
    "Engine",
    "Entry",
    "Finding",
    "numbered",
    "read_positions",
    "san",
    "san_line",
    "tidy",
]
