"""Annotating games, mining an ending, and training data."""

import random
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chess
import chess.pgn

from benchmarks.measure import Figure, best_time, ceiling, peak_megabytes, slowdown
from gamecore import endgame

COMMAND = [sys.executable, "-m", "gamecore", "endgame"]
PARSE = "import sys, chess.pgn\nf = open(sys.argv[1])\nwhile chess.pgn.read_game(f): pass"
ENDINGS = ("KPK", "KPKP", "KRKP", "KRKB", "KRKN", "KQKR", "KQKP", "KBNK")
GAMES, COPIES, POSITIONS = 100, 20, 1_000_000


def figures(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        yield from _annotating(Path(name))
        for flags in (["--zugzwang"], ["--only-move"], []):
            seconds = best_time(partial(_run, *COMMAND, "find", "KRPKR", *flags, "--dir", name), 1)
            yield ceiling(" ".join(["find KRPKR", *flags]), seconds, 60, "s")
        endgame.build(["KBBKN"], name)
        with endgame.Tablebase(name) as tables:
            yield from _training(tables)


def _training(tables: endgame.Tablebase) -> Iterator[Figure]:
    for ending in ("KRKP", "KQKR", "KBBKN"):
        table = tables.table(ending)
        positions = table.sample(POSITIONS, seed=1)
        for label, work in (
            ("best moves by mate", partial(table.best_moves, *positions)),
            ("best moves by DTZ", partial(table.best_moves, *positions, dtz=True)),
            ("DTZ labels", partial(table.probe_dtz, *positions)),
        ):
            rate = POSITIONS / best_time(work, 3) / 1e6
            target = (">= 1 million/s", rate >= 1) if "moves" in label else ("", None)
            yield Figure(f"{ending}, {label}", f"{rate:.1f} million/s", "", "", *target)


def _annotating(folder: Path) -> Iterator[Figure]:
    games, output = folder / "games.pgn", folder / "out.pgn"
    annotate = [*COMMAND, "annotate", str(games), "-o", str(output), "--dir", str(folder)]
    for label, make in (("whole games", _whole_game), ("endings only", _ending)):
        chance = random.Random(1)
        text = "".join(f"{make(chance)}\n\n" for _ in range(GAMES))
        games.write_text(text * COPIES)
        parsing = best_time(partial(_run, sys.executable, "-c", PARSE, str(games)), 1)
        ours = best_time(partial(_run, *annotate), 1)
        name = f"annotate {GAMES * COPIES:,} games, {label}"
        yield slowdown(name, ours, "python-chess parsing", parsing, 1.5)
    large = peak_megabytes(annotate)
    games.write_text(text)
    growth = large - peak_megabytes(annotate)
    yield ceiling(f"annotate, more memory for {COPIES} times the games", growth, 5, "MB")


def _whole_game(chance: random.Random) -> chess.pgn.Game:
    """Random moves with a taste for captures, so that most games reach an ending."""
    board = chess.Board()
    while not board.is_game_over() and board.ply() < 140:
        captures = list(board.generate_legal_captures())
        moves = captures if captures and chance.random() < 0.8 else list(board.legal_moves)
        board.push(chance.choice(moves))
    return chess.pgn.Game.from_board(board)


def _ending(chance: random.Random) -> chess.pgn.Game:
    """Good play, with a random move now and then."""
    board = chess.Board(endgame.practise(chance.choice(ENDINGS), seed=chance.getrandbits(32)).fen())
    while not board.is_game_over() and board.ply() < 80:
        good = map(chess.Move.from_uci, endgame.best_moves(board))
        board.push(chance.choice(list(good if chance.random() < 0.9 else board.legal_moves)))
    return chess.pgn.Game.from_board(board)


def _run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
