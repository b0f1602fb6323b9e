from collections.abc import Callable, Iterable
from typing import Generic, Self, TypeVar, final

from gamecore.value import Outcome

_P = TypeVar("_P")

@final
class Numbering(Generic[_P]):
    positions: list[_P]
    def __new__(cls, positions: Iterable[_P] = ...) -> Self: ...
    def find(self, position: object) -> int | None: ...
    def numbers(self, positions: list[_P]) -> bytearray:
        """The number of each position, as int32. New positions are added."""

def ending_of(terminal: Callable[[_P], Outcome | None] | None, position: _P) -> int:
    """The checked `Outcome.value` from `terminal`, or OPEN."""

def moves_from(moves: Callable[[_P], Iterable[_P]], position: _P) -> Iterable[_P]:
    """What `moves` gives, checked to be iterable."""

def walk(
    starts: Iterable[_P],
    moves: Callable[[_P], Iterable[object]],
    terminal: Callable[[_P], Outcome | None] | None,
    canonical: Callable[[_P], _P] | None,
    limit: int,
) -> tuple[Numbering[_P], bytearray, bytearray, bytearray, bytearray]:
    """The positions, breadth first; int32 offsets and children; int8 endings; and the int32 places,
    among the children, of the moves that keep the turn."""
