"""The constants of the Syzygy format, and a checked parser for all that precedes a file's data.

An ending has a WDL file (win, draw or loss) and a DTZ file (distance to zeroing). A file has one
section or, with pawns, four: one for each of the files a to d that the leading pawn may be on. A
section has a subtable for each side to move that is stored. In order, a file holds:

- the magic number, and a byte of flags;
- for each section, the order in which its subtables index the men;
- for each subtable, a descriptor with its Huffman code and its grammar;
- in a DTZ file, the maps from entries to distances;
- every subtable's sparse index, then every subtable's counts of entries in a block;
- every subtable's blocks, which start at a multiple of 64 bytes;
- a checksum.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, groupby
from math import comb, prod

from gamecore.endgame._chess.material import Material

WDL, DTZ = ".rtbw", ".rtbz"
MAGIC = {WDL: b"\x71\xe8\x23\x5d", DTZ: b"\xd7\x66\x0c\xa5"}
MOST_MEN_READ = 7
MEN_BY_CODE = "?PNBRQK??pnbrqk?"
# These are the file's flags. An ending is asymmetric if the two sides have different men.
ASYMMETRIC, HAS_PAWNS = 1, 2
# These are a subtable's flags. CONSTANT says that all its entries are equal. The others are for
# DTZ: it stores Black to move; it has maps; wins, or losses, are counted in plies and not in moves;
# the items of its maps have 16 bits.
BLACK_STORED, MAPPED, WINS_IN_PLIES, LOSSES_IN_PLIES, WIDE, CONSTANT = 1, 2, 4, 8, 16, 128
ALIGNMENT = 64
CHECKSUM_BYTES = 16
# A descriptor goes on from its flags with log2 of the size of a block and of a span, the numbers of
# padding blocks and of real blocks, and the bits of the longest code and of the shortest.
DESCRIPTOR = struct.Struct("<BBBIBB")
# A record of the sparse index has a block's number and an entry's offset in that block.
INDEX_RECORD = struct.Struct("<IH")
_MOST_BLOCK_BITS = 10
# Three unique pieces, or the two kings, have this many placements once symmetry is taken out.
_UNIQUE_PIECES_RADIX, _KINGS_RADIX = 31_332, 462


class FormatError(ValueError):
    """The bytes break the format. A caller who knows the path raises a TableFileError instead."""


@dataclass
class Subtable:
    """The entries of one side to move, for one file of the leading pawn if there are pawns.

    The first four fields define the index (see indexing.pyx), and the rest say how and where the
    entries are stored (see lookup.pyx and decoding.pyx).
    """

    men: str  # FEN letters, as the header lists them
    groups: list[int]  # how many men each group has
    radices: list[int]  # how many values each group's digit has
    strides: list[int]  # what a step of each group's digit adds to the index
    flags: int = 0
    constant: int | None = None  # the value of every entry, if there are no blocks
    block_bits: int = 0  # log2 of the bytes in a block
    span_bits: int = 0  # log2 of the entries for each record of the sparse index
    blocks: int = 0
    padding_blocks: int = 0  # blocks with a count but no data, for the sparse index to point into
    shortest: int = 0  # the bits of the shortest code
    firsts: tuple[int, ...] = ()  # the first symbol of each length of code, from the shortest up
    symbols: bytes = b""  # the grammar, with three bytes for each symbol
    maps: tuple[tuple[int, ...], ...] = ()  # for wins, losses, cursed wins and blessed losses
    # These are the offsets in the file of the sparse index, the counts and the blocks.
    index_at: int = 0
    counts_at: int = 0
    blocks_at: int = 0

    @classmethod
    def ordered(cls, men: str, digits: list[int], file: int) -> Subtable:
        """Return a subtable that has only its index. See `radices` and `strides`."""
        bases = radices(men, file)
        return cls(men, group_sizes(men), bases, strides(bases, digits))

    @property
    def entries(self) -> int:
        return prod(self.radices)


def file_name(material: Material, suffix: str) -> str:
    return f"K{material.white}vK{material.black}{suffix}"


def pawn_weight(square: int) -> int:
    """Return a pawn square's number, from 47 for a2 down to 0 for e7.

    Squares nearer the edge weigh more, then those on lower ranks, then those on the queen's side.
    Of the leading colour's pawns, the one of greatest weight is the leading pawn.
    """
    rank, file = divmod(square, 8)
    return 47 - 12 * min(file, 7 - file) - 2 * (rank - 1) - (file > 3)


def group_sizes(men: str) -> list[int]:
    """Return the sizes of the groups into which the index cuts a list of men.

    The lead group is one colour's pawns, or three unique pieces, or the two kings if there is no
    third unique piece. Any other pawns come next, and each later group is all the men of one kind
    and colour. A list that cannot be cut in this way raises FormatError.
    """
    unique = [man for man in men if men.count(man) == 1]
    pawns = sorted(filter(None, map(men.count, "Pp")))
    lead = pawns[0] if pawns else 3 if len(unique) > 2 else 2
    sizes = [lead, *(len(list(run)) for _, run in groupby(men[lead:]))]
    if pawns:
        fits = men.upper().startswith("P" * sum(pawns)) and men[:lead] == men[0] * men.count(men[0])
    else:
        fits = all(man in unique for man in men[:lead])
    if not fits or len(sizes) - 1 != len(set(men[lead:])):
        raise FormatError("its header lists the men in an impossible order")
    return sizes


def radices(men: str, file: int = 0) -> list[int]:
    """Return how many placements each group has, when the leading pawn, if any, is on `file`.

    A group after the first chooses among the squares that earlier men leave: of 48 for pawns, and
    of 64 for pieces.
    """
    lead, *others = sizes = group_sizes(men)
    if men[0] in "Pp":
        first = sum(comb(pawn_weight(8 * rank + file), lead - 1) for rank in range(1, 7))
    else:
        first = _UNIQUE_PIECES_RADIX if lead == 3 else _KINGS_RADIX
    return [first] + [
        comb((48 if men[before] in "Pp" else 64) - before, size)
        for before, size in zip(accumulate(sizes), others, strict=False)
    ]


def strides(radices: list[int], digits: list[int]) -> list[int]:
    """Return what a step of each group's digit adds to the index.

    `digits` has the position of the lead group's digit, where 0 is the least significant, and that
    of the second pawn group's if there is one. The other groups take the free positions in turn.
    """
    places = digits + [place for place in range(len(radices)) if place not in digits]
    if sorted(places) != [*range(len(radices))]:
        raise FormatError("its header orders the digits in an impossible way")
    return [
        prod(radix for radix, other in zip(radices, places, strict=True) if other < place)
        for place in places
    ]


def parse(
    read: Callable[[int, int], bytes], size: int, material: Material, suffix: str
) -> list[list[Subtable]]:
    """Return the subtables of each section of a file of `size` bytes, or raise FormatError.

    `read(start, size)` gives the file's bytes. The sizes in the header must add up to exactly
    `size`, so every offset in the result lies within the file.
    """
    cursor = _Cursor(read, size)
    if cursor.take(4) != MAGIC[suffix]:
        raise FormatError(f"not a Syzygy {suffix} file")
    asymmetric, pawns = material.white != material.black, "P" in material.name
    if cursor.number() & (ASYMMETRIC | HAS_PAWNS) != ASYMMETRIC * asymmetric + HAS_PAWNS * pawns:
        raise FormatError(f"its header is not that of {material.name}")
    sides = 2 if asymmetric and suffix == WDL else 1
    sections = [_read_orders(cursor, material, file, sides) for file in range(4 if pawns else 1)]
    subtables = [subtable for section in sections for subtable in section]
    if pawns and len({subtable.men[0] for subtable in subtables}) > 1:
        raise FormatError("its header leads with the pawns of both sides")
    cursor.align(2)
    for subtable in subtables:
        _read_descriptor(cursor, subtable, suffix)
    for subtable in subtables:
        if suffix == DTZ and subtable.flags & MAPPED:
            width = 2 if subtable.flags & WIDE else 1
            cursor.align(width)
            subtable.maps = tuple(cursor.numbers(cursor.number(width), width) for _ in range(4))
    cursor.align(2)
    _place_data(cursor, [subtable for subtable in subtables if subtable.constant is None])
    if size != cursor.at + CHECKSUM_BYTES:
        raise FormatError(f"it has {size:,} bytes instead of {cursor.at + CHECKSUM_BYTES:,}")
    return sections


class _Cursor:
    """Reads a file from its start, and refuses to read past its end."""

    def __init__(self, read: Callable[[int, int], bytes], size: int) -> None:
        self.at, self._read, self._size = 0, read, size

    def skip(self, size: int) -> int:
        """Pass over `size` bytes without reading them, and return where they start."""
        self.at += size
        return self.at - size

    def align(self, multiple: int) -> None:
        self.at += -self.at % multiple

    def take(self, size: int) -> bytes:
        if self.at + size > self._size:
            raise FormatError("it is cut short")
        return self._read(self.skip(size), size)

    def numbers(self, count: int, width: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}{'BH'[width - 1]}", self.take(count * width))

    def number(self, width: int = 1) -> int:
        return self.numbers(1, width)[0]


def _read_orders(cursor: _Cursor, material: Material, file: int, sides: int) -> list[Subtable]:
    """Read one section's orders of the men.

    Each byte has the first subtable's value in its low four bits, and the second's in the rest.
    """
    digits = cursor.take(2 if "P" in material.white and "P" in material.black else 1)
    codes = cursor.take(material.men)
    section = []
    for shift in (0, 4)[:sides]:
        men = "".join(MEN_BY_CODE[code >> shift & 15] for code in codes)
        if sorted(men) != sorted(material.letters):
            raise FormatError(f"its header is not that of {material.name}")
        section.append(Subtable.ordered(men, [digit >> shift & 15 for digit in digits], file))
    return section


def _read_descriptor(cursor: _Cursor, subtable: Subtable, suffix: str) -> None:
    """Fill in a subtable's flags and its constant value, or its sizes, code and grammar."""
    subtable.flags = cursor.number()
    if subtable.flags & CONSTANT:
        value = cursor.number()
        # Most readers take a constant DTZ subtable to be 0 whatever the byte says, as we do.
        subtable.constant = value if suffix == WDL else 0
        return
    fields = DESCRIPTOR.unpack(cursor.take(DESCRIPTOR.size))
    subtable.block_bits, subtable.span_bits, subtable.padding_blocks, subtable.blocks = fields[:4]
    longest, subtable.shortest = fields[4:]
    if not (
        subtable.block_bits <= _MOST_BLOCK_BITS
        and 1 <= subtable.span_bits < 32
        and 1 <= subtable.shortest <= longest <= 32
        and subtable.blocks <= subtable.entries <= subtable.blocks << 16
    ):
        raise FormatError("its header holds impossible values")
    subtable.firsts = cursor.numbers(longest - subtable.shortest + 1, 2)
    subtable.symbols = cursor.take(3 * cursor.number(2))
    cursor.align(2)


def _place_data(cursor: _Cursor, subtables: list[Subtable]) -> None:
    """Work out where each subtable's sparse index, counts and blocks lie."""
    for subtable in subtables:
        # There is a record for each span. Shifting the negated number rounds the count up.
        subtable.index_at = cursor.skip(
            INDEX_RECORD.size * -(-subtable.entries >> subtable.span_bits)
        )
    for subtable in subtables:
        subtable.counts_at = cursor.skip(2 * (subtable.blocks + subtable.padding_blocks))
    cursor.align(ALIGNMENT)
    for subtable in subtables:
        subtable.blocks_at = cursor.skip(subtable.blocks << subtable.block_bits)
        cursor.align(ALIGNMENT)
