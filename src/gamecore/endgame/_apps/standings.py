"""Sums up annotated games by player."""

from __future__ import annotations

from collections.abc import Iterator

from gamecore.endgame._apps.annotating import AnnotatedGame


class Standings:
    """Kept in a temporary file, since a server's month of games has a million players."""

    def __init__(self) -> None:
        import sqlite3  # Some Pythons are built without it, and the other commands must still run.

        # With an empty name, SQLite makes a temporary file and deletes it on closing.
        self._rows = sqlite3.connect("")
        self._rows.execute("CREATE TABLE played (name, moves, mistakes, half_points, only_moves)")

    def add(self, game: AnnotatedGame) -> None:
        for white, moves in zip((True, False), game.judged, strict=True):
            if moves:
                lost = [mark.half_points_lost for mark in game.mistakes if mark.white == white]
                found = sum(mark.white == white for mark in game.only_moves)
                name = game.tags.get("White" if white else "Black", "?")
                row = name, moves, len(lost), sum(lost), found
                self._rows.execute("INSERT INTO played VALUES (?, ?, ?, ?, ?)", row)

    def __iter__(self) -> Iterator[tuple[str, int, int, int, float, int]]:
        """Each name with its games, moves judged, mistakes, points lost and only moves found."""
        return self._rows.execute(
            "SELECT name, COUNT(*), SUM(moves), SUM(mistakes), SUM(half_points) / 2.0,"
            " SUM(only_moves) FROM played GROUP BY name ORDER BY 5 DESC, name"
        )

    def close(self) -> None:
        self._rows.close()
