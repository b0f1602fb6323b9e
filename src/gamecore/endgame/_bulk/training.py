"""Labels and best moves for arrays of positions, and random positions to label.

The methods of Table that call these describe the arguments. A move travels as one integer, with
its row above a code of 15 bits (ranking.pyx), so sorting the integers sorts by row and then by UCI
text.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore.endgame._bulk.boards import ROWS_PER_CALL, PositionArray, legal_rows
from gamecore.endgame._bulk.ending import PLIES, LoadedEnding
from gamecore.endgame._bulk.ranking import MOST_BEST_MOVES, find_best
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.score import PLIES_ALLOWED, WDL
from gamecore.endgame._store.costs import require_memory

MOST_SAMPLES = 1_000_000_000
_BYTES_PER_MOVE = 44  # its code, its row, an index, and five characters of four bytes
_MOVE_BITS = 15
_MOVE_MASK = (1 << _MOVE_BITS) - 1
# A side that is mated has the distance -1, as in `probe_dtz`, so no distance is below 1.
_WDL, _PLIES = np.array(WDL, np.int8), np.array(PLIES, np.int16).clip(1)


def dtz_labels(
    positions: PositionArray, ending: LoadedEnding
) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
    """Return each position's WDL value and its signed distance to zeroing."""
    table = ending.zeroing
    wdl, plies = np.empty(len(positions.rows), np.int8), np.empty(len(positions.rows), np.int16)
    for span, offsets in positions.legal_offsets(table.layout):
        for side in (WHITE, BLACK):
            chosen = positions.sides[span] == side
            places = offsets[chosen]
            scores = np.frombuffer(table.whole(side), np.uint8).take(places)
            found = _PLIES.take(scores)
            if table.deepest > PLIES_ALLOWED and len(places):
                found += np.frombuffer(table.late_plies(side), np.uint8).take(places)
            wdl[span][chosen], plies[span][chosen] = _WDL.take(scores), found
    plies *= np.sign(wdl)
    return wdl.reshape(positions.shape), plies.reshape(positions.shape)


def first_best(positions: PositionArray, ending: LoadedEnding, dtz: bool) -> NDArray[np.str_]:
    codes = np.zeros(len(positions.rows), np.uint16)
    for found in _best(positions, ending, dtz, every=False):
        codes[found >> _MOVE_BITS] = found & _MOVE_MASK
    return _names()[codes].reshape(positions.shape)


def all_best(
    positions: PositionArray, ending: LoadedEnding, dtz: bool
) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    parts, count = [np.empty(0, np.int64)], 0
    for part in _best(positions, ending, dtz, every=True):
        parts.append(part)
        count += len(part)
        require_memory(ending.material, count * _BYTES_PER_MOVE)
    found = np.concatenate(parts)
    del parts
    found.sort()
    return found >> _MOVE_BITS, _names().take(found & _MOVE_MASK)


def sample(
    letters: str, count: int, seed: int | None, side: int | None
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    count = whole_number(count, "count", 0, MOST_SAMPLES)
    require_memory(Material.of(letters), count * (len(letters) + 1))
    # numpy promises to keep the raw stream of a seed, but not what its distributions make of it.
    source = np.random.PCG64(None if seed is None else whole_number(seed, "seed"))
    # So this is rejection sampling on the raw words: a byte for each man's square, of which six
    # bits are used, and the last byte for the side to move.
    squares, turns = np.empty((count, len(letters)), np.uint8), np.empty(count, np.bool_)
    done = 0
    while done < count:
        raw = source.random_raw(min(ROWS_PER_CALL, 2 * (count - done)))
        drawn = np.asarray(raw, "<u8").view(np.uint8).reshape(-1, 8)
        rows = drawn[:, : len(letters)] & 63
        white = drawn[:, 7] < 128 if side is None else np.full(len(rows), side == WHITE)
        kept = np.flatnonzero(legal_rows(PositionArray(letters, rows, white)))[: count - done]
        squares[done : done + len(kept)], turns[done : done + len(kept)] = rows[kept], white[kept]
        done += len(kept)
    return squares, turns


def _best(
    positions: PositionArray, ending: LoadedEnding, dtz: bool, every: bool
) -> Iterator[NDArray[np.int64]]:
    """Yield batches of best moves, each with the number of its row in the caller's array."""
    room = min(len(positions.rows), ROWS_PER_CALL) * (MOST_BEST_MOVES if every else 1)
    found, columns = np.empty(room, np.int64), positions.columns(ending.layout)
    order = _table_order(positions, ending.layout)
    for first in range(0, len(order), ROWS_PER_CALL):
        chosen = order[first : first + ROWS_PER_CALL]
        rows = positions.rows.take(chosen, 0), positions.sides[chosen], columns, positions.swapped
        best = found[: find_best(ending.ranked_moves(bool(dtz)), *rows, every, found)]
        yield chosen[best >> _MOVE_BITS] << _MOVE_BITS | best & _MOVE_MASK


def _table_order(positions: PositionArray, layout: Layout) -> NDArray[np.intp]:
    """Return the rows' numbers, sorted roughly by their offsets. An illegal row raises InputError.

    Most of the time goes into TLB and cache misses, and neighbours move to the same pages.
    """
    keys = np.empty(len(positions.rows), np.uint16)  # numpy sorts these by radix
    for span, offsets in positions.legal_offsets(layout):
        # The key says in which 32,768th of the table the row lies, and then who is to move.
        keys[span] = (offsets << 15) // layout.positions << 1 | positions.sides[span]
    return keys.argsort(kind="stable")


@cache
def _names() -> NDArray[np.str_]:
    """Return the UCI text of every move's code."""
    squares = [file + rank for file in "abcdefgh" for rank in "12345678"]
    promotions = ["", *"bnqr", "", "", ""]
    names = [a + b + piece for a in squares for b in squares for piece in promotions]
    return np.array(["", *names[1:]])  # a1a1 stands for no move
