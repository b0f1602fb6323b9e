"""gamecore uci: the engine, on standard input and output."""

import argparse
import sys
from functools import partial

from gamecore.cli._endgame import add_folder
from gamecore.cli._exit import OK
from gamecore.cli._options import Parser
from gamecore.endgame._internal.probing import Engine
from gamecore.errors import LimitError

_LONGEST_LINE = 1 << 20


def configure(parser: Parser) -> None:
    parser.set_example("printf 'position fen 8/3k4/8/8/8/4Q3/8/K7 w\\ngo\\n' | gamecore uci")
    add_folder(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    engine = Engine(arguments.dir)
    for line in iter(partial(sys.stdin.buffer.readline, _LONGEST_LINE + 1), b""):
        if len(line) > _LONGEST_LINE:
            raise LimitError(f"<stdin>: a line is longer than {_LONGEST_LINE:,} bytes")
        for reply in engine.respond(line.decode("utf-8-sig", "replace")):
            print(reply, flush=True)
        if engine.finished:
            break
    return OK
