"""Values as codes: 0 for a draw, 2p + 1 for a loss in p plies, and 2p + 2 for a win.

This is the Python side of _nodes/codes.pxd.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamecore.graph._nodes.again import Again
from gamecore.graph._nodes.digraph import Codes
from gamecore.value import Outcome, Value

_BY_PARITY = Outcome.WIN, Outcome.LOSS
_DRAW = Value(Outcome.DRAW)


def value_of(code: int) -> Value:
    return Value(_BY_PARITY[code & 1], (code - 1) >> 1) if code else _DRAW


def end_code(ending: int) -> int:
    """Return the code of a finished game, from its `Outcome.value` for the side to move."""
    return (ending != 0) + (ending > 0)


def move_code(move: Any, reached: int) -> int:
    """Return a move's code for the player who makes it, from that of the position it reaches.

    A win or a loss gets one ply longer, and changes sides unless the move keeps the turn.
    """
    return reached and reached + (2 if type(move) is Again else 3 if reached & 1 else 1)


def best_code(codes: Iterable[int], ending: int) -> int:
    """Return a position's code from those of its moves, or from `ending` if it has none."""
    return max(codes, key=value_of, default=end_code(ending))


def count_codes(parts: Iterable[Codes]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for codes in parts:
        distinct, numbers = np.unique(codes, return_counts=True)
        counts.update(dict(zip(distinct.tolist(), numbers.tolist(), strict=True)))
    return counts
