"""Runs the kernel on a board."""

from gamecore.joc11._board import Board
from gamecore.joc11._kernel import Race


def search(board: Board, keep: bool) -> Race:
    """The finished search. With `keep` it holds what a strategy needs."""
    race = Race(board.cells, board.stride, board.a, board.b, keep)
    while race.advance():
        pass
    if race.distance == 0:
        starts = f"A ({board.describe(board.a)}) and B ({board.describe(board.b)})"
        raise board.source.fault(board.offset, f"no path joins {starts}")
    return race


def winner_of(race: Race) -> str:
    return "A" if race.distance % 2 or race.fork >= 0 else "B"


def decide(board: Board) -> tuple[str, int]:
    """The winner, and the distance between the starts."""
    race = search(board, keep=False)
    return winner_of(race), race.distance
