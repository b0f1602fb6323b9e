"""What the other commands need."""

from gamecore.joc11._contest import STATEMENT_BOARDS, STATEMENT_SIDE
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.generate import generate
from gamecore.joc11._judging.judge import (
    MIN_KILOBYTES,
    SIDES,
    STATEMENT_KILOBYTES,
    STATEMENT_SECONDS,
    BatchJudge,
    BatchResult,
    contest_tests,
)
from gamecore.joc11._solver import model_game_chunks, picture_of, reason_for, solve_file
from gamecore.joc11._words import joc11_words

__all__ = [
    "FAMILIES",
    "MIN_KILOBYTES",
    "SIDES",
    "STATEMENT_BOARDS",
    "STATEMENT_KILOBYTES",
    "STATEMENT_SECONDS",
    "STATEMENT_SIDE",
    "BatchJudge",
    "BatchResult",
    "contest_tests",
    "generate",
    "joc11_words",
    "model_game_chunks",
    "picture_of",
    "reason_for",
    "solve_file",
]
