"""gamecore endgame build, list and verify: the stored tables."""

import argparse
import os
import sys

from gamecore._machine import usable_cores
from gamecore.cli._exit import FAILED, OK, report
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import print_json
from gamecore.endgame import MissingTableError, TableFileError, build
from gamecore.endgame._internal.commands import (
    MOST_MEN,
    Material,
    Store,
    check_table,
    disk_needed,
    memory_needed,
    missing_tables,
    select,
    side_size,
)
from gamecore.errors import InputError

_ENDINGS_HELP = "a name such as KRPKR, or 3, 4 or 5 for every ending of up to that many men"


def add_commands(parser: Parser) -> list[Parser]:
    build = parser.add_command(
        "build",
        "build and store the tables that are missing",
        "gamecore endgame build KRPKR\ngamecore endgame build 5 --dir tables",
        run_build,
    )
    build.add_argument("endings", nargs="+", metavar="ENDING", help=_ENDINGS_HELP)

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
    return [build, listing, verify]


def run_build(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    store = Store(arguments.dir)
    missing = missing_tables(store, select(arguments.endings))
    if missing and not arguments.json:
        memory = max(memory_needed(material, arguments.threads) for material in missing)
        print(
            f"Building {_tables(len(missing))} in {store.folder}: up to "
            f"{_megabytes(disk_needed(missing))} of disk and {_megabytes(memory)} of memory.",
            flush=True,
        )
    sizes = {material.name: side_size(material) for material in missing}
    done = dict.fromkeys(sizes, 0)
    layout = "{desc:6}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=sum(sizes.values()), bar_format=layout, leave=False, disable=None) as bar:

        def advance(name: str, share: float) -> None:
            done[name] = int(share * sizes.get(name, 0))
            bar.set_description_str(name, refresh=False)
            bar.update(sum(done.values()) - bar.n)

        built = build(arguments.endings, arguments.dir, threads=arguments.threads, progress=advance)
    if arguments.json:
        print_json({"dir": store.folder, "built": built})
    else:
        print(
            f"Built {_tables(len(built))}." if built else f"Nothing is missing in {store.folder}."
        )
    return OK


def run_list(arguments: argparse.Namespace) -> int:
    store = Store(arguments.dir)
    sizes, status = {}, OK
    for material in _stored(store):
        try:
            sizes[material.name] = os.path.getsize(store.open(material).path)
        except TableFileError as error:
            report(error)
            status = FAILED
    if arguments.json:
        tables = [{"ending": name, "bytes": size} for name, size in sizes.items()]
        print_json({"dir": store.folder, "tables": tables})
    else:
        for name, size in sizes.items():
            print(f"{name:6}{size:>14,} bytes")
        print(f"{_tables(len(sizes))}, {_megabytes(sum(sizes.values()))}, in {store.folder}")
    return status


def run_verify(arguments: argparse.Namespace) -> int:
    store = Store(arguments.dir)
    materials = select(arguments.endings) or _stored(store)
    if not materials:
        raise InputError(f"{store.folder}: no stored tables")
    status = OK
    for material in materials:
        fault = None
        try:
            check_table(
                store.folder, material, arguments.samples, not arguments.quick, arguments.threads
            )
        except (TableFileError, MissingTableError) as error:
            fault, status = str(error), FAILED
        if arguments.json:
            print_json({"ending": material.name, "ok": fault is None, "error": fault})
        else:
            print(f"{material.name:6}{fault or 'ok'}")
        sys.stdout.flush()
    return status


def _stored(store: Store) -> list[Material]:
    if os.path.isfile(store.folder):
        raise InputError(f"{store.folder}: a file, not a folder of tables")
    return [material for material in select(MOST_MEN) if store.is_stored(material)]


def _tables(count: int) -> str:
    return f"{count} table{'' if count == 1 else 's'}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
