"""Boards and files in every form, and the message for each fault."""

import numpy as np
import pytest

from gamecore import InputError, LimitError
from gamecore.joc11 import solve, winner
from gamecore.joc11._contest import read_boards
from gamecore.joc11._search import winner_and_distance
from tests.joc11.boards import SAMPLE, contest_file, lines

SECOND = ["A..", "...", "..B"]
FILE = contest_file(SAMPLE, SECOND)
GRID = np.array([list(row) for row in SAMPLE])
CODES = GRID.view(np.uint32)


def read(data, strict=False):
    data = data.encode() if isinstance(data, str) else data
    found = []
    for board in read_boards(data, "f", "f:", strict):
        winner_and_distance(board)
        found.append(board.rows())
    return found


SAVED = {
    "CRLF": FILE.replace("\n", "\r\n"),
    "CR": FILE.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + FILE,
    "UTF-16": FILE.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": FILE.encode("utf-16-be"),
    "trailing blanks": FILE.replace("\n", " \t\n"),
    "no-break spaces": FILE.replace("\n", "\u00a0\n"),
    "indented": FILE.replace("\n", "\n  "),
    "empty lines": "\n" + FILE.replace("\n", "\n\n"),
    "no last newline": FILE.rstrip(),
    "lower case": FILE.lower(),
    "one line": FILE.replace("\n", " "),
    "end-of-file character": FILE + "\x1a",
    "leading zero": "0" + FILE,
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(form):
    assert read(SAVED[form]) == [SAMPLE, SECOND]
    with pytest.raises(InputError, match=r"^f:\d+: --strict forbids"):
        read(SAVED[form], strict=True)


@pytest.mark.parametrize("counts", ["", "5\n", "1\n", "1 5 "])
@pytest.mark.parametrize("gap", ["\n", " "])
def test_a_single_board_needs_no_counts(counts, gap):
    assert read(counts + gap.join(SAMPLE) + "\n") == [SAMPLE]


def test_strict_holds_a_file_to_the_statements_sizes():
    assert read(FILE, strict=True) == [SAMPLE, SECOND]
    wide = ["AB" + "." * 299, *["." * 301] * 300]
    for text, message in [
        (contest_file(*[SAMPLE] * 7), "f:1: the number of boards is 7; the statement allows 6"),
        (contest_file(wide), "f:2: the side of a board is 301; the statement allows 300"),
        (lines(SAMPLE), "f:1: expected the number of boards"),
        (FILE.replace("\n3\n", "\n\n3\n"), "f:8: --strict forbids an empty line"),
    ]:
        assert read(text)
        with pytest.raises(InputError, match=message):
            read(text, strict=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "f:1: there is no board"),
        ("1\n3\nA..\n..\n..B\n", "f:4: a short row: length 2, not 3"),
        ("1\r\n3\r\nA..\r\n....\r\n..B\r\n", "f:4: a long row: length 4, not 3"),
        ("1\r3\rA..\r...\r.B", "f:5: a short row: length 2, not 3"),
        ("1\n2\nA .\n. B\n", "f:3: a short row: length 1, not 2 (a blank ends a row)"),
        ("A .\n. B\n", "f:1: a blank inside a row"),
        ("1\n2\nA.\nxB\n", "f:4: stray character 'x' in column 1"),
        ("1\n2\nA.\n.B\u0219\n", "f:4: stray character '\u0219' in column 3"),
        (b"1\n2\nA\xff\n.B\n", "f:3: stray character"),
        ("1\n2\n..\n.B\n", "f:2: the board has no start A"),
        ("A.\n..\n", "f:1: the board has no start B"),
        ("1\n2\nA.\naB\n", "f:4: a second start A"),
        ("1\n2\nBB\nA.\n", "f:3: a second start B"),
        ("1\n2\nA#\n#B\n", "f:2: no path joins A (row 1, column 1) and B (row 2, column 2)"),
        ("2\n2\nA.\n.B\n", "f:4: too few boards: the file ends after 1 of 2"),
        ("1\n2\nA.\n.B\n2\nA.\n.B\n", "f:5: too many boards: the file declares 1"),
        ("2\n3\nA..\n..B\n2\nA.\n.B\n", "f:5: too few rows: the board ends after 2 of 3"),
        ("1\n2\nA.\n..\n.B\n", "f:5: too many rows"),
        ("1\n2\nA.\n.B\nend\n", "f:5: found 'end' after the last board"),
        ("2\nA.\n.B\n2\nA.\n.B\n", "f:4: found '2' after the board"),
        ("0\n", "f:1: the number of boards is 0; it must be at least 1"),
        ("1\n-2\nA.\n.B\n", "f:2: expected the side of a board, found '-2'"),
        ("1\n20000\nA.\n.B\n", "f:3: a short row: length 2, not 20000"),
    ],
)
def test_faults_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError) as caught:
        read(text)
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize(
    "board",
    [
        "1\n20001\nAB",
        "1\n" + "9" * 5000,
        "1000001\n2\nAB\n..",
        "AB" + "." * 19_999,
        "A\nB\n" + ".\n" * 19_999,
        ["A", "B", *"." * 19_999],
        [["."] * 20_001],
        np.broadcast_to(np.uint8(46), (10**6, 10**6)),
    ],
    ids=range(8),
)
def test_sizes_past_the_limits(board):
    with pytest.raises(LimitError, match="limit"):
        winner(board)


