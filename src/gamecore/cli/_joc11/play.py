"""A game of Joc11 against the user."""

import os
from argparse import Namespace

from gamecore._teaching.words import Words
from gamecore.cli._exit import OK
from gamecore.cli._joc11.explain import add_language, localised
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import ask
from gamecore.errors import InputError
from gamecore.joc11 import Position, Solution, solve
from gamecore.joc11._judging.generate import generate
from gamecore.joc11._solver import solve_file
from gamecore.joc11._words import joc11_words

_RANDOM_SIDE = 9
_WINDOW_ROWS = 21
_WINDOW_COLUMNS = 39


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
    _game(solution, options.player or solution.winner, joc11_words(options.lang))
    return OK


def _game(solution: Solution, user: str, words: Words) -> None:
    rival = "B" if user == "A" else "A"
    print(words("you_are", user, rival, rival.lower()))
    print(words("how_to_play", solution.winner))
    position = solution.start
    while not position.winner:
        if position.turn == rival:
            move = solution.move(position)
            print(words("plays", rival, localised(move, words)))
        else:
            _show(position, user, words)
            if not (move := _users_move(position, words)):
                return
        position = position.after(move)
    _show(position, position.winner, words)
    print(words("you_win") if position.winner == user else words("wins", rival))


def _users_move(position: Position, words: Words) -> str:
    """A legal move, or nothing if the user gives up."""
    legal = {localised(move, words): move for move in position.moves()}
    letters = {name: name[0] for name in words("compass").split()}
    choice = ", ".join(legal)
    while (line := ask(words("your_move", choice))) is not None and line.lower() != words("quit"):
        move = localised(
            "".join(letters.get(direction, direction) for direction in line.upper().split()), words
        )
        if move in legal:
            return legal[move]
        print(words("cannot_play", position.turn, move, choice))
    return ""


def _show(position: Position, player: str, words: Words) -> None:
    """The board, or as much of it round the player's piece as a terminal holds."""
    rows = str(position).split("\n")
    row, column = position.a if player == "A" else position.b
    top = max(0, min(row - _WINDOW_ROWS // 2, len(rows) - _WINDOW_ROWS))
    left = max(0, min(column - _WINDOW_COLUMNS // 2, len(rows[0]) - _WINDOW_COLUMNS))
    print()
    for text in rows[top : top + _WINDOW_ROWS]:
        print(" ".join(text[left : left + _WINDOW_COLUMNS]))
    if len(rows) > _WINDOW_ROWS or len(rows[0]) > _WINDOW_COLUMNS:
        for name, (row, column) in (("A", position.a), ("B", position.b)):
            print(words("stands", name, row + 1, column + 1))
