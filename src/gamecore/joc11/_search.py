"""Runs the kernel on a board."""

from gamecore.joc11._board import Board
from gamecore.joc11._kernel import ShortestPaths


def search(board: Board, keep_strategy: bool) -> ShortestPaths:
    """Run the search to its end, and raise InputError if no path joins the starts.

    With `keep_strategy` the result can also give moves, which takes more time and memory.
    """
    paths = ShortestPaths(board.cells, board.stride, board.a, board.b, keep_strategy)
    while paths.advance():
        pass
    if paths.distance == 0:
        starts = f"A ({board.describe(board.a)}) and B ({board.describe(board.b)})"
        raise board.source.error_at(board.offset, f"no path joins {starts}")
    return paths


def winner_of(paths: ShortestPaths) -> str:
    """Return the winner: A if the distance is odd, or if A can get past B without being caught."""
    return "A" if paths.distance % 2 or paths.escape_cell >= 0 else "B"


def winner_and_distance(board: Board) -> tuple[str, int]:
    """Return the winner and the distance between the starts, without keeping a strategy."""
    paths = search(board, keep_strategy=False)
    return winner_of(paths), paths.distance
