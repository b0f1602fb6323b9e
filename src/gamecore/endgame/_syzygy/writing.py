"""Writes the two Syzygy files of an ending.

Each subtable is compressed as soon as its scores are solved, and its blocks wait in a spool. A file
begins with the descriptors of all its subtables, so it is put together only at the end. header.py
describes the file, and the package `bulk` does the compression.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from typing import IO

from gamecore._progress import Meter
from gamecore._workers import Workers
from gamecore._writing import WholeFile
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._index.memory import allocate
from gamecore.endgame._solve.zeroing_scores import ZeroingScores
from gamecore.endgame._syzygy import header
from gamecore.endgame._syzygy.bulk import entries
from gamecore.endgame._syzygy.bulk.arrays import ScoreArray, fastest_man
from gamecore.endgame._syzygy.bulk.checksum import checksum
from gamecore.endgame._syzygy.bulk.coding import Metadata, compress, spool
from gamecore.endgame._syzygy.bulk.entries import CURSED_ENTRIES, Encoding
from gamecore.endgame._syzygy.bulk.learning import EntrySource
from gamecore.endgame._syzygy.bulk.orders import Order, orders_of, search
from gamecore.endgame._syzygy.header import DTZ, WDL
from gamecore.errors import InputError

_COPIED_AT_ONCE = 1 << 24
# The DTZ maps are chosen from about this many runs. A prime number of them does not fall in step
# with the digits of the index.
_SAMPLE_RUNS = 521
# Distances of up to 100 are always stored in plies, so that none of them is rounded.
_IN_PLIES = header.WINS_IN_PLIES | header.LOSSES_IN_PLIES


def write_ending(
    folder: str, material: Material, parts: Iterable[ZeroingScores], threads: int = 1
) -> None:
    """Write an ending's .rtbw and .rtbz files into `folder`.

    `parts` yields the solved ending whole, or its four sections in turn. Progress is reported
    under the name "writing".
    """
    with Workers(threads) as workers, spool(folder) as wdl, spool(folder) as dtz:
        writer = _Writer(folder, material, {WDL: wdl, DTZ: dtz}, workers)
        for part in parts:
            try:
                writer.add(part)
            except OSError as error:
                raise InputError(f"{folder}: cannot write: {error.strerror}") from error
            # Free this part's memory before the next one is solved.
            del part
        # The WDL file comes last, so whoever finds it can count on the DTZ file too.
        for suffix in DTZ, WDL:
            writer.write(suffix)


def sections_of(part: ZeroingScores) -> range:
    """Return the sections of the file that a solved part covers."""
    if part.layout.section:
        return range(part.layout.section[1], part.layout.section[1] + 1)
    return range(4 if "P" in part.material.name else 1)


class _Writer:
    """Collects the compressed subtables of an ending's two files, and then writes the files."""

    def __init__(
        self, folder: str, material: Material, spools: dict[str, IO[bytes]], workers: Workers
    ) -> None:
        self.folder, self.material, self.spools = folder, material, spools
        self.workers, self.meter = workers, Meter("writing", 1)
        self.sides = [WHITE] if material.white == material.black else [WHITE, BLACK]
        self.sections = 4 if "P" in material.name else 1
        # For each suffix, and then each section and side, this has the subtable's order, its
        # metadata, and where its blocks are in the spool.
        self.done: dict[str, dict[tuple[int, int], tuple[Order, Metadata, range]]] = {
            WDL: {},
            DTZ: {},
        }

    def add(self, part: ZeroingScores) -> None:
        """Compress a part's WDL subtables, and its DTZ subtables for the side that is smaller.

        An array may fill most of the memory, so each is dropped before the next is made.
        """
        sections, threads = sections_of(part), self.workers.threads
        # Scores that the part keeps in memory must not be disturbed, so axes swap into a copy.
        spare = allocate(part.layout.positions) if part.sides else None
        # For each side, this has the estimated bits of its DTZ, the order, and the encoding.
        plans: list[tuple[int, Order, int, Encoding]] = []
        for side in self.sides:
            array = None
            array = ScoreArray(part.layout, part.whole(side, threads), spare)
            order = self.search(array, entries.WDL_ENCODING, sections)[1]
            encoding = entries.dtz_encoding(_sample_scores(array, sections[0], order), part.deepest)
            to_beat = plans[0][0] if plans else None
            plans.append((*self.search(array, encoding, sections, to_beat), side, encoding))
            self.compress(WDL, side, array, entries.WDL_ENCODING, order, sections)
        _, order, side, encoding = min(plans, key=lambda plan: plan[0])
        # A score does not hold a distance of over 100 plies. If there are any, the part makes an
        # array of finished entries, which need no more translation.
        if cursed := entries.cursed_values(part.deepest):
            array = spare = None
            array = ScoreArray(
                part.layout, part.entries(side, encoding.table, CURSED_ENTRIES, threads)
            )
            encoding = Encoding(entries.IDENTITY, max(cursed, encoding.values), encoding.maps)
        elif side != self.sides[-1]:
            array = None
            array = ScoreArray(part.layout, part.whole(side, threads), spare)
        assert array
        self.compress(DTZ, side, array, encoding, order, sections)

    def search(
        self, array: ScoreArray, encoding: Encoding, sections: range, to_beat: int | None = None
    ) -> tuple[int, Order]:
        """Return the estimated bits and the best order, judged on the middle section alone."""
        source_for = partial(_source, array, encoding, sections[len(sections) // 2])
        return search(orders_of(self.material), source_for, to_beat, self.workers)

    def compress(
        self,
        suffix: str,
        side: int,
        array: ScoreArray,
        encoding: Encoding,
        order: Order,
        sections: range,
    ) -> None:
        """Compress one side's subtable in each of the sections, and record it in `done`."""
        flags = _IN_PLIES | header.BLACK_STORED * side if suffix == DTZ else 0
        flags |= header.MAPPED * bool(encoding.maps)
        array.make_last_axis(fastest_man(order.subtable(0)), self.workers)
        blocks, subtables = self.spools[suffix], self.sections * (len(self.sides) + 1)
        for section in sections:
            source, start = _source(array, encoding, section, order), blocks.tell()
            done = sum(map(len, self.done.values()))
            meter = self.meter.part(done / subtables, (done + 1) / subtables)
            metadata = compress(source, suffix, flags, blocks, self.folder, self.workers, meter)
            self.done[suffix][section, side] = order, metadata, range(start, blocks.tell())

    def write(self, suffix: str) -> None:
        """Put one file together from its compressed subtables, and end it with its checksum."""
        subtables = dict(sorted(self.done[suffix].items()))
        flags = header.ASYMMETRIC * (len(self.sides) > 1) | header.HAS_PAWNS * (self.sections > 1)
        head = header.MAGIC[suffix] + bytes([flags | self.material.men << 4])
        for section in range(self.sections):
            orders = [subtables[key][0] for key in subtables if key[0] == section]
            # A WDL file has White's order in the low four bits of each byte and Black's in the high
            # four, or White's again if there is no other. A DTZ file leaves those 0.
            low, high = (_order_nibbles(order) for order in (orders[0], orders[-1]))
            head += bytes(
                a | b << 4 if suffix == WDL else a for a, b in zip(low, high, strict=True)
            )
        # All the descriptors come first, then all the maps, sparse indexes and counts. Each of
        # these four parts starts at an even offset.
        for field in zip(*(metadata for _, metadata, _ in subtables.values()), strict=True):
            head += bytes(len(head) % 2) + b"".join(field)
        with WholeFile(os.path.join(self.folder, header.file_name(self.material, suffix))) as file:
            file.write(head + bytes(-len(head) % header.ALIGNMENT))
            for _, _, span in subtables.values():
                self.spools[suffix].seek(span.start)
                for start in span[::_COPIED_AT_ONCE]:
                    file.write(self.spools[suffix].read(min(_COPIED_AT_ONCE, span.stop - start)))
            size = file.tell()
            file.seek(0)
            digest = checksum(lambda _, count: file.read(count), size)
            file.seek(size)
            file.write(digest)


def _source(array: ScoreArray, encoding: Encoding, section: int, order: Order) -> EntrySource:
    """Return the entries of one section in the given order, to be gathered from the array."""
    copier = array.gather_scatter(order.subtable(section), section)
    gather = partial(copier.gather, array.scores, encoding.table)
    return EntrySource(gather, copier.entries, encoding.values, encoding.maps)


def _sample_scores(array: ScoreArray, section: int, order: Order) -> memoryview:
    """Return short runs of untranslated scores from all over a section."""
    scores = _source(array, Encoding(entries.IDENTITY, 0), section, order)
    return scores.gather(range(0, scores.entries - 16, scores.entries // _SAMPLE_RUNS), 16)


def _order_nibbles(order: Order) -> list[int]:
    """Return an order as the header has it: the digit positions, then a code for each man."""
    return [*order.digits, *map(header.MEN_BY_CODE.index, order.men)]
