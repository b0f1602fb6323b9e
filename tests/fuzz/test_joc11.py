"""Damaged Joc11 files get the right answers or our own error."""

import re

from gamecore import InputError
from gamecore._reading import to_utf8
from gamecore.joc11 import winner
from gamecore.joc11._contest import read_boards
from gamecore.joc11._search import winner_and_distance
from tests.fuzz.mutation import mutants
from tests.joc11.boards import SAMPLE, WRAPPING_FOR_A, contest_file, lines
from tests.oracles.joc11_pairs import Pairs

FILE = contest_file(SAMPLE, ["A..", ".#.", "..B"], ["BA", ".."])
BARE = lines(WRAPPING_FOR_A[-1])
SAMPLES = [
    *(text.encode() for text in (FILE, BARE, FILE.replace("\n", " "), "5\n" + lines(SAMPLE))),
    FILE.lower().replace("\n", "\r\n").encode("utf-16"),
]


def naive_boards(data):
    """The boards of a file, or None if it is faulty."""
    try:
        text = to_utf8(data, "f").decode().removesuffix("\x1a")
    except ValueError:
        return None
    text = re.sub("[\u00a0\u200b\u2028\ufeff\t\v\f]", " ", text).replace("\r", "\n")
    if not re.fullmatch("[0-9.#ABab \n]*", text) or re.search(
        r"\d{20}|\d[.#ABab]|[.#ABab]\d", text
    ):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    before, *parts = re.split(r"\d+", text.upper())
    if not numbers or (numbers == [1] and not before.strip()):
        rows = [line.strip() for line in (parts or [before])[0].split("\n") if line.strip()]
        boards = [rows[0].split() if len(rows) == 1 else rows]
        sides = [len(boards[0])]
    else:
        if len(numbers) > 1 and (numbers.pop(0) != len(numbers) or parts.pop(0).strip()):
            return None
        boards, sides = [part.split() for part in parts], numbers
        if before.strip() or any(len(rows[0]) != len(rows) for rows in boards if rows):
            return None
    sound = all(
        len(rows) == side and is_sound(rows) for rows, side in zip(boards, sides, strict=True)
    )
    return boards if sound else None


def is_sound(rows):
    marks = sorted(re.sub("[.#]", "", "".join(rows)))
    return len(set(map(len, rows))) == 1 and marks == ["A", "B"] and Pairs(rows).distance


def outcome(data, strict):
    try:
        return [
            (board.rows(), winner_and_distance(board)[0])
            for board in read_boards(data, "f", "f:", strict)
        ]
    except InputError as error:
        assert re.fullmatch(r"f:\d+: .{1,200}", str(error)), data
        return None


def test_files():
    for data in mutants(SAMPLES, 8000):
        boards = naive_boards(data)
        expected = boards and [(rows, Pairs(rows).winner()) for rows in boards]
        assert outcome(data, strict=False) == expected, data
        exact = boards and contest_file(*boards).encode() == data
        assert outcome(data, strict=True) == (expected if exact else None), data


def test_lists_of_rows():
    for data in mutants([BARE.encode(), lines(SAMPLE).encode()], 3000):
        rows = data.split(b"\n")
        try:
            answer = winner(rows)
        except InputError as error:
            assert "\n" not in str(error)
            continue
        cleaned = [row.decode("utf-8-sig").strip().upper() for row in rows]
        assert answer == Pairs([row for row in cleaned if row]).winner(), data
