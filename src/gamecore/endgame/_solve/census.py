"""Counts a table's positions by their scores."""

from __future__ import annotations

from array import array
from collections import Counter
from functools import partial
from math import factorial, prod

from gamecore import _native
from gamecore._workers import Workers
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL
from gamecore.endgame._index.score import VALUES
from gamecore.endgame._solve.job import KERNEL


def census(layout: Layout, scores: memoryview, side: int) -> dict[int, tuple[int, int]]:
    """Return, for each score that occurs, how many legal positions have it and the offset of one.

    The best score comes first. Positions are counted on the whole board, with symmetry undone.
    """
    counts, examples = (array("q", [0] * len(VALUES)) for _ in range(2))
    count = partial(_native.kernel(KERNEL).count_scores, layout, scores, side, counts, examples)
    Workers(1).over_ranges(count, layout.blocks, BLOCKS_PER_CALL)
    # The table has identical pieces in every order, but identical pawns in only one.
    repeats = prod(map(factorial, Counter(layout.men.lstrip("Pp")).values()))
    return {
        score: (counts[score] // repeats, examples[score])
        for score in reversed(range(len(VALUES)))
        if counts[score]
    }
