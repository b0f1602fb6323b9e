"""What the commands annotate, find and play use beyond the public names."""

from gamecore.endgame._chess.material import Material
from gamecore.endgame._present.page import MOST_DIAGRAMS, page_svg
from gamecore.endgame._study.annotating import AnnotatedGame, Mark, change_text
from gamecore.endgame._study.finding import Filters, Finder
from gamecore.endgame._study.practice import Practice
from gamecore.endgame._study.standings import Standings

__all__ = [
    "MOST_DIAGRAMS",
    "AnnotatedGame",
    "Filters",
    "Finder",
    "Mark",
    "Material",
    "Practice",
    "Standings",
    "change_text",
    "page_svg",
]
