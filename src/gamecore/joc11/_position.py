"""The rules of the game: positions and their legal moves."""

from __future__ import annotations

from gamecore.errors import InputError
from gamecore.joc11._board import Board


class Position:
    """Where the two pieces stand, and whose turn it is.

    Get the first position from `Solution.start` and later ones from `after`, not from the
    constructor. Positions are immutable, and can be hashed and pickled. `str` draws the board,
    with the pieces as `A` and `B` and their empty starts as `a` and `b`.

    Examples
    --------
    >>> from gamecore import joc11
    >>> position = joc11.solve(["A..", ".#.", "..B"]).start.after("E")
    >>> position.a, position.b, position.turn
    ((0, 1), (2, 2), 'B')
    >>> print(position)
    aA.
    .#.
    ..B
    """

    __slots__ = ("_a", "_b", "_board", "_turn")

    def __init__(self, board: Board, a: int, b: int, turn: str) -> None:
        self._board = board
        self._a = a
        self._b = b
        self._turn = turn

    @property
    def a(self) -> tuple[int, int]:
        """The row and column of A's piece, counted from 0."""
        return self._board.coordinates(self._a)

    @property
    def b(self) -> tuple[int, int]:
        """The row and column of B's piece, counted from 0."""
        return self._board.coordinates(self._b)

    @property
    def turn(self) -> str:
        """The player to move, `"A"` or `"B"`."""
        return self._turn

    @property
    def winner(self) -> str | None:
        """The player who has reached the other's start, or `None` while the game goes on."""
        if self._a == self._board.b:
            return "A"
        return "B" if self._b == self._board.a else None

    def moves(self) -> list[str]:
        """Return the legal moves of the player whose turn it is.

        Returns
        -------
        list of str
            Each is a compass letter, or two for a jump: `"ES"` steps east onto the other piece,
            then south. The list is empty once the game is over.

        Examples
        --------
        >>> from gamecore import joc11
        >>> joc11.solve(["A.B", "..."]).start.after("E").moves()
        ['S', 'WE', 'WS', 'WW']
        """
        return list(self._destinations())

    def after(self, move: str) -> Position:
        """Return the position that a move leads to.

        Parameters
        ----------
        move
            One of `moves()`, in either case.

        Returns
        -------
        Position
            A new position, with the other player to move.

        Raises
        ------
        InputError
            If the move is not legal. The message lists those that are.

        Examples
        --------
        >>> from gamecore import joc11
        >>> joc11.solve("A.B").start.after("E").after("WW")
        <Position: A on (0, 1), B on (0, 0), B has won>
        """
        destinations = self._destinations()
        cell = destinations.get(move.upper()) if isinstance(move, str) else None
        if cell is None:
            choice = (
                f"the moves are {', '.join(destinations)}" if destinations else "the game is over"
            )
            raise InputError(f"{self._turn} cannot play {move!r}: {choice}")
        if self._turn == "A":
            return Position(self._board, cell, self._b, "B")
        return Position(self._board, self._a, cell, "A")

    def _destinations(self) -> dict[str, int]:
        """Map each legal move to the cell on which it ends."""
        if self.winner:
            return {}
        board = self._board
        own, other = (self._a, self._b) if self._turn == "A" else (self._b, self._a)
        goal = board.b if self._turn == "A" else board.a
        destinations = {}
        for direction, cell in board.steps(own):
            # A step onto the other piece must go on as a jump, unless it has reached the goal.
            if cell == other != goal:
                destinations.update(
                    {direction + second: beyond for second, beyond in board.steps(cell)}
                )
            else:
                destinations[direction] = cell
        return destinations

    def _key(self) -> tuple[int, int, str]:
        return self._a, self._b, self._turn

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._key() == other._key() and self._board == other._board

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[type[Position], tuple[Board, int, int, str]]:
        # This is a stored format: the board (see _convert.py), two cell numbers and the turn.
        return Position, (self._board, *self._key())

    def __repr__(self) -> str:
        state = f"{self.winner} has won" if self.winner else f"{self._turn} to move"
        return f"<Position: A on {self.a}, B on {self.b}, {state}>"

    def __str__(self) -> str:
        """Draw the board, with the pieces as A and B and their empty starts as a and b."""
        letters = {self._board.a: "a", self._board.b: "b", self._a: "A", self._b: "B"}
        if self.winner == "A":  # If both pieces are on B's start, show the winner's.
            letters[self._a] = "A"
        return "\n".join(self._board.rows(letters))
