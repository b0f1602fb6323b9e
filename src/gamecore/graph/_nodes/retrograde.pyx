"""Passes over a game graph in CSR form. Each call does one slice; see the stub for contracts."""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t

from gamecore._native.intrinsics cimport prefetch
from gamecore.graph._nodes.hashing cimport candidate, intern_key, probe, stirred


# A position's state is one number, so that a move costs one cache miss. While it is positive it
# counts the moves not yet known to lose. After that it is -(2 * plies + 1) for a win and
# -(2 * plies) for a loss.
cdef enum:
    DRAWN = -0x7FFFFFFE  # even, and below every loss
    AHEAD = 16  # how many steps early memory is asked for
    KEYS_AT_ONCE = 128
    OPEN = 2  # in `endings`: the game goes on


cdef inline int32_t ending_state(int8_t ending) noexcept nogil:
    return DRAWN if ending == 0 else -(ending > 0)


cdef inline int32_t state_before(int32_t state) noexcept nogil:
    """The state of a position whose best move leads to `state`."""
    return -((-state + 2) ^ 1)


def count(const int32_t[::1] nodes, int32_t[::1] counts):
    cdef Py_ssize_t i, size = nodes.shape[0]
    with nogil:
        for i in range(size):
            if i + 2 * AHEAD < size:
                prefetch(&counts[nodes[i + 2 * AHEAD]])
            counts[nodes[i]] += 1


def count_blocks(const int32_t[::1] keys, int shift, int32_t[::1] counts):
    cdef Py_ssize_t i
    with nogil:
        for i in range(keys.shape[0]):
            counts[keys[i] >> shift] += 1


def scatter_blocks(
    const int32_t[::1] keys, const int32_t[::1] items, int shift, int32_t[::1] cursors,
    int32_t[::1] moved_keys, int32_t[::1] moved_items,
):
    cdef Py_ssize_t i, slot, last = moved_keys.shape[0] - 1
    cdef int32_t key
    with nogil:
        for i in range(keys.shape[0]):
            key = keys[i]
            slot = cursors[key >> shift]
            cursors[key >> shift] = <int32_t>slot + 1
            moved_keys[slot] = key
            moved_items[slot] = items[i]
            prefetch(&moved_keys[min(slot + AHEAD, last)])
            prefetch(&moved_items[min(slot + AHEAD, last)])


def scatter(
    const int32_t[::1] keys, const int32_t[::1] items, int32_t[::1] cursors, int32_t[::1] grouped
):
    cdef Py_ssize_t i, size = keys.shape[0]
    cdef int32_t slot
    with nogil:
        for i in range(size):
            if i + 3 * AHEAD < size:
                prefetch(&cursors[keys[i + 3 * AHEAD]])
                prefetch(&grouped[cursors[keys[i + AHEAD]]])
            slot = cursors[keys[i]]
            cursors[keys[i]] = slot + 1
            grouped[slot] = items[i]


def seed(
    const int8_t[::1] endings, bint misere, int32_t[::1] states, int32_t[::1] queue,
    Py_ssize_t begin, Py_ssize_t end, Py_ssize_t tail,
):
    cdef Py_ssize_t node
    with nogil:
        for node in range(begin, end):
            if endings[node] != OPEN:
                states[node] = ending_state(endings[node])
            elif states[node] == 0:
                states[node] = -<int32_t>misere
            queue[tail] = <int32_t>node
            tail += DRAWN < states[node] <= 0
    return tail


cdef inline Py_ssize_t settle(
    int32_t parent, int32_t earlier, int32_t *states, int32_t *queue, Py_ssize_t tail
) noexcept nogil:
    """Tells `parent` of a move that would give it the state `earlier`; returns the new tail."""
    cdef int32_t state = states[parent]
    cdef int32_t settled = (state > 0) & ((earlier & 1) | (state == 1))
    state -= state > 0
    states[parent] = state ^ ((state ^ earlier) & -settled)
    queue[tail] = parent
    return tail + settled


def propagate(
    const int32_t[::1] offsets, const int32_t[::1] parents, int32_t[::1] states,
    int32_t[::1] queue, Py_ssize_t head, Py_ssize_t tail, Py_ssize_t most_work,
    const int32_t[::1] again_offsets=None, const int32_t[::1] again_parents=None,
):
    cdef Py_ssize_t edge, first, last, work = 0
    cdef int32_t node, earlier
    with nogil:
        while head < tail and work < most_work:
            if head + 3 * AHEAD < tail:
                prefetch(&offsets[queue[head + 3 * AHEAD]])
                prefetch(&states[queue[head + 3 * AHEAD]])
                first = offsets[queue[head + 2 * AHEAD]]
                if first < parents.shape[0]:
                    prefetch(&parents[first])
                node = queue[head + AHEAD]
                for edge in range(offsets[node], offsets[node + 1]):
                    prefetch(&states[parents[edge]])
            node = queue[head]
            head += 1
            # The queue is in order of plies: a win is the fastest and a loss the slowest.
            earlier = state_before(states[node])
            first, last = offsets[node], offsets[node + 1]
            for edge in range(first, last):
                tail = settle(parents[edge], earlier, &states[0], &queue[0], tail)
            work += 1 + last - first
            if again_offsets is not None:
                earlier = states[node] - 2  # the same outcome, a ply further from the end
                for edge in range(again_offsets[node], again_offsets[node + 1]):
                    tail = settle(again_parents[edge], earlier, &states[0], &queue[0], tail)
                    work += 1
    return head, tail


