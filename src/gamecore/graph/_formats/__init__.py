"""Games in files. The format is decided first, and then its own parser reads the file."""

from gamecore.graph._formats.formats import FORMATS, solve_file
from gamecore.graph._formats.game import ROW_KINDS, Options
from gamecore.graph._formats.spelling import visible

__all__ = ["FORMATS", "ROW_KINDS", "Options", "solve_file", "visible"]
