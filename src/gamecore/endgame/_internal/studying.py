"""What the commands annotate, find and play use beyond the public names."""

from gamecore.endgame._apps.annotating import AnnotatedGame, Mark, change_text
from gamecore.endgame._apps.practice import Practice
from gamecore.endgame._apps.standings import Standings
from gamecore.endgame._bulk.finding import Filters, Finder
from gamecore.endgame._chess.material import Material
from gamecore.endgame._draw.page import MOST_DIAGRAMS, page_svg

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
