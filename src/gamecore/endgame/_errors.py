"""What can go wrong with tables, beyond a bad position."""

from gamecore.errors import InputError


class MissingTableError(InputError):
    """The table of `ending` has not been built. The message names the command that builds it."""

    def __init__(self, message: str = "", ending: str | None = None) -> None:
        super().__init__(message)
        self.ending = ending


class TableFileError(InputError):
    """A stored table is damaged, unreadable or from a newer release. The message names it."""


class FiftyMoveWarning(UserWarning):
    """The mate is so far off that the fifty-move rule, which the tables ignore, may come first."""
