"""Three and four pawns, solved the way six men are, against a literal solver.

Such an ending takes hours and rests on dozens of others. So only the placements that a few pawn
moves reach are solved, in tables that are otherwise untouched address space, and the results of
captures and promotions are made up.
"""

import mmap
import sys
from collections import Counter
from functools import cache
from types import SimpleNamespace

import chess
import numpy as np
import pytest

from gamecore._workers import Workers
from gamecore.endgame._chess.material import Material, match_men
from gamecore.endgame._index import memory, scans
from gamecore.endgame._index.score import PLIES_ALLOWED, PLIES_TO_ZEROING, WDL, WDL_SCORES
from gamecore.endgame._solve import job, to_zeroing
from tests.oracles.pawns import PawnEnding, legal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs unreserved address space")
MAP_NORESERVE = 0x4000
PLIES = np.array([PLIES_ALLOWED if plies is None else plies for plies in PLIES_TO_ZEROING])


def placement_of(text):
    return tuple(sorted((chess.parse_square(man[1:]), man[0]) for man in text.split()))


def material_of(placement):
    return Material.of([man for _, man in placement], 6)


def offsets_of(layout, placement, side):
    """In the oracle's order of the kings; negative if the position is not in the layout."""
    rows = np.empty((64, 64, len(placement) + 2), np.uint8)
    rows[..., :-2] = [square for square, _ in placement]
    rows[..., -2], rows[..., -1] = np.indices((64, 64))
    letters = "".join(man for _, man in placement) + ("Kk", "kK")[side]
    offsets, sides = np.empty(4096, np.int64), np.full(4096, side, np.uint8)
    columns = match_men(layout.men + "k", letters)
    scans.find_offsets(layout, rows.reshape(4096, -1), sides, columns, False, offsets)
    return offsets.reshape(64, 64)


def solve_only(placements, section, monkeypatch):
    def slices_in(layout):
        return {offsets_of(layout, placement, 0).max() // 4096 for placement in placements} - {-1}

    def over_ranges(_, work, *__):
        for number in slices_in(work.args[0]):
            work(number, number + 1)

    def solve_slices(layout, *others):
        wanted = slices_in(layout)
        stages = [own for stage in layout.stages() if (own := sorted(wanted.intersection(stage)))]
        few = SimpleNamespace(stages=lambda: stages, slice_blocks=1, men=layout.men)
        return job.solve_slices(few, *others)

    spill_buffer = to_zeroing.SpillBuffer
    monkeypatch.setattr(Material, "sections", lambda _: [section])
    monkeypatch.setattr(Workers, "over_ranges", over_ranges)
    monkeypatch.setattr(to_zeroing, "solve_slices", solve_slices)
    monkeypatch.setattr(to_zeroing, "SpillBuffer", lambda layout, _: spill_buffer(layout, None))
    monkeypatch.setattr(memory, "_MAPPED_FROM", 1 << 20)
    monkeypatch.setattr(mmap, "MAP_PRIVATE", mmap.MAP_PRIVATE | MAP_NORESERVE)
    monkeypatch.setattr(mmap, "MADV_HUGEPAGE", mmap.MADV_NOHUGEPAGE)


@pytest.mark.parametrize(
    ("section", "starts"),
    [
        ((0, 0), ["Pa6 Ph6 Pd2", "Pa2 Pa4 Pb7"]),
        ((1, 3), ["Pd3 Pe2 pd4", "Pc2 Pe2 pd4", "Pc5 Pg7 pd7"]),
        ((0, 3), ["Pd3 Pe2 pd4 pe5", "Pd5 Pe4 pd6 pe7", "Pd6 Pe7 pb3 pg2", "Pd2 Pe5 pe4 pd7"]),
        ((1, 1), ["Pa2 Pc2 Ph7 pb4"]),
        ((0, 0), ["Pa6 Ph6 Pc6 Pc5"]),
    ],
    ids=["KPPPK", "KPPKP", "KPPKPP", "KPPPKP", "KPPPPK"],
)
def test_every_position_that_a_few_pawn_moves_reach(section, starts, monkeypatch, tmp_path):
    oracle = PawnEnding()
    for start in starts:
        oracle.solve(placement_of(start))
    solve_only(oracle.solved, section, monkeypatch)

    @cache
    def wdl_scores(child, side):
        layout = memory.layout_of(child.indexed)
        scores = memory.allocate(layout.positions)
        for (placement, to_move), made_up in oracle.exits.items():
            if (material_of(placement), to_move) == (child, side):
                offsets = offsets_of(layout, placement, side)
                np.asarray(scores)[offsets[offsets >= 0]] = np.take(
                    WDL_SCORES, made_up[offsets >= 0] + 2
                )
        return [(layout, scores)]

    material = material_of(placement_of(starts[0]))
    (table,) = to_zeroing.solve(material, wdl_scores, threads=2, scratch=str(tmp_path))
    seen = Counter()
    for side in 0, 1:
        scores, late = np.asarray(table.whole(side)), np.asarray(table.late_plies(side))
        for placement, sides in oracle.solved.items():
            offsets, exists = offsets_of(table.layout, placement, side), legal(placement, side)
            assert np.array_equal(offsets >= 0, exists), placement
            found = scores[offsets[exists]]
            wdl = np.take(WDL, found)
            plies = (PLIES[found] + late[offsets[exists]]) * (wdl != 0)
            assert np.array_equal(wdl, sides[side][0][exists]), (placement, side)
            assert np.array_equal(plies, sides[side][1][exists]), (placement, side)
            seen.update(zip(wdl.tolist(), plies.tolist(), strict=True))
    assert {wdl for wdl, _ in seen} == {-2, -1, 0, 1, 2} and {(2, 3), (1, 103)} <= seen.keys()
