"""What a folder of tables says when it lacks one, and how it shares time and memory."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gamecore import LimitError, _machine, endgame
from gamecore.cli import main
from gamecore.endgame._solve import depth_to_mate, to_zeroing
from gamecore.endgame._syzygy import header
from tests.endgame.test_syzygy_reading import uniform_file
from tests.support import needs_memory_cap, run_capped


def refusal(capsys, folder, *arguments):
    assert main(["endgame", *arguments, "--dir", str(folder)]) == 2
    return capsys.readouterr().err


@pytest.mark.parametrize("command", [["stats", "KRRRK"], ["find", "KRRRK", "--longest", "3"]])
def test_an_ending_with_syzygy_files_lacks_only_its_depth_to_mate(command, tmp_path, capsys):
    uniform_file(tmp_path, "KRRRK", header.WDL, "KkRRR")
    message = refusal(capsys, tmp_path, *command)
    assert "the depth to mate of KRRRK is not built, only its Syzygy files" in message
    assert "--format syzygy" not in message and "--dtz" in message


def test_an_ending_with_a_depth_to_mate_lacks_only_its_syzygy_files(tmp_path):
    (tmp_path / "KRPKR.gct").touch()
    with pytest.raises(endgame.MissingTableError, match="the Syzygy files of KRPKR are not built"):
        endgame.Tablebase(tmp_path).probe_wdl("8/8/8/8/2k5/8/1R2K1P1/6r1 w")


def test_the_cheaper_build_is_advised_first_with_its_cost(tmp_path, capsys):
    message = refusal(capsys, tmp_path, "probe", "2k5/8/p1P5/P2K4/8/8/8/8 w")
    results, mates = message.split(";")
    assert "build KPPKP --format syzygy" in results and "1,200 MB" in results
    assert "build KPPKP --dir" in mates and "6,500 MB" in mates


@pytest.mark.parametrize("same_tablebase", [False, True])
@pytest.mark.parametrize(
    ("solver", "ask"),
    [
        (depth_to_mate, lambda tables, name: tables.table(name, dtz=True).counts()),
        (to_zeroing, lambda tables, name: tables.table(name, dtz=True).dtz_counts()),
    ],
)
def test_no_thread_waits_for_a_table_that_it_does_not_need(
    solver, ask, same_tablebase, tmp_path, monkeypatch
):
    busy, solve, held = endgame.Tablebase(tmp_path), solver.solve, []
    started, go_on = threading.Event(), threading.Event()

    def slow_for_a_rook(table, *others, **options):
        if "R" in getattr(table, "name", str(table.men)):
            held.append(table)
            started.set()
            go_on.wait()
        return solve(table, *others, **options)

    monkeypatch.setattr(solver, "solve", slow_for_a_rook)
    other = busy if same_tablebase else endgame.Tablebase(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        try:
            rooks = [pool.submit(ask, busy, "KRK") for _ in range(2)]
            assert started.wait(30) and pool.submit(ask, other, "KQK").result(30)
        finally:
            go_on.set()
    assert rooks[0].result() == rooks[1].result() and len(held) == 1


@pytest.mark.parametrize(
    "method", ["probe", "is_legal", "probe_dtz", "best_moves", "all_best_moves"]
)
def test_rows_whose_results_cannot_fit_are_refused(method, monkeypatch):
    monkeypatch.setattr(_machine, "free_memory", lambda: 10**8)
    rows = np.broadcast_to(np.array([0, 20, 51], np.uint8), (10**8, 3))
    with pytest.raises(LimitError, match="not enough memory: KQK needs"):
        getattr(endgame.generate("KQK"), method)(rows)


def test_too_many_longest_positions_are_refused(monkeypatch):
    monkeypatch.setattr(_machine, "free_memory", lambda: 10**7)
    with pytest.raises(LimitError, match="not enough memory: KQK needs"):
        next(endgame.find("KQK", longest=10**6))


@needs_memory_cap
def test_samples_past_a_cap_are_refused():
    setup = "from gamecore import endgame\ntable = endgame.generate('KPK')\ntable.sample(1)\n"
    code = """
for count in 10**9, 10**7:  # the second is too small to ask the system about beforehand
    try:
        table.sample(count, 1)
    except Exception as error:
        print(type(error).__name__)
"""
    assert run_capped(10**7, setup, code).stdout.split() == ["LimitError"] * 2
