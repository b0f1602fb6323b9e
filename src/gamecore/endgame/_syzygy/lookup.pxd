# The declarations of lookup.pyx, which explains how an entry is found.
from libc.stdint cimport int64_t, uint8_t

from gamecore.endgame._chess.rules cimport Board
from gamecore.endgame._syzygy.decoding cimport Codebook
from gamecore.endgame._syzygy.indexing cimport Indexer


# These are bounds on the plies to zeroing. They differ where a file has rounded the distance.
cdef struct Plies:
    int least
    int most


cdef class SubtableReader:
    # This is the header.Subtable, from which the numbers below are copied.
    cdef object header
    cdef Indexer indexer
    cdef Codebook code
    cdef int constant  # the value of every entry, or -1 if the subtable has blocks
    cdef int block_bits, span_bits
    # `counted_blocks` includes the padding blocks, which have a count but no data.
    cdef int64_t blocks, counted_blocks, index_at, counts_at, blocks_at


cdef class Lookup:
    cdef readonly object file
    # Each section has two, for White to move and for Black, with None for one that is not stored.
    cdef list readers
    cdef int lead_pawn  # the piece code of the leading pawns, or -1 without pawns
    cdef bint symmetric
    cdef object pages
    cdef int64_t first_key, page_number
    # The page that was read last is kept at hand, since a probe reads one page many times.
    cdef bytes page

    cdef int wdl(self, const Board* board, bint swapped) except -3
    cdef int plies(self, const Board* board, bint swapped, int wdl, Plies* plies) except -1
    cdef SubtableReader reader_for(self, const Board* board, bint swapped, int* squares)
    cdef int entry(self, SubtableReader reader, int* squares) except -1
    cdef const uint8_t* bytes_at(self, int64_t at) except NULL
    cdef inline int word_at(self, int64_t at) except -1
