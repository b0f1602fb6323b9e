import signal
import sys

import pytest

from gamecore import InputError
from gamecore.endgame._chess.material import Material, select
from gamecore.endgame._chess.position import Position
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._index.score import WDL_SCORES
from gamecore.endgame._solve import to_zeroing
from gamecore.endgame._store.store import Store
from tests.verify.dtz_counts import Tally, counted, published


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("empty"))


@pytest.mark.shared
def test_the_published_count_at_every_distance(shared_data, store):
    expected = published(shared_data / "endgame/dtz-counts.txt.gz")
    for material in select(4):
        tally = Tally(material.name, expected[material.name])
        list(tally.passing([store.zeroing(material)]))
        assert tally.differences() == [], material.name


@pytest.mark.parametrize("ending", ["KPK", "KQKR", "KPKP"])
def test_the_small_memory_path_gives_the_same_counts(ending, store, tmp_path):
    material = Material.parse(ending)
    parts = list(store.solve_zeroing(material, 2, scratch=str(tmp_path)))
    assert len(parts) == (4 if "P" in ending else 1)
    assert not any(part.sides for part in parts)
    for side in range(2):
        first, *others = (counted(part, side, {}) for part in parts)
        assert sum(others, first) == counted(store.zeroing(material), side, {})
    del parts  # On Windows, a scratch file has a name for as long as it is open.
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_scratch_disk_is_an_error(store, tmp_path, monkeypatch):
    with open("/dev/full", "r+b", buffering=0) as full:
        monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: full)
        with pytest.raises(InputError, match="cannot write a scratch file: No space"):
            list(store.solve_zeroing(Material.parse("KRK"), 1, scratch=str(tmp_path)))


def test_exits_past_the_rule_start_at_ply_101():
    """If KQK were a blessed loss and the other promotions draws, KPK could be no plain win."""

    def wdl_scores(child, side):
        layout = layout_of(child.indexed)
        score = WDL_SCORES[1 if child.name == "KQK" else 2]
        return [(layout, memoryview(bytes([score]) * layout.positions))]

    (table,) = to_zeroing.solve(Material.parse("KPK"), wdl_scores)
    wins = {plies for outcome, plies in counted(table, 0, {}) if outcome == "win"}
    assert min(wins) == 101 and {103, 105} < wins
    for fen, side, plies in ("8/P7/8/8/8/8/8/K6k w", 0, 101), ("8/P7/8/8/8/8/8/K6k b", 1, 102):
        assert table.plies(side, table.layout.offset(Position.parse(fen), False)) == plies


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
@pytest.mark.parametrize("seconds", [0.004, 0.008, 0.012])
def test_ctrl_c_is_not_lost_in_the_journal(seconds, store, tmp_path):
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            for _ in range(50):
                list(store.solve_zeroing(Material.parse("KQKR"), 1, str(tmp_path)))
    finally:
        signal.signal(signal.SIGVTALRM, before)
