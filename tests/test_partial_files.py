"""A writer's partial file is removed after its death, and never before."""

import os
import subprocess
import sys

import pytest

from gamecore._writing import WholeFile, remove_abandoned_files, write_file

WRITER = """
import sys
from gamecore._writing import WholeFile
with WholeFile(sys.argv[1]) as file:
    file.write(b"slow")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_a_later_save_removes_only_a_dead_writers_file(killed, tmp_path):
    path, pipes = tmp_path / "game.gcs", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes) as writer:
        writer.stdout.readline()
        write_file(path, "quick")
        assert len(os.listdir(tmp_path)) == 2
        if killed:
            writer.kill()
            writer.wait()
            write_file(path, "later")
    assert os.listdir(tmp_path) == ["game.gcs"]
    assert path.read_text() == ("later" if killed else "slow")


def test_a_writer_in_the_same_process_keeps_its_file(tmp_path):
    with WholeFile(tmp_path / "out") as file:
        file.write(b"slow")
        write_file(tmp_path / "out", "quick")
    assert (tmp_path / "out").read_text() == "slow"


def test_the_partial_files_of_other_programs_and_other_outputs_stay(tmp_path):
    names = ["out.partial", "out.mine.partial", "out.x7k2p9q.partial", "other.0123456789ab.partial"]
    for name in names:
        (tmp_path / name).touch()
    remove_abandoned_files(str(tmp_path), "out")
    assert sorted(os.listdir(tmp_path)) == sorted(names)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot remove an open file")
def test_a_file_that_is_removed_before_it_is_locked_is_made_again(tmp_path, monkeypatch):
    def overtaken(*_):
        monkeypatch.undo()
        next(tmp_path.iterdir()).unlink()

    monkeypatch.setattr(os, "lockf", overtaken)
    write_file(tmp_path / "out", "whole")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "whole")]
