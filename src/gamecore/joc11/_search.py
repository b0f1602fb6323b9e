"""Runs the kernel on a board."""

from gamecore.joc11._board import Board
from gamecore.joc11._kernel import ShortestPaths


def search(board: Board, keep_strategy: bool) -> ShortestPaths:
    """The finished search. With `keep_strategy` it holds what a strategy needs."""
    paths = ShortestPaths(board.cells, board.stride, board.a, board.b, keep_strategy)
    while paths.advance():
        pass
    if paths.distance == 0:
        starts = f"A ({board.describe(board.a)}) and B ({board.describe(board.b)})"
        raise board.source.error_at(board.offset, f"no path joins {starts}")
    return paths


def winner_of(paths: ShortestPaths) -> str:
    return "A" if paths.distance % 2 or paths.escape_cell >= 0 else "B"


def winner_and_distance(board: Board) -> tuple[str, int]:
    """The winner, and the distance between the starts."""
    paths = search(board, keep_strategy=False)
    return winner_of(paths), paths.distance
