"""One ending and those that it turns into, held whole and shown to the kernels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from gamecore._workers import Workers
from gamecore.endgame._bulk.filters import WORD_BYTES, find_results
from gamecore.endgame._bulk.moves import NO_MAN, MoveTables, TableView
from gamecore.endgame._chess.material import BLACK, WHITE, Material, conversions, match_men
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate, layout_of
from gamecore.endgame._index.score import PLIES_ALLOWED, PLIES_TO_ZEROING, VALUES, WDL
from gamecore.endgame._solve.job import load_either_colour
from gamecore.endgame._store.costs import positions, require_memory
from gamecore.endgame._store.store import Store

if TYPE_CHECKING:
    from gamecore.endgame._index.memory import MemoryScores
    from gamecore.endgame._solve.zeroing_scores import ZeroingScores

Data = tuple[Layout, memoryview]
FAR = 4096  # more than any distance, so that FAR - plies is worth more the sooner it is
# What each score says of the distance. The journal adds the plies past the rule.
PLIES = [
    PLIES_ALLOWED * bool(wdl) if plies is None else plies
    for wdl, plies in zip(WDL, PLIES_TO_ZEROING, strict=True)
]
_LAST_WIN = len(WDL) - PLIES_ALLOWED  # the score of a win with no ply to spare


class LoadedEnding:
    """A canonical ending. Each table is made or read when it is first needed."""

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
        if self._zeroing is None:
            self._need(5 * self.layout.positions)
            try:
                self._zeroing = self._store.zeroing(self.material, self._threads)
            except MissingTableError:
                # Building this one builds all that it lacks.
                raise self._store.missing(self.material, " --format syzygy") from None
        return self._zeroing

    def mate_view(self, side: int, score_map: Sequence[int]) -> TableView:
        return self.view(self._mate_scores(self.material, side), score_map)

    def zeroing_view(self, side: int, score_map: Sequence[int], exact: bool = False) -> TableView:
        table = self.zeroing
        late = table.late_plies(side) if exact and table.deepest > PLIES_ALLOWED else None
        return self.view((table.layout, table.whole(side)), score_map, late)

    def view(
        self, data: Data, score_map: Sequence[int] | None = None, late: memoryview | None = None
    ) -> TableView:
        layout, content = data
        return TableView(layout, match_men(layout.men, self.layout.men), content, score_map, late)

    def results(self, side: int, rule: bool, clock: int = 0) -> TableView:
        """The wins, draws and losses as sets. The clock is 0 or 1."""
        return self.view(
            self._sets((self.zeroing.layout, self.zeroing.whole(side)), side, rule, clock)
        )

    def result_moves(self, side: int, rule: bool) -> MoveTables:
        """The moves of one side, into sets of results."""
        pushed = quiet = self.results(side ^ 1, rule)
        if rule and self.zeroing.deepest >= PLIES_ALLOWED:
            quiet = self.results(side ^ 1, rule, clock=1)

        def load(child: Material, side: int) -> Data:
            return self._sets(self._wdl_scores(child, side), side, rule)

        return self._link(MoveTables(self.layout), side, quiet, pushed, cache(load), None, None)

    def ranked_moves(self, dtz: bool) -> MoveTables:
        """The moves of both sides, each worth more to the mover the better it is."""
        if dtz not in self._ranked:
            moves = MoveTables(self.layout)
            load = cache(self._wdl_scores if dtz else self._mate_scores)
            # The worth for the side that has just moved, and for the one whose turn it is again.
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
        men = self.layout.men
        for mover, letter in [*enumerate(men), (NO_MAN, "k")]:
            if letter.islower() == side:
                moves.add(mover, NO_MAN, 0, pushed if letter in "Pp" else quiet)
        for route in conversions(men):
            mover, victim = (man if man >= 0 else NO_MAN for man in (route.mover, route.victim))
            if route.side == side:
                layout, data = load(route.child, side ^ 1)
                kind = "PNBRQ".index(route.after[mover].upper()) if route.promotes else 0
                moves.add(
                    mover,
                    victim,
                    kind,
                    TableView(layout, route.sources(layout.men), data, score_map),
                )
            elif max(mover, victim) < men.index("K"):
                layout, data = load(route.child, side)
                view = TableView(layout, route.sources(layout.men), data, map_again)
                moves.add_en_passant(mover, victim, view)
        return moves

    def _mate_scores(self, material: Material, side: int) -> Data:
        def load(canonical: Material, side: int) -> Data:
            table = self._mates.get(canonical) or self._store.find(canonical, self._threads)
            self._need(2 * positions(canonical))
            return table.layout, table.whole(side, self._threads)

        return load_either_colour(load, self._threads, material, side)

    def _wdl_scores(self, material: Material, side: int) -> Data:
        self._need(3 * positions(material))
        (whole,) = self._store.wdl_scores(self._threads, material, side)
        return whole

    def _sets(self, data: Data, side: int, rule: bool, clock: int = 0) -> Data:
        layout, scores = data
        self._need(layout.positions // 64 * WORD_BYTES)
        sets = allocate(layout.positions // 64 * WORD_BYTES)
        last_loss = PLIES_ALLOWED - 1 if clock else WDL.index(-1 if rule else 0) - 1
        bounds = last_loss, WDL.index(2 if rule else 1), _LAST_WIN * clock
        with Workers(self._threads) as workers:
            work = partial(find_results, layout, scores, side, *bounds, sets.cast("Q"))
            workers.over_ranges(work, layout.blocks, BLOCKS_PER_CALL)
        return layout, sets

    def _need(self, size: int) -> None:
        require_memory(self.material, size)


def _mate_score_map(sign: int, more_plies: int) -> list[int]:
    return [
        sign * value.outcome.value * (FAR - (value.plies or 0) - more_plies) for value in VALUES
    ]


def _quiet_score_map() -> list[int]:
    """On the scale of the zeroing moves, which are worth 2 FAR a class and take no time."""
    score_map = []
    for wdl, plies in zip(WDL, PLIES, strict=True):
        if plies >= PLIES_ALLOWED:  # with this move the clock has run out
            wdl, plies = wdl // abs(wdl), plies - PLIES_ALLOWED
        score_map.append(-2 * FAR * wdl + (plies if wdl > 0 else -plies))
    return score_map
