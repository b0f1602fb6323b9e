"""gamecore joc11 generate."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from gamecore._teaching.words import position_name
from gamecore._writing import check_files, is_stream, write_file
from gamecore.cli._exit import OK
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.errors import InputError
from gamecore.joc11._contest import STATEMENT_BOARDS, STATEMENT_SIDE
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.generate import generate


def add_generate(parser: Parser) -> None:
    command = parser.add_command(
        "generate",
        "write a test file and its answers",
        "gamecore joc11 generate pools --seed 7 -o 7.in",
        _generate,
    )
    command.add_argument("family", choices=list(FAMILIES))
    for flag, minimum, default, meaning in (
        ("--side", 2, STATEMENT_SIDE, "the side of each board"),
        ("--boards", 1, STATEMENT_BOARDS, "the number of boards"),
        ("--odd", 0, 0, "how many of them have an odd distance"),
    ):
        text = f"{meaning} (default: {default})"
        command.add_argument(
            flag, type=whole_number(minimum), default=default, metavar="N", help=text
        )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    text = "the test file, or - to print it (default: FAMILY.in)"
    command.add_output("-o", "--output", dash=True, help=text)
    command.add_output("--answers", dash=True, help="default: the test file's name with .out")
    command.add_json()


def _generate(options: Namespace) -> int:
    path = f"{options.family}.in" if options.output is None else options.output
    answers_path = options.answers
    to_stream = path == "-" or is_stream(path)
    if answers_path is None and not to_stream:
        answers_path = f"{path.removesuffix('.in')}.out"
    if answers_path == path == "-":
        raise InputError(f"{path}: the boards and the answers need a file each")
    check_files([], [name for name in (path, answers_path) if name not in (None, "-")])
    if options.json and "-" in (path, answers_path):
        raise InputError("--json needs standard output to itself; name a file instead of -")
    boards = generate(options.family, options.side, options.boards, options.odd, options.seed)
    winners: list[str] = []

    def chunks() -> Iterator[bytes]:
        yield b"%d\n" % options.boards
        for rows, winner in boards:
            winners.append(winner)
            yield b"%d\n%s\n" % (options.side, rows)
        # The boards replace the old file only when this generator ends. So if the answers cannot be
        # written, the old boards and the old answers both stay, and still agree.
        if answers_path is not None:
            _save(answers_path, [f"{winner}\n".encode() for winner in winners])

    _save(path, chunks())
    if options.json:
        print_json({"file": path, "answers": answers_path, "winners": winners})
    elif not to_stream and answers_path != "-":
        files = position_name(f"{path}, {answers_path}")
        print(f"{files}: A wins {winners.count('A')}, B wins {winners.count('B')}")
    return OK


def _save(path: str, chunks: Iterable[bytes]) -> None:
    if path == "-":
        for chunk in chunks:
            print(chunk.decode(), end="")
    else:
        write_file(path, chunks)
