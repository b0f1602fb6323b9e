"""gamecore endgame: its subcommands and their flags."""

from gamecore.cli._endgame import annotate, find, play, tables
from gamecore.cli._endgame.files import ExpandWildcards
from gamecore.cli._endgame.probe import add_syzygy
from gamecore.cli._endgame.probe import run as run_probe
from gamecore.cli._endgame.stats import run as run_stats
from gamecore.cli._options import Parser


def configure(parser: Parser) -> None:
    example = 'gamecore endgame probe "8/3k4/8/8/8/4Q3/8/K7 w"'
    parser.set_example(example)

    probe = parser.add_command(
        "probe",
        "give the value and the ranked moves of a position",
        f"{example}\ngamecore endgame probe positions.epd --json",
        run_probe,
    )
    probe.add_input(
        "position",
        nargs="+",
        action=ExpandWildcards,
        metavar="FEN|FILE",
        help="a FEN, files of FEN or EPD lines, or -",
    )
    probe.add_encoding()
    probe.add_svg("the board and its best moves")
    probe.add_output("--pgn", help="write the lines to mate into FILE")

    stats = parser.add_command(
        "stats",
        "chart an ending's positions by depth",
        "gamecore endgame stats KQKR",
        run_stats,
    )
    stats.add_argument("ending", help="a name such as KQKR")
    stats.add_argument(
        "--dtz", action="store_true", help="by distance to zeroing, under the fifty-move rule"
    )
    stats.add_svg("the chart")

    readers = [probe, stats, annotate.add_command(parser), find.add_command(parser)]
    practice = play.add_command(parser)
    for command in (*readers, *tables.add_commands(parser)):
        add_folder(command)
        command.add_json()
    add_folder(practice)
    for command in (*readers, practice):
        add_syzygy(command)


def add_folder(parser: Parser) -> None:
    parser.add_argument(
        "--dir", help="the folder of stored tables (default: GAMECORE_TABLES, or the user's cache)"
    )
