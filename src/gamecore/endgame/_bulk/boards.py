"""Probes many positions at once, given as numpy arrays with a square for each man."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamecore.endgame._chess.material import BLACK, WHITE, Material, match_men
from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._chess.position import Position
from gamecore.endgame._gct.table_file import StoredScores
from gamecore.endgame._index import scans
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import MemoryScores, layout_of
from gamecore.endgame._index.score import VALUES
from gamecore.errors import InputError

ROWS_PER_CALL = 1 << 15
_OUTCOMES = np.array([value.outcome.value for value in VALUES], np.int8)
_PLIES = np.array([-1 if value.plies is None else value.plies for value in VALUES], np.int16)


def probe_all(
    positions: PositionArray, table: MemoryScores | StoredScores
) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
    """Return each position's outcome for the side to move, and its plies to mate, -1 for a draw."""
    found = np.empty(len(positions.rows), np.uint8)
    for span, offsets in positions.legal_offsets(table.layout):
        for side in (WHITE, BLACK):
            chosen = positions.sides[span] == side
            if not isinstance(table, MemoryScores):
                found[span][chosen] = [table.score(side, at) for at in offsets[chosen].tolist()]
            elif chosen.any():
                scores = np.frombuffer(table.whole(side), np.uint8)
                np.copyto(found[span], scores.take(offsets), where=chosen)
    shape = positions.shape
    return _OUTCOMES.take(found).reshape(shape), _PLIES.take(found).reshape(shape)


def legal_rows(positions: PositionArray) -> NDArray[np.bool_]:
    """Return whether each row is a legal position. This needs no table."""
    legal = np.empty(len(positions.rows), np.bool_)
    for span, offsets in positions.offsets(layout_of(positions.canonical.indexed)):
        legal[span] = offsets >= 0
    return legal.reshape(positions.shape)


class PositionArray:
    """Rows of squares whose shape and range are checked, though not yet their legality.

    `letters` names the man in each column of `squares`. `rows` has a line for each position, in the
    caller's colours, and `shape` is the shape to give the results. `sides` has the side to move in
    the colours of the canonical table, which are the opposite of the caller's if `swapped`.
    """

    def __init__(self, letters: str, squares: ArrayLike, white_to_move: ArrayLike) -> None:
        self._letters = letters
        self.canonical = Material.of(letters).canonical
        self.swapped = Material.of(letters) != self.canonical
        given = _whole_numbers(squares, "squares", "iu", 63)
        if given.shape[-1:] != (len(letters),):
            raise InputError(
                f"squares: the last axis must have {len(letters)} squares, not shape {given.shape}"
            )
        self.shape = given.shape[:-1]
        self.rows = np.ascontiguousarray(given.reshape(-1, len(letters)))
        turns = _whole_numbers(white_to_move, "white_to_move", "biu", 1)
        try:
            turns = np.broadcast_to(turns, self.shape)
        except ValueError:
            raise InputError(
                f"white_to_move: shape {turns.shape} does not fit {self.shape}"
            ) from None
        self.sides = turns.reshape(-1) ^ np.uint8(not self.swapped)

    def offsets(self, layout: Layout) -> Iterator[tuple[slice, NDArray[np.int64]]]:
        """Yield each batch of rows with its offsets in `layout`, -1 for an illegal position."""
        columns = self.columns(layout)
        for first in range(0, len(self.rows), ROWS_PER_CALL):
            span = slice(first, first + ROWS_PER_CALL)
            rows, sides = self.rows[span], self.sides[span]
            offsets = np.empty(len(rows), np.int64)
            scans.find_offsets(layout, rows, sides, columns, self.swapped, offsets)
            yield span, offsets

    def legal_offsets(self, layout: Layout) -> Iterator[tuple[slice, NDArray[np.int64]]]:
        """Yield what `offsets` does, but raise InputError at the first illegal position."""
        for span, offsets in self.offsets(layout):
            if offsets.min() < 0:
                raise self._refusal(span.start + int(offsets.argmin()))
            yield span, offsets

    def columns(self, layout: Layout) -> tuple[int, ...]:
        """Return the column of each indexed man of `layout`, and then that of its black king."""
        letters = self._letters
        return match_men(layout.men + "k", letters.swapcase() if self.swapped else letters)

    def _refusal(self, row: int) -> InputError:
        """Return the error for an illegal row, with the cause as the FEN reader words it."""
        men = dict(zip(self.rows[row].tolist(), self._letters, strict=True))
        cause = "illegal position: two men on one square"
        if len(men) == len(self._letters):
            try:
                Position.parse(fen_of(men, self.sides[row] == self.swapped))
            except InputError as error:
                cause = str(error)
        return InputError(f"squares, row {row}: {cause}")


def _whole_numbers(given: ArrayLike, name: str, kinds: str, most: int) -> NDArray[np.uint8]:
    if np.ma.is_masked(given):
        raise InputError(f"{name}: some entries are masked")
    try:
        numbers = np.asarray(given)
    except (ValueError, TypeError):
        raise InputError(f"{name}: not a rectangular array") from None
    if numbers.size and numbers.dtype.kind not in kinds:
        raise InputError(f"{name}: needs integers, not {numbers.dtype}")
    if numbers.size and not 0 <= numbers.min() <= numbers.max() <= most:
        stray = numbers.min() if numbers.min() < 0 else numbers.max()
        raise InputError(f"{name}: {stray} is not between 0 and {most}")
    return numbers.astype(np.uint8, copy=False)
