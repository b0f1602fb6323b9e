"""What the other commands need."""

from gamecore.joc11._classroom.families import FAMILIES
from gamecore.joc11._classroom.generate import generate
from gamecore.joc11._classroom.judge import (
    LEAST_KILOBYTES,
    SIDES,
    STATEMENT_KILOBYTES,
    STATEMENT_SECONDS,
    Judge,
    Run,
    contest_tests,
)
from gamecore.joc11._contest import STATEMENT_BOARDS, STATEMENT_SIDE
from gamecore.joc11._solver import game_slices, picture_of, reason_for, solve_file
from gamecore.joc11._words import joc11_words

__all__ = [
    "FAMILIES",
    "LEAST_KILOBYTES",
    "SIDES",
    "STATEMENT_BOARDS",
    "STATEMENT_KILOBYTES",
    "STATEMENT_SECONDS",
    "STATEMENT_SIDE",
    "Judge",
    "Run",
    "contest_tests",
    "game_slices",
    "generate",
    "joc11_words",
    "picture_of",
    "reason_for",
    "solve_file",
]
