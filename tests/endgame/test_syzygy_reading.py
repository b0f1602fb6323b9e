import os
import random
import shutil
import struct
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import chess
import chess.syzygy
import pytest

from gamecore import endgame
from gamecore.cli import main
from gamecore.endgame._apps.uci import Engine
from gamecore.endgame._chess.material import Material, select
from gamecore.endgame._chess.position import Position
from gamecore.endgame._store.store import Store
from gamecore.endgame._syzygy import header
from gamecore.endgame._syzygy.indexing import Indexer
from tests.oracles.chess_rules import random_board


def uniform_file(folder, name, suffix, men, entry=None, flags=0, maps=b"", digits=(0, 1)):
    """Every entry is `entry`, coded in blocks that stay holes in the file; None is a constant."""
    material = Material.parse(name, 7)
    pawns, asymmetric = "P" in name, material.white != material.black
    files, sides = range(4 if pawns else 1), 1 + (asymmetric and suffix == header.WDL)
    orders = [*digits[: 1 + ("P" in men and "p" in men)], *map(header.MEN_BY_CODE.index, men)]
    data = header.MAGIC[suffix] + bytes([asymmetric + 2 * pawns])
    data += bytes(17 * order for order in orders) * len(files)
    data += bytes(len(data) % 2)
    sizes = [header.Subtable(men, [], header.radices(men, file), []).entries for file in files]
    blocks = [-(-size >> 16) for size in sizes for _ in range(sides)]
    if entry is None:
        data, blocks = data + b"\x80\x02" * len(blocks), []
    doublings = b"".join((4097 * symbol).to_bytes(3, "little") for symbol in range(1, 9))
    for count in blocks:
        data += bytes([flags]) + header.DESCRIPTOR.pack(5, 16, 0, count, 1, 1)
        data += struct.pack("<HH", 0, 9) + doublings + (entry + 0xFFF000).to_bytes(4, "little")
    data += maps * len(blocks)
    data += b"".join(struct.pack("<IH", at, 1 << 15) for count in blocks for at in range(count))
    data += b"\xff\xff" * sum(blocks)
    path = folder / header.file_name(material, suffix)
    path.write_bytes(data)
    os.truncate(
        path, sum(-(-size // 64) * 64 for size in [len(data), *(32 * n for n in blocks)]) + 16
    )
    return path


@pytest.mark.parametrize(
    ("name", "men"),
    [
        ("KRNKNN", "kRKnnN"),
        ("KNNNNK", "kKNNNN"),
        ("KBBKNN", "KknnBB"),
        ("KRPKRP", "PpkRrK"),
        ("KPPPPK", "PPPPkK"),
        ("KPPPKP", "pPPPKk"),
        ("KQRBKRN", "nBrKkQR"),
        ("KBBBKNN", "KkBBBnn"),
        ("KPPPPPK", "PPPPPKk"),
        ("KPPPKPP", "ppPPPkK"),
        ("KRRNKPP", "ppRRkNK"),
    ],
)
def test_indices_of_six_and_seven_men_equal_those_of_python_chess(tmp_path, name, men):
    rng, material, theirs = random.Random(name), Material.parse(name, 7), []
    digits = rng.sample(range(len(header.group_sizes(men))), 2)
    path = uniform_file(tmp_path, name, header.WDL, men, digits=digits)
    data = path.read_bytes()
    sections = header.parse(lambda at, size: data[at : at + size], len(data), material, header.WDL)
    table = (getattr(chess.syzygy, "_WdlTable", None) or chess.syzygy.WdlTable)(str(path))
    table.decompress_pairs = lambda _, index: theirs.append(index) or 2
    diagonal = list(range(0, 64, 9))
    for _ in range(300):
        squares = rng.sample(range(8, 56), len(men))
        if "P" not in name:
            pool = dict.fromkeys(rng.sample(diagonal, rng.randrange(4)) + rng.sample(range(64), 7))
            squares = list(pool)[: len(men)]
        if chess.square_distance(squares[men.index("K")], squares[men.index("k")]) < 2:
            continue
        board = chess.Board(None)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, men), strict=True)))
        table.probe_wdl_table(board)
        lead = len(list(next(groupby(men))[1]))
        file = min(min(at % 8, 7 - at % 8) for at in squares[:lead]) if "P" in name else 0
        assert Indexer(sections[file][0]).index(squares) == theirs[-1]
    table.close()


KRK = "8/8/8/3k4/8/8/8/KR6 w - - {} 1"


@pytest.mark.parametrize(
    ("wdl", "flags", "entry", "dtz", "categories"),
    [
        (2, header.WINS_IN_PLIES, 10, 11, {89: "win", 90: "cursed-win"}),
        (2, header.LOSSES_IN_PLIES, 10, 21, {78: "win", 79: "maybe-win", 80: "cursed-win"}),
        (-2, header.WINS_IN_PLIES, 10, -21, {78: "loss", 79: "maybe-loss", 80: "blessed-loss"}),
        (2, 0, 49, 99, {0: "win", 1: "maybe-win"}),
        (1, header.WINS_IN_PLIES, 0, 101, {0: "cursed-win"}),
        (-1, header.LOSSES_IN_PLIES, 10, -121, {0: "blessed-loss"}),
        (1, header.MAPPED | header.WIDE, 0, 701, {5: "cursed-win"}),
    ],
)
def test_rounding(tmp_path, wdl, flags, entry, dtz, categories):
    maps = struct.pack("<5H", 0, 0, 1, 300, 0) if flags & header.MAPPED else b""
    uniform_file(tmp_path, "KRK", header.WDL, "KRk", wdl + 2)
    uniform_file(tmp_path, "KRK", header.DTZ, "KRk", entry, flags, maps)
    with endgame.Tablebase(tmp_path) as tables:
        assert (tables.probe_wdl(KRK.format(0)), tables.probe_dtz(KRK.format(0))) == (wdl, dtz)
        for clock, category in categories.items():
            position = Position.parse(KRK.format(clock))
            assert tables._prober.dtz.category(position) == category


