"""gamecore endgame: its subcommands and their flags."""

from gamecore._machine import usable_cores
from gamecore.cli._endgame import tables
from gamecore.cli._endgame.probe import run as run_probe
from gamecore.cli._endgame.stats import run as run_stats
from gamecore.cli._options import Parser, whole_number

_ENDINGS_HELP = "a name such as KRPKR, or 3, 4 or 5 for every ending of up to that many men"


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
        "position", nargs="+", metavar="FEN|FILE", help="a FEN, a file of FEN or EPD lines, or -"
    )
    probe.add_svg("the board and its best moves")
    probe.add_output("--pgn", help="write the lines to mate into FILE")

    stats = parser.add_command(
        "stats",
        "chart an ending's positions by depth",
        "gamecore endgame stats KQKR",
        run_stats,
    )
    stats.add_argument("ending", help="a name such as KQKR")
    stats.add_svg("the chart")

    build = parser.add_command(
        "build",
        "build and store the tables that are missing",
        "gamecore endgame build KRPKR\ngamecore endgame build 5 --dir tables",
        tables.run_build,
    )
    build.add_argument("endings", nargs="+", metavar="ENDING", help=_ENDINGS_HELP)

    listing = parser.add_command(
        "list", "show the stored tables", "gamecore endgame list", tables.run_list
    )

    verify = parser.add_command(
        "verify",
        "check the checksums of stored tables, and their values against their children",
        "gamecore endgame verify KRPKR",
        tables.run_verify,
    )
    verify.add_argument(
        "endings", nargs="*", metavar="ENDING", help=f"{_ENDINGS_HELP} (default: all stored)"
    )
    verify.add_argument(
        "--samples",
        type=whole_number(0),
        default=1000,
        metavar="N",
        help="positions of each table to check move by move (default: 1000)",
    )
    verify.add_argument(
        "--quick", action="store_true", help="do not solve each table again to compare every value"
    )

    for command in (build, verify):
        command.add_argument(
            "--threads",
            type=whole_number(1),
            default=usable_cores(),
            metavar="N",
            help="threads to use (default: one for each core)",
        )
    for command in (probe, stats, build, listing, verify):
        add_folder(command)
        command.add_json()


def add_folder(parser: Parser) -> None:
    parser.add_argument(
        "--dir", help="the folder of stored tables (default: GAMECORE_TABLES, or the user's cache)"
    )
