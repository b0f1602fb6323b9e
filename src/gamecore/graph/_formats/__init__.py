"""Reads a game from a file that lists its moves.

`formats` tells the format from the file's opening, and that format's parser fills in a
`ParsedGame`. DOT, JSON and the formats that libraries read have a grammar. A plain edge list has
none, so `text` has to infer its dialect, its comments and its header. Where two readings fit and
would give different values, the file is refused, and the error names the flag that decides.
"""

from gamecore.graph._formats.formats import FORMATS, solve_file
from gamecore.graph._formats.game import ROW_KINDS, Options
from gamecore.graph._formats.spelling import visible

__all__ = ["FORMATS", "ROW_KINDS", "Options", "solve_file", "visible"]