def test_five_men_are_mated_without_a_table_of_the_depth_to_mate(tmp_path, capsys):
    uniform_file(tmp_path, "KRRRK", header.WDL, "KkRRR")
    engine = Engine(str(tmp_path))
    engine.respond("position fen k7/8/1K6/8/8/8/8/5RRR w")
    assert engine.respond("go")[-1] == "bestmove f1f8"
    assert "score mate 1 " in engine.respond("go")[0]
    assert main(["endgame", "probe", "k4R2/8/1K6/8/8/8/8/6RR b", "--dir", str(tmp_path)]) == 0
    assert "Checkmate: White has won" in capsys.readouterr().out


def test_verify_takes_either_kind_of_file_alone(tmp_path, capsys):
    verify = ["endgame", "verify", "--samples", "50", "--dir", str(tmp_path)]
    endgame.build("KQK", tmp_path, format="syzygy")
    (tmp_path / "KQvK.rtbz").rename(tmp_path / "aside")
    assert main(verify) == 0
    (tmp_path / "KQvK.rtbw").rename(tmp_path / "KQvK.rtbw.old")
    (tmp_path / "aside").rename(tmp_path / "KQvK.rtbz")
    assert main(verify) == 1
    assert "checksum is right, but it is of no use without KQvK.rtbw" in capsys.readouterr().out


def test_verify_checks_the_results_of_a_lone_file(tmp_path, monkeypatch, capsys):
    uniform_file(tmp_path, "KRK", header.WDL, "KRk")
    monkeypatch.setattr("gamecore.endgame._syzygy.checking.has_right_checksum", bool)
    for flags, fault in (["--quick"], "its moves give"), (["--samples", "0"], "entries differ"):
        assert main(["endgame", "verify", "--dir", str(tmp_path), *flags]) == 1
        assert fault in capsys.readouterr().out


def test_no_table_is_solved_from_a_file_with_a_wrong_checksum(tmp_path):
    uniform_file(tmp_path, "KQRRK", header.WDL, "KQkRR")
    with pytest.raises(endgame.TableFileError, match=r"KQRRvK\.rtbw: its checksum is wrong"):
        next(Store(tmp_path).wdl_scores(1, Material.parse("KQRRK"), 1))


def test_verify_does_not_blame_a_file_for_its_damaged_child(tmp_path, capsys):
    endgame.build("KBKN", tmp_path, format="syzygy")
    child = tmp_path / "KBvK.rtbw"
    child.write_bytes(child.read_bytes().replace(b"\x80\x02\x80\x02", b"\x80\x04\x80\x00"))
    assert main(["endgame", "verify", "KBKN", "--dir", str(tmp_path)]) == 1
    assert "KBvK.rtbw: its checksum is wrong" in capsys.readouterr().out


def test_verify_does_not_advise_building_seven_men(tmp_path, capsys):
    assert main(["endgame", "verify", "KRPPKQR", "--dir", str(tmp_path)]) == 1
    assert "download it" in capsys.readouterr().out


def test_a_large_file_is_not_read_whole(tmp_path):
    path = uniform_file(tmp_path, "KNNNNNK", header.WDL, "KkNNNNN", 4)
    with endgame.Tablebase(syzygy=tmp_path) as tables:
        assert tables.probe_wdl("7K/8/8/8/8/8/nnnnn3/k7 b") == 2
        assert sum(map(len, tables._store.cache.blocks.values())) < path.stat().st_size / 100


@pytest.mark.shared
def test_downloaded_files_read_as_in_python_chess(shared_data):
    rng, folder = random.Random(1), shared_data / "syzygy"
    boards = [random_board(material.name, rng) for material in select(4) for _ in range(12)]
    boards += [board.mirror() for board in boards[::4]]
    boards.append(chess.Board("8/8/7k/8/1pP5/7K/8/8 b - c3"))
    with (
        chess.syzygy.open_tablebase(str(folder)) as theirs,
        endgame.Tablebase(syzygy=[folder], cache_megabytes=0.02) as ours,
        ThreadPoolExecutor(4) as pool,
    ):
        assert list(pool.map(ours.probe_wdl, boards)) == list(map(theirs.probe_wdl, boards))
        assert list(pool.map(ours.probe_dtz, boards)) == list(map(theirs.probe_dtz, boards))


@pytest.mark.shared
def test_a_rounded_file_leaves_doubt_only_at_the_edge(shared_data):
    tables = endgame.Tablebase(syzygy=[shared_data / "syzygy"])
    rulings = [
        tables.adjudicate(f"8/8/8/4k3/8/4r3/QK6/8 w - - {clock} 1") for clock in (46, 47, 48)
    ]
    assert [ruling.category for ruling in rulings] == ["win", "maybe-win", "cursed-win"]
    assert rulings[1].outcome is None


@pytest.mark.shared
def test_a_file_cut_while_it_is_open_is_named(shared_data, tmp_path):
    path = shutil.copyfile(shared_data / "syzygy/KQvKR.rtbz", tmp_path / "KQvKR.rtbz")
    tables, rng = endgame.Tablebase(tmp_path, cache_megabytes=0), random.Random(2)
    assert tables.probe_dtz("8/8/8/4k3/8/4r3/QK6/8 w") == 53
    os.truncate(path, 100)
    with pytest.raises(endgame.TableFileError, match=r"KQvKR\.rtbz: it is cut short"):
        [tables.probe_dtz(random_board("KQKR", rng)) for _ in range(50)]
