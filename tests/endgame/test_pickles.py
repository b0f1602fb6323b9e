"""Pickles of the public objects: today's, and samples that each release has made."""

import copy
import pickle
import zlib
from pathlib import Path

import pytest

from gamecore import Outcome, endgame
from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.memory import _from_bytes
from gamecore.endgame._store.store import Store
from tests.support import run_python

RELEASED = Path(__file__).with_name("format_1")
KQK = "8/3k4/8/8/8/4Q3/8/K7 w"
# The second release's pickles, by name. It could pickle neither a Practice nor what `find` returns.
SECOND = pickle.loads(zlib.decompress((RELEASED / "pickles_2.z").read_bytes()))


def second(name):
    return pickle.loads(SECOND[name])


def test_the_first_releases_pickles_open():
    table, tables, error = pickle.loads(zlib.decompress((RELEASED / "pickles.z").read_bytes()))
    assert table.counts() == endgame.generate("KKQ").counts()
    assert tables.probe(KQK).plies == 15
    assert (str(error), error.ending) == ("missing", None)


@pytest.mark.parametrize(
    ("name", "ending"),
    [("table in memory", "KKQ"), ("stored table", "KQK"), ("syzygy table", "KQK")],
)
def test_the_second_releases_tables_open(name, ending):
    fresh = endgame.generate(ending)
    rows = fresh.sample(50, seed=1)
    for table in second(name), pickle.loads(pickle.dumps(second(name))):
        assert (table.name, table.longest_mates()) == (ending, fresh.longest_mates())
        assert (table.counts(), table.dtz_counts()) == (fresh.counts(), fresh.dtz_counts())
        assert table.best_moves(*rows).tolist() == fresh.best_moves(*rows).tolist()


def test_the_second_releases_functions_and_errors_open():
    assert second("tablebase").probe(KQK) == second("probe")(KQK) == endgame.probe(KQK)
    assert second("method of a table")() == endgame.generate("KQK").dtz_counts()
    assert second("build") is endgame.build
    assert (str(second("missing")), second("missing").ending) == ("missing", "KRPKR")
    assert isinstance(second("damaged"), endgame.TableFileError)
    assert isinstance(second("warning"), endgame.FiftyMoveWarning)


def test_the_second_releases_results_open():
    ruling, game = second("ruling"), second("game")
    assert ruling == endgame.adjudicate(KQK) and ruling.outcome is Outcome.WIN
    assert second("values") == endgame.move_values(KQK)
    assert game.mistakes == [second("mark")] and second("mark").best == "a1b2"
    assert (game.judged, sum(game.unjudged.values()), game.error) == ([1, 1], 0, None)
    assert second("turn").reply == "Kd6" and not second("turn").is_mistake


@pytest.mark.parametrize("name", ["stored table", "build", "ruling", "game", "turn"])
def test_a_pickle_opens_before_gamecore_is_imported(name, tmp_path):
    (tmp_path / "sample").write_bytes(SECOND[name])
    program = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).__module__)"
    assert run_python("-c", program, tmp_path / "sample").stdout.strip() == second(name).__module__


def test_the_first_releases_build_is_found():
    program = "import pickle; print(pickle.loads(b'cgamecore.endgame._building\\nbuild\\n.'))"
    assert run_python("-c", program).stdout.startswith("<function build ")


def test_a_released_pickle_keeps_its_order_of_men_when_the_solver_is_tuned(monkeypatch):
    material = Material.parse("KBKN")
    stored = Store(RELEASED).open(material)
    monkeypatch.setattr(Material, "indexed", "KBn")
    assert _from_bytes(material, b"", b"").layout.men == stored.layout.men == "KnB"


def test_a_stored_table_pickles_whole_and_names_no_private_module(folder):
    table = endgame.Tablebase(folder).table("KKP")
    data = pickle.dumps(table)
    (folder / "KPK.gct").write_text("damaged")
    assert pickle.loads(data).counts() == endgame.generate("KKP").counts()
    assert b"endgame._" not in data


def test_a_table_keeps_its_syzygy_folders(tmp_path):
    table = endgame.Tablebase(syzygy=tmp_path).table("KPPKP", dtz=True)
    assert pickle.loads(pickle.dumps(table))._store.syzygy_folders == [str(tmp_path)]


def test_a_pool_process_makes_each_table_once():
    first, again = (pickle.loads(pickle.dumps(endgame.probe)) for _ in range(2))
    assert first.__self__ is again.__self__


def test_a_users_attributes_are_kept_and_ours_are_not_stored():
    table, game = endgame.generate("KQK"), endgame.AnnotatedGame(1, {}, "*", unjudged={"men": 2})
    table.counts(), table.best_moves(*table.sample(1, seed=1))
    assert table.__reduce__()[2] == {}
    for thing in table, game:
        thing.note = "mine"
        assert pickle.loads(pickle.dumps(thing)).note == copy.copy(thing).note == "mine"
    assert copy.deepcopy(game) == game
