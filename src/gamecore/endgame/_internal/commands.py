"""What the endgame commands use beyond the public names."""

from gamecore.endgame._checking import check_table
from gamecore.endgame._chess.material import select
from gamecore.endgame._draw.chart import chart_svg, chart_text
from gamecore.endgame._store.building import Plan
from gamecore.endgame._store.costs import Cost
from gamecore.endgame._store.formats import FORMATS, stored_tables
from gamecore.endgame._store.store import Store

__all__ = [
    "FORMATS",
    "Cost",
    "Plan",
    "Store",
    "chart_svg",
    "chart_text",
    "check_table",
    "select",
    "stored_tables",
]
