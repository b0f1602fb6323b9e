import pickle
import random
import warnings

import chess
import pytest

from gamecore import InputError, LimitError, Outcome, endgame
from gamecore.endgame._store.store import Store
from tests.oracles.chess_rules import random_board
from tests.oracles.fifty_moves import literal_result, literal_results


@pytest.mark.parametrize(
    ("fen", "category", "dtz", "best_moves"),
    [
        ("8/8/8/8/8/1k6/6P1/6K1 w - - 99 80", "win", 1, ["g2g3", "g2g4"]),
        ("7k/8/8/8/8/8/P7/K7 w - - 99 80", "win", 1, ["a2a3", "a2a4"]),
        ("k7/8/8/8/8/8/r6Q/7K w - - 99 80", "win", 1, ["h2a2"]),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 80 100", "cursed-win", None, None),
        ("8/7K/8/8/2k5/8/8/6q1 b - - 97 145", "cursed-win", None, None),
        ("8/8/8/4k3/8/4r3/QK6/8 w - - 50 1", "cursed-win", 53, None),
        ("8/8/8/4k3/8/4r3/QK6/8 w - - 47 1", "win", 53, None),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 80", "win", 1, ["h1h8"]),
        ("k7/8/1K6/8/8/8/8/7R w - - 100 80", "cursed-win", 1, ["h1h8"]),
        ("k6R/8/1K6/8/8/8/8/8 b - - 100 80", "loss", -1, []),
        ("k6R/8/1K6/8/8/8/8/8 b - - 170 99", "loss", -1, []),
        ("k7/8/1K6/8/8/8/8/7R b - - 98 80", "loss", -2, ["a8b8"]),
        ("k7/8/1K6/8/8/8/8/7R b - - 99 80", "blessed-loss", -2, ["a8b8"]),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 120 80", "draw", 0, []),
        ("8/8/8/8/8/8/k7/2K5 b", "draw", 0, ["a2a1", "a2a3", "a2b3"]),
    ],
)
def test_known_rulings(fen, category, dtz, best_moves):
    ruling = endgame.adjudicate(fen)
    assert ruling.category == endgame.adjudicate(chess.Board(fen).mirror()).category == category
    assert ruling.outcome is {"win": Outcome.WIN, "loss": Outcome.LOSS}.get(category, Outcome.DRAW)
    assert ruling.dtz == endgame.probe_dtz(fen)
    assert dtz in (None, ruling.dtz)
    assert best_moves in (None, ruling.best_moves)


@pytest.mark.parametrize("ending", ["KRK", "KPK", "KQKR", "KRKP", "KPKP"])
def test_rulings_equal_a_search_by_the_literal_rules(ending):
    rng, decided = random.Random(ending), 0
    while decided < 8:
        board = random_board(ending, rng)
        if not 0 < abs(endgame.probe_dtz(board)) <= 4:
            continue
        board.halfmove_clock = rng.randint(97, 100)
        ruling = endgame.adjudicate(board)
        assert ruling.outcome.value == literal_result(board), board.fen()
        results = literal_results(board)
        assert {results[move] for move in ruling.best_moves} <= {max(results.values(), default=0)}
        if ruling.outcome is Outcome.WIN:
            assert set(ruling.best_moves) == {move for move in results if results[move] == 1}
        decided += ruling.outcome is not Outcome.DRAW


@pytest.mark.parametrize("ending", ["KBNK", "KQKR", "KRKP"])
def test_the_first_best_moves_use_up_the_distance(ending):
    rng = random.Random(ending)
    while abs(dtz := endgame.probe_dtz(board := random_board(ending, rng))) < 9:
        pass
    board.halfmove_clock = 100 - abs(dtz)
    while board.halfmove_clock and not board.is_checkmate():
        board.push_uci(endgame.adjudicate(board).best_moves[0])
    assert len(board.move_stack) == abs(dtz)


