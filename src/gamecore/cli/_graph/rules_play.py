"""Plays a solved game against the user."""

from typing import Any

from gamecore._teaching.words import Phrases, Words
from gamecore.cli._graph.rules_file import RulesFile
from gamecore.cli._graph.rules_report import value_lines
from gamecore.cli._graph.typed import matches
from gamecore.cli._play import HINT_WORDS, QUIT_WORDS, Match
from gamecore.errors import InputError
from gamecore.graph import Solution
from gamecore.graph._nodes.again import Again, destination
from gamecore.value import Outcome, Value

_PHRASES: Phrases = {
    "how": (
        "Type one of the moves. 'hint' says what each is worth; 'quit' stops.",
        "Scrie una dintre mutări. 'indiciu' arată cât valorează fiecare; 'quit' oprește jocul.",
    ),
    "choices": ("Moves: {0}", "Mutări: {0}"),
    "mine": ("My move: {0}", "Mutarea mea: {0}"),
}
_LONGEST_NAME = 16


class GraphMatch(Match):
    """A game given by a file of rules, in which the solver always plays a best move."""

    def __init__(
        self,
        words: Words,
        solution: Solution[Any],
        rules: RulesFile,
        position: Any,
        users_turn: bool,
    ) -> None:
        super().__init__(words.including(_PHRASES))
        self._solution, self._rules = solution, rules
        self._position, self._users_turn = position, users_turn
        # What the user may type on this turn: the name, the move and its value.
        self._choices: list[tuple[str, Any, Value]] = []
        print(self.words("how"))
        self._print_board()

    def is_over(self) -> bool:
        return not self._solution.best_moves(self._position)

    def show(self) -> None:
        values = self._solution.move_values(self._position)
        names = [self._rules.move_name(self._position, move) for move in values]
        if _can_be_typed(names):
            print(self.words("choices", "  ".join(names)))
        else:
            for number, (name, move) in enumerate(zip(names, values, strict=True), 1):
                print(f"  {number}: {name}" + self.words("moves_again") * isinstance(move, Again))
            names = [str(number) for number in range(1, len(names) + 1)]
        self._choices = list(zip(names, values, values.values(), strict=True))

    def hint(self) -> str:
        return "\n".join(value_lines(self.words, self._choices))

    def users_move(self, line: str) -> None:
        named = [(name, move) for name, move, _ in self._choices]
        found = [move for name, move in named if _typed(name) == _typed(line)]
        if len(found := found or matches(line, named)) != 1:
            raise InputError(f"{self.words('illegal')} {self.words('how')}")
        self._play(found[0])

    def solvers_move(self) -> bool:
        if self._users_turn:
            return False
        move = self._solution.best_moves(self._position)[0]
        print(self.words("mine", self._rules.move_name(self._position, move)))
        self._play(move)
        return True

    def finish(self) -> None:
        outcome = self._solution[self._position].outcome
        if outcome is not Outcome.DRAW and not self._users_turn:
            outcome = Outcome.LOSS if outcome is Outcome.WIN else Outcome.WIN
        print(self.result(outcome))

    def _play(self, move: Any) -> None:
        self._position = destination(move)
        if not isinstance(move, Again):
            self._users_turn = not self._users_turn
        self._print_board()

    def _print_board(self) -> None:
        print(f"\n{self._rules.board(self._position)}")


def _typed(name: str) -> str:
    return "".join(name.lower().split())


def _can_be_typed(names: list[str]) -> bool:
    """Whether the names are short, and differ from each other and from the loop's own words."""
    typed = set(map(_typed, names)) - {"", *QUIT_WORDS, *HINT_WORDS}
    return len(typed) == len(names) and max(map(len, names)) <= _LONGEST_NAME
