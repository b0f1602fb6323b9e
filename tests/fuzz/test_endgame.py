import random
from contextlib import suppress
from pathlib import Path

import chess
import pytest

from gamecore import InputError, endgame
from gamecore.endgame._apps.uci import Engine
from gamecore.endgame._chess.position import Position
from gamecore.endgame._chess.position_file import read_positions, tidy
from tests.fuzz.mutation import SCALE, mutants
from tests.oracles.chess_rules import random_board

FENS = [
    b"8/3k4/8/8/8/4Q3/8/K7 w - - 0 1",
    b"8/8/7k/8/1pP5/7K/8/8 b - c3 12 40",
    b'[FEN "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6"]',
    b'8/5P1k/5K2/8/8/8/8/8 w - - bm f8=R; hmvc 3; id "x";',
]
SCRIPTS = [
    b"uci\nsetoption name MultiPV value 2\nisready\nposition fen 8/3k4/8/8/8/4Q3/8/K7 w - - 0 1 "
    b"moves a1a2 d7d6\ngo infinite\nstop",
    b"ucinewgame\nposition startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1\ngo ponder\nponderhit",
    b"position fen 8/5P1k/5K2/8/8/8/8/8 w\ngo searchmoves f7f8q wtime 1",
]


def test_fen_is_read_as_python_chess_reads_it_or_refused():
    accepted = 0
    for data in mutants(FENS, 15_000):
        text = tidy(data.decode(errors="surrogateescape"))
        try:
            position = Position.parse(text)
        except InputError as error:
            assert "\n" not in str(error)
            continue
        accepted += 1
        fields = text.partition(";")[0].split()
        board = chess.Board(position.fen())
        assert not board.was_into_check()
        assert board.board_fen() == chess.Board(merged_digits(fields[0])).board_fen()
        assert board.turn == (fields[1:2] not in (["b"], ["B"]))
        if not position.can_castle:
            assert sorted(position.legal_moves()) == sorted(
                move.uci() for move in board.legal_moves
            )
    assert accepted > 500


def merged_digits(placement):
    """python-chess refuses two digits in a row, which some editors write."""
    spaced = "".join(" " * int(letter) if letter.isdigit() else letter for letter in placement)
    for length in range(8, 0, -1):
        spaced = spaced.replace(" " * length, str(length))
    return spaced


def test_a_damaged_table_gives_the_right_value_or_an_error(tmp_path):
    whole = (Path(__file__).parents[1] / "endgame/format_1/KQK.gct").read_bytes()
    rng = random.Random(8)
    fens = [random_board("KQK", rng).fen() for _ in range(30)]
    expected = list(map(endgame.probe, fens))
    damaged = [
        *mutants([whole], 300),
        *(head + whole[110:] for head in mutants([whole[:110]], 700)),
    ]
    for data in damaged:
        (tmp_path / "KQK.gct").write_bytes(data)
        if data == whole:
            assert list(map(endgame.Tablebase(tmp_path).probe, fens)) == expected
        else:
            with pytest.raises(endgame.TableFileError, match=r"KQK\.gct"):
                endgame.Tablebase(tmp_path).table("KQK").counts()


def test_the_engine_answers_every_go_once_whatever_it_is_sent():
    engine = Engine(None)
    for data in mutants(SCRIPTS, 600):
        for line in data.decode(errors="replace").split("\n"):
            replies = engine.respond(line) + engine.respond("stop")
            answers = [reply.split()[1] for reply in replies if reply.startswith("bestmove")]
            assert all("\n" not in reply for reply in replies)
            if line.split()[:1] == ["go"]:
                assert len(answers) == 1
            if answers and engine._game:
                assert answers[0] in (engine._game[-1].legal_moves() or ["0000"])


def test_a_damaged_syzygy_file_gives_some_answer_or_an_error_that_names_a_file(tmp_path):
    endgame.build(3, tmp_path, format="syzygy")
    rng, refused = random.Random(9), 0
    for ending in ("KRK", "KPK"):
        fens = [random_board(ending, rng).fen() for _ in range(10)]
        for path in sorted(tmp_path.glob(f"{ending[:2]}vK.rtb?")):
            whole = path.read_bytes()
            for data in overwritten(whole, 60, rng):
                path.write_bytes(data)
                try:
                    with endgame.Tablebase(tmp_path) as tables:
                        assert all(abs(tables.probe_dtz(fen)) < 10_000 for fen in fens)
                    assert len(data) == len(whole)
                except endgame.TableFileError as error:
                    assert f"{tmp_path / ending[:2]}vK.rtb" in str(error)
                    refused += 1
            path.write_bytes(whole)
    assert refused > 60


def overwritten(whole, rounds, rng):
    """Mostly of the same length, since any other is refused at once."""
    for _ in range(rounds * SCALE):
        data = bytearray(whole)
        for _ in range(rng.choice((1, 1, 2, 20))):
            at = rng.randrange(min(len(data), rng.choice((24, 100, 1000, len(data)))))
            data[at] = rng.choice((0, 255, rng.randrange(256), data[at] ^ 1 << rng.randrange(8)))
        yield data[: rng.randrange(len(data))] if rng.random() < 0.1 else data


def test_a_position_file_of_any_kind_gives_entries_or_none(tmp_path):
    files = [b"id,FEN\n1," + FENS[0] + b'\n"2","' + FENS[1] + b'"\n', b'[Event "?"]\n' + FENS[2]]
    found = 0
    for data in mutants([*files, b"\n".join(FENS)], 500):
        (tmp_path / "positions").write_bytes(data)
        with suppress(InputError):
            for entry in read_positions(str(tmp_path / "positions")):
                found += entry.position().man_count > 1 and entry.id != ""
    assert found > 200
