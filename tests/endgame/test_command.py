import json
import xml.etree.ElementTree as ET
from urllib.parse import quote

import chess.pgn
import pytest

from gamecore.cli import main
from gamecore.endgame import MissingTableError
from gamecore.endgame._apps.uci import Engine
from gamecore.endgame._chess.material import Material
from gamecore.endgame._store.store import Store
from tests.support import run_gamecore

KQK = "8/3k4/8/8/8/4Q3/8/K7 w"
LINES = f'{KQK}\n8/5P1k/5K2/8/8/8/8/8 w - - bm f8=R; id "rook";\n'


@pytest.fixture
def endgame(folder, capsys):
    def run(*arguments):
        status = main(["endgame", *map(str, arguments), "--dir", str(folder)])
        return status, *capsys.readouterr()

    return run


def test_probe_shows_the_board_the_verdict_and_the_moves(endgame):
    status, out, _ = endgame("probe", *KQK.split(), "-", "-")
    assert status == 0
    assert "3  . . . . Q . . ." in out
    assert "White to move. White mates in 8 moves (15 plies)." in out
    assert out.split("\n\n")[2].startswith("Ka2     a1a2   win in 8 moves (15 plies)\nKb2")


@pytest.mark.parametrize(
    ("fen", "text"),
    [
        ("k7/1Q6/1K6/8/8/8/8/8 b", "Checkmate: White has won"),
        ("k7/2Q5/1K6/8/8/8/8/8 b", "Draw by stalemate"),
        (f"{KQK} - - 86 1", "the fifty-move rule comes first"),
        ("8/8/2P5/7k/3K4/8/8/8 w - - 99 64", "Under the fifty-move rule: win for White"),
    ],
)
def test_verdicts(endgame, fen, text):
    assert text in endgame("probe", fen)[1]


def test_probe_writes_json_svg_and_pgn(endgame, tmp_path):
    svg, pgn = tmp_path / "board.svg", tmp_path / "line.pgn"
    answer = json.loads(endgame("probe", KQK, "--json", "--svg", svg, "--pgn", pgn)[1])
    assert (answer["outcome"], answer["plies"], answer["mate_in"]) == ("win", 15, 8)
    assert answer["best_moves"] == ["a1a2", "a1b2"]
    assert len(ET.parse(svg).findall("{*}polygon")) == 2
    with pgn.open() as file:
        assert chess.pgn.read_game(file).end().board().is_checkmate()


def test_a_bad_line_is_reported_and_the_others_answered(endgame, tmp_path):
    path = tmp_path / "positions.epd"
    path.write_text(f"# a comment\n{KQK}\n\nk7/8/8/8/8/8/8/Q3K3 w\n{KQK[:-1]}b\n")
    status, out, err = endgame("probe", path)
    assert status == 2
    assert err == f"gamecore: {path}:4: illegal position: Black is in check but is not to move\n"
    assert [line.split("\t")[0].split()[1] for line in out.splitlines()] == ["w", "b"]
    answers = [json.loads(line) for line in endgame("probe", path, "--json")[1].splitlines()]
    assert [(one["line_number"], "error" in one) for one in answers] == [
        (2, False),
        (4, True),
        (5, False),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.replace("\n", "  \r").encode("utf-8-sig"),
        LINES.replace("-", "\u2013").replace(" ", "\u00a0").strip().encode(),
        f'[FEN "{KQK}"]\n"8/5P1k/5K2/8/8/8/8/8 w",,\n'.encode(),
    ],
    ids=["powershell", "old mac", "word processor", "tag and spreadsheet"],
)
def test_files_as_people_save_them(endgame, tmp_path, saved):
    (tmp_path / "clean").write_text(LINES)
    (tmp_path / "saved").write_bytes(saved)
    assert endgame("probe", tmp_path / "saved") == endgame("probe", tmp_path / "clean")


@pytest.mark.parametrize(("flag", "name"), [("--pgn", "input"), ("--svg", "other")])
def test_outputs_that_cannot_be_right_are_refused_first(endgame, tmp_path, flag, name):
    (tmp_path / "input").write_text(LINES)
    assert endgame("probe", tmp_path / "input", flag, tmp_path / name)[:2] == (2, "")
    assert (tmp_path / "input").read_text() == LINES


def test_a_draw_by_the_rule_leads_the_verdict(endgame):
    fen = "8/8/8/4k3/8/4r3/QK6/8 w - - 50 1"
    assert "White to move. Draw by the fifty-move rule; without it," in endgame("probe", fen)[1]
    answer = json.loads(endgame("probe", fen, "--json")[1])
    ruled = answer["fifty_move"]
    assert (answer["outcome"], ruled["outcome"], ruled["dtz"]) == ("win", "draw", 53)
    assert "Warning" not in endgame("probe", "k7/8/8/8/8/8/r6Q/7K w - - 99 80")[1]


