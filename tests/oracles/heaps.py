"""Heap games by their literal rules. A rule lists the tuples of heaps that a heap can become."""

from functools import cache, reduce
from operator import xor

import numpy as np

from tests.oracles.graph import mex


def octal_rule(code):
    digits = [int(digit) for digit in code.replace(".", "")]

    def rule(heap):
        options = []
        for taken, digit in enumerate(digits[: heap + 1]):
            left = heap - taken
            if digit & 1 and left == 0:
                options.append(())
            if digit & 2 and left > 0:
                options.append((left,))
            if digit & 4:
                options += [(left - part, part) for part in range(1, left // 2 + 1)]
        return options

    return rule


def subtraction_rule(amounts):
    return lambda heap: [(heap - k,) if k < heap else () for k in set(amounts) if k <= heap]


def nim_rule(heap):
    return subtraction_rule(range(1, heap + 1))(heap)


def grundys_rule(heap):
    return [(heap - part, part) for part in range(1, heap) if part < heap - part]


def table(rule, last):
    values = []
    for heap in range(last + 1):
        values.append(mex(reduce(xor, (values[p] for p in left), 0) for left in rule(heap)))
    return values


def long_octal_table(code, last, unequal=False):
    """Tries every split as `table` does, but with numpy, so that thousands of heaps will do."""
    digits = [int(digit) for digit in code.replace(".", "")]
    values = np.zeros(last + 1, np.intp)
    for heap in range(1, last + 1):
        reached = np.zeros(2 * values.max() + 2, bool)
        for taken, digit in enumerate(digits[: heap + 1]):
            left = heap - taken
            if digit & (2 if left else 1):
                reached[values[left]] = True
            if digit & 4 and left > 1:
                most = (left - unequal) // 2
                reached[values[1 : most + 1] ^ values[left - most : left][::-1]] = True
        values[heap] = reached.argmin()
    return values


@cache
def wins(heaps, misere):
    """Plays the whole sum out, with no Grundy theory. `heaps` holds pairs (rule, size)."""
    following = [after for _, _, after in sum_moves(heaps)]
    return any(not wins(after, misere) for after in following) if following else misere


def sum_moves(heaps):
    for index, (rule, size) in enumerate(heaps):
        for left in rule(size):
            after = (*heaps[:index], *heaps[index + 1 :], *((rule, part) for part in left))
            yield index, left, tuple(sorted(after, key=lambda heap: (id(heap[0]), heap[1])))
