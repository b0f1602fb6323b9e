"""Takes numba, ctypes or Python functions, and says what went wrong in them."""

import ctypes
import inspect
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from gamecore._checks import brief, require_function
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.index import LEAST, MOST, Keys
from gamecore.graph._rules.calls import EXACT, MOST_MOVES, UNWRITTEN, Calls, Fault, Rule

# Compiled code checks no bounds. What it writes past `out` lands here, and its count is refused.
_SLACK = 1 << 20
_SIGNATURE = "int64_t rule(int64_t position, int64_t *out)"


def takes_out(moves: object) -> bool:
    """Whether this is `moves(position, out)` and not `moves(position)`."""
    if _is_c(moves):
        return True
    try:
        inspect.signature(getattr(moves, "py_func", moves)).bind(0)  # type: ignore[arg-type]
    except TypeError:
        return callable(moves)
    except ValueError:  # a builtin with no signature
        pass
    return False


def position_key(position: Any, what: str) -> int:
    try:
        key = operator.index(position)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {brief(position)}") from None
    if not LEAST <= key <= MOST:
        raise InputError(f"{what} is {brief(key)}, which does not fit int64")
    return key


def move_buffer(room: int) -> Keys:
    return np.empty(room + _SLACK, np.int64)


class Rules:
    def __init__(self, moves: Any, terminal: Any, canonical: Any) -> None:
        self._given = {"moves": moves, "terminal": terminal, "canonical": canonical}
        self._compiled: dict[str, Any] = {}  # each owns the code at an address that is in use
        self.in_python = False
        for name, function in self._given.items():
            require_function(function, name, optional=name != "moves")
        forms = None if canonical is None else self._rule("canonical")
        ends = None if terminal is None else self._rule("terminal")
        self.calls = Calls(self._rule("moves"), ends, forms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, tuple(self._given.values())

    def ending(self, position: int) -> int:
        with self.blamed():
            return self.calls.ending_of(position)

    def moves(self, position: int) -> list[int]:
        out = move_buffer(MOST_MOVES)
        with self.blamed():
            return list(out[: self.calls.moves_of(position, out)].tolist())

    def canonical(self, position: int) -> int:
        if not LEAST <= position <= MOST:
            return position
        with self.blamed():
            return self.calls.form_of(position)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns the kernel's report of a fault into an error that names its cause."""
        try:
            yield
        except Fault as fault:
            name, position, result = fault.args
        else:
            return
        if name in self._compiled:
            # Only Python can see which exception compiled code raised.
            _call(name, self._compiled[name][0], position)
        raise _wrong_result(name, position, result)

    def _rule(self, name: str) -> Rule:
        function = self._given[name]
        if _is_c(function):
            return Rule(name, _c_address(name, function), None)
        if type(function).__module__.startswith("numba."):
            from gamecore.graph._rules.jit import compile_rule

            self._compiled[name] = compile_rule(name, function)
            return Rule(name, self._compiled[name][1].address, None)
        if name == "moves" and not takes_out(function):
            raise InputError("moves must take (position, out); `solve` is for moves(position)")
        self.in_python = True
        return Rule(name, 0, partial(_call, name, function))


def _is_c(function: object) -> bool:
    return isinstance(function, ctypes._CFuncPtr)  # type: ignore[attr-defined]


def _c_address(name: str, function: Any) -> int:
    if not hasattr(function, "__name__"):
        # It may wrap Python or a numba cfunc, in which an exception passes for a result.
        raise InputError(
            f"{name} is a ctypes callback, which would hide its exceptions; "
            "give the function itself, or one of a library from ctypes.CDLL"
        )
    if function.argtypes is not None:
        types = function.restype, *function.argtypes[:1]
        counts = (2,) if name == "moves" else (1, 2)
        if types != (ctypes.c_int64,) * 2 or len(function.argtypes) not in counts:
            raise InputError(f"{name} must have the C signature {_SIGNATURE}")
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class _Out(np.ndarray[Any, np.dtype[np.int64]]):
    """`out` for rules in Python. A plain array would silently take a float that was rounded."""

    def __setitem__(self, place: Any, item: Any) -> None:
        if type(item) is not int:
            given = np.asarray(item)
            if self.dtype.kind == "i" and given.dtype.kind == "f" and (abs(given) >= EXACT).any():
                raise ValueError("it stores a float, which is not exact from 2**53 on; use //")
        super().__setitem__(place, item)


def _call(name: str, function: Any, position: int) -> tuple[int, list[int]]:
    """One call from Python: the checked result, and the moves that it wrote."""
    result, written = _call_over(UNWRITTEN, name, function, position)
    # The mark may be a real position. If so, a second call writes it over another number.
    if UNWRITTEN in written and _call_over(~UNWRITTEN, name, function, position)[1] != written:
        raise _wrong_result(name, position, result)
    return result, written


def _call_over(blank: int, name: str, function: Any, position: int) -> tuple[int, list[int]]:
    out = [move_buffer(MOST_MOVES)[:MOST_MOVES]] if name == "moves" else []
    for array in out:
        array.fill(blank)
    if not hasattr(function, "py_func"):
        out = [array.view(_Out) for array in out]
    try:
        result = function(position, *out)
    except MemoryError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
        hint = f" (out holds {MOST_MOVES:,} moves)" if out and isinstance(error, IndexError) else ""
        raise InputError(f"{name} failed at position {position}: {cause}{hint}") from error
    if isinstance(result, bool) or not isinstance(result, int | np.integer):
        raise _wrong_result(name, position, brief(result))
    if not (0 <= result <= MOST_MOVES if out else LEAST <= int(result) <= MOST):
        raise _wrong_result(name, position, int(result))
    return int(result), out[0][:result].tolist() if out else []


def _wrong_result(name: str, position: int, result: int | str | None) -> InputError:
    if result is None:
        return InputError(f"{name} reported a failure at position {position}")
    if name == "moves" and isinstance(result, int) and result > MOST_MOVES:
        return LimitError(f"position {position} has more than the limit of {MOST_MOVES:,} moves")
    if name == "moves" and isinstance(result, int) and result > 0:
        return InputError(
            f"moves gave {result} at position {position}, but did not fill out[:{result}]"
        )
    wanted = {
        "moves": "the number of moves written to out",
        "terminal": "1, 0, -1 or graph.PLAY_ON",
        "canonical": "a position that fits int64",
    }
    shown = brief(result) if isinstance(result, int) else result
    return InputError(f"{name} gave {shown} at position {position}, not {wanted[name]}")
