"""Checks a stored table: its checksums, and its values against their children."""

from __future__ import annotations

import random
from collections.abc import Iterator

from gamecore._workers import Workers
from gamecore.endgame._chess.material import BLACK, WHITE, Material, children, with_descendants
from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError, TableFileError
from gamecore.endgame._gct.codec import same_values
from gamecore.endgame._index.score import DRAW_SCORE, PLIES_ALLOWED, VALUES
from gamecore.endgame._store.costs import of_mates, require_memory
from gamecore.endgame._store.formats import GCT, SYZYGY, Format
from gamecore.endgame._store.store import Store
from gamecore.endgame._syzygy.checking import require_checksum, require_entries
from gamecore.endgame._syzygy.files import SyzygyFile
from gamecore.endgame._syzygy.header import DTZ, WDL, file_name
from gamecore.endgame._tablebase import Tablebase
from gamecore.errors import InputError


def check_table(
    folder: str, material: Material, samples: int, whole: bool, threads: int, kind: Format = GCT
) -> None:
    """Raise TableFileError at the first fault.

    The samples use the move generator, which shares nothing with the solver. With `whole`, the
    table is also solved again from its stored children, and every value is compared.
    """
    check = _check_mates if kind is GCT else _check_syzygy
    with Tablebase(folder) as tables:
        check(tables, Store(folder), material, samples, whole, threads)


def _check_mates(
    tables: Tablebase, store: Store, material: Material, samples: int, whole: bool, threads: int
) -> None:
    stored = store.open(material)
    stored.check_blocks()
    for position in _sample(material, samples):
        no_move = VALUES[0 if position.in_check else DRAW_SCORE]
        best = next(iter(tables.move_values(position).values()), no_move)
        value = VALUES[tables._score(position)]
        if value != best:
            raise stored.damaged(f"{position.fen()} is a {value}, but its moves give a {best}")
    if whole:
        require_memory(material, of_mates(material, threads, spare_sides=4).memory)
        solved = store.solve(material, threads, stored.layout)
        with Workers(threads) as workers:
            for side in (WHITE, BLACK):
                both = solved.whole(side), stored.whole(side, threads)
                if not same_values(solved.layout, side, *both, workers):
                    raise stored.damaged("its values do not follow from its children's")


def _check_syzygy(
    tables: Tablebase, store: Store, material: Material, samples: int, whole: bool, threads: int
) -> None:
    # Downloads often have only the results, or keep the two kinds of file apart.
    wdl, dtz = store.open_syzygy(material, WDL), store.open_syzygy(material, DTZ)
    for file in filter(None, (wdl, dtz)):
        require_checksum(file)
    if wdl is None:
        if dtz is None:
            raise store.missing(material, SYZYGY.flags)
        cause = f"its checksum is right, but it is of no use without {file_name(material, WDL)}"
        raise MissingTableError(f"{dtz.path}: {cause}", material.name)
    try:
        for position in _sample(material, samples):
            _check_position(position, tables, wdl, dtz)
    except TableFileError:
        # A probe also reads smaller endings, so the fault may be theirs.
        for smaller in with_descendants(children(material)):
            if file_of_smaller := store.open_syzygy(smaller, WDL):
                require_checksum(file_of_smaller)
        raise
    if whole and material.men <= SYZYGY.most_men:
        require_memory(material, SYZYGY.cost(material, threads).memory)
        require_entries(wdl, dtz, SYZYGY.parts(store, material, threads), threads)


def _check_position(
    position: Position, tables: Tablebase, wdl: SyzygyFile, dtz: SyzygyFile | None
) -> None:
    if dtz is None:
        own, best = _sign(tables.probe_wdl(position)), _outcome_by_moves(position, tables)
        if own != best:
            raise wdl.damaged(f"{position.fen()} has the result {own}, but its moves give {best}")
        return
    own, best = tables.probe_dtz(position), _dtz_by_moves(position, tables)
    # A file may round a distance down by one.
    if abs(own - best) > 1 or _sign(own) != _sign(best):
        raise dtz.damaged(f"{position.fen()} has DTZ {own}, but its moves give {best}")


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _outcome_by_moves(position: Position, tables: Tablebase) -> int:
    replies = map(tables.probe_wdl, position.successors().values())
    return -_sign(min(replies, default=position.in_check))


def _dtz_by_moves(position: Position, tables: Tablebase) -> int:
    options = []
    for after in position.successors().values():
        if after.halfmoves and (after.legal_moves() or not after.in_check):
            reply = tables.probe_dtz(after)
            options.append(-reply - _sign(reply))
        else:
            options.append(
                (1, PLIES_ALLOWED + 1, 0, -PLIES_ALLOWED - 1, -1)[tables.probe_wdl(after) + 2]
            )
    # The shortest win, else a draw, else the longest loss.
    return max(options, key=lambda dtz: (_sign(dtz), -dtz), default=-position.in_check)


def _sample(material: Material, count: int) -> Iterator[Position]:
    rng = random.Random(material.name)
    while count:
        men = dict(zip(rng.sample(range(64), material.men), material.letters, strict=True))
        try:
            position = Position.parse(fen_of(men, rng.random() < 0.5))
        except InputError:
            continue
        count -= 1
        yield position
