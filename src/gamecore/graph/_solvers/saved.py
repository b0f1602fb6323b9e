"""Opens a saved solution, with its rules in any form."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from gamecore._checks import DEFAULT_LIMIT, endless_moves, moves_allowed, require_function
from gamecore.errors import InputError
from gamecore.graph._nodes.walk import ending_of, moves_from
from gamecore.graph._rules.compiled import Rules, takes_out
from gamecore.graph._solvers.batch import single_rules
from gamecore.graph._solvers.table_solution import OneAtATime, checked_solution
from gamecore.graph._values import file
from gamecore.graph._values.solution import Solution

_Rule = Callable[..., Any]


def load(
    path: file.FilePath,
    moves: _Rule | None = None,
    *,
    terminal: _Rule | None = None,
    canonical: _Rule | None = None,
) -> Solution[int]:
    """Open what `Solution.save` wrote. It is read as it is needed, and holds no code.

    The file has values but no moves. For those, give the rules again, as the solver took them or as
    `solve_compiled` does. Rules that contradict the file raise InputError.
    """
    for name, function in ("moves", moves), ("terminal", terminal), ("canonical", canonical):
        require_function(function, name, optional=True)
    table, game = file.read(path)
    rules: OneAtATime | None = None
    if moves is None:
        if terminal is not None or canonical is not None:
            raise InputError("give moves too, so that the rules can be checked against the file")
    elif game.folded and canonical is None:
        raise InputError(f"{os.fspath(path)} was solved with canonical; give that too")
    elif takes_out(moves):
        if game.unsigned:
            raise InputError(f"{os.fspath(path)} has positions that do not fit int64")
        rules = Rules(moves, terminal, canonical)
    elif game.batch:
        dtype = np.dtype(np.uint64 if game.unsigned else np.int64)
        rules = _PlainRules(*single_rules(dtype, moves, terminal, canonical))
    else:
        rules = _PlainRules(moves, terminal, canonical)
    return checked_solution(table, game, rules, os.fspath(path))


@dataclass(frozen=True)
class _PlainRules:
    _moves: _Rule
    _terminal: _Rule | None
    _canonical: _Rule | None

    def ending(self, position: int) -> int:
        return ending_of(self._terminal, position)

    def moves(self, position: int) -> list[Any]:
        most = moves_allowed(DEFAULT_LIMIT)
        moves = list(islice(moves_from(self._moves, position), most + 1))
        if len(moves) > most:
            raise endless_moves(position, DEFAULT_LIMIT)
        return moves

    def canonical(self, position: int) -> Any:
        return position if self._canonical is None else self._canonical(position)