def test_the_best_move_shown_keeps_the_win_under_the_rule(endgame, tmp_path):
    (tmp_path / "one").write_text("8/8/8/8/8/1k6/6P1/6K1 w - - 99 80")
    _, verdict, best = endgame("probe", tmp_path / "one")[1].strip().split("\t")
    assert verdict.startswith("White wins; without")
    assert set(best.split()) <= {"g3", "g4"}


def missing(*_):
    raise MissingTableError("the table is not built")


def test_with_only_one_kind_of_table(endgame, monkeypatch):
    """As with five men, for which neither kind is made unasked."""
    fen = "8/8/8/8/8/1k6/6P1/6K1 w - - 99 80"
    with monkeypatch.context() as patch:
        patch.setattr(Store, "find", missing)
        assert "White wins.\nUnder the fifty-move rule: win" in endgame("probe", fen)[1]
        answer = json.loads(endgame("probe", fen, "--json")[1])
        assert (answer["outcome"], answer["plies"], answer["mating_line"]) == ("win", None, [])
        assert answer["fifty_move"]["best_moves"] == ["g2g3", "g2g4"]
    monkeypatch.setattr(Store, "zeroing", missing)
    assert json.loads(endgame("probe", fen, "--json")[1])["fifty_move"]["category"] == "win"
    out = endgame("probe", f"{KQK} - - 90 80")[1]
    assert "unless the fifty-move rule draws" in out
    assert "may come first; the table is not built" in out


FULL = f"{KQK} - - 3 9"


@pytest.mark.parametrize(
    "saved",
    [
        FULL.replace(" ", "_"),
        f"https://lichess.org/analysis/standard/{FULL.replace(' ', '_')}?color=white",
        f"https://example.org/?fen={quote(FULL, safe='')}&flip=1",
        f'Name,FEN,Note\r\nfirst,{FULL},"two\nlines"\r\n,,\r\n',
        f'"Id";"fen"\n1;"{FULL}"',
        f"sep=;\nMy endings, 1/2/2026\n\nno;fen\n1;{FULL}",
        f"```\n{FULL}\n```",
        f"{FULL},won",
        f"epd,wdl\n{KQK} - - hmvc 3; fmvn 9;,2\nepd,wdl",
        f"EPD,FEN\n{KQK} - -,{FULL}",
        f'{KQK} - - bm Ka2, Kb2; hmvc "3"; fmvn 9;',
        f'[Variant "Odds Chess"]\n[FEN\n"{FULL}"]\n\n*',
        f'[Variant "wild/fr"]\n[ FEN "{FULL}" ]\n\n*',
        f"7\t{FULL}\twon",
        FULL.replace(" ", "\t"),
        f'[Event "x"]\n[FEN "{FULL}"]\n\n9. Ka2 {{ k7/8/8/8/8/8/8/K7 w }}\nKd6 *\n',
        f'[FEN "{FULL}"]\n\n9. Ka2\nKd6 *\n',
    ],
)
def test_positions_in_other_wrappings(endgame, tmp_path, saved):
    (tmp_path / "saved").write_bytes(saved.encode())
    status, out, _ = endgame("probe", tmp_path / "saved")
    assert (status, [line.split("\t")[0] for line in out.splitlines()]) == (0, [FULL])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (f'[FEN "{FULL}"]\n[Variant "Atomic"]\n\n*', "variant Atomic"),
        (f'[Variant "Atomic"]\n[FEN "{FULL}"]\n\n*', "variant Atomic"),
        (f'[Variant\n"Atomic"]\n[FEN "{FULL}"]\n\n*', "variant Atomic"),
        (f"epd;wdl\n{KQK} - - bm Ka2; hmvc 99;2", "outside the position's column"),
        (f"epd,hmvc\n{KQK} - -,60", "outside the position's column"),
        (f"FEN,side\n{KQK[:-2]},b", "side to move"),
        (f'fen,note\n{FULL},"open\n{FULL},x', "open quote"),
        (f"1,{FULL},{FULL}", "malformed"),
    ],
)
def test_doubtful_files_are_refused(endgame, tmp_path, saved, cause):
    (tmp_path / "saved").write_text(saved)
    status, out, err = endgame("probe", tmp_path / "saved")
    assert (status, out, cause in err) == (2, "", True)


def test_its_own_pgn_is_read_and_ids_are_kept(endgame, tmp_path):
    (tmp_path / "in").write_text(LINES)
    first = endgame("probe", tmp_path / "in", "--pgn", tmp_path / "out")
    assert endgame("probe", tmp_path / "out") == first
    answers = map(json.loads, endgame("probe", tmp_path / "in", "--json")[1].splitlines())
    assert [answer.get("id") for answer in answers] == [None, "rook"]


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Ştefan"), ("cp1251", "Этюд")])
def test_a_quoted_clock_and_an_id_in_a_named_encoding(endgame, tmp_path, encoding, name):
    line = rf'8/8/8/4k3/8/4r3/QK6/8 w - - hmvc "60"; id "\"{name}\"";'
    (tmp_path / "in").write_text(line, encoding)
    answer = json.loads(endgame("probe", tmp_path / "in", "--json", "--encoding", encoding)[1])
    assert (answer["fifty_move"]["category"], answer["id"]) == ("cursed-win", f'"{name}"')


