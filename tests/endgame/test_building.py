import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from gamecore import InputError, LimitError, endgame
from gamecore.endgame._storage import building
from tests.oracles.chess_rules import best_of_children, random_board
from tests.support import run_gamecore

KPK_AND_CHILDREN = ["KQK", "KRK", "KBK", "KNK", "KPK"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_what_is_missing_is_built_children_first(tmp_path):
    assert endgame.build("kpk", tmp_path) == KPK_AND_CHILDREN
    (tmp_path / "KRK.gct").unlink()
    assert endgame.build(["KKP", "KQK"], tmp_path) == ["KRK"]
    assert endgame.build(3, tmp_path) == []


def test_the_folder_comes_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMECORE_TABLES", str(tmp_path / "new/folder"))
    endgame.build("KQK")
    assert list(contents(tmp_path / "new/folder")) == ["KQK.gct"]


def test_an_empty_folder_name_means_the_default(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMECORE_TABLES", str(tmp_path))
    endgame.build("KQK", "")
    assert list(contents(tmp_path)) == ["KQK.gct"]


def test_a_five_man_ending(tmp_path):
    endgame.build("KNNKN", tmp_path, threads=2)
    tables = endgame.Tablebase(tmp_path)
    mates = tables.table("KNKNN").longest_mates()
    assert (mates["black"][0], mates["white"][0]) == (13, 1)
    assert len(tables.mating_line(mates["black"][1])) == 13
    rng = random.Random(7)
    for _ in range(200):
        board = random_board("KNNKN", rng)
        assert tables.probe(board) == best_of_children(board, tables.probe)


def test_a_short_disk_is_refused_early(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    with pytest.raises(LimitError, match="not enough disk"):
        endgame.build("KRPKR", tmp_path)
    assert not contents(tmp_path)


def test_short_memory_is_refused_early(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "free_memory", lambda: 10**9)
    with pytest.raises(LimitError, match="not enough memory: KRPKR needs"):
        endgame.build("KRPKR", tmp_path)
    assert not contents(tmp_path)


def test_a_disk_that_fills_up_leaves_no_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"KQK\.gct: cannot write"):
        endgame.build("KQK", tmp_path)
    assert not contents(tmp_path)


def test_a_newer_file_is_never_overwritten(folder):
    path = folder / "KQK.gct"
    newer = path.read_bytes()[:8] + b"\2\0\0\0"
    path.write_bytes(newer)
    with pytest.raises(endgame.TableFileError, match="newer"):
        endgame.build("KQK", folder)
    assert path.read_bytes() == newer


def test_only_abandoned_partial_files_are_removed(tmp_path):
    old, recent = (tmp_path / f"KQK.gct.{tag}.partial" for tag in ("old", "recent"))
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    endgame.build("KQK", tmp_path)
    assert (old.exists(), recent.exists()) == (False, True)


def test_two_builders_at_once(three_men, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: endgame.build(3, tmp_path), range(4)))
    assert contents(tmp_path) == contents(three_men)


def test_an_executor_builds_the_same_files(three_men, tmp_path):
    finished = []
    with ThreadPoolExecutor(3) as pool:
        endgame.build(3, tmp_path, executor=pool, progress=lambda name, _: finished.append(name))
    assert finished[-1] == "KPK"
    assert contents(tmp_path) == contents(three_men)


@posix_only
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_build_keeps_its_finished_tables(stop, status, tmp_path):
    command = [sys.executable, "-m", "gamecore", "endgame", "build", "4", "--dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as builder:
        while not (tmp_path / "KPK.gct").exists() and builder.poll() is None:
            time.sleep(0.005)
        builder.send_signal(getattr(signal, stop))
        assert (builder.wait(), builder.stderr.read()) == (status, b"")
    assert endgame.build(["KPK", "KBKN"], tmp_path) == ["KBKN"]
    assert run_gamecore("endgame", "verify", "--samples", 50, "--dir", tmp_path).returncode == 0


@posix_only
def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    from distributed import Client, LocalCluster

    wanted, killed = ["KRKN", "KRKB", "KNNK", "KPK"], []
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        processes = client.run(os.getpid)

        def kill_a_busy_worker(name, share):
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            if busy and not killed:
                killed.append(busy[0])
                os.kill(processes[busy[0]], signal.SIGKILL)

        executor = client.get_executor()
        endgame.build(wanted, tmp_path / "cluster", executor=executor, progress=kill_a_busy_worker)
    assert killed
    endgame.build(wanted, tmp_path / "alone")
    whole = {
        name: data for name, data in contents(tmp_path / "cluster").items() if name.endswith(".gct")
    }
    assert whole == contents(tmp_path / "alone")
