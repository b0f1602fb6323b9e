"""The best that can be said of a position from whichever tables exist, of either kind."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from gamecore.endgame._chess.material import MOST_MEN, MOST_MEN_UNASKED
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.score import PLIES_ALLOWED, VALUES
from gamecore.endgame._probe.referee import Referee
from gamecore.endgame._probe.ruling import (
    CURSED_WIN,
    DRAW,
    MAYBE_WIN,
    OPPOSITE,
    OUTCOMES,
    WIN,
    is_mated,
    plies_left,
)
from gamecore.endgame._store.store import Store
from gamecore.value import Outcome, Value


class Judge:
    """Asks the depth to mate first, since that mostly settles it.

    A category is also "maybe" where the table that would settle it is missing.
    """

    def __init__(self, store: Store, referee: Referee, score: Callable[[Position], int]) -> None:
        self._referee, self._exact, self._score = referee, Referee(store, exact=True), score

    def value(self, position: Position) -> Value | None:
        """The depth to mate, if there is a table of it."""
        if position.man_count <= MOST_MEN:
            with suppress(MissingTableError):
                return VALUES[self._score(position)]
        return VALUES[0] if is_mated(position) else None

    def outcome(self, position: Position) -> Outcome:
        """Without the rule."""
        if (value := self.value(position)) is not None:
            return value.outcome
        return self._outcome_by_wdl(position)

    def dtz(self, position: Position) -> int | None:
        with suppress(MissingTableError):
            return self._referee.dtz(position)
        return None

    def plies_to_zeroing(self, position: Position) -> int | None:
        """Exact, unless a file of five men or more rounds it down."""
        with suppress(MissingTableError):
            least, most = self._referee.plies(position)
            rounded = least != most and position.man_count <= MOST_MEN_UNASKED
            return self._exact.plies(position)[0] if rounded else least
        return None

    def distance(self, position: Position) -> int:
        """Plies that the winner can lower with every move: to zeroing if known, else to mate."""
        if (dtz := self.dtz(position)) is not None:
            return abs(dtz)
        return (value.plies or 0) if (value := self.value(position)) is not None else 0

    def category(self, position: Position, rule: bool = True) -> str:
        value = self.value(position)
        outcome = self._outcome_by_wdl(position) if value is None else value.outcome
        if outcome is Outcome.DRAW:
            return DRAW
        if not rule or mates_in_time(position, value):
            category = WIN
        elif position.halfmoves >= PLIES_ALLOWED:
            category = CURSED_WIN
        else:
            category = MAYBE_WIN
            with suppress(MissingTableError):
                ruled = self._referee.category(position)
                rounded = OUTCOMES[ruled] is None and position.man_count <= MOST_MEN_UNASKED
                return self._exact.category(position) if rounded else ruled
        return category if outcome is Outcome.WIN else OPPOSITE[category]

    def lack(self, position: Position) -> str | None:
        """What is missing for an exact ruling, if anything is."""
        try:
            self._referee.dtz(position)
        except MissingTableError as error:
            return str(error)
        return None

    def _outcome_by_wdl(self, position: Position) -> Outcome:
        try:
            return Outcome(max(-1, min(self._referee.wdl(position), 1)))
        except MissingTableError:
            if position.man_count <= MOST_MEN:
                self._score(position)  # with neither kind of table, ask for the plainer one
            raise


def mates_in_time(position: Position, value: Value | None) -> bool:
    """Whether the mate comes before the rule even if nothing resets the clock."""
    return value is not None and value.plies is not None and value.plies <= plies_left(position)
