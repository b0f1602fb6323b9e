"""Who wins a board, why, and by which moves."""

from __future__ import annotations

from gamecore._reading import display_name, read_bytes
from gamecore.errors import InputError
from gamecore.joc11._board import Board
from gamecore.joc11._contest import MAX_FILE_BYTES, read_boards
from gamecore.joc11._convert import to_board
from gamecore.joc11._position import Position
from gamecore.joc11._search import search, winner_and_distance, winner_of
from gamecore.value import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gamecore._teaching.words import Words
    from gamecore.joc11._convert import BoardLike

_MOVES = [*"NESW", *(first + second for first in "NESW" for second in "NESW")]  # by kernel code


def winner(board: BoardLike) -> str:
    """The player who wins with best play, "A" or "B".

    `board` is text, bytes, a list of rows or a numpy array of ".", "#", "A" and "B".
    """
    return winner_and_distance(to_board(board))[0]


def solve(board: BoardLike) -> Solution:
    """The winner, with the distance, the reason and a strategy. `board` is as for `winner`."""
    return Solution(to_board(board))


class Solution:
    """A solved board, as `solve` returns it. A notebook shows its picture."""

    __slots__ = ("_board", "_paths")

    def __init__(self, board: Board) -> None:
        self._board = board
        self._paths = search(board, keep_strategy=True)

    @property
    def winner(self) -> str:
        """The player who wins with best play, "A" or "B"."""
        return winner_of(self._paths)

    @property
    def outcome(self) -> Outcome:
        """The same for A, who moves first: a win or a loss."""
        return Outcome.WIN if self.winner == "A" else Outcome.LOSS

    @property
    def distance(self) -> int:
        """The number of steps on a shortest path between the starts."""
        return self._paths.distance

    @property
    def reason(self) -> str:
        """Why the winner wins, in words."""
        return reason_for(self, _english())

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return Position(self._board, self._board.a, self._board.b, "A")

    def move(self, position: Position) -> str:
        """A move for the player whose turn it is.

        The winner, taking every move from here, wins against any legal play. The loser, doing
        the same, wins as soon as the winner's mistakes allow it.
        """
        if not isinstance(position, Position) or position._board != self._board:
            raise InputError("the position is not one of this board")
        if position.winner:
            raise InputError(f"the game is over: {position.winner} has won")
        a, b, player = position._key()
        codes, _, _ = self._paths.play(a, b, "AB".index(player), 1)
        if not codes:
            raise InputError(f"{player} has left the shortest paths, and with them the strategy")
        return _MOVES[codes[0]]

    def model_game(self) -> list[str]:
        """The moves, A's first, of the game in which both players follow `move`."""
        return [move for moves in model_game_chunks(self) for move in moves]

    def svg(self) -> str:
        """A picture of the board, its shortest paths and the model game."""
        return picture_of(self, _english())

    def _repr_svg_(self) -> str | None:
        from gamecore.joc11._picture import fits

        return self.svg() if fits(self._board) else None

    def __reduce__(self) -> tuple[object, tuple[list[str]]]:
        return solve, (self._board.rows(),)

    def __repr__(self) -> str:
        return f"<Solution: {self.winner} wins, distance {self.distance}>"


def solve_file(path: str, only: int | None) -> Iterator[tuple[int, Solution]]:
    """Each board of a file with its number, or `only` that one. Any fault comes before them."""
    name = display_name(path)
    data = read_bytes(path, MAX_FILE_BYTES)
    # Reading twice keeps one board in memory at a time.
    for count, board in enumerate(read_boards(data, name, f"{name}:"), 1):
        if only is None and count > 1:
            winner_and_distance(board)
    if only is not None and only > count:
        raise InputError(f"{name}: no board {only}; the last is {count}")
    del board
    for number, board in enumerate(read_boards(data, name, f"{name}:"), 1):
        if only in (None, number):
            yield number, Solution(board)


def reason_for(solution: Solution, words: Words) -> str:
    paths = solution._paths
    apart = words("apart", paths.distance) if paths.distance > 1 else words("adjacent")
    if paths.distance % 2:
        return words("odd", apart)
    if paths.escape_cell >= 0:
        row, column = solution._board.coordinates(paths.escape_cell)
        cause = words("fork", row + 1, column + 1)
    else:
        cause = words("guarded" if paths.middle_width > 1 else "one_middle", paths.middle_width)
    return f"{words('even', apart)} {cause}"


def model_game_chunks(solution: Solution, turns: int = 1 << 14) -> Iterator[list[str]]:
    """The model game, `turns` at a time: it can have more moves than the board has cells."""
    a, b = solution._board.a, solution._board.b
    while True:
        codes, a, b = solution._paths.play(a, b, 0, min(2 * turns, 2 * solution.distance))
        if not codes:
            return
        yield [_MOVES[code] for code in codes]


def picture_of(solution: Solution, words: Words) -> str:
    from gamecore.joc11._picture import draw

    title = words("picture_title", solution.winner, solution.distance)
    moves = (move for moves in model_game_chunks(solution) for move in moves)
    return draw(solution._board, solution._paths, moves, title, words("picture_legend"))


def _english() -> Words:
    # Like the picture, the words would only slow the import for those who want a winner.
    from gamecore.joc11._words import joc11_words

    return joc11_words()
