"""gamecore endgame build, list and verify: their flags."""

import argparse
from functools import partial

from gamecore._machine import usable_cores
from gamecore.cli._options import Parser, whole_number


def _run(name: str, arguments: argparse.Namespace) -> int:
    # Every endgame command loads this module. The writers and executors, loaded here at the top,
    # would make a probe take half as long again.
    from gamecore.cli._endgame import stored

    status: int = getattr(stored, f"run_{name}")(arguments)
    return status


run_build, run_list, run_verify = (partial(_run, name) for name in ("build", "list", "verify"))
_ENDINGS_HELP = (
    "a name such as KRPKR, or a number from 3 to 6 for every ending of up to that many men"
)


def add_commands(parser: Parser) -> list[Parser]:
    build = parser.add_command(
        "build",
        "build and store the tables that are missing",
        "gamecore endgame build KRPKR\ngamecore endgame build 5 --format syzygy --dir tables",
        run_build,
    )
    build.add_argument("endings", nargs="+", metavar="ENDING", help=_ENDINGS_HELP)
    build.add_argument(
        "--dry-run", action="store_true", help="only show the tables, their memory, disk and time"
    )

    listing = parser.add_command(
        "list", "show the stored tables", "gamecore endgame list", run_list
    )

    verify = parser.add_command(
        "verify",
        "check the checksums of stored tables, and their values against their children",
        "gamecore endgame verify KRPKR",
        run_verify,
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
    for command, default in (build, "gct"), (listing, "both"), (verify, "both"):
        command.add_argument(
            "--format",
            choices=["gct", "syzygy"],
            help=f"gct for depth to mate, syzygy for the fifty-move rule (default: {default})",
        )
    return [build, listing, verify]
