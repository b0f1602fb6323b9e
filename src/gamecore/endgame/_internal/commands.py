"""What the endgame commands use beyond the public names."""

from gamecore.endgame._checking import check_table
from gamecore.endgame._chess.material import MOST_MEN, Material, select
from gamecore.endgame._index.memory import side_size
from gamecore.endgame._present.chart import chart_svg, chart_text
from gamecore.endgame._storage.building import disk_needed, memory_needed, missing_tables
from gamecore.endgame._storage.store import Store

__all__ = [
    "MOST_MEN",
    "Material",
    "Store",
    "chart_svg",
    "chart_text",
    "check_table",
    "disk_needed",
    "memory_needed",
    "missing_tables",
    "select",
    "side_size",
]
