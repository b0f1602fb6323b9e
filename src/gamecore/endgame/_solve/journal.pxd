# The journal: a log of which positions the DTZ solver decided at which ply.
#
# If the scores are in memory, only results later than ply 100 are logged, since a byte cannot hold
# their distance. If they are not, as with six men, every result is logged, and the table is made
# afterwards by replaying the log over an array of draws.
#
# A record covers the positions of one block that got one score at one ply. It has these words:
#
#   block << 32 | ply << 16 | score    the block is numbered in the whole layout
#   places                             a bit for each word of the block that has such positions
#   positions, ...                     a bitboard of Black's king for each bit of `places`
#
# Each thread collects records in a JournalBuffer on its stack. It flushes that to the shared
# Journal of scratch.py when it is full, and before it reports its part of a round as done. So the
# records of any one block are in the order of the rounds, and on replay a later one overwrites an
# earlier. That matters where a position is first logged as DRAW_BY_CAPTURE, and is later found to
# be won.
from libc.stdint cimport uint64_t

from gamecore._native.intrinsics cimport count_bits, lowest_bit
from gamecore.endgame._index.indexing cimport BLOCK_POSITIONS, prefetch_rows
from gamecore.endgame._index.score cimport BLESSED_LOSS, CURSED_WIN, FIFTY_MOVES, LATE_PLIES, Score
from gamecore.endgame._solve.simd.vectors cimport scores_splat, scores_store_where


cdef enum:
    JOURNAL_WORDS = 1 << 12

cdef struct JournalBuffer:
    void* sink  # the Journal of scratch.py, as a borrowed reference
    int side  # the side to move in all the buffered records
    int used  # in words
    uint64_t words[JOURNAL_WORDS]


cdef inline void flush_journal(JournalBuffer* journal) noexcept with gil:
    """Hand the buffered records to the Journal, taking the GIL, and empty the buffer.

    A kernel cannot raise in the middle of a round, so an error is left in the Journal's `errors`.
    """
    # Python raises a pending Ctrl-C on entering `add`, where no `try` inside it could catch it.
    try:
        (<object>journal.sink).add(journal.side, (<char*>journal.words)[:8 * journal.used])
    except BaseException as error:
        (<object>journal.sink).errors.append(error)
    journal.used = 0


cdef inline void write_record(
    JournalBuffer* journal, uint64_t block, uint64_t ply, Score score, uint64_t places,
    const uint64_t* found,
) noexcept nogil:
    """Append a record of the words of `found`, a block of a set, that are at `places`."""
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
    """Store this thread's part of the records from `next` to `end` in `table`.

    A late win or loss is stored as an entry of `late`, which has LATE_PLIES entries for losses and
    then as many for wins, each starting at ply 101. Any other score is stored as `plain[score]`.

    All threads read all records, and take turns at runs of 16 blocks. No two may share a row, since
    most CPUs store part of a row by reading and rewriting all of it.
    """
    cdef uint64_t places, ply
    cdef Score score
    cdef Score* rows
    while next < end:
        rows, places = table + BLOCK_POSITIONS * (next[0] >> 32), next[1]
        ply, score = next[0] >> 16 & 0xFFFF, <Score>next[0]
        # The block starts at bit 32, so this shift gives the number of its run of 16.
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
