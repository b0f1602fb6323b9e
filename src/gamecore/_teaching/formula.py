"""Arithmetic conditions typed as text, such as "n % 4 == 0" or "grundy == n & -n".

Python's own parser reads the text. Its syntax tree is checked against a list of allowed nodes, and
only then compiled and run. The same tree can show that a condition is periodic in n, which is what
lets a finite check prove a claim.
"""

import ast
import copy
import math
import re
from collections.abc import Iterable
from operator import index
from string import ascii_lowercase
from typing import Any, NamedTuple

from gamecore._checks import brief
from gamecore.errors import InputError, LimitError

MAX_FORMULA_LENGTH = 300
_MOST_SHIFTED_BITS = 4096
_ONE_ARGUMENT = {
    "abs": abs,
    "isqrt": math.isqrt,
    "popcount": int.bit_count,
    "bit_length": int.bit_length,
}
_FUNCTIONS = _ONE_ARGUMENT | {"min": min, "max": max}
# There is no **, and << is capped, so a formula of bounded length takes bounded time.
_PLAIN_NODES = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.BinOp, ast.Add),
    *(ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitOr, ast.BitXor, ast.RShift),
    ast.LShift,
)
# Python's parser would print a warning about an escape, or a number that runs into a word.
_WARNED_OF = re.compile(r"\\|\d\.?[a-zA-Z]")
# What people write on paper or in Romanian, and the Python for it. The first is a lone "=".
_SPELLINGS = {
    r"(?<![=!<>])=(?!=)": "==",
    r"\bmod\b": "%",
    r"\bxor\b": "^",
    r"\b(și|si)\b": "and",
    r"\bsau\b": "or",
}


class Cycle(NamedTuple):
    """Something repeats every `length` steps of n, from `start` on."""

    start: int
    length: int


def common_cycle(cycles: Iterable[Cycle | None]) -> Cycle | None:
    """Return a cycle with which all of these repeat, or None if one of them is not known."""
    start, length = 0, 1
    for cycle in cycles:
        if cycle is None:
            return None
        start, length = max(start, cycle.start), math.lcm(length, cycle.length)
    return Cycle(start, length)


def letters(count: int) -> str:
    """Return the variables for a position of `count` parts: "n" for one, or else "ab" and so on."""
    return "n" if count == 1 else ascii_lowercase[:count]


class Formula:
    """A condition on a position, which is called like a function.

    In its text, n is a position that is a number, and a, b, c and so on are the parts of a tuple.
    `grundy` is the position's Grundy value.
    """

    def __init__(self, text: str) -> None:
        self._place = f"claim {brief(text)}"
        if len(text) > MAX_FORMULA_LENGTH:
            raise LimitError(f"{self._place}: longer than {MAX_FORMULA_LENGTH} characters")
        for spelling, meaning in _SPELLINGS.items():
            text = re.sub(spelling, meaning, text)
        try:
            if _WARNED_OF.search(text):
                raise SyntaxError
            tree = ast.parse(text.strip(), mode="eval")
        except (SyntaxError, ValueError, MemoryError):
            raise InputError(f"{self._place}: expected one like 'lost when n % 4 == 0'") from None
        self._require_arithmetic(tree.body)
        if not _is_condition(tree.body):
            raise InputError(f"{self._place}: expected a comparison, as in 'n % 4 == 0'")
        self._tree = tree.body
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.uses_grundy = "grundy" in names
        self._ignores_position = names - _FUNCTIONS.keys() == {"grundy"}
        capped = _CapShifts().visit(copy.deepcopy(tree))
        self._code = compile(ast.fix_missing_locations(capped), "<claim>", "eval")
        self._globals = {"__builtins__": _FUNCTIONS | {"_shift": _shift}}

    def __call__(self, position: Any, grundy: int | None = None) -> bool:
        variables = {} if self._ignores_position else self._variables(position)
        if grundy is not None:
            variables["grundy"] = grundy
        try:
            # Safe: the tree holds nothing but arithmetic on integers.
            return bool(eval(self._code, self._globals, variables))
        except NameError as error:
            known = ", ".join(variables)
            raise InputError(f"{self._place}: {error.name} is unknown; use {known}") from None
        except (ArithmeticError, ValueError, IndexError) as error:
            kind = LimitError if isinstance(error, LimitError) else InputError
            raise kind(f"{self._place}: {error} at {brief(position)}") from None

    def _variables(self, position: Any) -> dict[str, int]:
        if type(position) is int:
            return {"n": position}
        parts = position if isinstance(position, tuple) else (position,)
        try:
            return dict(
                zip(letters(len(parts)), [int(index(part)) for part in parts], strict=False)
            )
        except TypeError:
            raise InputError(
                f"{self._place}: position {brief(position)} is not made of whole numbers"
            ) from None

    def cycle(self) -> Cycle | None:
        """Return how the formula's truth repeats over n >= 0, if its form shows that it does.

        `grundy` counts as a constant: the caller brings in the cycle of the game.
        """
        return _cycle(self._tree)

    def _require_arithmetic(self, node: ast.AST) -> None:
        """Raise InputError unless the tree holds only what is allowed. This makes `eval` safe.

        A tuple may stand only in a test of membership or as a table that is indexed. Anywhere else
        it could be multiplied, and so take any amount of memory.
        """
        parts: list[ast.AST]
        match node:
            case ast.Constant(value=int()) | ast.Name() if not _is_function(node):
                return
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[members]) if isinstance(
                members, ast.Tuple | ast.List | ast.Set
            ):
                items = [node.left, *members.elts]
                parts = [part for item in items for part in _parts_like(item, node.left)]
            case ast.Subscript(value=ast.Tuple(elts=table) | ast.List(elts=table), slice=place):
                parts = [*table, place]
            case ast.Compare() if not any(
                isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot) for op in node.ops
            ):
                parts = [node.left, *node.comparators]
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _FUNCTIONS and (
                len(node.args) == 1 if name in _ONE_ARGUMENT else len(node.args) > 1
            ):
                parts = list(node.args)
            case _ if isinstance(node, _PLAIN_NODES):
                parts = list(ast.iter_child_nodes(node))
            case _:
                raise InputError(
                    f"{self._place}: only whole numbers, + - * // % ^ & | << >>, comparisons, "
                    "in (...), (...)[...], and, or, not, abs, min, max, isqrt, popcount and "
                    "bit_length are allowed"
                )
        for part in parts:
            self._require_arithmetic(part)