def test_sizes_at_the_limit():
    row = "A" + "." * 19_997 + "B#"
    assert winner(row) == winner(list(row)) == "B"


@pytest.mark.parametrize(
    "board",
    [
        lines(SAMPLE),
        contest_file(SAMPLE),
        lines(SAMPLE).encode(),
        bytearray(lines(SAMPLE).encode()),
        memoryview(lines(SAMPLE).encode()),
        tuple(SAMPLE),
        ["\n", *lines(SAMPLE).splitlines(keepends=True), "\n"],
        [row.encode() for row in SAMPLE],
        [list(row) for row in SAMPLE],
        list(GRID),
        np.array(SAMPLE),
        np.array(SAMPLE, "S"),
        *(GRID.astype(kind) for kind in ("<U1", ">U1", "U3", "S1", "O")),
        *(CODES.astype(kind) for kind in ("u1", "i1", ">i2", "<u8")),
        np.asfortranarray(GRID),
        np.repeat(GRID[::-1], 2, axis=1)[::-1, ::2],
        np.broadcast_to(CODES, (5, 5)),
        np.ma.array(CODES),
    ],
    ids=lambda board: type(board).__name__,
)
def test_every_form_of_a_board(board):
    assert str(solve(board).start).split() == SAMPLE


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (None, "not NoneType"),
        ([], "no cells"),
        (np.empty((3, 0), "U1"), "no cells"),
        (FILE, "line 8: a second board"),
        ("A\ud800B", "line 1: stray"),
        (["A..", ".B"], "row 2: a short row"),
        (["A.\n.B"], "row 1: a blank inside a row"),
        (["AB", 7], "row 2: a row is text or a list of cells, not int"),
        ([["A", "..", "B"]], "row 1: column 2 holds '..'"),
        (np.array([["A", "B", " "]]), "row 1: column 3 holds the code 32"),
        (np.array([["A", "B", ""]], "U2"), "row 1: column 3 holds"),
        (CODES + 256, "row 1: column 1 holds the code 302"),
        (CODES == 35, "not bool"),
        (CODES.astype(float), "not float64"),
        (GRID[None], r"shape \(1, 5, 5\)"),
        (np.ma.masked_equal(CODES, 35), "masked"),
        (memoryview(CODES.astype("u1")), "one dimension"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_board_is_refused(board, message):
    with pytest.raises(InputError, match=message):
        winner(board)


def test_the_callers_board_is_left_alone():
    board = bytearray(lines(SAMPLE).encode())
    winner(board)
    assert board.decode() == lines(SAMPLE)
