"""Opens a saved solution, with its rules in any form."""

import os

from gamecore._checks import require_function
from gamecore.errors import InputError
from gamecore.graph._rules import rules_of
from gamecore.graph._rules.compiled import takes_out
from gamecore.graph._rules.protocol import Function
from gamecore.graph._values import file
from gamecore.graph._values.solution import Solution, checked_solution
from gamecore.graph._values.stores import PackedStore


def load(
    path: file.FilePath,
    moves: Function | None = None,
    *,
    terminal: Function | None = None,
    canonical: Function | None = None,
) -> Solution[int]:
    """Open a file that `Solution.save` wrote. It is read as it is needed, and holds no code.

    The file has values but no moves. For moves, explanations, Grundy values and lookups of forms
    that are not canonical, give the rules again.

    Parameters
    ----------
    path
        The file. It stays open until `Solution.close`, or the end of a ``with`` block.
    moves, terminal, canonical
        The rules, as the solver took them or as `solve_compiled` takes them.

    Returns
    -------
    Solution
        The saved values, with the positions in ascending order.

    Raises
    ------
    InputError
        If the file cannot be read or is damaged, or the rules contradict it. Only a sample of a
        large file is checked at once, so a later lookup may raise this too.

    Examples
    --------
    >>> from gamecore import graph
    >>> graph.solve(3, range).save("nim.gcs")
    >>> def moves(n):
    ...     return range(n)
    >>> with graph.load("nim.gcs", moves) as loaded:
    ...     print(loaded[3], loaded.best_moves(3))
    win in 1 ply [0]
    """
    for name, function in ("moves", moves), ("terminal", terminal), ("canonical", canonical):
        require_function(function, name, optional=True)
    table, game = file.read(path)
    rules = None
    if moves is None:
        if terminal is not None or canonical is not None:
            raise InputError("give moves too, so that the rules can be checked against the file")
    elif game.folded and canonical is None:
        raise InputError(f"{os.fspath(path)} was solved with canonical; give that too")
    elif takes_out(moves):
        if game.unsigned:
            raise InputError(f"{os.fspath(path)} has positions that do not fit int64")
        rules = rules_of("compiled", moves, terminal, canonical)
    else:
        kind = "functions" if not game.batch else "uint64" if game.unsigned else "int64"
        rules = rules_of(kind, moves, terminal, canonical)
    return checked_solution(PackedStore(table, game), rules, os.fspath(path))
