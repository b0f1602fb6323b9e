"""Decodes whole subtables of a Syzygy file, and loads WDL values into the solver's layout."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gamecore._workers import Workers
from gamecore.endgame._chess.material import BLACK, WHITE, Material
from gamecore.endgame._index.layout import Layout
from gamecore.endgame._index.memory import BLOCKS_PER_CALL, allocate
from gamecore.endgame._index.score import WDL_SCORES
from gamecore.endgame._syzygy.bulk import gather_scatter
from gamecore.endgame._syzygy.bulk.arrays import CHUNK, ScoreArray, fastest_man
from gamecore.endgame._syzygy.bulk.packing import count_entries
from gamecore.endgame._syzygy.decoding import BlockDecoder
from gamecore.endgame._syzygy.files import SyzygyFile
from gamecore.endgame._syzygy.header import Subtable

# This is the score for each WDL entry, as a translation table.
_SCORES = bytes(WDL_SCORES).ljust(256, b"\0")
# A task decodes at most this many blocks, and so at most eight million entries.
_MOST_BLOCKS = 128


def load_wdl(file: SyzygyFile, side: int, layout: Layout, threads: int) -> memoryview:
    """Return an array with the stored WDL value of each legal position of a layout, as a score.

    `side` is to move, and the layout may have the file's men in either colours. These are not yet
    the true values. Where a capture is best, a file may store any value that is no better, so the
    caller must take the maximum with every capture.
    """
    material = file.material
    # With equal material the file has only White to move, and Black to move swaps the colours.
    if material.white == material.black:
        swapped, stored = side == BLACK, WHITE
    else:
        swapped = Material.of(layout.men, material.men) != material
        stored = side ^ swapped
    subtables = dict(enumerate(section[stored] for section in file.sections))
    # If the layout is cut by the same colour's pawns as the file, one section covers it.
    if layout.section and subtables[0].men[0] == "Pp"[layout.section[0] ^ swapped]:
        subtables = {layout.section[1]: subtables[layout.section[1]]}
    array = ScoreArray(layout, allocate(layout.positions), swapped=swapped)
    own_men = array.men
    with Workers(threads) as workers:
        for done, (section, subtable) in enumerate(subtables.items()):
            # Each section may have another fastest man. Undo the last swap of axes before the next,
            # so that one swap at the end restores them. Before the first section the array is all
            # zeros, and nothing needs to be moved.
            if done and array.men[-1] != fastest_man(subtable):
                array.make_last_axis(own_men[-1], workers)
            array.make_last_axis(fastest_man(subtable), workers if done else None)
            scatter = partial(
                array.gather_scatter(subtable, section).scatter, array.scores, _SCORES
            )
            decode_subtable(file, subtable, scatter, workers)
        # The file has only one of two reflections, and one order of identical pieces, where the
        # layout has them all. The others still hold 0, the least score, so a maximum fills them.
        merge = partial(gather_scatter.merge_reflections, layout, array.scores)
        workers.over_ranges(merge, layout.blocks, BLOCKS_PER_CALL)
        array.make_last_axis(own_men[-1], workers)
        _merge_identical_pieces(layout, array.scores, workers)
    return array.scores


def _merge_identical_pieces(layout: Layout, scores: memoryview, workers: Workers) -> None:
    """Copy each score to every order of the identical pieces.

    As in an insertion sort, each piece is swapped down past its identical predecessors, one pass
    for each swap. That reaches every permutation.
    """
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
    """Decode a subtable in chunks, and call `use(index of the first entry, entries)` on each.

    The calls come from the workers' threads, in any order. Damage raises TableFileError.
    """
    total = subtable.entries
    if subtable.constant is not None:
        if subtable.constant >= len(WDL_SCORES):
            raise file.damaged("its header holds impossible values")
        same = bytes([subtable.constant]) * CHUNK
        workers.map(lambda start: use(start, same[: total - start]), range(0, total, CHUNK))
        return
    counts = file.read(subtable.counts_at, 2 * subtable.blocks)
    # A chunk takes `step` bytes of the counts, two for each block, which makes about CHUNK entries.
    # Adding up the counts tells where each chunk starts, so they can be decoded apart.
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
