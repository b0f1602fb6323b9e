"""The array of a layout, seen in the order of a subtable."""

from __future__ import annotations

from functools import cache, partial
from itertools import accumulate, product

from gamecore import _native
from gamecore._workers import Workers
from gamecore.endgame._chess.material import match_men
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL
from gamecore.endgame._storage.syzygy import header
from gamecore.endgame._storage.syzygy.bulk import gather_scatter
from gamecore.endgame._storage.syzygy.header import Subtable

CHUNK = 1 << 18  # entries that are moved at once; they stay in a core's own cache
_FLIP_RANKS = 56


class ScoreArray:
    """A byte for each position. Any piece can take the rows, and Black's king then has its slot.

    A subtable is quick to walk if the man who moves fastest in it has the rows. `swapped` says
    that the layout has the other colours than the file. If there is a `spare` array, men are
    exchanged in that, and the given scores stay as they are.
    """

    def __init__(
        self,
        layout: Layout,
        scores: memoryview,
        spare: memoryview | None = None,
        swapped: bool = False,
    ) -> None:
        self.layout, self.scores = layout, scores
        self.men = (layout.men + "k").swapcase() if swapped else layout.men + "k"
        self._spare, self._flip = spare, _FLIP_RANKS * swapped

    def make_last_axis(self, man: str, workers: Workers | None) -> None:
        """Without workers nothing is moved, which will do for an array that is still blank."""
        if man in "Pp" or man == self.men[-1]:
            return
        slot = self.men.rindex(man)
        if workers:
            source = self.scores
            self.scores = self._spare or source
            swap = partial(gather_scatter.swap_axes, self.layout, source, self.scores, slot)
            workers.over_ranges(swap, self.layout.blocks, BLOCKS_PER_CALL)
        self.men = self.men[:slot] + self.men[-1] + self.men[slot + 1 : -1] + man

    def gather_scatter(self, subtable: Subtable, file: int) -> gather_scatter.GatherScatter:
        # From the end, so that the first of like men, who moves fastest, gets the rows.
        slots = [len(self.men) - 1 - at for at in match_men(subtable.men, self.men[::-1])]
        sets = _native.usable_instruction_sets()
        return gather_scatter.GatherScatter(
            self.layout, subtable, _places(subtable, file), slots, self._flip, sets
        )


def fastest_man(subtable: Subtable) -> str:
    group = subtable.strides.index(1)
    return subtable.men[sum(subtable.groups[: group + 1]) - 1]


def _places(subtable: Subtable, file: int) -> list[bytes]:
    """For each group and digit, where its men stand among the squares left by earlier groups."""
    lead, *others = subtable.groups
    if subtable.men[0] in "Pp":
        first = _lead_pawns(lead, file)
    else:
        first = _unique_pieces() if lead == 3 else _kings()
    return [first] + [
        _choices(size, 8, 56) if subtable.men[before] in "Pp" else _choices(size, 0, 63)
        for before, size in zip(accumulate(subtable.groups), others, strict=False)
    ]


@cache
def _choices(size: int, least: int, stop: int) -> bytes:
    """Each choice of numbers from a range, in the order of the binomial number system."""
    if size == 1:
        return bytes(range(least, stop))
    choices = bytearray()
    for last in range(least + size - 1, stop):
        lower = _choices(size - 1, least, last)
        joined = bytearray([last]) * (len(lower) // (size - 1) * size)
        for at in range(size - 1):
            joined[at::size] = lower[at :: size - 1]
        choices += joined
    return bytes(choices)


@cache
def _lead_pawns(count: int, file: int) -> bytes:
    by_weight = bytes(sorted(range(8, 56), key=header.pawn_weight)).ljust(256)
    places = bytearray()
    for lead in range(8 + file, 56, 8):
        if count == 1:
            places.append(lead)
            continue
        others = _choices(count - 1, 0, header.pawn_weight(lead)).translate(by_weight)
        for at in range(0, len(others), count - 1):
            places += bytes([lead]) + others[at : at + count - 1]
    return bytes(places)


_DIAGONAL = range(0, 64, 9)
_BELOW = [square for square in range(64) if square >> 3 < square & 7]
_INNER, _INNER_DIAGONAL = [square for square in _BELOW if square & 7 < 4], _DIAGONAL[:4]


@cache
def _unique_pieces() -> bytes:
    board = range(64)
    places = bytearray()
    for firsts, seconds, thirds in (
        (_INNER, board, board),
        (_INNER_DIAGONAL, _BELOW, board),
        (_INNER_DIAGONAL, _DIAGONAL, _BELOW),
        (_INNER_DIAGONAL, _DIAGONAL, _DIAGONAL),
    ):
        for x, y in product(firsts, seconds):
            if x != y:
                places += bytes(s for z in thirds if z not in (x, y) for s in (x, y, z))
    return bytes(places)


@cache
def _kings() -> bytes:
    pairs = [
        *product(_INNER, range(64)),
        *product(_INNER_DIAGONAL, _BELOW),
        *product(_INNER_DIAGONAL, _DIAGONAL),
    ]
    apart = [(x, y) for x, y in pairs if abs(x % 8 - y % 8) > 1 or abs(x // 8 - y // 8) > 1]
    return bytes(square for pair in apart for square in pair)
