"""gamecore joc11: solve, explain, play and generate."""

import os
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator

from gamecore._reading import display_name
from gamecore._writing import refuse_to_overwrite, write_file
from gamecore.cli._exit import OK, report
from gamecore.cli._joc11.play import play
from gamecore.cli._joc11_solve import CONTEST_INPUT, answer
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.errors import InputError
from gamecore.joc11 import Solution, solve
from gamecore.joc11._contest import STATEMENT_BOARDS, STATEMENT_SIDE, read_file
from gamecore.joc11._classroom.families import FAMILIES
from gamecore.joc11._classroom.generate import generate
from gamecore.joc11._search import decide

_PLAY_SIDE = 9


def configure(parser: Parser) -> None:
    parser.set_example("gamecore joc11 solve examples/joc11.in")

    command = parser.add_command(
        "solve",
        "say who wins each board of a contest file",
        "gamecore joc11 solve examples/joc11.in\ngamecore joc11 solve --strict 7.in -o 7.out",
        lambda options: answer(options.file, options.output, options.strict, options.json),
    )
    _add_file(command, "without it, joc11.in is answered into joc11.out")
    command.add_argument("-o", "--output", metavar="FILE", help="write the answers into FILE")
    command.add_argument("--strict", action="store_true", help="hold the file to the statement")
    command.add_json()

    command = parser.add_command(
        "explain",
        "give the reason for each answer, and a model game",
        "gamecore joc11 explain examples/joc11.in --svg board.svg",
        _explain,
    )
    _add_file(command, "default: joc11.in", CONTEST_INPUT)
    command.add_argument("--board", type=whole_number(1), metavar="K", help="only the K-th board")
    command.add_svg("the board, its shortest paths and the game")
    command.add_json()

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

    command = parser.add_command(
        "generate",
        "write a test file and its answers",
        "gamecore joc11 generate pools --seed 7 -o 7.in",
        _generate,
    )
    command.add_argument("family", choices=list(FAMILIES))
    for flag, least, default, meaning in (
        ("--side", 2, STATEMENT_SIDE, "the side of each board"),
        ("--boards", 1, STATEMENT_BOARDS, "the number of boards"),
        ("--odd", 0, 0, "how many of them have an odd distance"),
    ):
        text = f"{meaning} (default: {default})"
        command.add_argument(
            flag, type=whole_number(least), default=default, metavar="N", help=text
        )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    command.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="the test file, or - to print it (default: FAMILY.in)",
    )
    command.add_argument(
        "--answers", metavar="FILE", help="default: the test file's name with .out"
    )
    command.add_json()


def _add_file(command: Parser, remark: str, default: str | None = None) -> None:
    text = f"the boards, or - for standard input; {remark}"
    command.add_argument("file", nargs="?", default=default, metavar="FILE", help=text)


def _solutions(path: str, only: int | None) -> Iterator[tuple[int, Solution]]:
    boards = list(read_file(path))
    if only is not None and only > len(boards):
        raise InputError(f"{display_name(path)}: no board {only}; the last is {len(boards)}")
    chosen = [(number, board) for number, board in enumerate(boards, 1) if only in (None, number)]
    # A later board without a path must be refused before anything is written.
    for _, board in chosen[1:]:
        decide(board.copy())
    for number, board in chosen:
        yield number, Solution(board)


def _explain(options: Namespace) -> int:
    if options.svg is not None:
        refuse_to_overwrite(options.file, options.svg)
    for index, (number, solution) in enumerate(_solutions(options.file, options.board)):
        if options.svg is not None and index == 0:
            write_file(options.svg, solution.svg())
        if options.svg is not None and index == 1:
            report(f"{options.svg} shows board 1; choose another with --board")
        game = solution.model_game()
        if options.json:
            facts = {name: getattr(solution, name) for name in ("winner", "distance", "reason")}
            print_json({"board": number, **facts, "game": game})
            continue
        if index:
            print()
        print(f"Board {number}: {solution.winner} wins.")
        print(textwrap.fill(solution.reason, 79))
        print("A model game, with A's move first in each turn; two letters are a jump:")
        turns = [
            f"{turn // 2 + 1:>4}. {' '.join(game[turn : turn + 2]):<4}"
            for turn in range(0, len(game), 2)
        ]
        for first in range(0, len(turns), 6):
            print(" ".join(turns[first : first + 6]).rstrip())
    return OK


def _play(options: Namespace) -> int:
    if options.file == "-":
        raise InputError("play reads your moves from standard input, so give the board in a file")
    if options.file is None:
        seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
        solution = solve(next(generate("random", _PLAY_SIDE, 1, 0, seed))[0])
    else:
        _, solution = next(_solutions(options.file, options.board))
    play(solution, options.player or solution.winner)
    return OK


def _generate(options: Namespace) -> int:
    path = f"{options.family}.in" if options.output is None else options.output
    answers_path = options.answers
    to_stream = path == "-" or (os.path.exists(path) and not os.path.isfile(path))
    if answers_path is None and not to_stream:
        answers_path = f"{path.removesuffix('.in')}.out"
    if answers_path is not None and os.path.realpath(answers_path) == os.path.realpath(path):
        raise InputError(f"{path}: the boards and the answers need a file each")
    if options.json and "-" in (path, answers_path):
        raise InputError("--json needs standard output to itself; name a file instead of -")
    boards = generate(options.family, options.side, options.boards, options.odd, options.seed)
    winners: list[str] = []

    def chunks() -> Iterator[bytes]:
        yield b"%d\n" % options.boards
        for rows, winner in boards:
            winners.append(winner)
            yield b"%d\n%s\n" % (options.side, rows)
        # Before the boards replace the old ones, so that a failure leaves a pair that agrees.
        if answers_path is not None:
            _save(answers_path, [f"{winner}\n".encode() for winner in winners])

    _save(path, chunks())
    if options.json:
        print_json({"file": path, "answers": answers_path, "winners": winners})
    elif not to_stream and answers_path != "-":
        print(f"{path}, {answers_path}: A wins {winners.count('A')}, B wins {winners.count('B')}")
    return OK


def _save(path: str, chunks: Iterable[bytes]) -> None:
    if path == "-":
        for chunk in chunks:
            print(chunk.decode(), end="")
    else:
        write_file(path, chunks)
