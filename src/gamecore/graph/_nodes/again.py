"""A move that keeps the turn."""

from dataclasses import dataclass
from typing import Any

from gamecore._checks import brief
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
    position: Any

    def __repr__(self) -> str:
        return f"again({self.position!r})"


def again(position: Any) -> Any:
    """Yielded by `moves`: a move to `position`, after which the same player moves."""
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
