# Fills a table of Grundy values for a take-and-break game by the sparse space method. Each
# fill_*.pyx compiles this file for one instruction set.
#
# A move removes some amount of stones from one heap. The rules are three ascending lists of the
# amounts allowed: `clears` leave no heap, `takes` leave one, and `splits` leave two, whose value is
# the XOR of theirs.
#
# Layout. `values[n]` is the Grundy value of a heap of n stones, and `backwards` holds the same
# values in reverse, with heap 0 in its last entry. As the small part of a split grows, the large
# part shrinks, so with the second copy both are read at rising addresses, as vector loads need.
# `marks` has a byte for each value below `width`, a power of two, and one more that is never marked
# and stops the search for an unmarked value.
#
# The caller (see _sparse_space.py) divides the values into rare and common ones, with a row of
# `is_rare` for even heaps and one for odd heaps. A heap is rare or common as its value is. The
# division is such that a split into two common heaps always has a rare value.
#
# Invariant. When `heap` is taken up, every smaller heap has its final value in both arrays, and
# those values are below `width`, so that the XOR of any two is too. In sparse mode, `rare_heaps`
# lists all the rare ones among them but heap 0, in ascending order.
#
# Loop. A heap's value is the mex of its options: the least value that no move gives. The plain way
# marks the value of every split, which costs half the heap's size. Sparse mode takes two steps:
#   1. Only a split with a rare part can have a common value. So marking those few splits, and the
#      moves that do not split, shows the least common value that no move gives.
#   2. That is the mex, unless some rare value below it is missing too. The unmarked ones are the
#      "wanted" values, and the splits are scanned until each has turned up. As a rule that happens
#      early, and only a heap that is itself rare needs the whole scan. The scan takes a run of
#      SIEVE_WIDTH splits at a time, and a sieve (sieve.h) strikes out the wanted values in it.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memchr, memcpy, memset


cdef extern from "gamecore/heaps/_mex/sieve.h" nogil:
    enum:
        SIEVE_WIDTH
        SIEVE_BYTE_LIMIT  # sieve_vector is for values below this
    int sieve_portable(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)
    int sieve_vector(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)


cdef enum:
    # The entries of `marks`. The first two mean "not reached yet", and equal those of `is_rare`,
    # so that copying one of its rows clears the marks.
    COMMON = 0
    RARE = 1
    REACHED = 2
    # With more wanted values than these, marking every split beats searching for each value.
    MOST_FOR_VECTORS = 96
    MOST_FOR_PORTABLE = 16
    # Work is counted in splits marked; these are the rough costs of a sieve and of a heap.
    SIEVE_COST = 64
    HEAP_COST = 16


cdef struct Amounts:
    const int64_t *items  # ascending
    Py_ssize_t count


cdef struct FillState:
    uint16_t *values
    uint16_t *backwards_end  # backwards_end[-n] is values[n]
    Amounts splits  # the stones that a move may remove when it leaves two heaps
    bint unequal  # whether those two heaps must differ
    int32_t *rare_heaps
    uint16_t *rare_heap_values  # values[rare_heaps[i]], kept side by side to save a lookup
    Py_ssize_t rare_count
    uint8_t *marks
    uint16_t *wanted  # the rare values that are still sought, ascending
    int64_t work


cdef Amounts amounts_of(const int64_t[::1] items) noexcept:
    cdef Amounts amounts = Amounts(NULL, items.shape[0])
    if amounts.count:
        amounts.items = &items[0]
    return amounts


cdef inline Py_ssize_t count_splits(const FillState *state, int64_t stones) noexcept nogil:
    """Return the number of ways to split `stones`, which is also the largest smaller part."""
    return (stones - state.unequal) // 2 if stones > 1 else 0


