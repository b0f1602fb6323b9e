"""The exceptions that every solver shares."""

__all__ = ["InputError", "LimitError"]


class InputError(ValueError):
    """The input cannot be answered. The message is one line with the place and the cause."""


class LimitError(InputError):
    """The input is past a limit of size (docs/limits.md)."""
