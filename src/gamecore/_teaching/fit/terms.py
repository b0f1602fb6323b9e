"""The terms of the search's grammar: their values on many positions, and their text."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
# A constant, a variable, or (operator, operand) or (operator, left, right).
Term = int | str | tuple[Any, ...]
Variables = dict[str, Numbers]

_BITS_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def _popcount(numbers: Numbers) -> Any:
    octets = np.abs(numbers)[..., None].view(np.uint8)
    return _BITS_IN_BYTE[octets].sum(axis=-1, dtype=np.int64)


# Of two terms with the same cost and values, the bank keeps the one whose operator comes first, and
# it tries BINARY before UNARY. These functions may overflow or round, which is harmless because
# every claim is then checked exactly.
UNARY: dict[str, Callable[[Numbers], Any]] = {
    "neg": np.negative,
    "abs": np.abs,
    "popcount": _popcount,
    "isqrt": lambda numbers: np.sqrt(np.maximum(numbers, 0)).astype(np.int64),
    "bit_length": lambda numbers: np.frexp(numbers)[1].astype(np.int64),
}
UNARY_COSTS = {"neg": 1, "abs": 1, "popcount": 2, "isqrt": 2, "bit_length": 3}
BINARY: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "%": np.mod,
    "//": np.floor_divide,
    "^": np.bitwise_xor,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "min": np.minimum,
    "max": np.maximum,
    "<<": np.left_shift,
    ">>": np.right_shift,
}
COMMUTATIVE = {"+", "*", "^", "&", "|", "min", "max"}
_FUNCTIONS = {"abs", "popcount", "isqrt", "bit_length", "min", "max"}
# The precedence of the operators that need no brackets. Bitwise ones always get them when nested.
_ARITHMETIC = {"+": 1, "-": 1, "*": 2, "%": 2, "//": 2}


class Guess(NamedTuple):
    """The cost and text of a formula, and its value at each position that it was fitted on."""

    cost: int
    text: str
    values: NDArray[Any]


def constant_cost(number: int) -> int:
    return 1 if abs(number) <= 4 else 2 if abs(number) <= 16 else 3


def evaluate(term: Term, variables: Variables) -> Any:
    """Return a term's value at each position, given the variables' values there."""
    if isinstance(term, int):
        return np.full_like(next(iter(variables.values())), term)
    if isinstance(term, str):
        return variables[term]
    operator, *operands = term
    function = UNARY[operator] if len(operands) == 1 else BINARY[operator]
    return function(*(evaluate(operand, variables) for operand in operands))


def text(term: Term) -> str:
    """Return a term as it is written in a claim."""
    if not isinstance(term, tuple):
        return str(term)
    operator, *operands = term
    if operator in COMMUTATIVE:
        operands = _in_usual_order(term)
    if operator in _FUNCTIONS:
        return f"{operator}({', '.join(map(text, operands))})"
    if operator == "neg":
        return "-" + _operand(operands[0], operator, False)
    return f" {operator} ".join(
        _operand(operand, operator, is_first=not place) for place, operand in enumerate(operands)
    )


def _in_usual_order(term: tuple[Any, ...]) -> list[Term]:
    """Return the operands of a chain such as a ^ b ^ c in their usual order: n + 1, 2 * n."""
    operator = term[0]
    operands: list[Term] = []
    for operand in term[1:]:
        is_chained = isinstance(operand, tuple) and operand[0] == operator
        operands += _in_usual_order(operand) if is_chained else [operand]
    if operator == "+":
        counts = Counter(operands).items()
        operands = [each if times == 1 else ("*", times, each) for each, times in counts]

    def place(operand: Term) -> tuple[bool, int, str]:
        return isinstance(operand, int) != (operator == "*"), len(text(operand)), text(operand)

    return sorted(operands, key=place)


def comparand(term: Term) -> str:
    """Return a term's text as one side of a comparison.

    A bitwise term gets brackets. Python needs none, but C would read `n & 1 == 0` otherwise.
    """
    inner = _infix(term)
    return text(term) if inner is None or inner in _ARITHMETIC else f"({text(term)})"


def tuple_text(items: Iterable[object]) -> str:
    return f"({', '.join(map(str, items))})"


def _infix(term: Term) -> str | None:
    """Return a term's outermost operator if that is written between its operands, or else None."""
    is_infix = isinstance(term, tuple) and len(term) == 3 and term[0] not in _FUNCTIONS
    return term[0] if is_infix else None  # type: ignore[index]


def _operand(term: Term, outer: str, is_first: bool) -> str:
    """Return the text of an operand of the operator `outer`, in brackets if it needs them."""
    inner = _infix(term)
    if inner in _ARITHMETIC and outer in _ARITHMETIC:
        bare = _ARITHMETIC[inner] + is_first > _ARITHMETIC[outer] or outer == "+"
    else:
        bare = inner is None
    return text(term) if bare else f"({text(term)})"