cdef inline void mark_splits(
    FillState *state, Py_ssize_t stones, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Mark the values of `count` splits of `stones`, whose smaller parts run up from `first`."""
    cdef const uint16_t *small = state.values + first
    cdef const uint16_t *large = state.backwards_end - (stones - first)
    cdef uint8_t *marks = state.marks
    cdef Py_ssize_t i
    for i in range(count):
        marks[small[i] ^ large[i]] = REACHED


cdef inline void mark_all_splits(FillState *state, Py_ssize_t heap) noexcept nogil:
    cdef Py_ssize_t i, count
    for i in range(state.splits.count):
        count = count_splits(state, heap - state.splits.items[i])
        if count:
            mark_splits(state, heap - state.splits.items[i], 1, count)
            state.work += count


cdef inline void mark_rare_splits(FillState *state, Py_ssize_t heap) noexcept nogil:
    """Mark the value of every split that has a rare part, whether it is the smaller or not."""
    cdef const int32_t *parts = state.rare_heaps
    cdef const uint16_t *part_values = state.rare_heap_values
    cdef const uint16_t *rest
    cdef uint8_t *marks = state.marks
    cdef Py_ssize_t i, j, stones, count = state.rare_count
    for i in range(state.splits.count):
        stones = heap - state.splits.items[i]
        if stones < 2:
            break
        # A part must leave at least one stone for the other. The amounts ascend, so a rare heap
        # that is too large for this amount is too large for the later ones.
        while count and parts[count - 1] >= stones:
            count -= 1
        # rest[part] is values[stones - part], the value of the other part.
        rest = state.backwards_end - stones
        # The loop is unrolled by four. `count & ~3` rounds down to a multiple of four.
        for j in range(0, count - 3, 4):
            marks[part_values[j] ^ rest[parts[j]]] = REACHED
            marks[part_values[j + 1] ^ rest[parts[j + 1]]] = REACHED
            marks[part_values[j + 2] ^ rest[parts[j + 2]]] = REACHED
            marks[part_values[j + 3] ^ rest[parts[j + 3]]] = REACHED
        for j in range(count & ~3, count):
            marks[part_values[j] ^ rest[parts[j]]] = REACHED
        state.work += count
    if state.unequal and (heap - state.splits.items[0]) % 2 == 0:
        # The loop above may have marked 0 for the forbidden split into equal halves, so that mark
        # is undone. 0 is rare here, as the XOR of a common value with itself, and `find_mex` seeks
        # it among the legal splits. Only Grundy's game has this rule, and it has just one amount.
        marks[0] = RARE


cdef inline int keep_unmarked(FillState *state, int count) noexcept nogil:
    """Drop the wanted values that are marked, and return how many are left."""
    cdef uint16_t *wanted = state.wanted
    cdef const uint8_t *marks = state.marks
    cdef int i, kept = 0
    cdef uint16_t value
    for i in range(count):
        value = wanted[i]
        # Always storing, and advancing only for a value that stays, avoids a branch.
        wanted[kept] = value
        kept += marks[value] != REACHED
    return kept


cdef inline int drop_reached(
    FillState *state, Py_ssize_t stones, Py_ssize_t first, int count
) noexcept nogil:
    """Drop the wanted values that a run of splits gives, and return how many are left.

    The run has up to SIEVE_WIDTH splits of `stones`, whose smaller parts go up from `first`.
    """
    cdef Py_ssize_t run = min(count_splits(state, stones) - first + 1, <Py_ssize_t>SIEVE_WIDTH)
    if run <= 0:
        return count
    cdef const uint16_t *small = state.values + first
    cdef const uint16_t *large = state.backwards_end - (stones - first)
    state.work += SIEVE_COST
    # The sieves take only whole runs. The wanted values ascend, so the last is the largest.
    if run == SIEVE_WIDTH:
        if count <= MOST_FOR_VECTORS and state.wanted[count - 1] < SIEVE_BYTE_LIMIT:
            return sieve_vector(small, large, state.wanted, count)
        if count <= MOST_FOR_PORTABLE:
            return sieve_portable(small, large, state.wanted, count)
    mark_splits(state, stones, first, run)
    return keep_unmarked(state, count)


cdef inline int find_mex(
    FillState *state, Py_ssize_t heap, const uint16_t *rare_values, int least_common
) noexcept nogil:
    """Return the mex, given the least of the common values that no move gives.

    `rare_values` ascend and end with `width`, which is never below `least_common`.
    """
    cdef uint16_t *wanted = state.wanted
    cdef const uint8_t *marks = state.marks
    cdef int count = 0
    while rare_values[0] < least_common:
        wanted[count] = rare_values[0]
        count += marks[rare_values[0]] != REACHED
        rare_values += 1
    cdef Py_ssize_t i, first = 1, last = count_splits(state, heap - state.splits.items[0])
    # The amounts take turns, a run each, because a wanted value may come from only one of them.
    while count and first <= last:
        for i in range(state.splits.count):
            count = drop_reached(state, heap - state.splits.items[i], first, count)
            if not count:
                break
        first += SIEVE_WIDTH
    return wanted[0] if count else least_common


cdef inline bint mark_takes(
    FillState *state, Py_ssize_t heap, Amounts takes, Amounts *clears
) noexcept nogil:
    """Mark the moves that leave one heap or none, and return whether there is such a move."""
    cdef const uint16_t *values = state.values
    cdef uint8_t *marks = state.marks
    cdef Py_ssize_t i = 0
    while i < takes.count and takes.items[i] < heap:
        marks[values[heap - takes.items[i]]] = REACHED
        i += 1
    state.work += i
    # A move that leaves nothing removes exactly `heap` stones. The heaps come in ascending order,
    # so smaller amounts are dropped for good.
    while clears.count and clears.items[0] < heap:
        clears.items += 1
        clears.count -= 1
    if clears.count and clears.items[0] == heap:
        marks[values[0]] = REACHED
        return True
    return i > 0


def fill(
    uint16_t[::1] values,
    uint16_t[::1] backwards,
    Py_ssize_t heap,
    Py_ssize_t end,
    const int64_t[::1] clears,
    const int64_t[::1] takes,
    const int64_t[::1] splits,
    bint unequal,
    bint misere,
    const uint8_t[:, ::1] is_rare,
    const uint16_t[:, ::1] rare_values,
    int32_t[::1] rare_heaps,
    uint16_t[::1] rare_heap_values,
    Py_ssize_t rare_count,
    bint sparse,
    uint8_t[::1] marks,
    uint16_t[::1] wanted,
    int64_t most_work,
):
    cdef FillState state = FillState(
        &values[0], &backwards[backwards.shape[0] - 1], amounts_of(splits), unequal,
        &rare_heaps[0], &rare_heap_values[0], rare_count, &marks[0], &wanted[0], 0,
    )
    cdef Amounts take_amounts = amounts_of(takes), clear_amounts = amounts_of(clears)
    cdef int width = <int>marks.shape[0] - 1, value = 0
    cdef bint can_take
    with nogil:
        # A value of `width` is right, but breaks the invariant. The caller then widens the arrays,
        # as it does when `rare_heaps` is full.
        while heap < end and value < width and state.work < most_work:
            if sparse:
                if state.rare_count == rare_heaps.shape[0]:
                    break
                memcpy(state.marks, &is_rare[heap & 1, 0], width + 1)
                mark_rare_splits(&state, heap)
            else:
                memset(state.marks, COMMON, width + 1)
                mark_all_splits(&state, heap)
            can_take = mark_takes(&state, heap, take_amounts, &clear_amounts)
            # This is the least common value that no move gives. Outside sparse mode every value
            # counts as common, so it is the mex.
            value = <int>(<uint8_t *>memchr(state.marks, COMMON, width + 1) - state.marks)
            if sparse:
                value = find_mex(&state, heap, &rare_values[heap & 1, 0], value)
                if is_rare[heap & 1, value]:
                    rare_heaps[state.rare_count] = <int32_t>heap
                    rare_heap_values[state.rare_count] = value
                    state.rare_count += 1
            elif misere and not can_take:
                # In misere play a player with no move has won, so the value must not be 0. Such
                # a table is made only for games that never split.
                value = 1
            values[heap] = value
            state.backwards_end[-heap] = value
            state.work += HEAP_COST
            heap += 1
    return heap, state.rare_count, state.work
