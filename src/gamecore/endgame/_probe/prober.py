"""The one class that rules on a position, from whichever sources of values there are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from gamecore.endgame._chess.material import MOST_MEN, MOST_MEN_UNASKED, Material
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.score import DRAW_SCORE, PLIES_ALLOWED, VALUES
from gamecore.endgame._probe.ruling import (
    CURSED_WIN,
    DRAW,
    LOSS,
    MATED_SCORE,
    OPPOSITE,
    OUTCOMES,
    RANK,
    Ruling,
    is_mated,
    move_key,
)
from gamecore.endgame._probe.sources import DtmSource, DtzSource, Source
from gamecore.endgame._store.store import Folder, Store
from gamecore.errors import InputError
from gamecore.value import Outcome, Value

_SEVENTY_FIVE_MOVES = 150  # in plies


class Prober:
    """Says the most that its sources know of a position. Threads may share one.

    Who wins is decided in `category` alone, which asks each of `sources` in turn. A distance
    belongs to one metric, so it comes from `dtm` or from `dtz`. Those two raise MissingTableError
    for lack of a table, where the methods here that give a distance return None.
    """

    def __init__(self, store: Store) -> None:
        self.dtm, self.dtz = DtmSource(store), DtzSource(store)
        self._exact_dtz = DtzSource(store, exact=True)
        # The cheapest comes first. The depth to mate is a single look-up, and settles every draw
        # and every mate that comes within the clock.
        self.sources: Sequence[Source] = self.dtm, self.dtz, self._exact_dtz
        store.files.on_fault(self.forget)

    def category(
        self, position: Position, rule: bool = True, sources: Sequence[Source] = ()
    ) -> str:
        """Return the first answer that is certain, or else a "maybe" if any source gives one.

        If none answers, raise the first one's MissingTableError. A caller who has `sources_for`
        the ending may pass them, and only those are asked.
        """
        bound, missing = None, None
        for source in sources or self.sources:
            try:
                category = source.category(position, rule)
            except MissingTableError as error:
                # Keeping the error itself would tie this frame, and so the open files, in a cycle.
                missing = missing or (str(error), error.ending)
                continue
            if category and OUTCOMES[category] is not None:
                return category
            bound = bound or category
        if bound is None:
            raise MissingTableError(*missing or ("no table has this position", None))
        return bound

    def sources_for(self, ending: Material) -> list[Source]:
        """Return those that cover a canonical ending, for a caller who needs only categories.

        The distance to zeroing settles a category at any clock. So it comes first here, and no
        table of the depth to mate has to be made beside it.
        """
        covering = (source for source in self.sources if source.covers(ending))
        return sorted(covering, key=lambda source: source is not self.dtz)

    def forget(self) -> None:
        for source in self.sources:
            source.forget()

    def outcome(self, position: Position) -> Outcome:
        """Return the result without the fifty-move rule."""
        outcome = OUTCOMES[self.category(position, rule=False)]
        if outcome is None:
            raise MissingTableError("only a bound on this position's value is known")
        return outcome

    def result(self, position: Position, category: str) -> Outcome | None:
        """Return how a game from a position of this category ends, or None if that is in doubt.

        The category calls a clock of 100 a draw, as Lichess does. But FIDE's Article 9.3 gives the
        claim to the player to move, who still wins by a mate or by a zeroing move that wins. At
        a clock of 150, Article 9.6.2 has drawn the game without any claim.
        """
        if category == CURSED_WIN and PLIES_ALLOWED <= position.halfmoves < _SEVENTY_FIVE_MOVES:
            replies = map(self.category, position.successors().values())
            category = OPPOSITE[min(replies, key=RANK.__getitem__)]
        return OUTCOMES[category]

    def ruling(self, position: Position) -> Ruling:
        """Return the answer of `adjudicate`."""
        try:
            dtz, moves = self.dtz.dtz(position), self.dtz.moves(position)
        except MissingTableError:
            if ruling := self._ruling_by_dtm(position):
                return ruling
            raise
        category = self.category(position, sources=[self.dtz])
        best = next((move.category for move in moves.values()), category)
        if OUTCOMES[category] is None:
            category = best  # The distances one ply ahead may settle what rounding left open.
        keeping = [move for move, ruling in moves.items() if ruling.category == best]
        return Ruling(OUTCOMES[category], category, dtz, keeping)

    def ranked_moves(self, position: Position) -> list[str]:
        """Return the legal moves, best first by distance to zeroing, or else by depth to mate."""
        with suppress(MissingTableError):
            return list(self.dtz.moves(position))
        scores = {move: self.score(after) for move, after in position.successors().items()}
        known = [move for move in scores if scores[move] is not None]
        known.sort(key=lambda move: move_key(move, score=scores[move]))
        return known + [move for move in scores if move not in known]

    def score(self, position: Position) -> int | None:
        """Return the depth to mate as a score. A mate on the board needs no table."""
        if position.man_count <= MOST_MEN:
            with suppress(MissingTableError):
                return self.dtm.score(position)
        return MATED_SCORE if is_mated(position) else None

    def value(self, position: Position) -> Value | None:
        return None if (score := self.score(position)) is None else VALUES[score]

    def signed_dtz(self, position: Position) -> int | None:
        with suppress(MissingTableError):
            return self.dtz.dtz(position)
        return None

    def plies_to_zeroing(self, position: Position) -> int | None:
        """Return the distance, which is exact unless a file of five men or more rounds it down."""
        with suppress(MissingTableError):
            least, most = self.dtz.plies(position)
            rounded = least != most and position.man_count <= MOST_MEN_UNASKED
            return self._exact_dtz.plies(position)[0] if rounded else least
        return None

    def distance(self, position: Position) -> int:
        """Return plies that the winner can lower with every move: to zeroing, or else to mate."""
        if (dtz := self.signed_dtz(position)) is not None:
            return abs(dtz)
        return (value.plies or 0) if (value := self.value(position)) is not None else 0

    def missing_table(self, position: Position) -> MissingTableError | None:
        """Return the error that names a table which would settle a "maybe", if one is missing."""
        try:
            self.dtz.dtz(position)
        except MissingTableError as error:
            return error
        return None

    def _ruling_by_dtm(self, position: Position) -> Ruling | None:
        """Only for a mate on the board and for a draw does the depth to mate give every field."""
        if position.man_count <= MOST_MEN:
            with suppress(MissingTableError):
                if (score := self.dtm.score(position)) == MATED_SCORE:
                    return Ruling(Outcome.LOSS, LOSS, -1, [])
                if score == DRAW_SCORE:
                    drawing = sorted(self.dtm.best_moves(position), key=move_key)
                    return Ruling(Outcome.DRAW, DRAW, 0, drawing)
        return None


def syzygy_folders(given: Folder | Iterable[Folder]) -> tuple[str, ...]:
    """Return the absolute path of each folder. One that does not exist raises InputError."""
    folders = []
    for folder in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(folder, str | os.PathLike):
            folders.append(os.path.abspath(os.path.expanduser(folder)))
            if not os.path.isdir(folders[-1]):
                raise InputError(f"{folders[-1]}: no such folder of Syzygy files")
        elif folder is not None:
            raise InputError(f"syzygy takes folders, not {type(folder).__name__}")
    return tuple(folders)
