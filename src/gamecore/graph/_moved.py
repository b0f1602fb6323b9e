"""Pickles name a class by its module, so the modules of both releases keep their old names too."""

import sys
from importlib import import_module

_MOVED = {
    "_checks": "_checks",
    **{f"_{name}": f"_teaching.{name}" for name in ("chart", "claims", "pattern", "words")},
    **{f"_{name}": f"graph._solvers.{name}" for name in ("batch", "edges", "functions")},
    "_digraph": "graph._nodes.digraph",
    "_names": "graph._nodes.index",
    "_walk": "graph._nodes.walk",
    **dict.fromkeys(("_core", "_compiled", "_sources", "_table"), "graph._nodes"),
    "_again": "graph._nodes.again",
    "_arrays": "graph._rules.arrays",
    "_core.names": "graph._nodes.index",
    "_compiled.rules": "graph._rules.compiled",
    "_scores": "graph._solvers.scored",
    "_sums_walk": "graph._solvers.splitting",
    "_sums": "graph._solvers.sums",
    "_symmetry": "graph._solvers.symmetry",
    "_solution": "graph._values.solution",
    "_explored": "graph._values.moves",
    "_core.digraph": "graph._nodes.digraph",
    "_core.retrograde": "graph._nodes.retrograde",
    "_core.walk": "graph._nodes.walk",
    "_compiled.calls": "graph._rules.calls",
    "_compiled.floats": "graph._rules.floats",
    "_compiled.jit": "graph._rules.jit",
    "_compiled.cycles": "graph._solvers.cycles",
    "_compiled.job": "graph._solvers.job",
    "_compiled.layers": "graph._solvers.layers",
    "_compiled.lookup": "graph._solvers.lookup",
    "_sources.batch": "graph._solvers.batch",
    "_sources.compiled": "graph._solvers.compiled",
    "_sources.edges": "graph._solvers.edges",
    "_sources.functions": "graph._solvers.functions",
    "_sources.saved": "graph._solvers.saved",
    "_sources.table_solution": "graph._solvers.table_solution",
    "_table.file": "graph._values.file",
    "_table.packing": "graph._values.packing",
    "_table.table": "graph._values.table",
}


def register_old_names() -> None:
    for old, new in _MOVED.items():
        sys.modules[f"gamecore.graph.{old}"] = import_module(f"gamecore.{new}")
