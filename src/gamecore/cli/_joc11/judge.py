"""gamecore joc11 judge."""

import textwrap
from argparse import Namespace
from contextlib import ExitStack

from gamecore._writing import write_file
from gamecore.cli._contests import add_program, print_output
from gamecore.cli._exit import FAILED, OK
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.joc11 import solve
from gamecore.joc11._contest import CONTEST_INPUT
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.judge import (
    FIXED_FILES,
    MIN_KILOBYTES,
    SIDES,
    STATEMENT_KILOBYTES,
    STATEMENT_SECONDS,
    BatchJudge,
    BatchResult,
    contest_tests,
)

_SHRINK_SECONDS = 10
_MAX_SHOWN_SIDE = 40
_ROW = "{:>6}  {:<10}  {:>4}  {:<12}  {:>7}  {:>9}  {}"


def add_judge(parser: Parser) -> None:
    command = parser.add_command(
        "judge",
        "run a program on test files from every family (this is no sandbox)",
        "gamecore joc11 judge -- ./program\n"
        "gamecore joc11 judge --side 40 --save small.in -- python program.py",
        _judge,
    )
    add_program(command, STATEMENT_SECONDS, "processor time for each file")
    command.add_argument(
        "--memory-limit",
        type=whole_number(MIN_KILOBYTES),
        default=STATEMENT_KILOBYTES,
        metavar="KB",
        help=f"the memory that it may touch (default: {STATEMENT_KILOBYTES})",
    )
    command.add_argument(
        "--family",
        nargs="+",
        action="extend",
        default=[],
        choices=[*FIXED_FILES, *FAMILIES],
        metavar="NAME",
        help=f"only these, of {', '.join([*FIXED_FILES, *FAMILIES])}",
    )
    command.add_argument(
        "--side",
        nargs="+",
        action="extend",
        default=[],
        type=whole_number(2),
        metavar="N",
        help=f"the sides of the boards (default: {' '.join(map(str, SIDES))})",
    )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    command.add_argument(
        "--shrink",
        type=whole_number(0),
        default=_SHRINK_SECONDS,
        metavar="SECONDS",
        help=f"the longest search for a small failing file (default: {_SHRINK_SECONDS})",
    )
    command.add_output("--save", help="write that small file into FILE")
    command.add_svg("its board")
    command.add_json()


def _judge(options: Namespace) -> int:
    rows: list[dict[str, object]] = []
    failure = None
    with ExitStack() as cleanup:
        judge = BatchJudge(options.program, options.time_limit, options.memory_limit, cleanup)
        for number, test in enumerate(contest_tests(options.family, options.side, options.seed), 1):
            run = judge.run(test)
            rows.append(_fields(number, run))
            if not options.json:
                _print_row(number, run)
            if not run.passed and (failure is None or run.rank < failure[1].rank):
                failure = number, run
        if failure is not None:
            failure = failure[0], judge.smallest(failure[1], options.shrink)
    passed = sum(row["verdict"] == "accepted" for row in rows)
    if options.json:
        smallest = failure and _fields(*failure) | _case(failure[1])
        print_json({"run": len(rows), "passed": passed, "tests": rows, "smallest": smallest})
    else:
        if failure is not None:
            _print_case(*failure)
        print(f"\nPassed {passed} of {len(rows)}.")
    if failure is None:
        return OK
    run = failure[1]
    if options.save is not None:
        write_file(options.save, run.test.text())
    if options.svg is not None:
        write_file(options.svg, solve(run.test.boards[(run.board or 1) - 1]).svg())
    return FAILED


def _fields(number: int, run: BatchResult) -> dict[str, object]:
    fields = vars(run).copy()
    test = fields.pop("test")
    return {"test": number, "family": test.family, "side": test.side} | fields


def _case(run: BatchResult) -> dict[str, object]:
    solutions = map(solve, run.test.boards)
    answers = [{"winner": solution.winner, "reason": solution.reason} for solution in solutions]
    return {"input": run.test.text().decode(), "answers": answers}


def _print_row(number: int, run: BatchResult) -> None:
    # The heading waits for the first result, so a program that cannot start gets only its error.
    if number == 1:
        print(_ROW.format("test", "family", "side", "verdict", "seconds", "kilobytes", "").rstrip())
    memory = f"{run.kilobytes:,}" if run.kilobytes else f"<{MIN_KILOBYTES:,}"
    cells = number, run.test.family, run.test.side, run.verdict, f"{run.seconds:.3f}", memory
    print(_ROW.format(*cells, "" if run.passed else run.reason).rstrip(), flush=True)


def _print_case(number: int, run: BatchResult) -> None:
    print(f"\nTest {number}, shrunk: {run.verdict}: {run.reason}.")
    if run.test.side <= _MAX_SHOWN_SIDE:
        print(f"{CONTEST_INPUT}:\n{run.test.text().decode()}", end="")
    else:
        print(f"Its side is still {run.test.side}; --save FILE writes it.")
    if run.board is not None:
        print(textwrap.fill(solve(run.test.boards[run.board - 1]).reason, 79))
    print_output(run.output)
