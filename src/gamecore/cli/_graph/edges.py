"""gamecore graph on a file that lists the moves."""

import argparse
from typing import get_args

from gamecore._checks import brief
from gamecore._reading import display_name
from gamecore._teaching.words import words_for
from gamecore.cli._charts import write_chart_files
from gamecore.cli._exit import OK, report
from gamecore.cli._options import Parser
from gamecore.cli._output import print_json, value_fields
from gamecore.errors import InputError
from gamecore.graph import Solution
from gamecore.graph._files.edge_list import RowKind, clean_name, lookalikes, solve_file


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row is a header, where the file does not show it",
    )
    parser.add_argument(
        "--rows",
        choices=get_args(RowKind),
        help="rows of three or more fields are an edge with extra columns, "
        "or a position with a list of next positions",
    )


def run(arguments: argparse.Namespace) -> int:
    solution = solve_file(arguments.file, arguments.misere, arguments.header, arguments.rows)
    if pair := lookalikes(solution):
        names = " and ".join(map(brief, pair))
        report(f"{display_name(arguments.file)}: note: {names} are taken as two positions")
    starts = [clean_name(name).strip() for name in arguments.start or ()]
    for name in starts:
        if name not in solution:
            raise InputError(f"{display_name(arguments.file)}: no position is named {brief(name)}")
    grundy = solution.grundy_values if arguments.grundy else None
    chart = None
    if arguments.svg or arguments.csv or not (starts or arguments.json):
        chart = solution.chart(layout="graph", grundy=grundy is not None, lang=arguments.lang)
        if write_chart_files(chart, arguments):
            return OK
    if arguments.json:
        entries = [_entry(solution, name, arguments.grundy) for name in starts or solution]
        print_json({"positions": entries})
    elif starts:
        print("\n\n".join(_account(solution, name, arguments) for name in starts))
    else:
        print(chart)
    return OK


def _entry(solution: Solution[str], name: str, grundy: bool) -> dict[str, object]:
    entry = {"position": name, **value_fields(solution[name])}
    if grundy:
        entry["grundy"] = solution.grundy(name)
    return entry | {"best_moves": solution.best_moves(name)}


def _account(solution: Solution[str], name: str, arguments: argparse.Namespace) -> str:
    words, value = words_for(arguments.lang), solution[name]
    lines = [words(f"winner_{value.outcome}"), solution.explain(name, lang=arguments.lang)]
    if value.plies:
        lines.append(words("length", value.plies))
    if arguments.grundy:
        lines.append(words("grundy_is", solution.grundy(name)))
    return "\n".join(lines)
