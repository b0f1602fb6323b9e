"""Reads whole subtables."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gamecore._workers import Workers
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate
from gamecore.endgame._index.score import CLASS_SCORES
from gamecore.endgame._storage.syzygy.bulk import gather_scatter
from gamecore.endgame._storage.syzygy.bulk.arrays import CHUNK, ScoreArray, fastest_man
from gamecore.endgame._storage.syzygy.bulk.packing import count_entries
from gamecore.endgame._storage.syzygy.decoding import BlockDecoder
from gamecore.endgame._storage.syzygy.files import SyzygyFile
from gamecore.endgame._storage.syzygy.header import Subtable

_SCORES = bytes(CLASS_SCORES).ljust(256, b"\0")
_MOST_BLOCKS = 128  # at once, so at most eight million entries


def load_wdl(file: SyzygyFile, side: int, layout: Layout, threads: int) -> memoryview:
    """The WDL entry of each legal position of the layout, as a score; a capture may be better."""
    material = file.material
    if material.white == material.black:
        swapped, stored = side == BLACK, WHITE
    else:
        swapped = Material.of(layout.men, material.men) != material
        stored = side ^ swapped
    subtables = dict(enumerate(section[stored] for section in file.sections))
    if layout.section and subtables[0].men[0] == "Pp"[layout.section[0] ^ swapped]:
        subtables = {layout.section[1]: subtables[layout.section[1]]}
    array = ScoreArray(layout, allocate(layout.positions), swapped=swapped)
    own_men = array.men
    with Workers(threads) as workers:
        for done, (section, subtable) in enumerate(subtables.items()):
            if done and array.men[-1] != fastest_man(subtable):
                array.make_last_axis(own_men[-1], workers)
            array.make_last_axis(fastest_man(subtable), workers if done else None)
            scatter = partial(
                array.gather_scatter(subtable, section).scatter, array.scores, _SCORES
            )
            decode_subtable(file, subtable, scatter, workers)
        # The file has one reflection of a position, and one order of like men. The rest are 0.
        merge = partial(gather_scatter.merge_reflections, layout, array.scores)
        workers.over_ranges(merge, layout.blocks, BLOCKS_PER_CALL)
        array.make_last_axis(own_men[-1], workers)
        _merge_identical_pieces(layout, array.scores, workers)
    return array.scores


def _merge_identical_pieces(layout: Layout, scores: memoryview, workers: Workers) -> None:
    """Each man is moved down through those before him, which makes every order."""
    men = layout.men
    for last in range(men.index("K") + 2, len(men)):
        for slot in range(last - 1, men.index(men[last]) - 1, -1):
            merge = partial(gather_scatter.merge_identical_pieces, layout, scores, slot)
            workers.over_ranges(merge, layout.blocks, BLOCKS_PER_CALL)


def decode_subtable(
    file: SyzygyFile,
    subtable: Subtable,
    use: Callable[[int, bytes | bytearray], object],
    workers: Workers,
) -> None:
    """Call `use(first index, entries)` on pieces that make up the subtable, in any order."""
    total = subtable.entries
    if subtable.constant is not None:
        if subtable.constant >= len(CLASS_SCORES):
            raise file.damaged("its header holds impossible values")
        same = bytes([subtable.constant]) * CHUNK
        workers.map(lambda start: use(start, same[: total - start]), range(0, total, CHUNK))
        return
    counts = file.read(subtable.counts_at, 2 * subtable.blocks)
    step = 2 * min(_MOST_BLOCKS, CHUNK * subtable.blocks // total)
    starts = [0]
    for at in range(0, len(counts), step):
        starts.append(min(total, starts[-1] + count_entries(counts[at : at + step])))
    if starts[-1] != total:
        raise file.damaged("its blocks hold too few entries")

    def decode(piece: int) -> None:
        own, bits = counts[piece * step : (piece + 1) * step], subtable.block_bits
        blocks = file.read(subtable.blocks_at + (piece * step // 2 << bits), len(own) // 2 << bits)
        entries = bytearray(starts[piece + 1] - starts[piece])
        decoder.decode(blocks, own, entries)
        use(starts[piece], entries)

    with file.naming_faults():
        decoder = BlockDecoder(subtable)
        workers.map(decode, range(len(starts) - 1))
