# The heap kernel. Each fill_*.pyx compiles it for one instruction set.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memchr, memcpy, memset


cdef extern from "gamecore/heaps/_mex/sieve.h" nogil:
    enum:
        SIEVE_WIDTH
        SIEVE_BYTE_LIMIT  # sieve_vector is for values below this
    int sieve_portable(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)
    int sieve_vector(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)


cdef enum:
    # What is known of a value while one heap is worked out.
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
    uint16_t *backwards_end  # backwards_end[-n] is values[n]: both parts of a split then run upwards
    Amounts splits
    bint unequal
    int32_t *rare_heaps
    uint16_t *rare_heap_values
    Py_ssize_t rare_count
    uint8_t *marks
    uint16_t *wanted
    int64_t work


cdef Amounts amounts_of(const int64_t[::1] items) noexcept:
    cdef Amounts amounts = Amounts(NULL, items.shape[0])
    if amounts.count:
        amounts.items = &items[0]
    return amounts


cdef inline Py_ssize_t count_splits(const FillState *state, int64_t stones) noexcept nogil:
    return (stones - state.unequal) // 2 if stones > 1 else 0


cdef inline void mark_splits(
    FillState *state, Py_ssize_t stones, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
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
    cdef const int32_t *parts = state.rare_heaps
    cdef const uint16_t *part_values = state.rare_heap_values
    cdef const uint16_t *rest
    cdef uint8_t *marks = state.marks
    cdef Py_ssize_t i, j, stones, count = state.rare_count
    for i in range(state.splits.count):
        stones = heap - state.splits.items[i]
        if stones < 2:
            break
        while count and parts[count - 1] >= stones:
            count -= 1
        rest = state.backwards_end - stones
        for j in range(0, count - 3, 4):
            marks[part_values[j] ^ rest[parts[j]]] = REACHED
            marks[part_values[j + 1] ^ rest[parts[j + 1]]] = REACHED
            marks[part_values[j + 2] ^ rest[parts[j + 2]]] = REACHED
            marks[part_values[j + 3] ^ rest[parts[j + 3]]] = REACHED
        for j in range(count & ~3, count):
            marks[part_values[j] ^ rest[parts[j]]] = REACHED
        state.work += count
    if state.unequal and (heap - state.splits.items[0]) % 2 == 0:
        # The forbidden even split may have marked 0. A legal one will be found again.
        marks[0] = RARE


cdef inline int keep_unmarked(FillState *state, int count) noexcept nogil:
    cdef uint16_t *wanted = state.wanted
    cdef const uint8_t *marks = state.marks
    cdef int i, kept = 0
    cdef uint16_t value
    for i in range(count):
        value = wanted[i]
        wanted[kept] = value
        kept += marks[value] != REACHED
    return kept


cdef inline int drop_reached(
    FillState *state, Py_ssize_t stones, Py_ssize_t first, int count
) noexcept nogil:
    """Drops the wanted values that the next run of splits gives; returns how many are left."""
    cdef Py_ssize_t run = min(count_splits(state, stones) - first + 1, <Py_ssize_t>SIEVE_WIDTH)
    if run <= 0:
        return count
    cdef const uint16_t *small = state.values + first
    cdef const uint16_t *large = state.backwards_end - (stones - first)
    state.work += SIEVE_COST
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
    """The mex, given the least common value that is no option."""
    cdef uint16_t *wanted = state.wanted
    cdef const uint8_t *marks = state.marks
    cdef int count = 0
    while rare_values[0] < least_common:
        wanted[count] = rare_values[0]
        count += marks[rare_values[0]] != REACHED
        rare_values += 1
    cdef Py_ssize_t i, first = 1, last = count_splits(state, heap - state.splits.items[0])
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
    """Marks the moves that leave one heap or none; returns whether there is one."""
    cdef const uint16_t *values = state.values
    cdef uint8_t *marks = state.marks
    cdef Py_ssize_t i = 0
    while i < takes.count and takes.items[i] < heap:
        marks[values[heap - takes.items[i]]] = REACHED
        i += 1
    state.work += i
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
    # Every value so far, and so every option, is below `width`, a power of two.
    cdef int width = <int>marks.shape[0] - 1, value = 0
    cdef bint can_take
    with nogil:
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
            value = <int>(<uint8_t *>memchr(state.marks, COMMON, width + 1) - state.marks)
            if sparse:
                value = find_mex(&state, heap, &rare_values[heap & 1, 0], value)
                if is_rare[heap & 1, value]:
                    rare_heaps[state.rare_count] = <int32_t>heap
                    rare_heap_values[state.rare_count] = value
                    state.rare_count += 1
            elif misere and not can_take:
                value = 1
            values[heap] = value
            state.backwards_end[-heap] = value
            state.work += HEAP_COST
            heap += 1
    return heap, state.rare_count, state.work
