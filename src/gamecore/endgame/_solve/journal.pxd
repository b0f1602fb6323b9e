# Records of what was decided when, for tables whose scores do not fit in memory or in a byte.
# A record is a word with its block, plies and score, a word of places, and a word for each place.
from libc.stdint cimport uint64_t

from gamecore._native.intrinsics cimport count_bits, lowest_bit
from gamecore.endgame._index.indexing cimport BLOCK_POSITIONS, prefetch_rows
from gamecore.endgame._index.score cimport BLESSED_LOSS, CURSED_WIN, FIFTY_MOVES, LATE_PLIES, Score
from gamecore.endgame._solve.simd.vectors cimport scores_splat, scores_store_where


cdef enum:
    JOURNAL_WORDS = 1 << 12

cdef struct JournalBuffer:
    void* sink  # the JournalBuffer of scratch.py
    int side
    int used
    uint64_t words[JOURNAL_WORDS]


cdef inline void flush_journal(JournalBuffer* journal) noexcept with gil:
    # Ctrl-C is raised on entering `add`, before any `try` of its own.
    try:
        (<object>journal.sink).add(journal.side, (<char*>journal.words)[:8 * journal.used])
    except BaseException as error:
        (<object>journal.sink).errors.append(error)
    journal.used = 0


cdef inline void write_record(
    JournalBuffer* journal, uint64_t block, uint64_t ply, Score score, uint64_t places,
    const uint64_t* found,
) noexcept nogil:
    if journal.used + 2 + 64 > JOURNAL_WORDS:
        flush_journal(journal)
    cdef uint64_t* next = journal.words + journal.used
    next[0], next[1] = block << 32 | ply << 16 | score, places
    next += 2
    while places:
        next[0] = found[lowest_bit(places)]
        next += 1
        places &= places - 1
    journal.used = next - journal.words


cdef inline void replay_records(
    const uint64_t* next, const uint64_t* end, Score* table, const Score* plain, const Score* late,
    int thread, int threads,
) noexcept nogil:
    """Each thread takes its own blocks, since not every CPU can store slice of a row."""
    cdef uint64_t places, ply
    cdef Score score
    cdef Score* rows
    while next < end:
        rows, places = table + BLOCK_POSITIONS * (next[0] >> 32), next[1]
        ply, score = next[0] >> 16 & 0xFFFF, <Score>next[0]
        if (next[0] >> 36) % threads != <uint64_t>thread:
            next += 2 + count_bits(places)
            continue
        next += 2
        if score == CURSED_WIN or score == BLESSED_LOSS:
            score = late[LATE_PLIES * (score == CURSED_WIN) + ply - FIFTY_MOVES - 1]
        else:
            score = plain[score]
        prefetch_rows(rows, places)
        while places:
            scores_store_where(rows + 64 * lowest_bit(places), next[0], scores_splat(score))
            next += 1
            places &= places - 1
