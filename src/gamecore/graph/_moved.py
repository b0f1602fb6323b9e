"""Pickles name a class by its module, so the modules of release 0.1.0 keep their old names too."""

import sys

from gamecore import _checks
from gamecore._teaching import chart, claims, pattern, words
from gamecore.graph._core import digraph, names, walk
from gamecore.graph._sources import batch, edges, functions


def register_old_names() -> None:
    teaching, sources = (chart, claims, pattern, words), (batch, edges, functions)
    for module in _checks, digraph, names, walk, *teaching, *sources:
        name = module.__name__.rpartition(".")[2].lstrip("_")
        sys.modules[f"gamecore.graph._{name}"] = module
