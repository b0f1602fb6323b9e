"""Who wins a board, why, and by which moves."""

from collections.abc import Iterator

from gamecore._reading import display_name, read_bytes
from gamecore._teaching.words import Words
from gamecore.errors import InputError
from gamecore.joc11._board import Board
from gamecore.joc11._contest import MAX_FILE_BYTES, read_boards
from gamecore.joc11._convert import BoardLike, to_board
from gamecore.joc11._picture import draw, fits
from gamecore.joc11._position import Position
from gamecore.joc11._search import search, winner_and_distance, winner_of
from gamecore.joc11._words import joc11_words
from gamecore.value import Outcome

# The name of each move, indexed by its code in the kernel: the four steps, then the jumps.
_MOVES = [*"NESW", *(first + second for first in "NESW" for second in "NESW")]


def winner(board: BoardLike) -> str:
    """Return the player who wins a board with best play.

    This is faster than `solve`, and needs less memory. The search releases the GIL.

    Parameters
    ----------
    board
        A grid of `.` (open), `#` (wall), one `A` and one `B`, which may be any rectangle. Give it
        as text or bytes, like a contest file of one board; as a list or tuple of rows; or as a
        numpy array of rows, of characters or of their integer codes.

    Returns
    -------
    str
        `"A"` or `"B"`. A moves first.

    Raises
    ------
    InputError
        If `board` is not such a grid, or if no path joins the two starts.
    LimitError
        If a side is longer than 20,000 cells.

    Examples
    --------
    >>> from gamecore import joc11
    >>> joc11.winner(["A..", "...", "..B"])
    'B'
    >>> joc11.winner("A..B")
    'A'
    """
    return winner_and_distance(to_board(board))[0]


def solve(board: BoardLike) -> "Solution":
    """Solve a board: find the winner, the reason and a strategy for both players.

    Parameters
    ----------
    board
        A grid of `.`, `#`, one `A` and one `B`, in any of the forms that `winner` takes.

    Returns
    -------
    Solution
        The solved board.

    Raises
    ------
    InputError
        If `board` is not such a grid, or if no path joins the two starts.
    LimitError
        If a side is longer than 20,000 cells.

    Examples
    --------
    >>> from gamecore import joc11
    >>> joc11.solve(["A....", "##.#.", "##..B"])
    <Solution: A wins, distance 6>
    """
    return Solution(to_board(board))


class Solution:
    """A solved board. Get one from `solve`, not from the constructor.

    A solution can be pickled, and a notebook shows it as a picture.

    Examples
    --------
    >>> from gamecore import joc11
    >>> solution = joc11.solve("A...B")
    >>> solution.winner, solution.distance
    ('B', 4)
    >>> solution.move(solution.start)
    'E'
    """

    __slots__ = ("_board", "_paths")

    def __init__(self, board: Board) -> None:
        self._board = board
        self._paths = search(board, keep_strategy=True)

    @property
    def winner(self) -> str:
        """The player who wins with best play, `"A"` or `"B"`."""
        return winner_of(self._paths)

    @property
    def outcome(self) -> Outcome:
        """The result for A, who moves first: `Outcome.WIN` or `Outcome.LOSS`.

        Examples
        --------
        >>> from gamecore import joc11
        >>> print(joc11.solve("A.B").outcome)
        loss
        """
        return Outcome.WIN if self.winner == "A" else Outcome.LOSS

    @property
    def distance(self) -> int:
        """The number of steps on a shortest path between the starts."""
        return self._paths.distance

    @property
    def reason(self) -> str:
        """Why the winner wins, in English. It counts rows and columns from 1.

        Examples
        --------
        >>> from gamecore import joc11
        >>> joc11.solve("A..B").reason.split(". ")[0]
        'The starts are 3 steps apart, an odd number'
        """
        return reason_for(self, joc11_words())

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return Position(self._board, self._board.a, self._board.b, "A")

    def move(self, position: Position) -> str:
        """Return the strategy's move for the player whose turn it is.

        The winner, taking every move from here, wins within `distance` turns against any legal
        play, though not always in the fewest. The loser, doing the same, wins if a mistake of the
        winner's allows it.

        Parameters
        ----------
        position
            A position of this board: `start`, or one reached from it by `Position.after`.

        Returns
        -------
        str
            `"N"`, `"E"`, `"S"` or `"W"`, or two of these letters for a jump.

        Raises
        ------
        InputError
            If the position belongs to another board, if the game is over, or if the player to
            move has left the shortest paths, which are all that the strategy covers.

        Examples
        --------
        >>> from gamecore import joc11
        >>> solution = joc11.solve("A.B")
        >>> solution.move(solution.start.after("E"))
        'WW'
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
        """Return the game in which both players take every move from `move`.

        Returns
        -------
        list of str
            The moves of both players in turn, starting with A's.

        Examples
        --------
        >>> from gamecore import joc11
        >>> joc11.solve("A...B").model_game()
        ['E', 'W', 'E', 'WW', 'E', 'W']
        """
        return [move for moves in model_game_chunks(self) for move in moves]

    def svg(self) -> str:
        """Draw the board, its shortest paths and the model game.

        Returns
        -------
        str
            An SVG document.

        Raises
        ------
        LimitError
            If the board has more than 4,000,000 cells.

        Examples
        --------
        >>> from gamecore import joc11
        >>> "B wins at distance 2" in joc11.solve("A.B").svg()
        True
        """
        return picture_of(self, joc11_words())

    def _repr_svg_(self) -> str | None:
        return self.svg() if fits(self._board) else None

    def __reduce__(self) -> tuple[object, tuple[list[str]]]:
        # A pickle holds only the board's rows, which are solved again when it is loaded.
        return solve, (self._board.rows(),)

    def __repr__(self) -> str:
        return f"<Solution: {self.winner} wins, distance {self.distance}>"


def solve_file(path: str, only: int | None) -> Iterator[tuple[int, Solution]]:
    """Yield the number and the solution of each board in a file, or of board `only` alone.

    An error in the file is raised before the first solution, so a command prints all or nothing.
    """
    name = display_name(path)
    data = read_bytes(path, MAX_FILE_BYTES)
    # The first pass only looks for errors. Parsing twice keeps just one board in memory at a time.
    # The first board needs no search here, since solving it raises before anything is yielded.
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
    """Say why the winner wins, in the language of `words`."""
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
    """Yield the model game `turns` turns at a time, since that of a large board has millions."""
    a, b = solution._board.a, solution._board.b
    while True:
        codes, a, b = solution._paths.play(a, b, 0, min(2 * turns, 2 * solution.distance))
        if not codes:
            return
        yield [_MOVES[code] for code in codes]


def picture_of(solution: Solution, words: Words) -> str:
    """Draw a solution as SVG, with captions in the language of `words`."""
    title = words("picture_title", solution.winner, solution.distance)
    moves = (move for moves in model_game_chunks(solution) for move in moves)
    return draw(solution._board, solution._paths, moves, title, words("picture_legend"))
