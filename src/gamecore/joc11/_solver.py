"""Who wins a board, why, and by which moves."""

from __future__ import annotations

from gamecore.errors import InputError
from gamecore.joc11._board import Board
from gamecore.joc11._convert import to_board
from gamecore.joc11._position import Position
from gamecore.joc11._search import decide, search, winner_of
from gamecore.value import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gamecore.joc11._convert import BoardLike


def winner(board: BoardLike) -> str:
    """The player who wins with best play, "A" or "B".

    `board` is text, bytes, a list of rows or a numpy array of ".", "#", "A" and "B".
    """
    return decide(to_board(board))[0]


def solve(board: BoardLike) -> Solution:
    """The winner, with the distance, the reason and a strategy. `board` is as for `winner`."""
    return Solution(to_board(board))


class Solution:
    """A solved board, as `solve` returns it. A notebook shows its picture."""

    __slots__ = ("_board", "_race")

    def __init__(self, board: Board) -> None:
        self._board = board
        self._race = search(board, keep=True)

    @property
    def winner(self) -> str:
        """The player who wins with best play, "A" or "B"."""
        return winner_of(self._race)

    @property
    def outcome(self) -> Outcome:
        """The same for A, who moves first: a win or a loss."""
        return Outcome.WIN if self.winner == "A" else Outcome.LOSS

    @property
    def distance(self) -> int:
        """The number of steps on a shortest path between the starts."""
        return self._race.distance

    @property
    def reason(self) -> str:
        """Why the winner wins, in words."""
        race = self._race
        apart = f"The starts are {race.distance:,} step{'s' * (race.distance > 1)} apart"
        if race.distance % 2:
            return (
                f"{apart}, an odd number. A moves first, and B can never be the one to step onto "
                "the other in the middle, so A wins by keeping to a shortest path."
            )
        needs = f"{apart}, an even number, so B wins only by jumping over A in the middle."
        if race.fork >= 0:
            return (
                f"{needs} When A stands on {self._board.describe(race.fork)}, B cannot guard "
                "all of its ways on. So A slips past, and wins."
            )
        if race.middle_width == 1:
            return f"{needs} All shortest paths share their middle cell, so B does, and wins."
        return (
            f"{needs} B can answer each move so as to guard every middle cell, of "
            f"{race.middle_width:,}, that A can still reach. So B jumps, and wins."
        )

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
        own, other, goal = (a, b, self._board.b) if player == "A" else (b, a, self._board.a)
        steps = self._onward(own, player)
        if not steps:
            raise InputError(f"{player} has left the shortest paths, and with them the strategy")
        for way, cell in steps:
            if cell == other != goal:
                return way + self._onward(cell, player)[0][0]
        catches = self._race.catches
        if player == "A":
            replies = [cell for _, cell in self._onward(b, "B")]
            good = (way for way, cell in steps if not any(catches(cell, to) for to in replies))
        else:
            good = (way for way, cell in steps if catches(a, cell))
        return next(good, steps[0][0])

    def model_game(self) -> list[str]:
        """The moves, A's first, of the game in which both players follow `move`."""
        return [move for move, _ in self._play()]

    def svg(self) -> str:
        """A picture of the board, its shortest paths and the model game."""
        from gamecore.joc11._picture import draw

        return draw(self)

    def _repr_svg_(self) -> str | None:
        from gamecore.joc11._picture import fits

        return self.svg() if fits(self._board) else None

    def _play(self) -> Iterator[tuple[str, Position]]:
        position = self.start
        while not position.winner:
            move = self.move(position)
            position = position.after(move)
            yield move, position

    def _onward(self, cell: int, player: str) -> list[tuple[str, int]]:
        """The steps from `cell` along shortest paths to the player's goal."""
        layer = self._race.layer
        wanted = layer(cell) + (1 if player == "A" else -1)
        if layer(cell) < 0 or wanted < 0:
            return []
        return [(way, to) for way, to in self._board.steps(cell) if layer(to) == wanted]

    def __reduce__(self) -> tuple[object, tuple[list[str]]]:
        return solve, (self._board.rows(),)

    def __repr__(self) -> str:
        return f"<Solution: {self.winner} wins, distance {self.distance}>"
