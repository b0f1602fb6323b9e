"""gamecore endgame probe: one position in full, or a line for each position of a file."""

import argparse
import os
import re
from itertools import chain, islice

from gamecore._reading import display_name
from gamecore._writing import write_file
from gamecore.cli._exit import BAD_INPUT, OK, report
from gamecore.cli._output import print_json, value_fields
from gamecore.endgame import Tablebase
from gamecore.endgame._internal import Position, board_svg, diagram, moves_to_mate
from gamecore.endgame._internal.probing import (
    Analysis,
    distance_text,
    numbered,
    read_positions,
    san,
    san_line,
    tidy,
)
from gamecore.errors import InputError

# Two ranks are enough to tell a FEN, even a broken one, from a mistyped file name.
_LIKE_FEN = re.compile(
    r"[\dKQRBNPkqrbnp]+/[\dKQRBNPkqrbnp]+(?![\w-]*\.)|\S*(?:/\S*){7}|\S+ [wb](?:\s|$)"
)


def run(arguments: argparse.Namespace) -> int:
    tables = Tablebase(arguments.dir, keep=True)
    source = " ".join(arguments.position)
    if os.path.exists(source) or not _LIKE_FEN.match(tidy(source)):
        return _probe_file(source, tables, arguments)
    analysis = Analysis.of(Position.parse(tidy(source)), tables)
    if arguments.json:
        print_json(_fields(analysis))
    else:
        print(_full_text(analysis))
    _write_files([analysis], tables, arguments)
    return OK


def _probe_file(path: str, tables: Tablebase, arguments: argparse.Namespace) -> int:
    lines = read_positions(path)
    first_lines = list(islice(lines, 2))
    if not first_lines:
        raise InputError(f"{display_name(path)}: no positions")
    if arguments.svg and len(first_lines) > 1:
        raise InputError(f"{display_name(path)}: --svg draws one position, and this has more")
    status = OK
    kept = []
    for number, text in chain(first_lines, lines):
        try:
            analysis = Analysis.of(Position.parse(text), tables)
        except InputError as error:
            status = BAD_INPUT
            report(f"{display_name(path)}:{number}: {error}")
            if arguments.json:
                print_json({"line_number": number, "error": str(error)})
            continue
        if arguments.json:
            print_json({"line_number": number, **_fields(analysis)})
        else:
            print(_one_line(analysis))
        if arguments.pgn or arguments.svg:
            kept.append(analysis)
    if kept:
        _write_files(kept, tables, arguments)
    return status


def _write_files(
    analyses: list[Analysis], tables: Tablebase, arguments: argparse.Namespace
) -> None:
    if arguments.pgn:
        write_file(arguments.pgn, "\n".join(tables.mating_pgn(one.position) for one in analyses))
    if arguments.svg:
        (analysis,) = analyses
        write_file(
            arguments.svg, board_svg(analysis.position, analysis.best_moves, analysis.verdict)
        )


def _full_text(analysis: Analysis) -> str:
    position = analysis.position
    side = "White" if position.white_to_move else "Black"
    lines = [diagram(position), "", f"{side} to move. {analysis.verdict}."]
    if analysis.warning:
        lines.append(f"Warning: {analysis.warning}.")
    if analysis.line:
        lines.append(numbered(position, san_line(position, analysis.line)))
    if analysis.moves:
        lines.append("")
    for move, value in analysis.moves.items():
        distance = "" if value.plies is None else f" in {distance_text(value)}"
        lines.append(f"{san(position, move):8}{move:7}{value.outcome}{distance}")
    return "\n".join(lines)


def _one_line(analysis: Analysis) -> str:
    best = " ".join(san(analysis.position, move) for move in analysis.best_moves)
    warning = [f"warning: {analysis.warning}"] if analysis.warning else []
    return "\t".join([analysis.position.fen(), analysis.verdict, best, *warning])


def _fields(analysis: Analysis) -> dict[str, object]:
    position = analysis.position
    return {
        "fen": position.fen(),
        **value_fields(analysis.value),
        "mate_in": None if analysis.value.plies is None else moves_to_mate(analysis.value),
        "best_moves": analysis.best_moves,
        "moves": [
            {"uci": move, "san": san(position, move), **value_fields(value)}
            for move, value in analysis.moves.items()
        ],
        "mating_line": san_line(position, analysis.line),
        "warning": analysis.warning,
    }
