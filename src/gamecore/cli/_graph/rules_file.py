"""Runs a Python file of rules."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, fields
from types import ModuleType
from typing import Any

from gamecore._checks import require_function
from gamecore._reading import read_text
from gamecore._teaching.words import position_name
from gamecore.errors import InputError
from gamecore.graph._internal import destination

_MOST_BYTES = 10_000_000
_MODULE = "__rules__"


@dataclass(frozen=True)
class RulesFile:
    start: Any
    moves: Any
    terminal: Any = None
    canonical: Any = None
    show: Callable[[Any], object] | None = None
    name_move: Callable[[Any, Any], object] | None = None
    layered: bool = False
    misere: bool = False

    def board(self, position: Any) -> str:
        return position_name(position) if self.show is None else str(self.show(position))

    def move_name(self, position: Any, move: Any) -> str:
        following = destination(move)
        named = following if self.name_move is None else self.name_move(position, following)
        return position_name(named)


def run_file(path: str) -> RulesFile:
    source = read_text(path, _MOST_BYTES)
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = path
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))  # as `python FILE` does
    with redirect_stdout(sys.stderr):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    defined = {f.name: vars(module)[f.name] for f in fields(RulesFile) if f.name in vars(module)}
    if missing := [name for name in ("start", "moves") if name not in defined]:
        raise InputError(f"{path}: the file must define {' and '.join(missing)}")
    for name in "moves", "terminal", "canonical", "show", "name_move":
        require_function(defined.get(name), f"{path}: {name}", optional=name != "moves")
    return RulesFile(**defined)


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Turns an exception in the user's code into one line that says where it arose."""
    try:
        yield
    except (InputError, MemoryError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines, cause = [frame.lineno for frame in frames if frame.filename == path], str(error)
        if isinstance(error, SyntaxError) and error.filename == path:
            lines, cause = [error.lineno], error.msg
        if isinstance(error, OSError) and not lines:
            raise
        if isinstance(error, ModuleNotFoundError) and error.name == "numba":
            cause += "; pip install 'gamecore[numba]'"
        place = f"{path}, line {lines[-1]}" if lines and lines[-1] else path
        cause = " ".join(f"{type(error).__name__}: {cause}".split())[:300].rstrip(":")
        raise InputError(f"{place}: {cause}") from error
