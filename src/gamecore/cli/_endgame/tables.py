"""gamecore endgame build, list and verify: the stored tables."""

import argparse
import os
import sys

from gamecore._machine import usable_cores
from gamecore._progress import listening, terminal_bar
from gamecore._teaching.words import position_name
from gamecore._workers import checked_threads
from gamecore.cli._exit import FAILED, OK, report
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.endgame import MissingTableError, TableFileError, build
from gamecore.endgame._checking import check_table
from gamecore.endgame._chess.material import select
from gamecore.endgame._store.building import Plan
from gamecore.endgame._store.costs import Cost
from gamecore.endgame._store.formats import FORMATS, stored_tables
from gamecore.endgame._store.store import Store
from gamecore.errors import InputError

_ENDINGS_HELP = (
    "a name such as KRPKR, or a number from 3 to 6 for every ending of up to that many men"
)


def configure_build(parser: Parser) -> None:
    parser.set_example(
        "gamecore endgame build KRPKR\ngamecore endgame build 5 --format syzygy --dir tables"
    )
    parser.set_defaults(run=run_build)
    parser.add_argument("endings", nargs="+", metavar="ENDING", help=_ENDINGS_HELP)
    parser.add_argument(
        "--dry-run", action="store_true", help="only show the tables, their memory, disk and time"
    )
    _add_threads(parser)
    _add_format(parser, "gct")


def configure_list(parser: Parser) -> None:
    parser.set_example("gamecore endgame list")
    parser.set_defaults(run=run_list)
    _add_format(parser, "both")


def configure_verify(parser: Parser) -> None:
    parser.set_example("gamecore endgame verify KRPKR")
    parser.set_defaults(run=run_verify)
    parser.add_argument(
        "endings", nargs="*", metavar="ENDING", help=f"{_ENDINGS_HELP} (default: all stored)"
    )
    text = "positions of each table to check move by move (default: 1000)"
    parser.add_argument("--samples", type=whole_number(0), default=1000, metavar="N", help=text)
    parser.add_argument(
        "--quick", action="store_true", help="do not solve each table again to compare every value"
    )
    _add_threads(parser)
    _add_format(parser, "both")


def _add_threads(parser: Parser) -> None:
    cores, text = usable_cores(), "threads to use (default: one for each core)"
    parser.add_argument("--threads", type=whole_number(1), default=cores, metavar="N", help=text)


def _add_format(parser: Parser, default: str) -> None:
    text = f"gct for depth to mate, syzygy for the fifty-move rule (default: {default})"
    parser.add_argument("--format", choices=list(FORMATS), help=text)


def run_build(arguments: argparse.Namespace) -> int:
    store, kind = Store(arguments.dir), FORMATS[arguments.format or "gct"]
    threads = checked_threads(arguments.threads)
    plan = Plan(store, select(arguments.endings, kind.most_men), kind, threads)
    if arguments.dry_run:
        return _show_plan(plan, store.folder, arguments.json)
    if plan.costs and not arguments.json:
        print(f"Building {_summary(plan, store.folder)}.", flush=True)
    work = {material.name: cost.work for material, cost in plan.costs.items()}
    done = dict.fromkeys(work, 0)
    with terminal_bar(None) as bar:

        def advance(name: str, share: float) -> None:
            done[name] = int(share * work.get(name, 0))
            if bar:
                bar(name, sum(done.values()), sum(work.values()))

        built = build(
            arguments.endings, arguments.dir, threads=threads, progress=advance, format=kind.name
        )
    if arguments.json:
        print_json({"dir": store.folder, "built": built})
    else:
        print(f"Built {_tables(len(built))}." if built else _nothing_missing(store.folder))
    return OK


def run_list(arguments: argparse.Namespace) -> int:
    store = Store(arguments.dir)
    tables, size, status = [], 0, OK
    for material, kind in stored_tables(store, arguments.format):
        try:
            kind.check_headers(store, material)
        except TableFileError as error:
            report(error)
            status = FAILED
            continue
        paths = kind.paths(store, material)
        there = list(filter(os.path.exists, paths))
        own = sum(map(os.path.getsize, there))
        tables.append({"ending": material.name, "bytes": own, "format": kind.name})
        size += own
        if not arguments.json:
            suffixes = " ".join(os.path.splitext(path)[1] for path in there if len(paths) > 1)
            print(f"{material.name:7}{own:>13,} bytes {suffixes}".rstrip())
    if arguments.json:
        print_json({"dir": store.folder, "tables": tables})
    else:
        print(f"{_tables(len(tables))}, {_megabytes(size)}, in {position_name(store.folder)}")
    return status


def run_verify(arguments: argparse.Namespace) -> int:
    store = Store(arguments.dir)
    tables = stored_tables(store, arguments.format, arguments.endings)
    if not tables:
        raise InputError(f"{store.folder}: no stored tables")
    status = OK
    for material, kind in tables:
        fault = None
        try:
            with terminal_bar(None) as bar, listening(bar):
                options = arguments.samples, not arguments.quick, arguments.threads, kind
                check_table(store.folder, material, *options)
        except (TableFileError, MissingTableError) as error:
            fault, status = str(error), FAILED
        if arguments.json:
            result = {"ok": fault is None, "error": fault, "format": kind.name}
            print_json({"ending": material.name, **result})
        else:
            verdict = position_name(fault or "ok")
            print(f"{material.name:5} {verdict}{f' ({kind.name})' if kind.flags else ''}")
        sys.stdout.flush()
    return status


def _show_plan(plan: Plan, folder: str, as_json: bool) -> int:
    seconds = plan.seconds() if plan.costs else {}
    if as_json:
        tables = [
            {"ending": material.name, **_cost_fields(cost, seconds[material])}
            for material, cost in plan.costs.items()
        ]
        print_json({"dir": folder, "tables": tables, **_cost_fields(plan, sum(seconds.values()))})
    elif plan.costs:
        print(f"{'ending':7}{'memory':>13}{'disk':>13}{'time':>11}")
        for material, cost in plan.costs.items():
            sizes = f"{_megabytes(cost.memory):>13}{_megabytes(cost.disk):>13}"
            print(f"{material.name:7}{sizes}{_duration(seconds[material]):>11}")
        print(f"Would build {_summary(plan, folder)}, in about {_duration(sum(seconds.values()))}.")
    else:
        print(_nothing_missing(folder))
    return OK


def _cost_fields(cost: Cost | Plan, seconds: float) -> dict[str, object]:
    sizes = {f"{name}_bytes": getattr(cost, name) for name in ("memory", "disk", "scratch")}
    return {**sizes, "seconds": round(seconds, 2)}


def _nothing_missing(folder: str) -> str:
    return f"Nothing is missing in {position_name(folder)}."


def _summary(plan: Plan, folder: str) -> str:
    folder = position_name(folder)
    scratch = f", {_megabytes(plan.scratch)} more for scratch files," if plan.scratch else ""
    return (
        f"{_tables(len(plan.costs))} in {folder}: up to {_megabytes(plan.disk)} of disk{scratch} "
        f"and {_megabytes(plan.memory)} of memory"
    )


def _duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.1f} s"


def _tables(count: int) -> str:
    return f"{count} table{'' if count == 1 else 's'}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
