"""The flags and files that the graph and heaps commands share."""

import argparse
import sys

from gamecore._teaching.words import LANGUAGES
from gamecore._writing import write_file
from gamecore.cli._options import Parser
from gamecore.errors import InputError
from gamecore.graph import Chart


def add_language(parser: Parser) -> None:
    parser.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="ro gives the lesson's terms: C, P, A1, A2"
    )


def add_chart_files(parser: Parser) -> None:
    parser.add_output("--csv", dash=True, help="write the table of positions into FILE")
    parser.add_svg("the positions", dash=True)


def write_chart_files(chart: Chart, arguments: argparse.Namespace) -> bool:
    """Write --csv and --svg; return whether one of them took standard output, as "-"."""
    if [arguments.csv == "-", arguments.svg == "-", arguments.json].count(True) > 1:
        raise InputError("only one of --csv -, --svg - and --json can have standard output")
    # Both are made first, so that a picture that is refused leaves no file behind.
    files = [(arguments.csv, chart.csv())] if arguments.csv else []
    files += [(arguments.svg, chart.svg())] if arguments.svg else []
    for path, text in files:
        content = text.encode(errors="backslashreplace")
        if path == "-":
            sys.stdout.buffer.write(content)
        else:
            # Without a byte order mark, Excel misreads the accented letters of UTF-8.
            marked = path == arguments.csv and not content.isascii()
            write_file(path, b"\xef\xbb\xbf" + content if marked else content)
    return any(path == "-" for path, _ in files)
