"""The values of one layer in hash tables, from which the layer before it is solved.

Each segment has a table of its own. So it is filled within the cache, and as positions that are
close have children that are close, most lookups stay there too.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gamecore._native.intrinsics cimport highest_bit, prefetch
from gamecore.graph._nodes.hashing cimport stirred


# A slot keeps the worth of a move to its position, so the best move is the greatest: 0 for an
# empty slot, then 1 + plies if the opponent wins, DRAW, and TOP - plies if the opponent loses.
cdef enum:
    DRAW = 0x20000000
    TOP = 0x40000000
    BATCH = 128
    HINTS = 4096


cdef struct Slot:
    int32_t worth
    uint32_t key[2]  # an int64 would be padded


cdef struct Search:
    int64_t key, place
    const int64_t *bounds
    Py_ssize_t index


cdef struct Layer:
    const Slot *slots
    const int64_t *firsts
    const int64_t *bounds
    int shift
    int32_t hints[HINTS + 1]  # the last table that starts before each stretch of 2**shift keys


cdef inline int64_t key_of(const Slot *slot) noexcept nogil:
    cdef int64_t key
    memcpy(&key, slot.key, 8)
    return key


cdef inline int64_t home(int64_t key, int64_t size) noexcept nogil:
    return <int64_t>(<uint64_t>size * stirred(<uint64_t>key) >> 32)


def fill(int32_t[:, ::1] table, const int64_t[::1] keys, const uint32_t[::1] codes):
    cdef Slot *slots = <Slot *>&table[0, 0]
    cdef int64_t place, size = table.shape[0]
    cdef Py_ssize_t i
    cdef int32_t plies
    with nogil:
        memset(slots, 0, size * sizeof(Slot))
        for i in range(keys.shape[0]):
            if i + 16 < keys.shape[0]:
                prefetch(&slots[home(keys[i + 16], size)])
            place = home(keys[i], size)
            while slots[place].worth:
                place = place + 1 if place + 1 < size else 0
            plies = (codes[i] - 1) >> 1
            slots[place].worth = (
                DRAW if not codes[i] else TOP - plies if codes[i] & 1 else 1 + plies
            )
            memcpy(slots[place].key, &keys[i], 8)


cdef inline uint64_t stretch(const Layer *layer, int64_t key) noexcept nogil:
    return min((<uint64_t>key - <uint64_t>layer.firsts[0]) >> layer.shift, <uint64_t>HINTS - 1)


cdef void make_hints(Layer *layer, Py_ssize_t tables) noexcept nogil:
    cdef int32_t i, table = 0
    cdef uint64_t span = <uint64_t>layer.firsts[tables - 1] - <uint64_t>layer.firsts[0]
    layer.shift = highest_bit(span // HINTS | 1) + 1
    for i in range(HINTS + 1):
        while table + 1 < tables and stretch(layer, layer.firsts[table + 1]) < <uint64_t>i:
            table += 1
        layer.hints[i] = table


cdef inline int32_t owner(const Layer *layer, int64_t key) noexcept nogil:
    cdef uint64_t hint = stretch(layer, key)
    cdef int32_t middle, found = layer.hints[hint]
    cdef int32_t tables = layer.hints[hint + 1] - found + 1
    while tables > 1:
        middle = found + (tables >> 1)
        found = middle if layer.firsts[middle] <= key else found
        tables -= tables >> 1
    return found


cdef void look_up(const Layer *layer, int64_t *keys, Py_ssize_t count) noexcept nogil:
    """Replaces up to BATCH keys by their worths.

    They probe in step, so that their waits for memory overlap and no branch depends on a slot.
    """
    cdef Py_ssize_t i, left
    cdef const Slot *slot
    cdef const int64_t *bounds
    cdef Search search
    cdef Search[BATCH] searches
    for i in range(count):
        bounds = layer.bounds + owner(layer, keys[i])
        searches[i] = Search(keys[i], bounds[0] + home(keys[i], bounds[1] - bounds[0]), bounds, i)
        prefetch(&layer.slots[searches[i].place])
        prefetch(&layer.slots[searches[i].place] + 1)
    while count:
        left = 0
        for i in range(count):
            search = searches[i]
            slot = &layer.slots[search.place]
            keys[search.index] = slot.worth
            search.place += 1
            if search.place == search.bounds[1]:
                search.place = search.bounds[0]
            searches[left] = search
            left += (key_of(slot) != search.key) & (slot.worth != 0)
        count = left


def solve_parents(
    const int32_t[:, ::1] table, const int64_t[::1] firsts, const int64_t[::1] bounds,
    const int16_t[::1] states, int64_t[::1] children, uint32_t[::1] codes,
):
    cdef Py_ssize_t parent, move = 0, stray = -1
    cdef int64_t best
    cdef int _
    cdef Layer layer
    layer.slots, layer.firsts, layer.bounds = <const Slot *>&table[0, 0], &firsts[0], &bounds[0]
    with nogil:
        make_hints(&layer, firsts.shape[0])
        while move < children.shape[0]:
            look_up(&layer, &children[move], min(<Py_ssize_t>BATCH, children.shape[0] - move))
            move += BATCH
        move = 0
        for parent in range(states.shape[0]):
            if states[parent] <= 0:
                codes[parent] = 0 if states[parent] == -2 else 1 - states[parent]
                continue
            best = 0
            for _ in range(states[parent]):
                if not children[move]:
                    stray = parent
                best = max(best, children[move])
                move += 1
            codes[parent] = <uint32_t>(
                0 if best == DRAW else 2 * (TOP - best) + 4 if best > DRAW else 2 * best + 1
            )
    return stray