def sweep(
    const int32_t[::1] offsets, const int32_t[::1] children, const int8_t[::1] endings,
    bint misere, int32_t[::1] states, Py_ssize_t begin, Py_ssize_t end,
):
    cdef Py_ssize_t node, edge
    cdef int32_t state, nearest_loss, furthest_win
    cdef bint forward = True, draws
    with nogil:
        for node in range(end - 1, begin - 1, -1):
            if endings[node] != OPEN:
                states[node] = ending_state(endings[node])
                continue
            nearest_loss, furthest_win, draws = DRAWN, 0, False
            for edge in range(offsets[node], offsets[node + 1]):
                if children[edge] <= node:
                    forward = False
                    break
                state = states[children[edge]]
                draws |= state == DRAWN
                nearest_loss = max(nearest_loss, <int32_t>DRAWN if state & 1 else state)
                furthest_win = min(furthest_win, state if state & 1 else 0)
            if not forward:
                break
            if nearest_loss != DRAWN:
                states[node] = state_before(nearest_loss)
            elif draws:
                states[node] = DRAWN
            else:
                states[node] = state_before(furthest_win) if furthest_win else -<int32_t>misere
    return forward


def decode(int32_t[::1] states, int8_t[::1] outcomes):
    cdef Py_ssize_t node
    cdef int32_t state
    with nogil:
        for node in range(states.shape[0]):
            state = states[node]
            if DRAWN < state <= 0:
                outcomes[node] = 2 * (state & 1) - 1
                states[node] = -state >> 1
            else:
                outcomes[node] = 0
                states[node] = -1


def peel(
    const int32_t[::1] offsets, const int32_t[::1] parents, int32_t[::1] degrees,
    int32_t[::1] queue, Py_ssize_t head, Py_ssize_t tail, Py_ssize_t most_work,
):
    cdef Py_ssize_t edge, work = 0
    cdef int32_t node
    with nogil:
        while head < tail and work < most_work:
            node = queue[head]
            head += 1
            for edge in range(offsets[node], offsets[node + 1]):
                degrees[parents[edge]] -= 1
                if degrees[parents[edge]] == 0:
                    queue[tail] = parents[edge]
                    tail += 1
            work += 1 + offsets[node + 1] - offsets[node]
    return head, tail


def mex(
    const int32_t[::1] offsets, const int32_t[::1] children, const int32_t[::1] order,
    int32_t[::1] values, uint8_t[::1] reached, Py_ssize_t head, Py_ssize_t most_work,
):
    cdef Py_ssize_t edge, work = 0
    cdef int32_t node, value
    with nogil:
        while head < order.shape[0] and work < most_work:
            node = order[head]
            head += 1
            for edge in range(offsets[node], offsets[node + 1]):
                reached[values[children[edge]]] = True
            value = 0
            while reached[value]:
                value += 1
            values[node] = value
            for edge in range(offsets[node], offsets[node + 1]):
                reached[values[children[edge]]] = False
            work += 1 + offsets[node + 1] - offsets[node]
    return head


def intern_keys(
    const uint64_t[::1] batch, uint32_t[::1] slots, uint64_t[::1] keys, Py_ssize_t size,
    int32_t[::1] nodes,
):
    cdef uint32_t held, mask = <uint32_t>(slots.shape[0] - 1)
    cdef uint32_t[KEYS_AT_ONCE] places
    cdef Py_ssize_t i, count, first = 0
    with nogil:
        while first < batch.shape[0]:
            # In three passes, so that the waits for slots overlap, and then those for keys.
            count = min(<Py_ssize_t>KEYS_AT_ONCE, batch.shape[0] - first)
            for i in range(count):
                places[i] = stirred(batch[first + i])
                prefetch(&slots[places[i] & mask])
                prefetch(&slots[(places[i] + 3) & mask])
            for i in range(count):
                places[i] = candidate(&slots[0], mask, places[i], places[i])
                held = slots[places[i]] & mask
                prefetch(&keys[held - (held > 0)])
            for i in range(count):
                nodes[first + i] = intern_key(
                    &slots[0], mask, &keys[0], &size, batch[first + i], places[i]
                )
            first += count
    return size


def rehash(const uint64_t[::1] keys, uint32_t[::1] slots, Py_ssize_t begin, Py_ssize_t end):
    cdef uint32_t hashed, place, mask = <uint32_t>(slots.shape[0] - 1)
    cdef Py_ssize_t node
    with nogil:
        for node in range(begin, end):
            if node + 4 * AHEAD < end:
                prefetch(&slots[stirred(keys[node + 4 * AHEAD]) & mask])
            hashed = stirred(keys[node])
            place = hashed & mask
            while slots[place]:
                place = (place + 1) & mask
            slots[place] = hashed & ~mask | <uint32_t>(node + 1)


def find_key(uint64_t key, const uint32_t[::1] slots, const uint64_t[::1] keys):
    cdef uint32_t mask = <uint32_t>(slots.shape[0] - 1)
    return <int32_t>(slots[probe(&slots[0], mask, &keys[0], key, stirred(key))] & mask) - 1
