"""gamecore endgame probe: one position in full, or a line for each position of a file."""

import argparse
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gamecore._reading import display_name
from gamecore._writing import write_file
from gamecore.cli._endgame import EXAMPLE, open_tables
from gamecore.cli._endgame.files import ExpandWildcards
from gamecore.cli._exit import BAD_INPUT, OK, report
from gamecore.cli._options import Parser
from gamecore.cli._output import print_json
from gamecore.endgame import Tablebase
from gamecore.endgame._apps.analysis import Analysis, Evaluation
from gamecore.endgame._chess.notation import moves_to_mate, numbered, san, san_line
from gamecore.endgame._chess.position_file import Entry, read_positions, tidy
from gamecore.endgame._draw.picture import board_svg, diagram
from gamecore.errors import InputError

# Two ranks are enough to tell a FEN, even a broken one, from a mistyped file name.
_LIKE_FEN = re.compile(
    r"[\dKQRBNPkqrbnp]+/[\dKQRBNPkqrbnp]+(?![\w-]*\.)|\S*(?:/\S*){7}|\S+ [wb](?:\s|$)"
)


def configure_probe(parser: Parser) -> None:
    parser.set_example(f"{EXAMPLE}\ngamecore endgame probe positions.epd --json")
    parser.set_defaults(run=run)
    parser.add_input(
        "position",
        nargs="+",
        action=ExpandWildcards,
        metavar="FEN|FILE",
        help="a FEN, files of FEN or EPD lines, or -",
    )
    parser.add_encoding()
    parser.add_svg("the board and its best moves")
    parser.add_output("--pgn", help="write the lines to mate into FILE")


def run(arguments: argparse.Namespace) -> int:
    tables = open_tables(arguments)
    source = " ".join(arguments.position)
    # A FEN, or a name with spaces, comes as several words if it was typed without quotes.
    if not os.path.exists(source) and os.path.isfile(arguments.position[0]):
        return _probe_files(arguments.position, tables, arguments)
    if os.path.exists(source) or not _LIKE_FEN.match(tidy(source)):
        return _probe_files([source], tables, arguments)
    entry = Entry(1, tidy(source))
    analysis = Analysis(entry.position(), tables._prober)
    if arguments.json:
        print_json({**_name(entry), **_fields(analysis)})
    else:
        print(_full_text(analysis))
    _write_files([entry.text], analysis, tables, arguments)
    return OK


def _entries(paths: list[str], encoding: str | None) -> Iterator[tuple[str, Entry]]:
    """Yield each position, with the name of its file."""
    for path in paths:
        entry = None
        for entry in read_positions(path, encoding):
            yield display_name(path), entry
        if entry is None:
            raise InputError(f"{display_name(path)}: no positions")


def _probe_files(paths: list[str], tables: Tablebase, arguments: argparse.Namespace) -> int:
    entries = _entries(paths, arguments.encoding)
    first_entries = list(islice(entries, 2))
    if arguments.svg and len(first_entries) > 1:
        raise InputError(f"{first_entries[1][0]}: --svg draws one position, and this has more")
    status, analysis = OK, None
    answered = io.BytesIO()  # far smaller than a list
    for name, entry in chain(first_entries, entries):
        place = {"file": name, "line_number": entry.line_number, **_name(entry)}
        try:
            analysis = Analysis(entry.position(), tables._prober)
            answer = {**place, **_fields(analysis)} if arguments.json else _one_line(analysis)
        except InputError as error:
            status = BAD_INPUT
            report(f"{name}:{entry.line_number}: {error}")
            if arguments.json:
                print_json({**place, "error": str(error)})
            continue
        (print_json if arguments.json else print)(answer)
        if arguments.pgn:
            answered.write(f"{analysis.position.fen()}\n".encode())
    if analysis:
        answered.seek(0)
        _write_files(map(bytes.decode, answered), analysis, tables, arguments)
    return status


def _write_files(
    fens: Iterable[str], last: Analysis, tables: Tablebase, arguments: argparse.Namespace
) -> None:
    if arguments.svg:
        write_file(arguments.svg, board_svg(last.position, last.best_moves, last.verdict))
    if arguments.pgn:
        games = enumerate(map(tables.mating_pgn, fens))
        write_file(arguments.pgn, (("\n" * bool(at) + game).encode() for at, game in games))


def _full_text(analysis: Analysis) -> str:
    position, evaluation = analysis.position, analysis.evaluation
    side = "White" if position.white_to_move else "Black"
    lines = [diagram(position), "", f"{side} to move. {analysis.verdict}."]
    if analysis.dtz and analysis.moves:
        counts = f"DTZ {analysis.dtz}, halfmove clock {position.halfmoves}"
        lines.append(f"Under the fifty-move rule: {evaluation.category} for {side} ({counts}).")
    if analysis.warning:
        lines.append(f"Warning: {analysis.warning}.")
    if analysis.line:
        label = "" if analysis.line_stands else "Without the rule: "
        lines.append(label + numbered(position, san_line(position, analysis.line)))
    if analysis.moves:
        lines.append("")
    for move in analysis.ranked:
        dtz = evaluation.value is None and analysis.move_dtz.get(move)
        text = analysis.moves[move].text + (f" (DTZ {dtz})" if dtz else "")
        lines.append(f"{san(position, move):8}{move:7}{text}")
    return "\n".join(lines)


def _one_line(analysis: Analysis) -> str:
    best = " ".join(san(analysis.position, move) for move in analysis.best_moves)
    warning = [f"warning: {analysis.warning}"] if analysis.warning else []
    return "\t".join([analysis.position.fen(), analysis.verdict, best, *warning])


def _name(entry: Entry) -> dict[str, object]:
    return {} if entry.id is None else {"id": entry.id}


def _fields(analysis: Analysis) -> dict[str, object]:
    position, value = analysis.position, analysis.evaluation.value
    return {
        "fen": position.fen(),
        **_without_rule(analysis.evaluation),
        "mate_in": None if value is None or value.plies is None else moves_to_mate(value),
        "best_moves": analysis.fastest_moves,
        "fifty_move": {
            **_under_rule(analysis.evaluation, analysis.dtz),
            "best_moves": analysis.keeping_moves,
        },
        "moves": [
            {
                "uci": move,
                "san": san(position, move),
                **_without_rule(evaluation),
                "fifty_move": _under_rule(evaluation, analysis.move_dtz.get(move)),
            }
            for move, evaluation in analysis.moves.items()
        ],
        "mating_line": san_line(position, analysis.line),
        "warning": analysis.warning,
    }


def _without_rule(evaluation: Evaluation) -> dict[str, object]:
    plies = None if evaluation.value is None else evaluation.value.plies
    return {"outcome": str(evaluation.outcome), "plies": plies}


def _under_rule(evaluation: Evaluation, dtz: int | None) -> dict[str, object]:
    outcome = evaluation.ruled and str(evaluation.ruled)
    return {"outcome": outcome, "category": evaluation.category, "dtz": dtz}
