"""The options and the reports that the Sah commands and the script share."""

from argparse import SUPPRESS, Namespace
from dataclasses import asdict

from gamecore._writing import write_file
from gamecore.cli._options import Parser
from gamecore.sah import Result
from gamecore.sah._defences import DEFENCES


def add_start(command: Parser, default: str | None) -> None:
    """Add the starting position, which may be given alone or after --position."""
    text = f"the white king, the queen and the black king (default: {default or 'at random'})"
    either = command.add_mutually_exclusive_group()
    either.add_argument("position", nargs="?", default=SUPPRESS, metavar="POSITION", help=text)
    either.add_argument("--position", default=default, help="the same, as the judge takes it")


def add_game_options(command: Parser, picture: str = "the game", seed: int | None = 0) -> None:
    command.add_argument(
        "--defence",
        choices=list(DEFENCES),
        default="longest",
        help="how Black plays (default: longest)",
    )
    command.add_argument(
        "--seed", type=int, default=seed, metavar="N", help="fix random starts and random defence"
    )
    command.add_output("--pgn", help="write each game into FILE")
    command.add_svg(picture)


def print_summary(results: list[Result], as_json: bool) -> None:
    wins = [result for result in results if result.won]
    if as_json:
        # This is imported here because json would slow the start of scripts/sah.py.
        from gamecore.cli._contests import print_long_json

        games = (
            [asdict(result) | {"verdict": str(result.verdict), "moves_used": result.moves_used}]
            for result in results
        )
        print_long_json({"played": len(results), "won": len(wins)}, "games", games)
    elif wins:
        used = sum(result.moves_used for result in wins)
        optimum = sum(result.optimum for result in wins)
        print(f"Won {len(wins)} of {len(results)}. Moves in the wins: {used}; optimum: {optimum}.")
    else:
        print(f"Won 0 of {len(results)}.")


def save(results: list[Result], options: Namespace) -> None:
    """Write the files that were asked for: every game as PGN, and one game as SVG.

    The picture shows the first game that was lost, or the first of all if every one was won.
    """
    if options.pgn is not None:
        write_file(options.pgn, (f"{result.pgn()}\n".encode() for result in results))
    if options.svg is not None:
        write_file(options.svg, min(results, key=lambda result: result.won).svg())
