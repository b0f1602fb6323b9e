"""Finds where numba turns a float into an integer unasked, in a rule and in all that it calls.

It reads the types that numba inferred. A call of `int()` or `round()` is the user's own choice, and
is not reported.
"""

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import errors, ir

_numba: Any = numba  # its annotations do not cover compiled code
_types = _numba.types
_LIBRARIES = ("numba", "numpy", "random")


class Conversion(NamedTuple):
    function: Any  # the Python function in which it happens
    line: int
    target: Any  # the type that takes the float, or None if the code could not be inspected


def conversions(function: Any, signature: Any, seen: set[Any]) -> Iterator[Conversion]:
    """Yield the conversions in an njit function, a cfunc, a ufunc or a plain function."""
    inner = getattr(function, "_dispatcher", function)
    source = getattr(inner, "py_func", None) or getattr(inner, "_pyfunc", inner)
    if not inspect.isfunction(source) or (function, signature) in seen:
        return
    if (source.__module__ or "").partition(".")[0] in _LIBRARIES:
        return
    seen.add((function, signature))
    compiled = getattr(function, "overloads", {}).get(signature.args)
    # Code that came from numba's cache, and a cfunc, have kept no types, so they are compiled anew.
    if compiled is None or not hasattr(compiled.type_annotation, "calltypes"):
        if inner is not function:  # A ufunc is called with arrays, but written for their items.
            signature = _item(signature.return_type)(*map(_item, signature.args))
        try:
            fresh = _numba.njit(signature, locals=getattr(function, "locals", {}))(source)
        except (errors.NumbaError, TypeError):
            yield Conversion(source, source.__code__.co_firstlineno, None)
            return
        (compiled,) = fresh.overloads.values()
    yield from _in_body(source, compiled, seen)


def _in_body(source: Any, compiled: Any, seen: set[Any]) -> Iterator[Conversion]:
    """Compare the type that each step is given with the type that it keeps, and follow each call.

    The steps are those of numba's intermediate representation, in which every value has a name.
    """
    typed = compiled.type_annotation
    type_of, calls = typed.typemap.get, typed.calltypes
    steps = [step for block in typed.blocks.values() for step in block.body]
    values = {step.target.name: step.value for step in steps if isinstance(step, ir.Assign)}
    flows: list[tuple[Any, Any, Any]] = []  # a step, the type that it is given, the type it keeps
    for step in steps:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            flows.append((step, type_of(step.value.name), type_of(step.target.name)))
        elif isinstance(step, ir.SetAttr) and step in calls:
            flows.append((step, type_of(step.value.name), calls[step].args[1]))
        elif isinstance(step, ir.Assign):
            value, target = step.value, type_of(step.target.name)
            if isinstance(value, ir.Var):
                flows.append((step, type_of(value.name), target))
            elif isinstance(value, ir.Expr) and value.op == "cast":  # a `return`
                flows.append((step, type_of(value.value.name), compiled.signature.return_type))
            elif isinstance(value, ir.Expr) and calls.get(value):
                flows.append((step, calls[value].return_type, target))
                if value.op == "inplace_binop":
                    flows.append((step, type_of(value.rhs.name), type_of(value.lhs.name)))
    for call, signature in calls.items():
        if not isinstance(call, ir.Expr) or call.op != "call" or signature is None:
            continue
        given, callee = [type_of(each.name) for each in call.args], type_of(call.func.name)
        flows += [(call, *pair) for pair in zip(given, signature.args, strict=False)]
        named = {name: type_of(each.name) for name, each in dict(call.kws).items()}
        parameters = signature.pysig.parameters if signature.pysig else ()
        for name, kept in zip(parameters, signature.args, strict=False):
            flows.append((call, named.get(name), kept))
        if (called := _constant(call.func, values)) is np.full or called is np.full_like:
            fill = given[1] if len(given) > 1 else named.get("fill_value")
            flows.append((call, fill, signature.return_type))
        owner = getattr(callee, "this", None)
        method = getattr(values.get(call.func.name), "attr", "")
        if method in ("fill", "append") and given:
            flows.append((call, given[0], owner))
        if isinstance(callee, _types.Dispatcher):
            yield from conversions(callee.dispatcher, signature, seen)
        elif helper := getattr(owner, "jit_methods", {}).get(method):
            for each in helper.nopython_signatures:
                yield from conversions(helper, each, seen)
        else:
            yield from conversions(called, signature, seen)
    for step, given_type, kept_type in flows:
        if _rounds(given_type, kept_type):
            yield Conversion(source, step.loc.line, kept_type)


def _constant(variable: Any, values: dict[str, Any]) -> Any:
    """Return the global that a variable stands for, as in `helper` or `module.helper`, or None."""
    value = values.get(variable.name)
    if isinstance(value, ir.Expr) and value.op == "getattr":
        module = _constant(value.value, values)
        return getattr(module, value.attr, None) if inspect.ismodule(module) else None
    return value.value if isinstance(value, ir.Global | ir.FreeVar) else None


def _rounds(given: Any, kept: Any) -> bool:
    if isinstance(given, _types.BaseTuple):
        places = kept if isinstance(kept, _types.BaseTuple) else [kept] * len(given)
        return any(map(_rounds, given, places))
    return isinstance(_item(given), _types.Float) and isinstance(_item(kept), _types.Integer)


def _item(container: Any) -> Any:
    if isinstance(container, _types.DictType):
        return container.value_type
    return getattr(container, "dtype", container)
