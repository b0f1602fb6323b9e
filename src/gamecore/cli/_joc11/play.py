"""A game of Joc11 against the user."""

from gamecore.cli._output import ask
from gamecore.errors import InputError
from gamecore.joc11 import Position, Solution

_WINDOW_ROWS = 21
_WINDOW_COLUMNS = 39
_COMPASS = {"NORTH": "N", "EAST": "E", "SOUTH": "S", "WEST": "W"}


def play(solution: Solution, user: str) -> None:
    rival = "B" if user == "A" else "A"
    print(
        f"You are {user}: reach {rival}'s start, which shows as {rival.lower()} once it is empty."
    )
    print(f"With best play {solution.winner} wins. Type N, E, S or W, two for a jump, or quit.")
    position = solution.start
    while not position.winner:
        if position.turn == rival:
            move = solution.move(position)
            print(f"{rival} plays {move}.")
            position = position.after(move)
            continue
        _show(position, user)
        following = _users_turn(position)
        if following is None:
            return
        position = following
    _show(position, position.winner)
    print("You win." if position.winner == user else f"{rival} wins.")


def _users_turn(position: Position) -> Position | None:
    while (line := ask(f"Your move ({', '.join(position.moves())}): ")) is not None:
        try:
            return position.after("".join(_COMPASS.get(way, way) for way in line.upper().split()))
        except InputError as error:
            print(f"{error}.")
    return None


def _show(position: Position, player: str) -> None:
    """The board, or as much of it round the player's piece as a terminal holds."""
    rows = str(position).split("\n")
    row, column = position.a if player == "A" else position.b
    top = max(0, min(row - _WINDOW_ROWS // 2, len(rows) - _WINDOW_ROWS))
    left = max(0, min(column - _WINDOW_COLUMNS // 2, len(rows[0]) - _WINDOW_COLUMNS))
    print()
    for text in rows[top : top + _WINDOW_ROWS]:
        print(" ".join(text[left : left + _WINDOW_COLUMNS]))
    if len(rows) > _WINDOW_ROWS or len(rows[0]) > _WINDOW_COLUMNS:
        for name, (row, column) in (("A", position.a), ("B", position.b)):
            print(f"{name} is on row {row + 1}, column {column + 1}.")
