"""What the probe command and the engine use beyond the public names."""

from gamecore.endgame._chess.notation import numbered, san, san_line
from gamecore.endgame._chess.position_file import Entry, read_positions, tidy
from gamecore.endgame._present.analysis import Analysis, Finding
from gamecore.endgame._present.uci import Engine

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
