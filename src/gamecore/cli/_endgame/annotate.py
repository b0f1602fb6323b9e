"""gamecore endgame annotate: the mistakes and only moves in a file of games."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from contextlib import ExitStack, closing, redirect_stdout
from typing import IO, TYPE_CHECKING

from gamecore._machine import usable_cores
from gamecore._writing import WholeFile
from gamecore.cli._endgame.tables import run_build
from gamecore.cli._exit import BAD_INPUT, OK, report
from gamecore.cli._options import Parser
from gamecore.endgame import Tablebase
from gamecore.errors import InputError

if TYPE_CHECKING:
    from gamecore.endgame._internal.studying import AnnotatedGame, Mark, Standings


def add_command(parser: Parser) -> Parser:
    annotate = parser.add_command(
        "annotate",
        "mark the moves of games that changed the result, and the only moves",
        "gamecore endgame annotate games.pgn -o out.pgn\n"
        "gamecore endgame annotate games.pgn --build --json",
        run,
    )
    annotate.add_input("games", help="a PGN file, or -")
    annotate.add_output("-o", "--output", help="write the annotated games into FILE")
    annotate.add_argument("--build", action="store_true", help="build the missing tables first")
    annotate.add_argument(
        "--men",
        type=int,
        choices=[5, 6],
        default=5,
        help="list and build missing tables of up to so many men (default: 5; six take hours)",
    )
    return annotate


def run(arguments: argparse.Namespace) -> int:
    from tempfile import TemporaryFile

    from gamecore.endgame._internal.studying import Standings

    notes = sys.stderr if arguments.json else sys.stdout
    if arguments.build:
        _build(arguments, notes)
    # What is missing comes first, but is known only at the end, so the rest waits in a file.
    with TemporaryFile("w+", encoding="utf-8") as lines, closing(Standings()) as standings:
        missing, totals = _annotate(arguments, lines, standings)
        _list_missing(missing, arguments, notes)
        lines.seek(0)
        sys.stdout.writelines(lines)
        if not arguments.json:
            _sum_up(standings, totals)
    return BAD_INPUT if totals["broken"] else OK


def _tables(arguments: argparse.Namespace) -> Tablebase:
    return Tablebase(arguments.dir, keep=True, syzygy=arguments.syzygy)


def _build(arguments: argparse.Namespace, notes: IO[str]) -> None:
    if arguments.games == "-" or (
        os.path.exists(arguments.games) and not os.path.isfile(arguments.games)
    ):
        raise InputError("--build reads the games twice, so they must be in a file")
    with _tables(arguments) as tables:
        missing = Counter(
            name for game in tables.annotate(arguments.games) for name in game.missing
        )
    if wanted := _list_missing(missing, arguments, notes):
        options = {"format": "syzygy", "threads": usable_cores(), "dry_run": False, "json": False}
        with redirect_stdout(notes):
            run_build(argparse.Namespace(endings=wanted, dir=arguments.dir, **options))
    arguments.build = False


def _annotate(
    arguments: argparse.Namespace, lines: IO[str], standings: Standings
) -> tuple[Counter[str], Counter[str]]:
    missing, totals = Counter[str](), Counter[str]()
    with ExitStack() as stack:
        games = stack.enter_context(_tables(arguments)).annotate(arguments.games)
        output = stack.enter_context(WholeFile(arguments.output)) if arguments.output else None
        for game in games:
            if output:
                output.write(game.pgn.encode())
            if game.error:
                report(game.error)
            missing.update(game.missing)
            totals.update(games=1, broken=game.error is not None, judged=any(game.judged))
            if arguments.json:
                lines.write(json.dumps(_fields(game)) + "\n")
            else:
                lines.write(_game_text(game))
                standings.add(game)
    return missing, totals


def _list_missing(
    missing: Counter[str], arguments: argparse.Namespace, notes: IO[str]
) -> list[str]:
    """Returns those that --build makes."""
    wanted = [name for name, _ in missing.most_common() if len(name) <= arguments.men]
    if wanted:
        from gamecore.endgame._internal.commands import FORMATS, Plan, Store, select

        store, kind = Store(arguments.dir), FORMATS["syzygy"]
        materials = select(wanted, kind.most_men)
        plan = Plan(store, materials, kind, usable_cores())
        print(f"{'Missing':8}{'games':>8}{'disk MB':>11}{'memory MB':>11}", file=notes)
        for material in materials:
            cost = kind.cost(material, plan.threads)
            sizes = f"{cost.disk / 1e6:>11,.0f}{cost.memory / 1e6:>11,.0f}"
            print(f"{material.name:8}{missing[material.name]:>8,}{sizes}", file=notes)
        if not arguments.build:
            print(
                f"Those moves are not judged. --build makes {_counted(len(plan.costs), 'table')} "
                f"in {store.folder}: up to {plan.disk / 1e6:,.0f} MB of disk and "
                f"{plan.memory / 1e6:,.0f} MB of memory.\n",
                file=notes,
            )
    larger = Counter(len(name) for name in missing if len(name) > arguments.men)
    if larger and not arguments.build:
        counts = " and ".join(f"{larger[men]:,} of {men} men" for men in sorted(larger))
        remedy = "--men 6 lists those of six, and " if 6 in larger else ""
        print(f"Larger endings without tables: {counts}.", file=notes)
        print(f"{remedy}--syzygy DIR reads downloaded ones.\n", file=notes)
    return wanted


def _game_text(game: AnnotatedGame) -> str:
    from gamecore.endgame._internal.studying import change_text

    if not any(game.judged):
        return ""
    white, black, result = (game.tags.get(name, "?") for name in ("White", "Black", "Result"))
    counts = _counted(len(game.mistakes), "mistake"), _counted(len(game.only_moves), "only move")
    lines = [f"Game {game.number}, {white} - {black}, {result}: {', '.join(counts)}\n"]
    for mark in game.mistakes:
        change = change_text(mark.before, mark.after).lower()
        lines.append(f"  {mark.written(mark.move)} {change}; {mark.written(mark.best)} kept it\n")
    return "".join(lines)


def _sum_up(standings: Standings, totals: Counter[str]) -> None:
    if totals["judged"]:
        print(f"\n{'Player':28} games   moves  mistakes  points lost  only moves")
    for name, games, moves, mistakes, points, found in standings:
        print(f"{name:28}{games:>6,}{moves:>8,}{mistakes:>10,}{points:>13,.1f}{found:>12,}")
    broken = f", {totals['broken']:,} broken" if totals["broken"] else ""
    print(f"\n{_counted(totals['games'], 'game')}, {totals['judged']:,} within the tables{broken}.")


def _fields(game: AnnotatedGame) -> dict[str, object]:
    def marks(found: list[Mark]) -> list[dict[str, str]]:
        return [{**mark._asdict(), "side": "white" if mark.white else "black"} for mark in found]

    return {
        "game": game.number,
        **{name.lower(): game.tags.get(name) for name in ("White", "Black", "Result")},
        "mistakes": marks(game.mistakes),
        "only_moves": marks(game.only_moves),
        "moves_judged": sum(game.judged),
        "missing": game.missing,
        "error": game.error,
    }


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
