"""The best that can be said of a position from whichever tables exist, of either kind."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from gamecore.endgame._chess.material import MOST_MEN, MOST_MEN_UNASKED
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.score import PLIES_ALLOWED, VALUES
from gamecore.endgame._rule.referee import Referee
from gamecore.endgame._rule.ruling import DRAW, LOSS, MAYBE_LOSS, MAYBE_WIN, OUTCOMES, WIN, is_mated
from gamecore.endgame._storage.store import Store
from gamecore.value import Outcome, Value


class Judge:
    """Asks the depth to mate first, which mostly settles it. A category is "maybe" wherever the
    table that would settle it is missing."""

    def __init__(self, store: Store, referee: Referee, score: Callable[[Position], int]) -> None:
        self._referee, self._exact, self._score = referee, Referee(store, exact=True), score

    def value(self, position: Position) -> Value | None:
        """The depth to mate, if there is a table of it."""
        if position.man_count <= MOST_MEN:
            with suppress(MissingTableError):
                return VALUES[self._score(position)]
        return VALUES[0] if is_mated(position) else None

    def dtz(self, position: Position) -> int | None:
        with suppress(MissingTableError):
            return self._referee.dtz(position)
        return None

    def category(self, position: Position, rule: bool = True) -> str:
        value = self.value(position)
        if value is None:
            sign = self._referee.wdl(position)
        else:
            sign = value.outcome.value
        if sign == 0:
            return DRAW
        if not rule or (value is not None and mates_in_time(position, value)):
            return WIN if sign > 0 else LOSS
        try:
            category = self._referee.category(position)
        except MissingTableError:
            return MAYBE_WIN if sign > 0 else MAYBE_LOSS
        if OUTCOMES[category] is None and position.man_count <= MOST_MEN_UNASKED:
            return self._exact.category(position)
        return category


def mates_in_time(position: Position, value: Value) -> bool:
    """Whether the clock is too slow for this mate even if nothing resets it."""
    return value.outcome is not Outcome.DRAW and (value.plies or 0) <= max(
        0, PLIES_ALLOWED - position.halfmoves
    )
