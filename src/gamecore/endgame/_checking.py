"""Checks a stored table: its checksums, and its values against their children."""

from __future__ import annotations

import random
from collections.abc import Iterator

from gamecore._workers import Workers
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._chess.position import Position
from gamecore.endgame._index.score import DRAW_SCORE, VALUES
from gamecore.endgame._storage.building import check_memory
from gamecore.endgame._storage.gct.codec import same_values
from gamecore.endgame._storage.store import Store, no_progress
from gamecore.endgame._tablebase import Tablebase
from gamecore.errors import InputError


def check_table(folder: str, material: Material, samples: int, whole: bool, threads: int) -> None:
    """Raises TableFileError at the first fault.

    The samples use the move generator, which shares nothing with the solver. With `whole`, the
    table is also solved again from its stored children, and every value is compared.
    """
    store, tables = Store(folder), Tablebase(folder)
    stored = store.open(material)
    stored.check_blocks()
    for position in _sample(material, samples):
        no_move = VALUES[0 if position.in_check else DRAW_SCORE]
        best = next(iter(tables.move_values(position).values()), no_move)
        value = VALUES[tables._score(position)]
        if value != best:
            raise stored.damaged(f"{position.fen()} is a {value}, but its moves give a {best}")
    if whole:
        check_memory(material, threads, spare_sides=4)
        solved = store.solve(material, threads, no_progress, stored.layout)
        with Workers(threads) as workers:
            for side in (WHITE, BLACK):
                both = solved.whole(side), stored.whole(side, threads)
                if not same_values(solved.layout, side, *both, workers):
                    raise stored.damaged("its values do not follow from its children's")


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
