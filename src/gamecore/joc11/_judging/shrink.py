"""Shrinks a file on which a program fails, by greedy delta debugging.

It tries edits from the largest to the smallest, keeps each one after which the program still
fails, and starts again until nothing changes or the time is up.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from time import monotonic

from gamecore.errors import InputError
from gamecore.joc11._board import WALL
from gamecore.joc11._convert import to_board
from gamecore.joc11._judging.families import transposed
from gamecore.joc11._search import search, winner_and_distance

Rows = list[bytes]

_SMALL_SIDE = 12


def shrink(boards: list[Rows], fails: Callable[[list[Rows]], bool], seconds: float) -> None:
    """Call `fails` with ever smaller files of legal boards, each cut from the last that failed.

    Nothing is returned: the last file for which `fails` returned True is the smallest.
    """
    with suppress(TimeoutError):
        _Shrinker(boards, fails, monotonic() + seconds).run()


class _Shrinker:
    def __init__(
        self, boards: list[Rows], fails: Callable[[list[Rows]], bool], deadline: float
    ) -> None:
        self._boards = boards  # These may be rectangles, which are padded when they are tried.
        self._fails = fails
        self._deadline = deadline
        self._tried: set[int] = set()

    def run(self) -> None:
        before = None
        while self._boards != before:
            before = self._boards
            if len(before) > 1 and not any(self._accept_if_failing([rows]) for rows in before):
                # No board fails alone, so the program carries something over from one board to
                # the next. Drop the boards that the failure does not need.
                for index in reversed(range(len(before))):
                    self._accept_if_failing(self._boards[:index] + self._boards[index + 1 :])
            for index in range(len(self._boards)):
                self._shrink_board(index)

    def _shrink_board(self, index: int) -> None:
        size = _size(self._boards[index])
        for rows in _edits(lambda: self._boards[index]):
            self._check_time()
            try:
                smaller = _size(rows)
            except InputError:  # The edit has removed a start, or cut the path.
                continue
            others = self._boards
            if smaller < size and self._accept_if_failing(
                [*others[:index], rows, *others[index + 1 :]]
            ):
                size = smaller

    def _accept_if_failing(self, boards: list[Rows]) -> bool:
        """Make `boards` the current file if it is new and the program fails on it."""
        self._check_time()
        key = hash(tuple(map(tuple, boards)))
        if not boards or key in self._tried:
            return False
        self._tried.add(key)
        if failed := self._fails([_squared(rows) for rows in boards]):
            self._boards = boards
        return failed

    def _check_time(self) -> None:
        if monotonic() >= self._deadline:
            raise TimeoutError


def _squared(rows: Rows) -> Rows:
    """Pad a rectangle with walls to the square that the contest's format needs."""
    side = max(len(rows), len(rows[0]))
    return [row.ljust(side, b"#") for row in rows + [b""] * (side - len(rows))]


def _size(rows: Rows) -> tuple[int, int, int]:
    """Return what every edit must reduce: rows plus columns, then distance, then open cells."""
    distance = winner_and_distance(to_board(rows))[1]
    return len(rows) + len(rows[0]), distance, sum(row.count(b".") for row in rows)


def _edits(board: Callable[[], Rows]) -> Iterator[Rows]:
    """Yield edited copies of a board, the largest changes first.

    `board` is a function because the caller may accept an edit at any time, and the later edits
    then start from the result. They move the starts inwards, delete rows and columns, and fill
    squares with walls.
    """
    yield _shortest_paths_only(board(), 0, 0)
    for steps in _powers_of_two(_size(board())[1] // 2):
        for a_steps, b_steps in (steps, steps), (steps, 0), (0, steps):
            yield _shortest_paths_only(board(), a_steps, b_steps)
    scales = _powers_of_two(max(len(board()), len(board()[0])))
    for scale in scales:
        for top in reversed(range(0, len(board()), scale)):
            yield board()[:top] + board()[top + scale :]
        for left in reversed(range(0, len(board()[0]), scale)):
            yield [row[:left] + row[left + scale :] for row in board()]
    # Deleting one row or one column changes the parity of the distance, and usually the answer
    # with it. So on a small board, also try each row together with each column.
    if max(len(board()), len(board()[0])) <= _SMALL_SIDE:
        for top, left in product(range(len(board())), range(len(board()[0]))):
            yield [row[:left] + row[left + 1 :] for row in board()[:top] + board()[top + 1 :]]
    for scale in scales:
        for top, left in product(range(0, len(board()), scale), range(0, len(board()[0]), scale)):
            yield [
                row[:left] + row[left : left + scale].replace(b".", b"#") + row[left + scale :]
                if top <= number < top + scale
                else row
                for number, row in enumerate(board())
            ]


def _powers_of_two(maximum: int) -> list[int]:
    """Return the powers of two up to `maximum`, largest first."""
    return [1 << power for power in reversed(range(maximum.bit_length()))]


def _shortest_paths_only(rows: Rows, a_steps: int, b_steps: int) -> Rows:
    """Move each start along the model game by so many turns, and keep only the shortest paths."""
    board = to_board(rows)
    paths = search(board, keep_strategy=True)
    a = paths.play(board.a, board.b, 0, 2 * a_steps)[1]
    b = paths.play(board.a, board.b, 0, 2 * b_steps)[2]
    if a == b:
        return rows
    board = to_board(board.rows({a: "A", b: "B"}))
    layer = search(board, keep_strategy=True).layer
    rows = [
        bytes(cell if layer(at) >= 0 else WALL for at, cell in enumerate(text, board.cell(row, 0)))
        for row, text in enumerate(map(str.encode, board.rows()))
    ]
    # Drop the rows that are all wall and then, after transposing, the columns.
    for _ in range(2):
        rows = transposed([row for row in rows if row.strip(b"#")])
    return rows
