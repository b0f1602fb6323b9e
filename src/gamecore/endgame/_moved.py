"""Stands in for the modules that released pickles name and that have since moved.

This one module is registered under all the old names. Unpickling asks it for a class or a function,
and only then is the module that has it today imported. So a start-up pays for none of them.
"""

import sys
from importlib import import_module

_PACKAGE = "gamecore.endgame"
_OLD_MODULES = (
    *("_board", "_building", "_material", "_scores"),  # of the first release
    *("_rule", "_rule.ruling", "_storage", "_storage.building"),  # and of the second
    *("_study", "_study.annotating", "_study.practice"),
)
_HOMES = {
    "AnnotatedGame": "_apps.annotating",
    "Mark": "_apps.annotating",
    "Material": "_chess.material",
    "Position": "_chess.position",
    "Practice": "_apps.practice",
    "Ruling": "_probe.ruling",
    "Turn": "_apps.practice",
    "_from_bytes": "_index.memory",
    "build": "_store.building",
}


def register_old_names() -> None:
    for old in _OLD_MODULES:
        sys.modules[f"{_PACKAGE}.{old}"] = sys.modules[__name__]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{_PACKAGE}.{_HOMES[name]}"), name)
