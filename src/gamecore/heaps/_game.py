"""What every heap game can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore._teaching.formula import Cycle
from gamecore.graph import Chart, Pattern, Verdict
from gamecore.heaps import _teaching
from gamecore.heaps._period import Period
from gamecore.heaps._position import Position
from gamecore.heaps._search import DEFAULT_LIMIT
from gamecore.heaps._table import MAX_TABLE_HEAP

Option = tuple[int, ...]  # the nonempty heaps that a move leaves, largest first


class Game(ABC):
    """The rules for one heap. `subtraction`, `octal`, `custom` and the named games make one."""

    _is_nim = False
    _can_split = True

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name

    def grundy(self, n: int) -> int:
        """The Grundy value of a heap of `n`; it is 0 exactly when the heap is lost."""
        return self._grundy(whole_number(n, "a heap"))

    def table(self, n: int) -> NDArray[np.int32]:
        """The Grundy values of heaps 0 to `n`."""
        last = whole_number(n, "the last heap of a table", 0, MAX_TABLE_HEAP)
        return self._values(last).astype(np.int32)

    def period(self, up_to: int | None = None) -> Period | None:
        """The period of the Grundy values, if heaps 0 to `up_to` prove one.

        By default the search ends after a fixed amount of work, a matter of seconds.
        """
        return self._period(
            None if up_to is None else whole_number(up_to, "up_to", 0, MAX_TABLE_HEAP)
        )

    def position(self, *sizes: int, misere: bool = False, limit: int = DEFAULT_LIMIT) -> Position:
        """Heaps of these sizes; add positions to mix games.

        If `misere`, the last move loses. `limit` bounds the positions of a search, where one is
        needed.
        """
        return Position([(self, size) for size in sizes], misere=misere, limit=limit)

    def chart(
        self, n: int, second: int | None = None, *, misere: bool = False, lang: str = "en"
    ) -> Chart:
        """The labels of heaps 0 to `n`, or with `second` a grid of two heaps."""
        return _teaching.chart(self, n, second, bool(misere), lang)

    def check(
        self,
        claim: str | Callable[..., object],
        *,
        heaps: int = 1,
        up_to: int | None = None,
        misere: bool = False,
    ) -> Verdict:
        """Test "lost when n % 4 == 0", or a function of the heap sizes that tells lost ones.

        Several heaps are a, b, c and so on. A claim in text about one heap is proved for all heaps
        when both it and the game are known to repeat.
        """
        return _teaching.check(self, claim, heaps, up_to, bool(misere))

    def pattern(self, *, up_to: int | None = None, misere: bool = False) -> Pattern | None:
        """The rule on remainders for lost heaps: proved from a period, or else suggested."""
        return _teaching.pattern(self, up_to, bool(misere))

    @abstractmethod
    def _options(self, heap: int) -> Iterator[Option]: ...

    @abstractmethod
    def _grundy(self, heap: int) -> int: ...

    @abstractmethod
    def _values(self, last: int) -> NDArray[Any]: ...

    def _options_worth(self, heap: int, value: int) -> Iterator[Option]:
        """The options whose Grundy value is `value`."""
        return (option for option in self._options(heap) if self._worth(option) == value)

    def _can_move(self, heap: int) -> bool:
        return next(self._options(heap), None) is not None

    def _allows(self, heap: int, option: Option) -> bool:
        return option in self._options(heap)

    def _worth(self, option: Option) -> int:
        value = 0
        for part in option:
            value ^= self._grundy(part)
        return value

    def _period(self, up_to: int | None) -> Period | None:
        return None

    def _outcome_cycle(self, up_to: int, misere: bool) -> Cycle | None:
        """How the outcome of a lone heap is proved to repeat."""
        return None

    def _lost_alone(self, heap: int) -> bool | None:
        """Whether a lone heap is lost in misere play; None if that takes a search."""
        return None

    def _misere_losses(self, last: int) -> NDArray[np.bool_] | None:
        """The same for heaps 0 to `last`."""
        return None
