# Finds the longest symbol that fits some entries, of which some may be free or capped.
#
# The symbols' texts form a trie, cut into paths that follow the child in most use. A path is
# compared a vector at a time, so a long run costs little more than a short one.
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from gamecore._native.intrinsics cimport highest_bit, lowest_bit


cdef extern from "gamecore/endgame/_storage/syzygy/bulk/vectors.h" nogil:
    enum:
        STEP
        CAPPED  # plus the greatest value allowed; plus 7, anything

    uint32_t misfits(const uint8_t* entries, const uint8_t* text)
    # The entries that are not exact, and where `reach` is at least `least`.
    uint32_t openings(const uint8_t* entries, const uint8_t* reach, uint8_t least)


cdef enum:
    LONGEST = 256


cdef struct Branch:
    int32_t origin  # the path's cell for entry 0, if it went back so far
    uint8_t value
    uint8_t reach  # the last entry of the longest symbol that lies this way
    uint8_t last  # the last entry of the path itself


cdef struct Cell:
    uint16_t symbol  # the longest that ends before this entry
    uint16_t length  # and its length
    uint16_t branch  # the first of those that take another value here


cdef struct Paths:
    uint8_t* text
    uint8_t* reach  # the greatest of a cell's branches
    Cell* cells
    Branch* branches


cdef struct Match:
    const uint8_t* entries
    int most, length, symbol, tries


cdef inline bint fits(uint8_t entry, uint8_t value) noexcept nogil:
    return entry == value or entry >= value | CAPPED


cdef inline void follow(const Paths* paths, Branch path, int start, Match* match) noexcept nogil:
    """Improve the match along a path that fits before `start`, then along its branches."""
    cdef const uint8_t* entries = match.entries
    cdef int stop = min(path.last + 1, match.most), at = start, low
    cdef uint32_t found
    while at < stop:
        found = misfits(entries + at, paths.text + (path.origin + at))
        if found:
            stop = min(stop, at + lowest_bit(found))
            break
        at += STEP
    cdef const Cell* cell = &paths.cells[path.origin + stop]
    if cell.length > match.length:
        match.length, match.symbol = cell.length, cell.symbol
    if stop < match.most:
        branch_off(paths, cell, stop, match)
    while stop > start and match.length < match.most and match.tries > 0:
        low = max(start, stop - STEP)
        found = openings(entries + low, paths.reach + (path.origin + low), match.length)
        found &= ~<uint32_t>0 >> STEP - (stop - low)
        while found and match.tries > 0:
            at = highest_bit(found)
            found ^= <uint32_t>1 << at
            branch_off(paths, &paths.cells[path.origin + low + at], low + at, match)
        stop = low


cdef inline void branch_off(
    const Paths* paths, const Cell* cell, int at, Match* match
) noexcept nogil:
    cdef uint8_t entry = match.entries[at]
    cdef const Branch* branch = paths.branches + cell.branch
    cdef const Branch* stop = paths.branches + cell[1].branch
    while branch < stop:
        if fits(entry, branch.value) and branch.reach >= match.length:
            follow(paths, branch[0], at + 1, match)
            match.tries -= 1
            if entry < CAPPED or match.tries <= 0:
                return
        branch += 1
