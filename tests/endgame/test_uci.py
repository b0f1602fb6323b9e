import os
import subprocess
import sys
import threading

import chess
import chess.engine
import pytest

from gamecore.cli import main
from gamecore.endgame._present.uci import Engine

LIMIT = chess.engine.Limit(time=10)
KQK = "8/3k4/8/8/8/4Q3/8/K7 w - - 0 1"


@pytest.fixture(scope="module")
def engine():
    command = [sys.executable, "-m", "gamecore", "uci"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=60) as running:
        yield running


@pytest.mark.parametrize(("fen", "plies"), [(KQK, 15), ("8/8/8/1k6/8/8/K5P1/8 w - - 0 1", 55)])
def test_it_plays_perfectly(engine, fen, plies):
    board = chess.Board(fen)
    while not board.is_game_over():
        board.push(engine.play(board, LIMIT, ponder=True).move)
    assert (board.is_checkmate(), len(board.move_stack)) == (True, plies)


def test_scores_and_lines(engine):
    lines = engine.analyse(chess.Board(KQK), LIMIT, multipv=3)
    assert [line["score"].white().mate() for line in lines] == [8, 8, 9]
    assert len(lines[0]["pv"]) == 15
    losing = chess.Board("k7/8/1K6/8/8/8/8/6Q1 b")
    assert engine.analyse(losing, LIMIT)["score"].relative.mate() == -1
    assert (
        engine.analyse(chess.Board("k7/8/1K6/8/8/8/8/6N1 b"), LIMIT)["score"].white().score() == 0
    )
    assert (
        engine.analyse(chess.Board("k7/1Q6/1K6/8/8/8/8/8 b"), LIMIT)["score"].relative.mate() == 0
    )


def test_searchmoves_and_infinite_analysis(engine):
    move = chess.Move.from_uci("e3e4")
    assert engine.play(chess.Board(KQK), LIMIT, root_moves=[move]).move == move
    with engine.analysis(chess.Board(KQK)) as analysis:
        assert analysis.get()["score"].white().mate() == 8
        analysis.stop()
        assert analysis.wait().move.uci() == "a1a2"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        (chess.STARTING_FEN, "too many men"),
        ("8/8/8/8/2k5/8/1R2K1P1/6r1 w - - 0 1", "endgame build KRPKR"),
        ("8/8/8/8/8/8/7k/R3K3 w Q - 0 1", "castling"),
    ],
)
def test_outside_its_tables_it_says_so_and_moves(engine, fen, cause):
    board = chess.Board(fen)
    result = engine.play(board, LIMIT, info=chess.engine.INFO_ALL)
    assert board.is_legal(result.move)
    assert cause in result.info["string"]
    assert "score" not in result.info


def test_it_follows_a_game_into_the_tables(engine):
    board = chess.Board("4k3/8/8/8/8/8/5r2/R3K3 w Q - 0 1")
    for move in ("O-O-O", "Rd2", "Rxd2"):
        board.push_san(move)
    assert engine.analyse(board, LIMIT)["score"].white().mate() > 0


def test_a_bad_position_is_never_answered_with_the_last_one(folder):
    engine = Engine(str(folder))
    engine.respond(f"position fen {KQK}")
    assert "not a legal move" in engine.respond(f"position fen {KQK} moves a1a8")[0]
    assert engine.respond("go")[-1] == "bestmove 0000"


def test_the_tables_option(folder, tmp_path):
    (folder / "KQK.gct").write_bytes(b"junk")
    engine = Engine(str(tmp_path))
    engine.respond(f"setoption name Tables value {folder}")
    engine.respond(f"position fen {KQK}")
    assert "KQK.gct" in engine.respond("go")[0]


def test_it_answers_before_it_stores(tmp_path):
    engine = Engine(str(tmp_path))
    engine.respond("position fen 8/8/8/1k6/8/8/K5P1/8 w")
    assert engine.respond("go")[-1].startswith("bestmove")
    assert not any(tmp_path.iterdir())
    engine.store_tables()
    assert {path.stem for path in tmp_path.iterdir()} == {"KPK", "KQK", "KRK", "KBK", "KNK"}


def test_it_is_ready_while_it_makes_tables(tmp_path, monkeypatch):
    ready, said = threading.Event(), []

    def say(replies):
        said.extend(replies)
        if "readyok" in replies:
            ready.set()

    monkeypatch.setattr("gamecore.cli._uci._say", say)
    monkeypatch.setattr(Engine, "_choose", lambda *_: ([], str(ready.wait(20))))
    (tmp_path / "commands").write_text("go\nisready\nquit\n")
    with (tmp_path / "commands").open() as commands:
        monkeypatch.setattr(sys, "stdin", commands)
        assert main(["uci"]) == 0
    assert said == ["readyok", "bestmove True"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_a_path_with_accents(tmp_path, encoding):
    folder = tmp_path / "t\u00e2bles d'\u00e9checs"
    folder.mkdir()
    script = f"setoption name Tables value {folder}\nposition fen {KQK}\ngo\nquit\n"
    command = [sys.executable, "-m", "gamecore", "uci"]
    subprocess.run(command, input=script.encode(encoding), check=True, timeout=60)
    assert (os.listdir(tmp_path), os.listdir(folder)) == ([folder.name], ["KQK.gct"])


def test_a_missing_syzygy_folder_is_named_and_the_others_used(tmp_path):
    (tmp_path / "KQvK.rtbw").touch()
    engine, paths = Engine(None), os.pathsep.join(map(str, [tmp_path / "typo", tmp_path]))
    assert "typo: no such folder" in engine.respond(f"setoption name SyzygyPath value {paths}")[0]
    engine.respond("position fen 8/3k4/8/8/8/4Q3/8/K7 w - - 95 60")
    assert "KQvK.rtbw" in engine.respond("go")[0]
