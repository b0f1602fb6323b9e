"""What users pickled opens again, and new pickles name nothing that may move."""

import copy
import pickle
import re
from pathlib import Path

import pytest

from gamecore import InputError, _pickles, heaps
from tests.heaps.stored_objects import make


def answers(objects):
    return (
        [(repr(game), game.table(9).tolist()) for game in objects["games"]],
        [(each, each.value, list(each.winning_moves())) for each in objects["positions"]],
        [(repr(each), each.lost, each.element(3, 2, 2)) for each in objects["quotients"]],
        [(chart.text(), chart.csv(), chart.svg()) for chart in objects["charts"]],
        objects["plain"],
    )


def test_pickles_of_the_second_release_answer_as_fresh_objects_do():
    old = pickle.loads(Path(__file__).with_name("second_release.pickle").read_bytes())
    again = pickle.loads(pickle.dumps(old))
    assert answers(old) == answers(make()) == answers(again) == answers(copy.deepcopy(old))
    with pytest.raises(InputError, match="limit of 50 heaps"):
        again["games"][-1].table(51)


def test_new_pickles_name_one_private_module():
    assert set(re.findall(rb"gamecore[\w.]*\._\w+", pickle.dumps(make(), 0))) == {
        b"gamecore._pickles"
    }


def test_a_custom_game_keeps_its_values(monkeypatch):
    data = pickle.dumps(make()["games"][-1])
    monkeypatch.setattr("gamecore.heaps._games.SplittingRule", None)
    assert pickle.loads(data).grundy(9) == 9


def test_a_pickle_of_a_later_release_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(_pickles, "VERSION", _pickles.VERSION + 1)
        data = pickle.dumps(heaps.kayles())
    with pytest.raises(InputError, match="later release"):
        pickle.loads(data)


class LabelledPosition(heaps.Position):
    pass


class LabelledMove(heaps.Move):
    pass


def test_a_user_s_subclass_keeps_its_class():
    position, move = LabelledPosition([(heaps.kayles(), 9)], misere=True), LabelledMove(0, 1, ())
    position.label = position.outcome
    new_position, new_move = pickle.loads(pickle.dumps((position, move)))
    assert (new_position, new_position.label, new_move) == (position, position.label, move)


def test_a_user_s_attributes_are_kept():
    for game in heaps.kayles(), heaps.subtraction([1, 3]), heaps.custom(range):
        for thing in game, game.position(5, 2):
            thing.label = "mine"
            for new in copy.copy(thing), copy.deepcopy(thing), pickle.loads(pickle.dumps(thing)):
                assert (repr(new), new.label) == (repr(thing), "mine")
