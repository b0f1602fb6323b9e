"""The exceptions that every solver shares."""

__all__ = ["InputError", "LimitError"]


class InputError(ValueError):
    """The input cannot be answered. The message is one line with the place and the cause.

    Every error that gamecore raises about its input is an InputError, or a subclass of it.

    Examples
    --------
    >>> from gamecore import InputError, joc11
    >>> try:
    ...     joc11.winner(["A.", ".."])
    ... except InputError as error:
    ...     print("no start B" in str(error))
    True
    """


class LimitError(InputError):
    """The input is sound, but past a limit of size or of memory. The message names the limit.

    Examples
    --------
    >>> from gamecore import LimitError, graph
    >>> try:
    ...     graph.solve(0, lambda n: [n + 1], limit=1000)
    ... except LimitError:
    ...     print("too large")
    too large
    """
