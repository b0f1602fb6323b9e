import io
import sys

from gamecore import _progress
from gamecore._progress import Meter, listening, terminal_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_steps_of_a_stage_share_its_total():
    heard = []
    with listening(lambda *report: heard.append(report)):
        meter = Meter("KQK", 1)
    meter.part(0.5, 1).part(0, 0.5).update(0.5)
    Meter("unheard").update(1)
    assert heard == [("KQK", 0.625, 1)]


def test_a_listener_does_not_hear_the_solvers_that_it_calls():
    heard = []

    def listener(*report):
        heard.append(report)
        Meter("inner").update(1)

    with listening(listener), Meter("outer") as meter:
        meter.update(3)
    assert heard == [("outer", 3, None), ("outer", 3, 3)]


def test_a_bar_is_drawn_on_a_terminal_and_wiped_when_its_stage_ends(monkeypatch):
    with terminal_bar() as bar:
        assert bar is None
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)
    with terminal_bar("positions") as bar, listening(bar):
        with Meter("exploring") as meter:
            meter.update(1)
            assert sys.stderr.getvalue() == ""
            meter.update(2000)
        *_, drawn, wiped, _ = sys.stderr.getvalue().split("\r")
    assert drawn.startswith("exploring: 2.00k positions") and wiped.isspace()
