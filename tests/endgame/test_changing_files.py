"""Table files that are overwritten, replaced or deleted under an open Tablebase."""

import os
import random
import shutil
from pathlib import Path

import psutil
import pytest

from gamecore import _stored, endgame
from gamecore.endgame._chess.material import Material
from gamecore.endgame._index.memory import layout_of
from gamecore.endgame._store.store import Store
from gamecore.endgame._syzygy import checking, header, writing
from gamecore.endgame._syzygy.bulk.orders import orders_of
from gamecore.endgame._syzygy.loading import load_wdl
from tests.endgame.test_syzygy_reading import uniform_file
from tests.oracles.chess_rules import random_board

KQK = "8/3k4/8/8/8/4Q3/8/K7 w"
KRKN = Material.parse("KRKN")


def overwrite(path, data):
    """In place. The time is set, since the system's clock may not have ticked since the opening."""
    later = path.stat().st_mtime_ns + 10**10
    path.write_bytes(data)
    os.utime(path, ns=(later, later))


def rename_over(path, data):
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


def open_in(folder):
    return [file for file in psutil.Process().open_files() if Path(file.path).parent == folder]


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """Two folders whose files of KRKN have the same values, but in other bytes."""
    first, second = (tmp_path_factory.mktemp("version") for _ in range(2))
    for format in "gct", "syzygy":
        endgame.build("KRKN", first, format=format)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "orders_of", lambda material: orders_of(material)[-1:])
        patch.setattr("gamecore.endgame._gct.codec.PACKED_BLOCK", 4096)
        for format in "gct", "syzygy":
            endgame.build("KRKN", second, format=format)
    return first, second


@pytest.mark.parametrize("cache_megabytes", [0, 256])
@pytest.mark.parametrize(
    ("change", "most_open"), [(overwrite, 256), (overwrite, 1), (rename_over, 1)]
)
def test_every_answer_stays_right(
    change, most_open, cache_megabytes, versions, tmp_path, monkeypatch
):
    monkeypatch.setattr(_stored, "_MOST_OPEN", most_open)
    folder, rng = shutil.copytree(versions[0], tmp_path / "tables"), random.Random(1)
    boards = [random_board("KRKN", rng) for _ in range(100)]
    tables = endgame.Tablebase(folder, cache_megabytes=cache_megabytes)
    for name, suffix in ("probe", "gct"), ("probe_wdl", "rtbw"), ("probe_dtz", "rtbz"):
        probe, (path,) = getattr(tables, name), folder.glob(f"KR*KN.{suffix}")
        probe("8/8/8/8/8/2k5/8/K1n4R w")
        probe(KQK.replace("Q", "R"))  # with room for one descriptor, this takes it
        data = (versions[1] / path.name).read_bytes()
        assert path.read_bytes() != data
        change(path, data)
        assert list(map(probe, boards)) == list(map(getattr(endgame, name), boards))


def test_downloaded_files_are_copied_over_ours(shared_data, tmp_path):
    endgame.build("KQKR", tmp_path, format="syzygy")
    tables, rng = endgame.Tablebase(tmp_path), random.Random(1)
    boards = ["8/8/8/8/1r6/4K2Q/8/1k6 b", *(random_board("KQKR", rng) for _ in range(300))]
    tables.probe_dtz("8/8/8/4k3/8/4r3/QK6/8 w")
    for path in (shared_data / "syzygy").glob("KQvKR.rtb?"):
        shutil.copyfile(path, tmp_path / path.name)
    assert list(map(tables.probe_wdl, boards)) == list(map(endgame.probe_wdl, boards))


def test_bulk_loads_name_a_changed_file(versions, tmp_path):
    folder = shutil.copytree(versions[0], tmp_path / "tables")
    table, store = endgame.Tablebase(folder).table("KRKN"), Store(folder)
    file = store.open_syzygy(KRKN, header.WDL)
    for name in "KRKN.gct", "KRvKN.rtbw":
        overwrite(folder / name, (versions[1] / name).read_bytes())
    with pytest.raises(endgame.TableFileError, match=r"KRvKN\.rtbw: it has changed"):
        load_wdl(file, 0, layout_of(KRKN.indexed), 2)
    with pytest.raises(endgame.TableFileError, match=r"KRKN\.gct: it has changed"):
        table.counts()
    assert table.counts() == endgame.generate("KRKN").counts()


def test_a_deleted_file_is_missed_once_its_descriptor_has_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(_stored, "_MOST_OPEN", 1)
    path = uniform_file(tmp_path, "KRRRK", header.WDL, "KkRRR", 4)
    uniform_file(tmp_path, "KQK", header.WDL, "KQk", 4)
    tables = endgame.Tablebase(tmp_path, cache_megabytes=0)
    assert tables.probe_wdl("k7/8/1K6/8/8/8/8/5RRR w") == tables.probe_wdl(KQK) == 2
    path.unlink()
    with pytest.raises(endgame.MissingTableError, match=r"KRRRvK\.rtbw"):
        tables.probe_wdl("k7/8/8/8/4K3/8/8/5RRR w")


@pytest.mark.parametrize(
    ("format", "name", "byte"),
    [("gct", "KQK.gct", 41), ("gct", "KQK.gct", 200), ("syzygy", "KQvK.rtbz", 0)],
)
def test_a_damaged_file_can_be_deleted_and_built_again(format, name, byte, tmp_path):
    endgame.build("KQK", tmp_path, format=format)
    data = bytearray((tmp_path / name).read_bytes())
    data[byte] ^= 1
    (tmp_path / name).write_bytes(data)
    tables, probe = endgame.Tablebase(tmp_path), "probe" if format == "gct" else "probe_dtz"
    with pytest.raises(endgame.TableFileError, match="delete it") as caught:
        getattr(tables, probe)(KQK)
    assert name in str(caught.value) and not open_in(tmp_path)  # or Windows would refuse
    (tmp_path / name).unlink()
    endgame.build("KQK", tmp_path, format=format)
    assert getattr(tables, probe)(KQK) == getattr(endgame, probe)(KQK)
    assert open_in(tmp_path)


def test_a_child_is_checked_once_until_it_changes(tmp_path, monkeypatch):
    checked, store = [], Store(tmp_path)
    monkeypatch.setattr(checking, "require_checksum", checked.append)
    monkeypatch.setattr("gamecore.endgame._solve.to_zeroing.with_captures", lambda *_: [])
    path = uniform_file(tmp_path, "KQRRK", header.WDL, "KQkRR")
    for side in 0, 1:
        list(store.wdl_scores(1, Material.parse("KQRRK"), side))
    assert len(checked) == 1
    overwrite(path, path.read_bytes())
    list(store.wdl_scores(1, Material.parse("KQRRK"), 0))
    assert len(checked) == 2
