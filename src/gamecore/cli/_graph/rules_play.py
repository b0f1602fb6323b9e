"""Plays a solved game against the user."""

from typing import Any

from gamecore._teaching.words import Phrases, Words
from gamecore.cli._graph.rules_file import RulesFile
from gamecore.cli._graph.rules_report import worth_lines
from gamecore.cli._graph.typed import matches
from gamecore.cli._output import ask
from gamecore.graph import Solution
from gamecore.graph._internal import Again, destination
from gamecore.value import Outcome

_PHRASES: Phrases = {
    "how": (
        "Type one of the moves. 'hint' says what each is worth; 'quit' stops.",
        "Scrie una dintre mutări. 'indiciu' arată cât valorează fiecare; 'quit' oprește jocul.",
    ),
    "choices": ("Moves: {0}", "Mutări: {0}"),
    "prompt": ("Your move: ", "Mutarea ta: "),
    "mine": ("My move: {0}", "Mutarea mea: {0}"),
    "illegal": ("That is not a legal move.", "Mutarea nu este permisă."),
    "you_win": ("You win.", "Ai câștigat."),
    "i_win": ("I win.", "Am câștigat eu."),
}
_HINT = ("hint", "indiciu", "?")
_LONGEST_NAME = 16


def play(
    words: Words, solution: Solution[Any], rules: RulesFile, position: Any, users_turn: bool
) -> None:
    words = words.including(_PHRASES)
    print(words("how"))
    while True:
        print(f"\n{rules.board(position)}")
        if not (best := solution.best_moves(position)):
            break
        if not users_turn:
            move = best[0]
            print(words("mine", rules.move_name(position, move)))
        elif chosen := _users_move(words, solution, rules, position):
            move = chosen[0]
        else:
            return
        position, users_turn = destination(move), users_turn == isinstance(move, Again)
    outcome = solution[position].outcome
    if outcome is Outcome.DRAW:
        print(words("winner_draw"))
    else:
        print(words("you_win" if (outcome is Outcome.WIN) == users_turn else "i_win"))


def _users_move(
    words: Words, solution: Solution[Any], rules: RulesFile, position: Any
) -> list[Any]:
    """A list of the move, since None can be one; empty if the user quits."""
    values = solution.move_values(position)
    names = [rules.move_name(position, move) for move in values]
    if _can_be_typed(names):
        print(words("choices", "  ".join(names)))
    else:
        for number, (name, move) in enumerate(zip(names, values, strict=True), 1):
            print(f"  {number}: {name}" + words("moves_again") * isinstance(move, Again))
        names = [str(number) for number in range(1, len(names) + 1)]
    moves = dict(zip(map(_typed, names), values, strict=True))
    while (line := ask(words("prompt"))) is not None:
        if _typed(line) in moves:
            return [moves[_typed(line)]]
        if len(alike := matches(line, zip(names, values, strict=True))) == 1:
            return alike
        if line.lower() in _HINT:
            named = list(zip(names, values, values.values(), strict=True))
            print(*worth_lines(words, named), sep="\n")
        else:
            print(words("illegal"), words("how"))
    return []


def _typed(name: str) -> str:
    return "".join(name.lower().split())


def _can_be_typed(names: list[str]) -> bool:
    typed = set(map(_typed, names)) - {"", "q", "quit", "exit", *_HINT}
    return len(typed) == len(names) and max(map(len, names)) <= _LONGEST_NAME
