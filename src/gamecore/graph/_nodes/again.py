"""A move that keeps the turn."""

from dataclasses import dataclass
from typing import Any

from gamecore._checks import brief
from gamecore._pickles import as_call
from gamecore._teaching.words import Phrases, Words, position_name
from gamecore.errors import InputError
from gamecore.value import Outcome

_PHRASES: Phrases = {
    "again_best": (
        "the move to {0} keeps the turn, in a position that is {1} too.",
        "după mutarea la {0} mută același jucător, iar poziția este tot {1}.",
    ),
    "again_loss": (
        "every move leaves a won position, or keeps the turn in a {1} one, such as {0}.",
        "orice mutare îi lasă adversarului o poziție C, sau păstrează rândul într-una {1}, ca {0}.",
    ),
}


@dataclass(frozen=True, repr=False, slots=True)
class Again:
    """A move after which the same player moves. `again` makes one, and lists of moves hold them.

    Attributes
    ----------
    position
        The position that the move leads to.

    Examples
    --------
    >>> from gamecore import graph
    >>> move = graph.again(7)
    >>> isinstance(move, graph.Again), move.position
    (True, 7)
    """

    position: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return as_call("graph.Again", self.position)

    def __repr__(self) -> str:
        return f"again({self.position!r})"


def again(position: Any) -> Any:
    """Mark a move after which the same player moves, for the ``moves`` of a game to yield.

    The move counts as one ply. `solve` and `solve_scored` accept it.

    Parameters
    ----------
    position
        The position that the move leads to.

    Returns
    -------
    Again
        The move, which lists of moves give back as it is.

    Raises
    ------
    InputError
        If ``position`` is itself such a move.

    Examples
    --------
    >>> from gamecore import graph
    >>> game = {2: [graph.again(1)], 1: [0], 0: []}
    >>> solution = graph.solve(2, game.get)
    >>> print(solution[2], solution.best_moves(2))
    win in 2 plies [again(1)]
    """
    if type(position) is Again:
        raise InputError(f"again takes a position, not {brief(position)}")
    return Again(position)


def destination(move: Any) -> Any:
    return move.position if type(move) is Again else move


def explain_extra_turn(words: Words, position: Any, outcome: Outcome, move: Again) -> str:
    words, state = words.including(_PHRASES), words(str(outcome))
    reason = "again_loss" if outcome is Outcome.LOSS else "again_best"
    claim = words("is", position_name(position), state, words.letter(outcome))
    return claim + words(reason, position_name(move.position), state)
