"""What a kind of heap game must supply, and all that positions and evaluators know of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore.heaps._period import Period
from gamecore.heaps._rules import Removals

Option = tuple[int, ...]  # the nonempty heaps that a move leaves, largest first


class BaseGame(ABC):
    _is_nim = False
    _can_split = True

    @property
    def _periodic_rules(self) -> Removals | None:
        """The rules, if a periodicity theorem covers them."""
        return None

    @abstractmethod
    def _options(self, heap: int) -> Iterator[Option]: ...

    @abstractmethod
    def _grundy(self, heap: int) -> int: ...

    @abstractmethod
    def _values(self, last: int) -> NDArray[Any]: ...

    def _options_with_value(self, heap: int, value: int) -> Iterator[Option]:
        """The options whose Grundy value is `value`."""
        return (option for option in self._options(heap) if self._option_value(option) == value)

    def _can_move(self, heap: int) -> bool:
        return next(self._options(heap), None) is not None

    def _allows(self, heap: int, option: Option) -> bool:
        return option in self._options(heap)

    def _option_value(self, option: Option) -> int:
        value = 0
        for part in option:
            value ^= self._grundy(part)
        return value

    def _period(self, up_to: int | None, misere: bool = False) -> Period | None:
        return None

    def _lost_alone(self, heap: int) -> bool | None:
        """Whether a lone heap is lost in misere play; None if that takes a search."""
        return None

    def _misere_losses(self, last: int) -> NDArray[np.bool_] | None:
        """The same for heaps 0 to `last`."""
        return None


Heap = tuple[BaseGame, int]
