"""The vocabulary that every solver answers in."""

from __future__ import annotations

from enum import Enum

__all__ = ["Outcome", "Value"]


class Outcome(Enum):
    """How the game ends with best play, for the side to move.

    The members are `LOSS`, `DRAW` and `WIN`, and their values are -1, 0 and 1.

    Examples
    --------
    >>> from gamecore import Outcome
    >>> print(Outcome.WIN, Outcome.WIN.value)
    win 1
    """

    LOSS = -1
    DRAW = 0
    WIN = 1

    def __str__(self) -> str:
        return self.name.lower()


# This is no dataclass, because importing dataclasses takes longer than a whole Joc11 run.
class Value:
    """The result of a position with best play, and how long it takes.

    Values cannot be changed. They are ordered for the side to move: a faster win is greater, and
    so is a slower loss.

    Parameters
    ----------
    outcome
        The result for the side to move.
    plies
        The moves of both sides that are left when the winner hurries and the loser delays. It is
        None for a draw.

    Examples
    --------
    >>> from gamecore import Outcome, Value
    >>> print(max(Value(Outcome.WIN, 5), Value(Outcome.WIN, 3), Value(Outcome.DRAW)))
    win in 3 plies
    """

    __slots__ = ("outcome", "plies")
    __match_args__ = ("outcome", "plies")
    outcome: Outcome
    plies: int | None

    def __init__(self, outcome: Outcome, plies: int | None = None) -> None:
        object.__setattr__(self, "outcome", outcome)
        object.__setattr__(self, "plies", plies)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Value cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a Value cannot be changed")

    def __reduce__(self) -> tuple[type[Value], tuple[Outcome, int | None]]:
        return Value, (self.outcome, self.plies)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value):
            return NotImplemented
        return self.outcome is other.outcome and self.plies == other.plies

    def __lt__(self, other: Value) -> bool:
        return self._rank() < other._rank() if isinstance(other, Value) else NotImplemented

    def __le__(self, other: Value) -> bool:
        return self._rank() <= other._rank() if isinstance(other, Value) else NotImplemented

    def _rank(self) -> tuple[int, float]:
        sign = self.outcome.value
        return sign, sign and -sign * (float("inf") if self.plies is None else self.plies)

    def __hash__(self) -> int:
        return hash((self.outcome, self.plies))

    def __repr__(self) -> str:
        return f"Value(Outcome.{self.outcome.name}, {self.plies})"

    def __str__(self) -> str:
        if self.plies is None:
            return str(self.outcome)
        return f"{self.outcome} in {self.plies} {'ply' if self.plies == 1 else 'plies'}"
