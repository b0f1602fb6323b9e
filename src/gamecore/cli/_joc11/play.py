"""A game of Joc11 against the user."""

import os
from argparse import Namespace

from gamecore._teaching.words import LANGUAGES, Words
from gamecore.cli._exit import OK
from gamecore.cli._joc11.explain import add_language, localised
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._play import Match, play
from gamecore.errors import InputError
from gamecore.joc11 import Solution, solve
from gamecore.joc11._judging.generate import generate
from gamecore.joc11._solver import solve_file
from gamecore.joc11._words import joc11_words
from gamecore.value import Outcome

_RANDOM_SIDE = 9
_WINDOW_ROWS = 21
_WINDOW_COLUMNS = 39
_COMPASS = {name for lang in LANGUAGES for name in joc11_words(lang)("compass").split()}


def add_play(parser: Parser) -> None:
    command = parser.add_command(
        "play",
        "play against the strategy in the terminal",
        "gamecore joc11 play examples/joc11.in --as B",
        _play,
    )
    command.add_argument("file", nargs="?", metavar="FILE", help="default: a random board")
    command.add_argument(
        "--board", type=whole_number(1), default=1, metavar="K", help="play the K-th board"
    )
    command.add_argument(
        "--as",
        dest="player",
        type=str.upper,
        choices=("A", "B"),
        help="your piece (default: the one that can win)",
    )
    command.add_argument("--seed", type=int, metavar="N", help="fix the random board")
    add_language(command)


def _play(options: Namespace) -> int:
    if options.file == "-":
        raise InputError("play reads your moves from standard input, so give the board in a file")
    if options.file is None:
        seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
        solution = solve(next(generate("random", _RANDOM_SIDE, 1, 0, seed))[0])
    else:
        _, solution = next(solve_file(options.file, options.board))
    play(_Joc11Match(solution, options.player or solution.winner, joc11_words(options.lang)))
    return OK


class _Joc11Match(Match):
    def __init__(self, solution: Solution, user: str, words: Words) -> None:
        super().__init__(words)
        self._solution, self._user, self._position = solution, user, solution.start
        rival = "B" if user == "A" else "A"
        print(words("you_are", user, rival, rival.lower()))
        print(words("how_to_play", solution.winner))

    def is_over(self) -> bool:
        return self._position.winner is not None

    def solvers_move(self) -> bool:
        if self._position.turn == self._user:
            return False
        move = self._solution.move(self._position)
        print(self.words("plays", self._position.turn, localised(move, self.words)))
        self._position = self._position.after(move)
        return True

    def users_move(self, line: str) -> None:
        typed = "".join(word[0] if word in _COMPASS else word for word in line.upper().split())
        move = typed.replace("V", "W")  # West is the only letter in which Romanian differs.
        if move not in self._position.moves():
            shown = localised(typed, self.words)
            raise InputError(self.words("cannot_play", self._user, shown, self._legal_moves()))
        self._position = self._position.after(move)

    def prompt(self) -> str:
        return self.words("your_move", self._legal_moves())

    def show(self) -> None:
        """Print the board, or as much as a terminal holds round the user's or the winning piece."""
        rows = str(self._position).split("\n")
        pieces = {"A": self._position.a, "B": self._position.b}
        row, column = pieces[self._position.winner or self._user]
        top = max(0, min(row - _WINDOW_ROWS // 2, len(rows) - _WINDOW_ROWS))
        left = max(0, min(column - _WINDOW_COLUMNS // 2, len(rows[0]) - _WINDOW_COLUMNS))
        print()
        for text in rows[top : top + _WINDOW_ROWS]:
            print(" ".join(text[left : left + _WINDOW_COLUMNS]))
        if len(rows) > _WINDOW_ROWS or len(rows[0]) > _WINDOW_COLUMNS:
            for name, (row, column) in pieces.items():
                print(self.words("stands", name, row + 1, column + 1))

    def finish(self) -> None:
        self.show()
        winner = self._position.winner
        print(self.result(Outcome.WIN) if winner == self._user else self.words("wins", winner))

    def _legal_moves(self) -> str:
        return localised(", ".join(self._position.moves()), self.words)
