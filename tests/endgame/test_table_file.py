import os
import random
import struct
import zlib
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
import zstandard

from gamecore import endgame
from gamecore.endgame._checking import check_table
from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._store.store import Store
from tests.oracles.chess_rules import random_board
from tests.support import run_python

RELEASED = Path(__file__).with_name("format_1")
KQK = "8/3k4/8/8/8/4Q3/8/K7 w"


def assert_same_table(stored, ending):
    fresh, loaded = endgame.generate(ending), stored.table(ending)
    squares = np.random.default_rng(6).integers(64, size=(100_000, len(ending)))
    for turn in (True, False):
        legal = squares[fresh.is_legal(squares, turn)]
        assert np.array_equal(loaded.probe(legal, turn), fresh.probe(legal, turn))
        assert loaded.counts(turn) == fresh.counts(turn)
    rng = random.Random(ending)
    boards = [random_board(ending, rng) for _ in range(500)]
    assert list(map(stored.probe, boards)) == list(map(endgame.probe, boards))


@pytest.mark.parametrize("ending", ["KQK", "KPK", "KNNK", "KBKN"])
def test_files_of_format_1_still_open(ending):
    assert (RELEASED / f"{ending}.gct").is_file()
    assert_same_table(endgame.Tablebase(RELEASED), ending)


@pytest.mark.parametrize("ending", ["KBBK", "KRKN", "KPPK"])
def test_a_table_survives_the_file(ending, tmp_path):
    store = Store(tmp_path)
    store.write(store.find(Material.parse(ending)), threads=2)
    assert_same_table(endgame.Tablebase(tmp_path, cache_megabytes=0), ending)


def test_the_file_is_the_same_for_any_thread_count(tmp_path):
    for threads in (1, 3):
        endgame.build("KQQK", tmp_path / str(threads), threads=threads)
    assert (tmp_path / "1/KQQK.gct").read_bytes() == (tmp_path / "3/KQQK.gct").read_bytes()


def test_the_documented_format_finds_a_value():
    data = (RELEASED / "KQK.gct").read_bytes()
    magic, version, name, men, width, block_size, blocks, order = struct.unpack_from(
        "<8sI8s8sIII2s", data
    )
    assert (magic, version, name[:4], men[:3], width) == (
        b"\x89GCT\r\n\x1a\n",
        1,
        b"KQK\0",
        b"KQ\0",
        1,
    )
    sizes = struct.unpack_from(f"<{4 * blocks}I", data, 48)[::2]
    # White's king on a1 is slab 0. Black's on d7 is above the diagonal: e3, d7 become c5, g4.
    axes = [34, 30]
    block, within = divmod(axes[order[0]] * 64 + axes[order[1]], block_size)
    start = 48 + 16 * blocks + 4 + sum(sizes[:block])
    assert zstandard.decompress(data[start : start + sizes[block]])[within] == 256 - 8


def newer(data):
    return data[:8] + struct.pack("<I", 2) + data[12:]


def with_valid_checksums_and_junk(data):
    head = bytearray(data[:96])
    size = struct.unpack_from("<I", head, 48)[0]
    struct.pack_into("<I", head, 52, zlib.crc32(bytes(size)))
    return head + struct.pack("<I", zlib.crc32(head)) + bytes(size) + data[100 + size :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "cut short"),
        (lambda data: data[:70], "cut short"),
        (lambda data: data[:-1], "bytes instead of"),
        (lambda data: data + b"\0", "bytes instead of"),
        (lambda data: b"<html>" + data, "not a gamecore table"),
        (lambda data: data[:41] + b"\7" + data[42:], "header fails the checksum"),
        (
            lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
            "block 0 fails its checksum",
        ),
        (lambda data: (RELEASED / "KPK.gct").read_bytes(), "not that of KQK"),
        (newer, "version 2 is newer"),
        (with_valid_checksums_and_junk, "does not decompress"),
    ],
)
def test_damage_is_named(folder, damage, cause):
    path = folder / "KQK.gct"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(endgame.TableFileError, match=cause) as caught:
        endgame.Tablebase(folder).probe(KQK)
    assert str(path) in str(caught.value)


def test_a_file_cut_short_while_open(folder):
    tables = endgame.Tablebase(folder, cache_megabytes=0)
    tables.probe(KQK)
    os.truncate(folder / "KQK.gct", 120)
    with pytest.raises(endgame.TableFileError, match=r"KQK\.gct: it has 120 bytes"):
        tables.probe(KQK)


def open_tables():
    return sum(file.path.endswith(".gct") for file in psutil.Process().open_files())


def test_files_close_with_their_tablebase(folder):
    before = open_tables()
    with endgame.Tablebase(folder) as tables:
        tables.probe(KQK)
        assert open_tables() == before + 1
    assert open_tables() == before
    assert tables.probe(KQK).plies == 15
    del tables
    assert open_tables() == before


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on open files")
def test_few_files_are_open_at_once(folder):
    program = f"""
import resource
from gamecore import endgame
resource.setrlimit(resource.RLIMIT_NOFILE, (7, 7))
tables = endgame.Tablebase({str(folder)!r}, cache_megabytes=0)
print([tables.probe("8/3k4/8/8/8/4%s3/8/K7 w" % man).outcome.value for man in "QRBN" * 2 + "P"])
"""
    assert run_python("-c", program).stdout == "[1, 1, 0, 0, 1, 1, 0, 0, 0]\n"


def test_a_file_is_read_by_its_own_header(tmp_path, monkeypatch):
    """As if another release had tuned the order of the men and the size of a block."""
    store, material = Store(tmp_path), Material.parse("KRKN")
    assert material.indexed == "KnR"
    with monkeypatch.context() as patch:
        patch.setattr("gamecore.endgame._gct.codec.PACKED_BLOCK", 4096)
        store.write(store.solve(material, 1, layout_of("KRn")), threads=1)
    assert_same_table(endgame.Tablebase(tmp_path), "KRKN")
    check_table(str(tmp_path), material, samples=20, whole=True, threads=1)
    parent = endgame.Tablebase(tmp_path).generate("KNKP")
    assert parent.counts(False) == endgame.generate("KNKP").counts(False)


def test_a_few_rows_are_probed_without_unpacking_the_table(monkeypatch):
    rows = [[41, 50, 0, 56], [41, 44, 0, 56]], [False, True]
    expected = endgame.generate("KNNK").probe(*rows)
    monkeypatch.delattr("gamecore.endgame._gct.codec.unpack")
    outcomes, plies = endgame.Tablebase(RELEASED, cache_megabytes=1).table("KNNK").probe(*rows)
    assert np.array_equal((outcomes, plies), expected)


@pytest.mark.parametrize("cache", [RuntimeError("no home"), "~/.cache/gamecore"])
def test_without_a_home_folder(cache, monkeypatch):
    monkeypatch.delenv("GAMECORE_TABLES")
    monkeypatch.setattr("platformdirs.user_cache_dir", Mock(side_effect=[cache] * 99))
    assert endgame.Tablebase(keep=True).probe(KQK).plies == 15
    with pytest.raises(ValueError, match="GAMECORE_TABLES"):
        endgame.build(3)


def test_reading_without_pread(folder, monkeypatch):
    monkeypatch.delattr(os, "pread", raising=False)
    assert endgame.Tablebase(folder).probe(KQK).plies == 15
