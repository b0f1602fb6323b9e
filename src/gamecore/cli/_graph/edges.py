"""gamecore graph on a file that lists the moves."""

import argparse

from gamecore._checks import brief
from gamecore._reading import display_name
from gamecore._teaching.words import words_for
from gamecore.cli._charts import write_chart_files
from gamecore.cli._exit import OK, report
from gamecore.cli._graph.typed import matches
from gamecore.cli._options import Parser
from gamecore.cli._output import print_json, value_fields
from gamecore.errors import InputError
from gamecore.graph import Solution
from gamecore.graph import _formats as files


def add_options(parser: Parser) -> None:
    group = parser.add_argument_group("a file of moves, where it does not speak for itself")
    group.add_argument(
        "--format", choices=files.FORMATS, metavar="NAME", help=", ".join(files.FORMATS)
    )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row is a header",
    )
    group.add_argument(
        "--rows",
        choices=files.ROW_KINDS,
        help="rows of three or more fields are an edge with extra columns, "
        "or a position with a list of next positions",
    )
    group.add_argument(
        "--comments",
        action=argparse.BooleanOptionalAction,
        help="whether #, %% and // start comments",
    )
    group.add_argument(
        "--literal",
        action="store_true",
        help="take each name as written, even 'NA', 'b (take 1)' or one with spaces round it",
    )


def run(arguments: argparse.Namespace) -> int:
    options = files.Options(
        arguments.format,
        arguments.header,
        arguments.rows,
        arguments.comments,
        arguments.literal,
        arguments.encoding,
    )
    solution, notes = files.solve_file(arguments.file, arguments.misere, options)
    for note in notes:
        report(note)
    starts = [_position(text, solution, arguments.file) for text in arguments.start or ()]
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
        print("\n\n".join(_explanation(solution, name, arguments) for name in starts))
    else:
        print(chart)
    return OK


def _position(text: str, solution: Solution[str], path: str) -> str:
    name = text if text in solution else files.visible(text).strip()
    found = [name] if name in solution else matches(name, zip(solution, solution, strict=True))
    if len(found) != 1:
        doubt = f"; it may be {brief(found[0])} or {brief(found[1])}" if found else ""
        raise InputError(f"{display_name(path)}: no position is named {brief(name)}{doubt}")
    return found[0]


def _entry(solution: Solution[str], name: str, grundy: bool) -> dict[str, object]:
    entry = {"position": name, **value_fields(solution[name])}
    if grundy:
        entry["grundy"] = solution.grundy(name)
    return entry | {"best_moves": solution.best_moves(name)}


def _explanation(solution: Solution[str], name: str, arguments: argparse.Namespace) -> str:
    words, value = words_for(arguments.lang), solution[name]
    lines = [words(f"winner_{value.outcome}"), solution.explain(name, lang=arguments.lang)]
    if value.plies:
        lines.append(words("length", value.plies))
    if arguments.grundy:
        lines.append(words("grundy_is", solution.grundy(name)))
    return "\n".join(lines)
