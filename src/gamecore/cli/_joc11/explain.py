"""gamecore joc11 explain."""

import textwrap
from argparse import Namespace

from gamecore._teaching.words import LANGUAGES, Words
from gamecore._writing import write_file
from gamecore.cli._contests import print_long_json
from gamecore.cli._exit import OK, report
from gamecore.cli._options import Parser, whole_number
from gamecore.joc11 import Solution
from gamecore.joc11._contest import CONTEST_INPUT
from gamecore.joc11._solver import model_game_chunks, picture_of, reason_for, solve_file
from gamecore.joc11._words import joc11_words

_LINE_TURNS = 6
_CHUNK_TURNS = 1000 * _LINE_TURNS


def add_explain(parser: Parser) -> None:
    command = parser.add_command(
        "explain",
        "give the reason for each answer, and a model game",
        "gamecore joc11 explain examples/joc11.in --svg board.svg",
        _explain,
    )
    text = f"the boards, or - for standard input; default: {CONTEST_INPUT}"
    command.add_input("file", nargs="?", default=CONTEST_INPUT, help=text)
    command.add_argument("--board", type=whole_number(1), metavar="K", help="only the K-th board")
    command.add_svg("the board, its shortest paths and the game")
    add_language(command)
    command.add_json()


def add_language(command: Parser) -> None:
    command.add_argument("--lang", choices=LANGUAGES, default="en", help="English or Romanian")


def localised(moves: str, words: Words) -> str:
    """Spell moves with the compass letters of the language of `words`."""
    letters = "".join(name[0] for name in words("compass").split())
    return moves.translate(str.maketrans("NESW", letters))


def _explain(options: Namespace) -> int:
    words = joc11_words(options.lang)
    first = True
    for number, solution in solve_file(options.file, options.board):
        if options.svg is not None and first:
            write_file(options.svg, picture_of(solution, words))
        elif options.svg is not None and number == 2:
            report(words("first_drawn", options.svg))
        reason = reason_for(solution, words)
        if options.json:
            facts = {"board": number, "winner": solution.winner, "distance": solution.distance}
            print_long_json(facts | {"reason": reason}, "game", model_game_chunks(solution))
        else:
            print("\n" * (not first) + words("board_won", number, solution.winner))
            print(textwrap.fill(reason, 79))
            _print_game(solution, words)
        first = False
        del solution  # Otherwise it would stay in memory while the next board is solved.
    return OK


def _print_game(solution: Solution, words: Words) -> None:
    print(words("model_game"))
    for index, moves in enumerate(model_game_chunks(solution, _CHUNK_TURNS)):
        pairs = enumerate(zip(moves[::2], [*moves[1::2], ""], strict=False), index * _CHUNK_TURNS)
        turns = [f"{turn + 1:>4}. {f'{a} {b}':<4}" for turn, (a, b) in pairs]
        lines = (turns[at : at + _LINE_TURNS] for at in range(0, len(turns), _LINE_TURNS))
        print(localised("\n".join(" ".join(line).rstrip() for line in lines), words))
