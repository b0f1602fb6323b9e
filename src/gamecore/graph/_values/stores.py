"""Where a solution keeps its values: in an array by node, or in a packed table by position."""

import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import brief
from gamecore._machine import require_memory
from gamecore.errors import InputError
from gamecore.graph._nodes.digraph import UNCHECKED_BYTES, Codes
from gamecore.graph._nodes.index import LEAST, MOST, Index, KeyIndex, Keys, P, integer_within
from gamecore.graph._values.codes import count_codes
from gamecore.graph._values.file import Description, close_file
from gamecore.graph._values.table import SEGMENT_KEYS, PackedTable, table_of


class Store(ABC, Generic[P]):
    """Maps each solved position to its code. Iteration and all the arrays have one order."""

    size: int

    @abstractmethod
    def __iter__(self) -> Iterator[P]: ...

    @abstractmethod
    def find(self, form: Any) -> int | None:
        """Return the code of a position as it was stored, or None if it was not."""

    @abstractmethod
    def positions(self) -> NDArray[Any]: ...

    @abstractmethod
    def code_parts(self) -> Iterator[Codes]:
        """Yield all the codes, a bounded number at a time."""

    @abstractmethod
    def sample(self, choose: Callable[[int], range]) -> Iterable[P]:
        """Return positions from all over the store. `choose(n)` picks some of range(n)."""

    @abstractmethod
    def as_table(self, misere: bool, folded: bool) -> tuple[PackedTable, Description]:
        """Return what a saved file holds."""

    def close(self) -> None:
        """Let go of the file that the values are read from, if there is one."""

    def counts(self) -> Counter[int]:
        return count_codes(self.code_parts())

    def codes(self) -> Codes:
        return self._joined(np.uint32, self.code_parts())

    @cached_property
    def outcomes(self) -> NDArray[np.int8]:
        # Everything but a draw counts 1, and a loss, whose code is odd, 2 less.
        signs = ((c != 0) - 2 * (c.astype(np.int8) & 1) for c in self.code_parts())
        return self._joined(np.int8, signs)

    @cached_property
    def plies(self) -> NDArray[np.int32]:
        """A draw has -1."""
        return self._joined(np.int32, ((c.view(np.int32) - 1) >> 1 for c in self.code_parts()))

    def _joined(self, dtype: type[np.generic], parts: Iterator[NDArray[Any]]) -> NDArray[Any]:
        if (needed := self.size * np.dtype(dtype).itemsize) > UNCHECKED_BYTES:
            require_memory(needed, f"an array of {self.size:,} positions")
        whole, filled = np.empty(self.size, dtype), 0
        for part in parts:
            whole[filled : filled + len(part)] = part
            filled += len(part)
        return whole


class ArrayStore(Store[P]):
    """Positions of any kind, with a code for each node."""

    def __init__(self, index: Index[P], codes: Codes) -> None:
        self._index, self._codes, self.size = index, codes, len(codes)

    def __iter__(self) -> Iterator[P]:
        return iter(self._index)

    def find(self, form: Any) -> int | None:
        return None if (node := self._index.find(form)) is None else self._codes.item(node)

    def positions(self) -> NDArray[Any]:
        return self._index.array()

    def codes(self) -> Codes:
        return self._codes

    def code_parts(self) -> Iterator[Codes]:
        return (self._codes[i : i + SEGMENT_KEYS] for i in range(0, self.size, SEGMENT_KEYS))

    def sample(self, choose: Callable[[int], range]) -> Iterable[P]:
        return map(self._index.at, choose(self.size))

    def as_table(self, misere: bool, folded: bool) -> tuple[PackedTable, Description]:
        positions = _integers(self.positions())
        unsigned = positions.dtype == np.uint64
        # Flipping the top bit subtracts 2**63, which keeps unsigned positions in order as int64.
        keys = positions.view(np.int64) ^ LEAST if unsigned else positions
        start = int(positions[0]) if self.size else None
        batch = isinstance(self._index, KeyIndex)
        return table_of(keys, self._codes), Description(start, misere, folded, batch, unsigned)


class PackedStore(Store[int]):
    """Integer positions in ascending order, at a few bytes each, in memory or in a file."""

    def __init__(self, table: PackedTable, description: Description) -> None:
        self.table, self.description, self.size = table, description, table.size
        self._offset = -LEAST if description.unsigned else 0  # A position is its key plus this.

    def __iter__(self) -> Iterator[int]:
        for keys, _ in self.table:
            yield from self.positions_of(keys).tolist()

    def number(self, position: Any) -> int | None:
        """Return the position as an int, or None if the table could not hold it."""
        return integer_within(position, LEAST + self._offset, MOST + self._offset)

    def find(self, form: Any) -> int | None:
        number = self.number(form)
        return None if number is None else self.table.find(number - self._offset)

    def positions(self) -> NDArray[Any]:
        return self.positions_of(self._joined(np.int64, (keys for keys, _ in self.table)))

    def positions_of(self, keys: Keys) -> NDArray[Any]:
        return keys.view(np.uint64) ^ np.uint64(self._offset) if self._offset else keys

    def code_parts(self) -> Iterator[Codes]:
        return (codes for _, codes in self.table)

    def sample(self, choose: Callable[[int], range]) -> Iterable[int]:
        segments = self.table.segments
        keys = np.concatenate([segments[i].block_firsts() for i in choose(len(segments))])
        return list(self.positions_of(keys[choose(len(keys))]).tolist())

    def as_table(self, misere: bool, folded: bool) -> tuple[PackedTable, Description]:
        return self.table, self.description

    def close(self) -> None:
        close_file(self.table)

    def counts(self) -> Counter[int]:
        return self.table.counts()


def _integers(positions: NDArray[Any]) -> NDArray[Any]:
    """Return the positions as int64, or else as uint64."""
    if positions.dtype != object:
        return positions if positions.dtype == np.uint64 else positions.astype(np.int64, copy=False)
    numbers = []
    for position in positions:
        try:
            numbers.append(operator.index(position))
        except TypeError:
            raise InputError(
                f"only integer positions can be saved, not {brief(position)}; pickle the solution"
            ) from None
    least, most = min(numbers, default=0), max(numbers, default=0)
    if least < (0 if most > MOST else LEAST) or most >= 2**64:
        raise InputError("only positions that all fit int64, or all uint64, can be saved")
    return np.array(numbers, np.uint64 if most > MOST else np.int64)
