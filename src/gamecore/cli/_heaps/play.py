"""Plays a heap game against the user."""

from gamecore._teaching.words import Phrases
from gamecore.cli._output import ask
from gamecore.heaps import Position
from gamecore.heaps._internal import Question
from gamecore.value import Outcome

_PHRASES: Phrases = {
    "now": ("Position: {0}", "Poziția: {0}"),
    "prompt": ("Your move: ", "Mutarea ta: "),
    "mine": ("My move: {0}.", "Mutarea mea: {0}."),
    "illegal": ("That is not a legal move.", "Mutarea nu este permisă."),
    "you_win": ("You win.", "Ai câștigat."),
    "i_win": ("I win.", "Am câștigat eu."),
    "how_race": ("Type the amount to add.", "Scrie cât adaugi."),
    "how_one": ("Type the amount to take.", "Scrie cât iei."),
    "how_many": (
        "Type the heap's number and the amount to take, as in '2 3'.",
        "Scrie numărul grămezii și cât iei, de exemplu '2 3'.",
    ),
    "how_split": (
        "To split a heap, type its number and the two parts left, as in '1 4+2'.",
        "Ca să împarți o grămadă, scrie numărul ei și cele două părți rămase, de exemplu '1 4+2'.",
    ),
    "how_else": ("'hint' explains; 'quit' stops.", "'indiciu' explică; 'gata' oprește jocul."),
}


def play(question: Question, position: Position, users_turn: bool) -> None:
    words = question.words.including(_PHRASES)
    # Solved before the first prompt, so that a game past the limit is refused at once.
    _ = position.outcome
    print(*map(words, _instructions(question, position)), sep="\n")
    while (first := next(position.moves(), None)) is not None:
        print(words("now", question.name(position)))
        if not users_turn:
            move = next(position.winning_moves(), first)
            print(words("mine", question.describe(position, move)))
            position, users_turn = position.play(move), True
        elif (line := ask(words("prompt"))) is None or line.lower() == "gata":
            return
        elif line.lower() in ("hint", "indiciu", "?"):
            print(question.answer(position).partition("\n")[2])
        elif typed := question.read_move(position, line):
            position, users_turn = position.play(typed), False
        else:
            print(words("illegal"), *map(words, _instructions(question, position)))
    print(words("now", question.name(position)))
    print(words("you_win" if (position.outcome is Outcome.WIN) == users_turn else "i_win"))


def _instructions(question: Question, position: Position) -> list[str]:
    if question.target is not None:
        return ["how_race", "how_else"]
    taking = "how_one" if len(position.sizes) == 1 else "how_many"
    return [taking, *["how_split"] * question.can_split(position), "how_else"]
