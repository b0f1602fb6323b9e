"""Loads the whole tables of an ending and of its children, for the kernels of this package.

The kernels know nothing of either metric. They get each table as a TableView, with a score map
that turns its bytes into 16-bit scores, and simply take the highest. So what counts as a better
move, or a deeper position, is decided by the maps that are made here and in finding.py.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from gamecore._workers import Workers
from gamecore.endgame._bulk.filters import WORD_BYTES, find_results
from gamecore.endgame._bulk.moves import NO_MAN, MoveTables, TableView
from gamecore.endgame._chess.material import BLACK, WHITE, Material, conversions, match_men
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, MemoryScores, allocate, layout_of
from gamecore.endgame._index.score import PLIES_ALLOWED, PLIES_TO_ZEROING, VALUES, WDL
from gamecore.endgame._solve.job import load_either_colour
from gamecore.endgame._solve.zeroing_scores import ZeroingScores
from gamecore.endgame._store.costs import positions, require_memory
from gamecore.endgame._store.store import Store

# One side of a table: its layout, and its scores or its WDL sets.
Data = tuple[Layout, memoryview]
FAR = 4096  # more than any distance, so that FAR - plies is positive and higher for fewer
# The plies to zeroing of each DTZ score. A cursed win or blessed loss whose score does not give the
# distance has 100 here, and `ZeroingScores.late_plies` has the rest.
PLIES = [
    PLIES_ALLOWED * bool(wdl) if plies is None else plies
    for wdl, plies in zip(WDL, PLIES_TO_ZEROING, strict=True)
]
_LAST_WIN = len(WDL) - PLIES_ALLOWED  # the score of a win with no ply to spare


class LoadedEnding:
    """A canonical ending, whose tables are each solved or read when they are first needed.

    `mates` is its table of depth to mate, if the caller already has that in memory.
    """

    def __init__(
        self,
        store: Store,
        material: Material,
        threads: int = 1,
        mates: MemoryScores | None = None,
    ) -> None:
        self.material, self.layout = material, layout_of(material.indexed)
        self._store, self._threads = store, threads
        self._mates = {material: mates} if mates else {}
        self._ranked: dict[bool, MoveTables] = {}
        self._zeroing: ZeroingScores | None = None

    # Not a cached_property: in Python 3.11 all instances wait on one lock while it computes.
    @property
    def zeroing(self) -> ZeroingScores:
        """The distances to zeroing. They are solved, since a Syzygy file has only one side's."""
        if self._zeroing is None:
            require_memory(self.material, 5 * self.layout.positions)
            try:
                self._zeroing = self._store.zeroing(self.material, self._threads)
            except MissingTableError:
                # Name this ending, not the child: building it also builds all that it lacks.
                raise self._store.missing(self.material, " --format syzygy") from None
        return self._zeroing

    def mate_view(self, side: int, score_map: Sequence[int]) -> TableView:
        """Return the depths to mate of one side to move, as `score_map` scores them."""
        return self.view(self._mate_scores(self.material, side), score_map)

    def zeroing_view(self, side: int, score_map: Sequence[int], exact: bool = False) -> TableView:
        """Return the DTZ scores likewise. With `exact`, plies past the hundredth count too."""
        table = self.zeroing
        late = table.late_plies(side) if exact and table.deepest > PLIES_ALLOWED else None
        return self.view((table.layout, table.whole(side)), score_map, late)

    def view(
        self, data: Data, score_map: Sequence[int] | None = None, late: memoryview | None = None
    ) -> TableView:
        """Return a view of a table of this same ending, whatever its order of men."""
        layout, content = data
        return TableView(layout, match_men(layout.men, self.layout.men), content, score_map, late)

    def results(self, side: int, rule: bool, clock: int = 0) -> TableView:
        """Return the WDL sets of one side to move, with the halfmove clock at 0 or 1.

        With `rule`, cursed wins and blessed losses count as draws.
        """
        return self.view(
            self._sets((self.zeroing.layout, self.zeroing.whole(side)), side, rule, clock)
        )

    def result_moves(self, side: int, rule: bool) -> MoveTables:
        """Return the WDL sets that each kind of move by `side` leads into."""
        pushed = quiet = self.results(side ^ 1, rule)
        # A quiet move starts the clock, which changes only the results that need all 100 plies.
        if rule and self.zeroing.deepest >= PLIES_ALLOWED:
            quiet = self.results(side ^ 1, rule, clock=1)

        def load(child: Material, side: int) -> Data:
            return self._sets(self._wdl_scores(child, side), side, rule)

        return self._link(MoveTables(self.layout), side, quiet, pushed, cache(load), None, None)

    def ranked_moves(self, dtz: bool) -> MoveTables:
        """Return the tables that the moves of both sides lead into, scored for the mover."""
        if dtz not in self._ranked:
            moves = MoveTables(self.layout)
            load = cache(self._wdl_scores if dtz else self._mate_scores)
            # `exits` scores a table for the side that has just moved into it. `again` scores one
            # after an en passant reply, where that side is to move again.
            if dtz:
                exits, again = [-2 * FAR * wdl for wdl in WDL], [2 * FAR * wdl for wdl in WDL]
            else:
                exits, again = (_mate_score_map(sign, plies) for sign, plies in ((-1, 1), (1, 2)))
            for side in (WHITE, BLACK):
                if dtz:
                    pushed = self.zeroing_view(side ^ 1, exits)
                    quiet = self.zeroing_view(side ^ 1, _quiet_score_map(), exact=True)
                else:
                    pushed = quiet = self.view(load(self.material, side ^ 1), exits)
                self._link(moves, side, quiet, pushed, load, exits, again)
            self._ranked[dtz] = moves
        return self._ranked[dtz]

    def _link(
        self,
        moves: MoveTables,
        side: int,
        quiet: TableView,
        pushed: TableView,
        load: Callable[[Material, int], Data],
        score_map: Sequence[int] | None,
        map_again: Sequence[int] | None,
    ) -> MoveTables:
        """Add to `moves` the table after each kind of move by `side`, and return it.

        A piece's move stays in the ending and enters `quiet`, and a pawn's push enters `pushed`.
        Captures and promotions enter a child, which `load` gives. So does the opponent's capture
        of a pawn by a pawn, which is needed to score a double push.
        """
        men = self.layout.men
        for mover, letter in [*enumerate(men), (NO_MAN, "k")]:
            if letter.islower() == side:
                moves.add(mover, NO_MAN, 0, pushed if letter in "Pp" else quiet)
        for route in conversions(men):
            mover, victim = (man if man >= 0 else NO_MAN for man in (route.mover, route.victim))
            if route.side == side:
                layout, data = load(route.child, side ^ 1)
                kind = "PNBRQ".index(route.after[mover].upper()) if route.promotes else 0
                view = TableView(layout, route.sources(layout.men), data, score_map)
                moves.add(mover, victim, kind, view)
            elif max(mover, victim) < men.index("K"):  # The pawns are numbered before the king.
                layout, data = load(route.child, side)
                view = TableView(layout, route.sources(layout.men), data, map_again)
                moves.add_en_passant(mover, victim, view)
        return moves

    def _mate_scores(self, material: Material, side: int) -> Data:
        def load(canonical: Material, side: int) -> Data:
            table = self._mates.get(canonical) or self._store.find(canonical, self._threads)
            require_memory(self.material, 2 * positions(canonical))
            return table.layout, table.whole(side, self._threads)

        return load_either_colour(load, self._threads, material, side)

    def _wdl_scores(self, material: Material, side: int) -> Data:
        require_memory(self.material, 3 * positions(material))
        (whole,) = self._store.wdl_scores(self._threads, material, side)
        return whole

    def _sets(self, data: Data, side: int, rule: bool, clock: int = 0) -> Data:
        """Turn DTZ scores into WDL sets. Scores rise with the result, so two bounds cut them."""
        layout, scores = data
        require_memory(self.material, layout.positions // 64 * WORD_BYTES)
        sets = allocate(layout.positions // 64 * WORD_BYTES)
        last_loss = PLIES_ALLOWED - 1 if clock else WDL.index(-1 if rule else 0) - 1
        bounds = last_loss, WDL.index(2 if rule else 1), _LAST_WIN * clock
        with Workers(self._threads) as workers:
            work = partial(find_results, layout, scores, side, *bounds, sets.cast("Q"))
            workers.over_ranges(work, layout.blocks, BLOCKS_PER_CALL)
        return layout, sets


def _mate_score_map(sign: int, more_plies: int) -> list[int]:
    """Return a map of DTM scores in which a faster win, and a slower loss, scores higher.

    The position lies `more_plies` ahead, and `sign` is -1 if the opponent is to move in it.
    """
    return [
        sign * value.outcome.value * (FAR - (value.plies or 0) - more_plies) for value in VALUES
    ]


def _quiet_score_map() -> list[int]:
    """Return a map of DTZ scores for the side that has just made a move that keeps the clock going.

    A zeroing move scores 2 * FAR for each step of WDL. A quiet one scores the same, less the plies
    that remain if it wins and plus them if it loses. So the result decides first, and then the
    winner prefers zeroing soon and the loser late.
    """
    score_map = []
    for wdl, plies in zip(WDL, PLIES, strict=True):
        if plies >= PLIES_ALLOWED:  # With this move's ply added, the clock runs out first.
            wdl, plies = wdl // abs(wdl), plies - PLIES_ALLOWED
        score_map.append(-2 * FAR * wdl + (plies if wdl > 0 else -plies))
    return score_map
