"""What can go wrong with tables, beyond a bad position."""

from gamecore.errors import InputError


class MissingTableError(InputError):
    """A five-man table has not been built. The message names the command that builds it."""


class TableFileError(InputError):
    """A stored table is damaged, unreadable or from a newer release. The message names it."""


class FiftyMoveWarning(UserWarning):
    """The mate is so far off that the fifty-move rule, which the tables ignore, may come first."""
