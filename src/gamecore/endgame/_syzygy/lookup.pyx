"""Looks up single entries of a Syzygy file, which is read a page at a time through a cache.

Data layout: A file has a subtable for each side to move that it stores and, with pawns, for each
file of the leading pawn. A subtable's entries are compressed in blocks of one size in bytes, which
hold varying numbers of entries. Two tables find the right block. The counts give each block's
entries, less one. The sparse index cuts the entries into spans of one length, and gives the block
and the offset in it of each span's middle entry.

Idea: Choose the subtable, and compute the position's index. Start at the middle of its span, and
step through the counts, backwards or forwards, to the block that holds it. Then decode that block
as far as the entry. The answer is what the file stores, which may be a don't-care value: the caller
has to search the captures, as every Syzygy prober does.

Invariant: Opening the file checked that the sparse index, the counts and the blocks lie within it.
Their contents are not trusted, so every block number is checked before it is used. The GIL is held
throughout, and a pointer into a page is dropped before any Python code can run.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport KINDS, PAWN, colour_of, kind_of
from gamecore.endgame._chess.rules cimport Board
from gamecore.endgame._index.score cimport FIFTY_MOVES
from gamecore.endgame._syzygy.decoding cimport BLOCK_SLACK, LARGEST_BLOCK, Codebook
from gamecore.endgame._syzygy.indexing cimport MOST_MEN, Indexer, leading_pawn

from itertools import count

from gamecore.endgame._syzygy import header


cdef enum:
    PAGE_BITS = 12
    PAGE = 1 << PAGE_BITS

# Each opening has its own keys in the cache, since a file may be replaced.
cdef object first_keys = count(0, 1 << 32)


@cython.final
cdef class SubtableReader:
    """What probing needs of one subtable, as C values. Its codebook is built on first use."""

    def __cinit__(self, subtable):
        self.header, self.indexer = subtable, Indexer(subtable)
        self.constant = -1 if subtable.constant is None else subtable.constant
        self.block_bits, self.span_bits = subtable.block_bits, subtable.span_bits
        self.blocks = subtable.blocks
        self.counted_blocks = subtable.blocks + subtable.padding_blocks
        self.index_at, self.counts_at = subtable.index_at, subtable.counts_at
        self.blocks_at = subtable.blocks_at


cdef inline int find_men(const Board* board, bint swapped, int piece, int* squares) noexcept:
    """Write the squares of the men who are `piece` in the file, and return their number.

    If the colours are swapped, the ranks are flipped too, by XOR with 56.
    """
    cdef int found = 0, colour = colour_of(piece) ^ swapped
    cdef uint64_t left = board.men[colour]
    while left:
        if board.piece[lowest_bit(left)] == kind_of(piece) + KINDS * colour:
            squares[found] = lowest_bit(left) ^ 56 * swapped
            found += 1
        left &= left - 1
    return found


@cython.final
cdef class Lookup:
    """Probes one file. A board must have the file's men, in the other colours if `swapped`."""

    def __cinit__(self, file):
        self.file, self.pages = file, file.cache.blocks
        self.first_key, self.page_number = next(first_keys), -1
        self.symmetric = file.material.white == file.material.black
        self.lead_pawn = {"P": PAWN, "p": PAWN + KINDS}.get(file.sections[0][0].men[0], -1)
        self.readers = []
        for section in file.sections:
            # A DTZ file stores one side to move, and its flags say which. With equal material that
            # is always White.
            sides = [*map(SubtableReader, section), None][:2]
            black_only = file.suffix == header.DTZ and section[0].flags & header.BLACK_STORED
            self.readers += reversed(sides) if black_only and not self.symmetric else sides

    cdef int wdl(self, const Board* board, bint swapped) except -3:
        """Return the stored WDL value for the side to move, from -2 for a loss to 2 for a win.

        The true value is the better of this and that of the best capture.
        """
        cdef int[MOST_MEN] squares
        cdef int entry = self.entry(self.reader_for(board, swapped, squares), squares)
        if entry > 4:
            raise self.file.damaged("an entry is no result")
        return entry - 2

    cdef int plies(self, const Board* board, bint swapped, int wdl, Plies* plies) except -1:
        """Set bounds on the plies to zeroing of a won or lost position, whose WDL value is `wdl`.

        Returns 1, or 0 if the file stores only the other side to move. The entry means nothing if a
        capture or a pawn move keeps a win, so the caller must rule that out first.
        """
        cdef int[MOST_MEN] squares
        cdef SubtableReader reader = self.reader_for(board, swapped, squares)
        if reader is None:
            return 0
        cdef int entry = self.entry(reader, squares)
        cdef bint cursed = abs(wdl) == 1
        # With maps, the entry is a place in a list of distances. There is a list for each of wins,
        # losses, cursed wins and blessed losses.
        if reader.header.maps:
            value_map = reader.header.maps[2 * cursed + (wdl < 0)]
            if entry >= len(value_map):
                raise self.file.damaged("an entry is no distance")
            entry = value_map[entry]
        # A distance is stored in whole moves, which leaves two possible numbers of plies, unless a
        # flag says that it is in plies. A cursed or blessed one is counted from ply 101.
        if cursed:
            plies[0] = Plies(2 * entry + FIFTY_MOVES + 1, 2 * entry + FIFTY_MOVES + 2)
        elif reader.header.flags & (header.WINS_IN_PLIES if wdl > 0 else header.LOSSES_IN_PLIES):
            plies[0] = Plies(entry + 1, entry + 1)
        else:
            plies[0] = Plies(2 * entry + 1, 2 * entry + 2)
        if not cursed and plies.most > FIFTY_MOVES:
            raise self.file.damaged("a distance contradicts the result in its .rtbw file")
        return 1

    cdef SubtableReader reader_for(self, const Board* board, bint swapped, int* squares):
        """Return the board's subtable, or None if it is not stored, and set `squares` for it.

        The squares come in the order in which that subtable lists its men.
        """
        cdef int file = 0, man = 0
        # With equal material only White to move is stored, so Black to move swaps the colours.
        if self.symmetric:
            swapped = board.side
        if self.lead_pawn >= 0:
            man = find_men(board, swapped, self.lead_pawn, squares)
            file = leading_pawn(squares, man) & 7
        cdef SubtableReader reader = self.readers[2 * min(file, 7 - file) + (board.side ^ swapped)]
        while reader is not None and man < reader.indexer.men:
            man += find_men(board, swapped, reader.indexer.piece[man], squares + man)
        return reader

    cdef int entry(self, SubtableReader reader, int* squares) except -1:
        """Return the subtable's entry for the men on these squares, which may be reflected."""
        if reader.constant >= 0:
            return reader.constant
        if reader.code is None:
            with self.file.naming_faults():
                reader.code = Codebook(reader.header)
        cdef int64_t index = reader.indexer.locate(squares), span = <int64_t>1 << reader.span_bits
        # A record of the sparse index is a block's number in four bytes and an offset in two.
        # Adding the distance from the span's middle makes the offset that of the wanted entry. It
        # may then lie before or after that block, and the two loops move to the right one.
        cdef int64_t at = reader.index_at + 6 * (index >> reader.span_bits)
        cdef int64_t block = self.word_at(at) | <int64_t>self.word_at(at + 2) << 16
        cdef int64_t offset = self.word_at(at + 4) + (index & (span - 1)) - span // 2
        cdef int entries
        while offset < 0 and 0 < block <= reader.counted_blocks:
            block -= 1
            offset += self.word_at(reader.counts_at + 2 * block) + 1
        while block < reader.blocks:
            entries = self.word_at(reader.counts_at + 2 * block) + 1
            if offset < entries:
                break
            offset -= entries
            block += 1
        if offset < 0 or block >= reader.blocks:
            raise self.file.damaged("its index leads outside the blocks")

        # Copy the block, since it may cross into a second page and needs slack after it.
        cdef uint8_t[LARGEST_BLOCK + BLOCK_SLACK] data
        cdef int size = 1 << reader.block_bits
        at = reader.blocks_at + (block << reader.block_bits)
        cdef int head = min(size, PAGE - (at & (PAGE - 1)))
        memcpy(data, self.bytes_at(at), head)
        if head < size:
            memcpy(&data[head], self.bytes_at(at + head), size - head)
        memset(&data[size], 0, BLOCK_SLACK)
        cdef int entry = reader.code.entry(data, size, offset)
        if entry < 0:
            raise self.file.damaged("a block does not decode")
        return entry

    cdef const uint8_t* bytes_at(self, int64_t at) except NULL:
        """Return a pointer to byte `at` of the file, which is valid to the end of its page.

        It is valid only until Python code runs, since another thread may then replace the page.
        """
        cdef int64_t number = at >> PAGE_BITS
        if number != self.page_number:
            key = self.first_key + number
            page = self.pages.get(key)
            if page is None:
                start = number << PAGE_BITS
                page = self.file.read(start, min(PAGE, self.file.size - start))
                self.file.cache.add(key, page)
            self.page, self.page_number = page, number
        return <const uint8_t*>self.page + (at & (PAGE - 1))

    cdef inline int word_at(self, int64_t at) except -1:
        """Return the 16-bit number at `at`. Such offsets are even, so it never crosses a page."""
        cdef const uint8_t* word = self.bytes_at(at)
        return word[0] | word[1] << 8