@pytest.mark.parametrize(
    ("fen", "category", "winner", "score"),
    [
        ("7k/8/6K1/8/8/8/8/R7 w - - 100 80", "cursed-win", "Ra8#", "mate 1"),
        ("7k/P7/6K1/8/8/8/8/8 b - - 100 80", "blessed-loss", None, "cp 0"),
        ("8/P7/8/8/8/8/8/K5k1 w - - 120 80", "cursed-win", "a8=Q", "mate "),
        ("7k/8/5K2/8/8/8/8/R7 w - - 100 80", "cursed-win", None, "cp 0"),
        ("k7/2Q5/7p/8/8/8/8/K7 b - - 100 80", "blessed-loss", None, "cp 0"),
    ],
)
def test_only_the_player_to_move_can_claim(endgame, folder, fen, category, winner, score):
    answer = json.loads(endgame("probe", fen, "--json")[1])
    assert answer["fifty_move"]["category"] == category
    out = endgame("probe", fen)[1]
    assert (f"{winner} still wins" in out, "to move. Draw" in out) == (bool(winner), not winner)
    engine = Engine(str(folder))
    engine.respond(f"position fen {fen}")
    assert f"score {score}" in engine.respond("go")[-2]


def test_standard_input():
    assert run_gamecore("endgame", "probe", "-", stdin=LINES).stdout.endswith("\tf8=R\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["probe", "8/3k4/8/8 w"], "malformed FEN: 4 ranks"),
        (["probe", "games/missing.epd"], "games/missing.epd: No such file"),
        (["probe", "8/8/8/8/5pPp/8/5K1k/8 b - g3"], "gamecore endgame build KPPKP --dir"),
        (["probe", "my b.epd"], "my b.epd: No such file"),
        (["verify", "KK"], "has no table"),
        (["stats", "KQRKR"], "gamecore endgame build KQRKR"),
        (["stats", "KRPKRP", "--dtz"], "at most five"),
        (["build", "6"], "3, 4 or 5 men"),
        (["build", "KQ"], "not an ending"),
    ],
)
def test_errors_take_one_line(endgame, arguments, cause):
    status, out, err = endgame(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_stats(endgame, tmp_path):
    out = endgame("stats", "KQK", "--svg", tmp_path / "chart.svg")[1]
    assert "KQK, White to move: 144,508 positions" in out
    assert f"mates in 7         32,104 {'#' * 50}\n" in out
    assert "32,104" in [text.text for text in ET.parse(tmp_path / "chart.svg").findall("{*}text")]
    stats = json.loads(endgame("stats", "KQK", "--json")[1])
    assert stats["counts"]["white"][0] == {"outcome": "win", "plies": 1, "count": 2448}
    assert stats["longest_mates"]["white"]["plies"] == 19


def test_the_command_keeps_the_tables_that_it_makes(endgame, folder):
    (folder / "KQK.gct").unlink()
    endgame("probe", KQK)
    assert "KQK" in [
        table["ending"] for table in json.loads(endgame("list", "--json")[1])["tables"]
    ]


def test_it_works_on_if_the_folder_cannot_be_written(tmp_path, capsys):
    (tmp_path / "file").touch()  # blocks even root, which read-only permissions do not
    folder = str(tmp_path / "file/tables")
    assert main(["endgame", "probe", KQK, "--dir", folder]) == 0
    assert main(["endgame", "build", "KQK", "--dir", folder]) == 2
    out, err = capsys.readouterr()
    assert "mates in 8" in out
    assert "cannot make the folder" in err


def test_build_and_list(endgame, folder):
    assert json.loads(endgame("build", "KNNK", "--json")[1])["built"] == ["KNNK"]
    assert "Nothing is missing" in endgame("build", "KNNK")[1]
    (folder / "KRK.gct").write_bytes(b"junk")
    status, out, err = endgame("list")
    assert (status, "5 tables" in out, "KRK.gct" in err) == (1, True, True)


def test_verify_finds_a_bad_checksum(endgame, folder):
    assert endgame("verify")[:2] == (0, "KQK   ok\nKRK   ok\nKBK   ok\nKNK   ok\nKPK   ok\n")
    data = bytearray((folder / "KPK.gct").read_bytes())
    data[-5] ^= 1
    (folder / "KPK.gct").write_bytes(data)
    status, out, _ = endgame("verify", "KPK", "--quick", "--samples", 0)
    assert (status, "fails its checksum" in out) == (1, True)


@pytest.mark.parametrize(("wrong", "flags"), [(slice(1311, 1312), []), (slice(4096), ["--quick"])])
def test_verify_finds_wrong_values_under_good_checksums(endgame, folder, tmp_path, wrong, flags):
    table = Store(tmp_path).find(Material.parse("KQK"))
    table.whole(0)[wrong] = bytes([200]) * len(table.whole(0)[wrong])
    Store(folder).write(table, threads=1)
    status, out, _ = endgame("verify", "KQK", "--json", *flags)
    assert (status, json.loads(out)["ok"]) == (1, False)
