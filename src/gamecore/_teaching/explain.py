"""Says why a position is won or lost, by the lesson's three rules.

1. A position with no move is lost.
2. A position is won if some move leads to a lost one.
3. A position is lost if every move leads to a won one.
"""

from collections.abc import Iterable, Sequence

from gamecore._teaching.words import Words, position_name
from gamecore.value import Outcome

_MOST_MOVES_SHOWN = 10


def explain_end(words: Words, position: object, outcome: Outcome, declared: bool) -> str:
    """Explain a position with no move by rule 1, or an ending that the game's rules `declared`."""
    stuck = "no_move" if outcome is Outcome.LOSS else "no_move_misere"
    return _opening(words, position, outcome) + words("ending" if declared else stuck)


def explain_move(words: Words, position: object, outcome: Outcome, move: object) -> str:
    """Explain a win by rule 2, or a draw by the move that holds it."""
    return _opening(words, position, outcome) + words(f"move_{outcome}", position_name(move))


def explain_loss(
    words: Words, position: object, replies: Iterable[tuple[object, Sequence[object]]]
) -> str:
    """Explain a loss by rule 3.

    `replies` pairs each move with a list that holds the opponent's winning reply. The list is empty
    if the opponent has already won.
    """
    lines = [_opening(words, position, Outcome.LOSS) + words("every_move")]
    for move, reply in replies:
        if len(lines) > _MOST_MOVES_SHOWN:
            lines.append(words("more_moves"))
            break
        lines.append(words("reply" if reply else "no_reply", *map(position_name, (move, *reply))))
    return "\n".join(lines)


def _opening(words: Words, position: object, outcome: Outcome) -> str:
    return words("is", position_name(position), words(str(outcome)), words.letter(outcome))
