"""What users pickled opens again, whole."""

import copy
import pickle
from pathlib import Path

import pytest

from gamecore import InputError
from gamecore.graph import Chart, Scores, Solution, Sums, solve, solve_edges, solve_scored
from tests.graph import stored_objects
from tests.graph.stored_objects import later_objects, objects
from tests.support import ROOT, run_python

SAMPLE = Path(__file__).parent / "samples" / "0.1.0.pickle"
SECOND_SAMPLE = SAMPLE.with_name("second-release.pickle")
FRESH = objects()


def answers(thing):
    if isinstance(thing, tuple):
        return thing
    if isinstance(thing, Sums):
        return [(p, value, len(thing.winning_moves(p))) for p, value in thing.items()]
    if isinstance(thing, Solution):
        try:
            return [(p, value, thing.best_moves(p), thing.explain(p)) for p, value in thing.items()]
        except InputError as error:
            assert "holds no moves" in str(error)
            return list(thing.items())
    if isinstance(thing, Scores):
        return [(p, score, thing.best_moves(p)) for p, score in thing.items()]
    if isinstance(thing, Chart):
        return thing.text(), thing.csv(), thing.svg()
    return str(thing) if isinstance(thing, InputError) else (thing, thing.text("ro"))


@pytest.mark.parametrize("name", FRESH)
def test_a_pickle_of_the_release_answers_as_a_fresh_object_does(name):
    old = pickle.loads(SAMPLE.read_bytes())[name]
    assert type(old) is type(FRESH[name])
    assert answers(old) == answers(FRESH[name]) == answers(pickle.loads(pickle.dumps(old)))


def test_the_second_releases_pickles_answer_as_fresh_objects_do(tmp_path):
    released, fresh = pickle.loads(SECOND_SAMPLE.read_bytes()), FRESH | later_objects(tmp_path)
    assert released.keys() == fresh.keys()
    for name, old in released.items():
        assert type(old) is type(fresh[name]), name
        copies = (pickle.loads(pickle.dumps(each)) for each in (old, fresh[name]))
        for each in old, *copies:
            assert answers(each) == answers(fresh[name]), name
            if "folded" in name or name in ("compiled", "loaded batch", "loaded compiled"):
                assert each.move_values(-5) == fresh[name].move_values(-5), name


def test_a_pickle_names_no_private_module_of_graph(tmp_path):
    """Otherwise moving that module would break the pickle."""
    things = FRESH | later_objects(tmp_path)
    del things["classes"]  # Python names a class by the module that defines it.
    # Once a test has loaded Dask, an error is pickled with its traceback, which names our frames.
    things["error"] = type(things["error"])(*things["error"].args)
    for name, thing in things.items():
        assert b"gamecore.graph._" not in pickle.dumps(thing), name


class OwnSolution(Solution):
    pass


class OwnScores(Scores):
    pass


class OwnChart(Chart):
    pass


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
@pytest.mark.parametrize(
    ("name", "kind"), [("folded", OwnSolution), ("scores", OwnScores), ("strip", OwnChart)]
)
def test_a_user_s_attributes_and_subclass_are_kept(name, kind, clone):
    thing = objects()[name]
    thing.label, thing._note, thing.itself = "mine", [1], thing
    for each in type(thing), kind:
        thing.__class__ = each
        new = clone(thing)
        assert (type(new), new.label, new._note) == (each, "mine", [1])
        assert new.itself is (thing if clone is copy.copy else new)
        assert answers(new) == answers(thing)


def test_no_attribute_of_ours_passes_for_a_user_s(tmp_path):
    """It would be pickled under its private name."""
    released = (pickle.loads(sample.read_bytes()) for sample in (SAMPLE, SECOND_SAMPLE))
    for things in *released, FRESH, later_objects(tmp_path):
        for name, thing in things.items():
            if isinstance(thing, Solution | Scores | Chart):
                answers(thing)
                assert thing.__reduce__()[2] == {}, name


def test_the_releases_pickles_of_functions_open():
    assert pickle.loads(b"cgamecore.graph._functions\nsolve\n.") is solve
    assert pickle.loads(b"cgamecore.graph._edges\nsolve_edges\n.") is solve_edges


@pytest.mark.parametrize("sample", [SAMPLE, SECOND_SAMPLE])
def test_a_pickle_of_the_release_needs_no_import_first(sample):
    script = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb'))['folded'][-4])"
    assert run_python("-c", script, sample, cwd=ROOT).stdout == "win in 3 plies\n"


@pytest.mark.parametrize("edited", [lambda n: [n - 1][:n], lambda n: [n + 50], lambda n: []])
def test_a_pickle_whose_rules_were_edited_gives_the_saved_answers_or_none(monkeypatch, edited):
    monkeypatch.setattr(stored_objects, "shrink", edited)
    old = pickle.loads(SAMPLE.read_bytes())["folded"]
    assert old == FRESH["folded"]
    for ask in old.best_moves, old.explain, old.move_values, lambda n: old[-n]:
        with pytest.raises(InputError, match="the rules have changed"):
            ask(8)


def signed_take(n):
    return [(-to, abs(n) - to) for to in stored_objects.take(abs(n))]


def test_pickled_scores_notice_edited_rules(monkeypatch):
    scores = solve_scored(9, signed_take, canonical=abs)
    data = pickle.dumps(scores)
    assert pickle.loads(data).move_values(-9) == scores.move_values(-9)
    monkeypatch.setitem(globals(), "signed_take", lambda n: [(to, 0) for to in range(abs(n))])
    with pytest.raises(InputError, match="the rules have changed"):
        pickle.loads(data).best_moves(9)
