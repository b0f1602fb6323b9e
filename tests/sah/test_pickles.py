import pickle

from gamecore import sah
from tests.sah.cases import EXAMPLE
from tests.support import ROOT


def test_pickles_of_the_first_release():
    data = (ROOT / "tests/sah/samples/0.1.0.pickle").read_bytes()
    referee, result, over, verdict, names = pickle.loads(data)
    assert result.won and "Qc8#" in result.pgn() and over.result == result
    assert verdict is sah.Verdict.CRASH
    assert set(names) <= {getattr(sah, name) for name in sah.__all__}
    twin = sah.Referee(EXAMPLE, defence="random", seed=3)
    twin.init(), twin.whitemove("DE5"), twin.blackmove()
    for game in referee, twin:
        game.whitemove("RB2")
    assert (referee.blackmove(), referee.fen()) == (twin.blackmove(), twin.fen())
