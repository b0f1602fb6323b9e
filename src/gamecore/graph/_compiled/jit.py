"""Gives an njit function the C signature. Imported only for a user who has numba already."""

import warnings
from functools import lru_cache
from typing import Any

import numba
from numba.core import errors, ir

from gamecore.errors import InputError
from gamecore.graph._compiled.calls import MOST_MOVES

_numba: Any = numba  # its annotations do not cover compiled code
_int64 = _numba.int64
_ROOM = int(MOST_MOVES)


@lru_cache(maxsize=32)
def compile_rule(name: str, function: Any) -> tuple[Any, Any]:
    """The njit function that is really called, and the cfunc that calls it."""
    if not _numba.extending.is_jitted(function):
        raise InputError(f"{name} must be made with numba.njit, so that its exceptions are seen")
    arguments = (_int64, _int64[::1]) if name == "moves" else (_int64,)
    try:
        declared = None if function._can_compile else function.nopython_signatures
        changes: dict[str, object] = {}
        if name == "moves" and not declared:
            changes["boundscheck"] = True
        if function.targetoptions.get("inline", "never") != "never":
            changes["inline"] = "never"  # an inlined `raise` would pass the cfunc's `except`
        if changes:
            options = function.targetoptions | changes
            function = _numba.jit(declared, locals=function.locals, **options)(function.py_func)
        if not declared:
            function.compile(arguments)
        _require_integers(name, function, arguments)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", errors.NumbaWarning)
            wrap = _numba.cfunc(_int64(_int64, _numba.types.CPointer(_int64)))
            return function, wrap((_moves if name == "moves" else _number)(function))
    except (errors.NumbaError, TypeError) as error:
        lines = [line for line in str(error).splitlines() if line and "pipeline" not in line]
        cause = lines[0] if lines else type(error).__name__
        raise InputError(f"numba cannot compile {name} for int64 positions: {cause}") from error


def _require_integers(name: str, function: Any, arguments: tuple[Any, ...]) -> None:
    """numba would silently round a float, which it makes of a name that is int64 or uint64."""
    compiled = function.overloads.get(arguments) or next(iter(function.overloads.values()))
    position, result = compiled.signature.args[0], compiled.signature.return_type
    if position != _int64:
        raise InputError(f"{name} is declared for positions of type {position}, not int64")
    advice = "use //, and do not mix int64 with uint64"
    if not isinstance(result, _numba.types.Integer):
        hint = f"; {advice}" if isinstance(result, _numba.types.Float) else ""
        raise InputError(f"{name} must return an integer on every path, not {result}{hint}")
    for step, call in getattr(compiled.type_annotation, "calltypes", {}).items():
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            target, _, item = call.args
            number = getattr(item, "dtype", item)
            if target == _int64[::1] and isinstance(number, _numba.types.Float):
                raise InputError(f"{name} stores a float on line {step.loc.line}; {advice}")


def _moves(function: Any) -> Any:
    carray = _numba.carray

    def call(position: int, out: Any) -> Any:
        try:
            return function(position, carray(out, _ROOM))
        except Exception:
            return -1

    return call


def _number(function: Any) -> Any:
    def call(position: int, failed: Any) -> Any:
        try:
            return _int64(function(position))
        except Exception:
            failed[0] = 1
            return 0

    return call
