"""The one interface through which a user's rules are read, whatever their form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from gamecore._checks import require_function
from gamecore.graph._nodes.digraph import OPEN
from gamecore.value import Outcome

Function = Callable[..., Any]
Functions = tuple[Function, Function | None, Function | None]  # moves, terminal and canonical


class Rules(ABC):
    """Calls the user's `moves`, `terminal` and `canonical`, and checks what they give back.

    These methods take one position at a time, and are all that a solver needs. A subclass may also
    offer a faster way: whole arrays, or calls from a kernel.
    """

    kind: str  # `rules_of` makes the same rules from this and `given`. Pickles hold it.

    def __init__(self, moves: Any, terminal: Any = None, canonical: Any = None) -> None:
        require_function(moves, "moves")
        require_function(terminal, "terminal", optional=True)
        require_function(canonical, "canonical", optional=True)
        self.given: Functions = moves, terminal, canonical
        self.has_canonical = canonical is not None

    @abstractmethod
    def ending(self, position: Any) -> int:
        """Return the value of the Outcome that `terminal` declares, or OPEN if it declares none."""

    @abstractmethod
    def moves(self, position: Any) -> Iterable[Any]:
        """Return the next positions, each perhaps within `again`, and not in canonical form.

        The rules may yield one mutable object many times, so use each before taking the next.
        """

    @abstractmethod
    def canonical(self, position: Any) -> Any:
        """Return the canonical form, which is the position itself if the game has no symmetry."""

    def as_functions(self) -> Functions:
        """Return the rules as `solve` takes them."""

        def terminal(position: Any) -> Outcome | None:
            return None if (ending := self.ending(position)) == OPEN else Outcome(ending)

        return self.moves, terminal, self.canonical if self.has_canonical else None
