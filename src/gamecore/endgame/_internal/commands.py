"""What the endgame commands use beyond the public names."""

from gamecore.endgame._checking import check_table
from gamecore.endgame._chess.material import select
from gamecore.endgame._present.chart import chart_svg, chart_text
from gamecore.endgame._storage.building import Plan
from gamecore.endgame._storage.costs import Cost
from gamecore.endgame._storage.formats import FORMATS, stored_tables
from gamecore.endgame._storage.store import Store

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
