from libc.stdint cimport int64_t, uint8_t

from gamecore.endgame._chess.rules cimport Board
from gamecore.endgame._storage.syzygy.decoding cimport Codebook
from gamecore.endgame._storage.syzygy.indexing cimport Indexer


# Bounds on the plies to zeroing, which differ where a file has rounded them.
cdef struct Plies:
    int least
    int most


cdef class SubtableReader:
    cdef object header
    cdef Indexer indexer
    cdef Codebook code
    cdef int constant  # -1 if it is not
    cdef int block_bits, span_bits
    cdef int64_t blocks, counted_blocks, index_at, counts_at, blocks_at


cdef class Lookup:
    cdef readonly object file
    cdef list readers  # two for each section: White's and Black's, or None where one is not stored
    cdef int lead_pawn  # -1 without pawns
    cdef bint symmetric
    cdef object pages
    cdef int64_t first_key, page_number
    cdef bytes page

    cdef int wdl(self, const Board* board, bint swapped) except -3
    cdef int plies(self, const Board* board, bint swapped, int wdl, Plies* plies) except -1
    cdef SubtableReader reader_for(self, const Board* board, bint swapped, int* squares)
    cdef int entry(self, SubtableReader reader, int* squares) except -1
    cdef const uint8_t* bytes_at(self, int64_t at) except NULL
    cdef inline int word_at(self, int64_t at) except -1