class _CapShifts(ast.NodeTransformer):
    """Turns each `x << y` into a call of `_shift`, which refuses a huge result."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.LShift):
            return ast.Call(ast.Name("_shift", ast.Load()), [node.left, node.right], [])
        return node


def _shift(number: int, places: int) -> int:
    if number and number.bit_length() + places > _MOST_SHIFTED_BITS:
        raise LimitError(f"<< passes the limit of {_MOST_SHIFTED_BITS:,} bits")
    return number << places


def _parts_like(item: ast.expr, model: ast.expr) -> list[ast.expr]:
    """Return the expressions to check for one `item` of a membership test whose left is `model`.

    In `(a, b) in ((0, 1), (2, 2))`, tuples of the same length are taken apart. Any other tuple is
    returned whole, and the caller then refuses it.
    """
    match item, model:
        case ast.Tuple(elts=parts), ast.Tuple(elts=others) if len(parts) == len(others):
            return parts
    return [item, model]


def _is_function(node: ast.AST) -> bool:
    """Return whether a name is that of a function or is private, and so cannot be a variable."""
    return isinstance(node, ast.Name) and (node.id in _FUNCTIONS or node.id.startswith("_"))


def _is_condition(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(values=values):
            return all(map(_is_condition, values))
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Constant(value=bool()):
            return True
    return False


def _cycle(node: ast.AST) -> Cycle | None:
    """Return how the value of an expression repeats as n grows, or None if its form does not show.

    A bare n never repeats. It does inside a remainder, or when it is only compared with constants.
    Any other expression repeats when all its operands do.
    """
    match node:
        case ast.Name(id=name):
            return Cycle(0, 1) if name == "grundy" else None
        case ast.BinOp(left, ast.Mod(), ast.Constant(int(modulus))) if modulus > 0:
            return _cycle_modulo(left, modulus)
        case ast.BinOp(left, ast.BitAnd(), ast.Constant(int(mask))):
            # A mask of k bits sees only the remainder modulo 2^k.
            return _cycle_modulo(left, 1 << mask.bit_length())
        case ast.Compare() if (numbers := _numbers_compared_with_n(node)) is not None:
            return Cycle(max(numbers, default=0) + 1, 1)
        case ast.Call(args=arguments):
            return common_cycle(map(_cycle, arguments))
    return common_cycle(map(_cycle, ast.iter_child_nodes(node)))


def _cycle_modulo(node: ast.expr, modulus: int) -> Cycle | None:
    """Return how the remainder of an expression repeats.

    The remainder of a sum, difference or product depends only on those of its operands. That of
    x // d modulo m depends only on x modulo m * d.
    """
    match node:
        case ast.Name():
            return Cycle(0, modulus)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
            return common_cycle(_cycle_modulo(side, modulus) for side in (left, right))
        case ast.BinOp(left, ast.FloorDiv(), ast.Constant(int(divisor))) if divisor > 0:
            return _cycle_modulo(left, modulus * divisor)
        case ast.UnaryOp(ast.USub(), operand):
            return _cycle_modulo(operand, modulus)
    return _cycle(node)


def _numbers_compared_with_n(comparison: ast.Compare) -> list[int] | None:
    """Return the constants of a comparison that holds only constants and n, or else None.

    Once n is past the largest of them, the comparison's truth never changes.
    """
    numbers = []
    for side in (comparison.left, *comparison.comparators):
        for term in getattr(side, "elts", [side]):
            if isinstance(term, ast.Constant) and isinstance(term.value, int):
                numbers.append(term.value)
            elif not isinstance(term, ast.Name) or term.id == "grundy":
                return None
    return numbers
