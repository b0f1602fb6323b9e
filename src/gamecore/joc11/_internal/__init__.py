"""What the contest program needs, and no more: imports are most of its time."""

from gamecore.joc11._contest import CONTEST_INPUT, CONTEST_OUTPUT, read_file
from gamecore.joc11._search import winner_and_distance

__all__ = ["CONTEST_INPUT", "CONTEST_OUTPUT", "read_file", "winner_and_distance"]
