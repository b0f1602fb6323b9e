"""Reads the pickles of the first two releases, which name private modules and attributes.

All their old module paths lead to one module of stand-ins, which only collect what was pickled.
That is converted to the explicit state that later pickles hold, so nothing here follows a move.
"""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from gamecore import _checks
from gamecore._teaching import chart, claims, pattern, words
from gamecore.graph._nodes.digraph import OPEN, group

_OLD_PATHS = """
    _again _batch _compiled _compiled.rules _core _core.digraph _core.names _core.walk _digraph
    _edges _explored _functions _names _scores _solution _sources _sources.batch _sources.compiled
    _sources.edges _sources.functions _sources.saved _sources.table_solution _sums _table
    _table.file _table.table _walk
"""


class _Attributes:
    """Stands for an object. Pickles also name the two methods, of the old rules for batches."""

    def canonical_of_one(self) -> None: ...
    def moves_of_one(self) -> None: ...


class _Fields(tuple[Any, ...]):
    """Stands for a named tuple, or for a call of a class."""

    def __new__(cls, *fields: Any) -> "_Fields":
        return super().__new__(cls, fields)


def register_old_names(public: dict[str, Any]) -> None:
    """Make the old paths importable. `public` holds the public names of gamecore.graph."""
    solution, scores = public["Solution"], public["Scores"]

    def read_solution(self: Any, old: dict[str, Any]) -> None:
        outcomes, graph = old["_outcomes"], old["_graph"]
        codes = np.where(outcomes, 1 + 2 * old["_plies"] + (outcomes > 0), 0).astype(np.uint32)
        # A plain tuple is an edge list.
        moves = graph._moves if type(graph._moves) is _Fields else group(graph.size, *graph._moves)
        state = _state(old, moves, graph.endings, getattr(graph, "again", None))
        vars(self).update(vars(solution._restore_graph(codes, old["_misere"], state)))

    def read_scores(self: Any, old: dict[str, Any]) -> None:
        endings = np.full(len(old["_scores"]), OPEN, np.int8)
        state = _state(old, old["_moves"], endings, old.get("_again"))
        vars(self).update(vars(scores._restore(old["_scores"], state)))

    def read_table(table: Any, description: Any, rules: Any, _origin: str) -> Any:
        if isinstance(rules, _Fields):
            rules = "compiled", *rules
        elif rules is not None:
            rules = _rules(rules._moves, rules._terminal, rules._canonical)
        return solution._restore_table(table.segments, table._counts, description, rules)

    solution._init_from_release, scores._init_from_release = read_solution, read_scores
    objects = "Digraph KeyNames ObjectNames RangeNames Table _PlainRules _Rules _outcome_of_one"
    stand_ins = ModuleType(f"{__name__}.stand_ins")
    vars(stand_ins).update(
        public,
        **dict.fromkeys(objects.split(), _Attributes),
        **dict.fromkeys(["Game", "Rows", "Rules", "Segment", "Symmetry"], _Fields),
        Numbering=list,
        checked_solution=read_table,
    )
    for path in _OLD_PATHS.split():
        sys.modules[f"gamecore.graph.{path}"] = stand_ins
    for module in _checks, chart, claims, pattern, words:
        sys.modules[f"gamecore.graph._{module.__name__.rpartition('.')[2].lstrip('_')}"] = module


def _state(old: dict[str, Any], moves: Any, endings: Any, again: Any) -> dict[str, Any]:
    """Return what `StoredMoves.state` would, from the attributes of an old Solution or Scores."""
    names, symmetry = vars(old["_names"]), old.get("_symmetry")
    if "_keys" in names:
        positions = names["_keys"][: names["size"]].view(names["dtype"])
    else:
        positions = names["_numbering"] if "_numbering" in names else names["_size"]
    return {
        "positions": positions,
        "moves": moves,
        "endings": endings,
        "again": again,
        "points": old.get("_gains"),
        "rules": symmetry and _rules(symmetry[1], None, symmetry[0]),
    }


def _rules(moves: Any, terminal: Any, canonical: Any) -> tuple[Any, ...]:
    """Rules for batches were pickled as methods of a wrapper, and `terminal` within a partial."""
    batch: Any = getattr(moves, "__self__", None)
    if not isinstance(batch, _Attributes):
        return "functions", moves, terminal, canonical
    given = vars(batch)
    return given["dtype"].name, given["moves"], terminal and terminal.args[1], given["canonical"]
