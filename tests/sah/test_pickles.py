import pickle
import pickletools

import pytest

from gamecore import sah
from gamecore.sah import _referee
from tests.sah.cases import EXAMPLE
from tests.support import ROOT


@pytest.mark.parametrize("release", ["0.1.0", "05fad8d"])
def test_pickles_of_the_releases(release):
    data = (ROOT / f"tests/sah/samples/{release}.pickle").read_bytes()
    # Once more through today's format, as when a user loads an old file and saves it again.
    referee, result, over, verdict, names = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert result.won and "Qc8#" in result.pgn() and over.result == result
    assert verdict is sah.Verdict.CRASH
    assert set(names) <= {getattr(sah, name) for name in sah.__all__}
    twin = sah.Referee(EXAMPLE, defence="random", seed=3)
    twin.init(), twin.whitemove("DE5"), twin.blackmove()
    for game in referee, twin:
        game.whitemove("RB2")
    assert (referee.blackmove(), referee.fen()) == (twin.blackmove(), twin.fen())


def test_a_pickle_names_no_private_attribute_and_keeps_the_users_own():
    referee = sah.Referee()
    referee.student = "Ana"
    result = referee.run(sah.player)
    data = pickle.dumps(referee)
    texts = [text for _, text, _ in pickletools.genops(data) if isinstance(text, str)]
    assert not [text for text in texts if text.startswith(("_", "gamecore.endgame"))]
    copy = pickle.loads(data)
    assert (copy.student, copy.result, copy.fen()) == ("Ana", result, result.fen)


def test_the_time_in_storage_is_not_the_players(monkeypatch):
    now = [0]
    monkeypatch.setattr(_referee, "perf_counter", lambda: now[0])
    referee = sah.Referee(time_limit=5)
    now[0] = 2
    data = pickle.dumps(referee)
    now[0] = 1000
    result = pickle.loads(data).run(sah.player)
    assert (result.won, result.seconds) == (True, 2)
