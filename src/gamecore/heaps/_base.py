"""The base of all heap games, which is all that positions and evaluators know of a game.

The public `Game` makes positions, so they cannot import it without a circle.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamecore.heaps._period import Period
from gamecore.heaps._rules import Removals

# An option is the result of a move: the nonempty heaps that it leaves, largest first.
Option = tuple[int, ...]


class BaseGame(ABC):
    """The rules for one heap, with no checks of arguments.

    A kind of game supplies the three abstract methods. The others have defaults that are right for
    any game, and a kind overrides those for which it knows a faster way. The names are private
    because `Game` inherits them.
    """

    _is_nim = False
    # False promises that no move leaves more than one heap.
    _can_split = True

    @property
    def _periodic_rules(self) -> Removals | None:
        """The rules, if a periodicity theorem covers them."""
        return None

    @abstractmethod
    def _options(self, heap: int) -> Iterator[Option]:
        """Return the result of each move from a heap, one at a time."""

    @abstractmethod
    def _grundy(self, heap: int) -> int:
        """Return the Grundy value of a heap."""

    @abstractmethod
    def _values(self, last: int) -> NDArray[Any]:
        """Return the Grundy values of heaps 0 to `last`. The caller must not change them."""

    def _options_with_value(self, heap: int, value: int) -> Iterator[Option]:
        """Return the options whose Grundy value is `value`."""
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
        """Return the proved period of a single heap's values, in normal or in misère play."""
        return None

    def _lost_alone(self, heap: int) -> bool | None:
        """Return whether a single heap is lost in misère play, or None if no table tells."""
        return None

    def _misere_losses(self, last: int) -> NDArray[np.bool_] | None:
        """Return whether each of heaps 0 to `last` is lost in misère play, or None likewise."""
        return None


Heap = tuple[BaseGame, int]
