import numpy as np
import pytest

from gamecore import InputError, endgame
from tests.oracles.chess_rules import board_of, letters_of

START = [[0, 20, 51]]  # a win in 15 plies


@pytest.fixture(scope="module")
def kqk():
    return endgame.generate("KQK")


@pytest.mark.parametrize("ending", ["KQK", "KKP", "KRKQ", "KPKR", "KPPK", "KBBK", "KNBK", "KKPR"])
def test_bulk_probes_agree_with_single_ones(ending):
    table = endgame.generate(ending)
    rng = np.random.default_rng(5)
    squares, turns = rng.integers(64, size=(500, len(ending))), rng.random(500) < 0.5
    boards = [
        board_of(letters_of(ending), row, turn)
        for row, turn in zip(squares.tolist(), turns.tolist(), strict=True)
    ]
    legal = table.is_legal(squares, turns)
    assert legal.tolist() == [board is not None for board in boards]
    values = [endgame.probe(board) for board in boards if board is not None]
    outcomes, plies = table.probe(squares[legal], turns[legal])
    assert outcomes.tolist() == [value.outcome.value for value in values]
    assert plies.tolist() == [-1 if value.plies is None else value.plies for value in values]


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "<u4", ">i8", "u8"])
def test_any_integer_array_is_read(kqk, dtype):
    wide = np.repeat(np.array(START * 4, dtype), 2, axis=1)
    wide.flags.writeable = False
    for squares in (wide[:, ::2], np.asfortranarray(wide[::-1, ::2]), wide[:, ::2].copy()):
        assert kqk.probe(squares)[1].tolist() == [15] * 4


def test_shapes_are_kept(kqk):
    assert kqk.probe(START[0])[1].shape == ()
    assert kqk.probe(np.empty((0, 3), int))[1].shape == (0,)
    assert kqk.probe([START * 2] * 3, [True, False])[0].tolist() == [[1, -1]] * 3


@pytest.mark.parametrize(
    ("squares", "turn", "cause"),
    [
        ([[0.5, 20, 51]], True, "needs integers"),
        ([["a1", "e3", "d7"]], True, "needs integers"),
        ([[0, 20, 51 + 256]], True, "307 is not between 0 and 63"),
        ([[-1, 20, 51]], True, "-1 is not between"),
        ([[0, 20]], True, "3 squares"),
        ([[0, 20, 51], [1]], True, "not a rectangular"),
        (np.ma.masked_equal(START, 20), True, "masked"),
        (START, "b", "white_to_move: needs integers"),
        (START, [True, False], "white_to_move: shape"),
        ([*START, [0, 0, 51]], True, "row 1: .* two men on one square"),
        ([*START, [0, 19, 51]], True, "row 1: .* Black is in check"),
    ],
)
def test_bad_arrays_are_refused(kqk, squares, turn, cause):
    with pytest.raises(InputError, match=cause):
        kqk.probe(squares, turn)


def test_counts_takes_no_colour_name(kqk):
    with pytest.raises(InputError, match="True or False"):
        kqk.counts("black")