def test_a_warning_comes_only_where_the_rule_changes_the_result():
    with warnings.catch_warnings(action="error"):
        endgame.probe("k7/8/8/8/8/8/r6Q/7K w - - 99 80")
    with pytest.warns(endgame.FiftyMoveWarning, match="draws this game"):
        endgame.probe("8/8/8/4k3/8/4r3/QK6/8 w - - 50 1")


@pytest.mark.parametrize(
    ("fen", "warns"),
    [
        ("7k/8/6K1/8/8/8/8/R7 w - - 100 80", False),  # Ra8 mates
        ("8/8/8/8/8/1k6/6P1/6K1 w - - 120 80", False),  # a pawn move keeps the win
        ("7k/8/6K1/8/8/8/8/R7 w - - 150 99", True),  # drawn by the seventy-five-move rule
        ("7k/8/5K2/8/8/8/8/R7 w - - 100 80", True),  # Black claims before the mate in two
        ("k7/8/1K6/8/8/8/8/7R b - - 100 80", True),
    ],
)
def test_no_warning_if_the_player_to_move_wins_by_not_claiming(fen, warns):
    with warnings.catch_warnings(record=True, action="always") as caught:
        endgame.probe(fen)
    assert ["draws this game" in str(one.message) for one in caught] == [True] * warns


def test_the_depth_to_mate_alone_rules_on_draws_and_mates(monkeypatch):
    """As with five men, whose tables of the distance to zeroing are not made unasked."""

    def missing(*_):
        raise endgame.MissingTableError("not built")

    rng = random.Random(1)
    boards = [random_board(ending, rng) for ending in ["KRKP", "KPK"] * 40]
    boards += map(chess.Board, ["k6R/8/1K6/8/8/8/8/8 b", "k7/2Q5/1K6/8/8/8/8/8 b"])
    rulings = list(map(endgame.adjudicate, boards))
    monkeypatch.setattr(Store, "zeroing", missing)
    tables = endgame.Tablebase()
    for board, ruling in zip(boards, rulings, strict=True):
        if ruling.category == "draw" or board.is_checkmate():
            assert tables.adjudicate(board) == ruling
        else:
            with pytest.raises(endgame.MissingTableError):
                tables.adjudicate(board)


@pytest.mark.parametrize("ask", [endgame.probe_wdl, endgame.probe_dtz, endgame.adjudicate])
@pytest.mark.parametrize(
    ("fen", "error", "cause", "ending"),
    [
        ("8/8/8/8/8/8/7k/R3K3 w Q", InputError, "castling", None),
        ("8/8/8/8/8/ppp4k/PPP5/4K3 w", LimitError, "too many men: 8", None),
        ("8/8/8/8/8/pp5k/P7/4K3 w", endgame.MissingTableError, "KPPKP --format syzygy", "KPPKP"),
        ("8/8/8/8/8/pp5k/PP6/4K3 w", endgame.MissingTableError, "build KPPKPP", "KPPKPP"),
        ("8/8/8/8/8/ppp4k/PP6/4K3 w", endgame.MissingTableError, "download", "KPPPKPP"),
    ],
)
def test_refusals(ask, fen, error, cause, ending):
    ask("8/8/8/8/8/8/7k/R3K3 w")  # a table at hand must not skip the checks
    with pytest.raises(error, match=cause) as caught:
        ask(fen)
    assert getattr(caught.value, "ending", None) == ending


def test_syzygy_folders_are_checked_and_pickled(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        endgame.Tablebase(syzygy=[tmp_path / "typo"])
    tables = pickle.loads(pickle.dumps(endgame.Tablebase(syzygy=tmp_path)))
    (tmp_path / "KQvK.rtbw").touch()
    with pytest.raises(endgame.TableFileError, match=r"KQvK\.rtbw"):
        tables.probe_wdl("8/3k4/8/8/8/4Q3/8/K7 w")
