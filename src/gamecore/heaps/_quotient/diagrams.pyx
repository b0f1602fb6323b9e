"""The set of all lost sums of some heaps in misere play, as a decision diagram.

Heaps are numbered from 1, each after those that it can leave. A node of level k is a set of sums
of heaps 1 to k. Its child n holds those with exactly n copies of heap k, and is a lower node. The
children repeat from some n on, so a node is finite. Equal sets are one node, and so two sums are
alike in the quotient exactly when adding them to the lost set gives the same node.

The children of the lost set are solved in turn, each as the game of the lower heaps with "exits":
sets of sums that are won by a move in a higher heap. When exits and child both recur, all the
rest is known. Each answer is kept as a memo with the exits that it needed, and it stands for any
exits that include those and touch none of its lost sums.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

import numpy as np


cdef enum:
    # A node is an offset in the pool. Its fields are followed by its children, and then by its
    # shift for each heap up to its level, or 0 while that is unknown.
    LEVEL = 0
    START = 1  # the child from which they repeat
    LENGTH = 2
    CHAIN = 3
    MARK = 4
    CHILDREN = 5
    EMPTY = 1
    FULL = 6
    # A memo is an offset too.
    NEXT = 0
    LOST = 1
    COUNT = 2
    NEEDS = 3

    POOL_SIZE = 1 << 25
    STACK_SIZE = 1 << 22
    MOST_CHILDREN = 1 << 16
    HASH_BITS = 19


class Exhausted(Exception):
    """The work or the room has run out."""


cdef inline uint32_t bucket_of(uint64_t key) noexcept:
    return (key * 0x9E3779B97F4A7C15ULL) >> (64 - HASH_BITS)


cdef inline int32_t gcd(int32_t a, int32_t b) noexcept:
    while b:
        a, b = b, a % b
    return a


@cython.final
cdef class Diagrams:
    cdef int32_t[::1] pool, stack, buckets, memos, first_option, options
    cdef uint64_t[::1] intersections  # a cache of `intersects`: both nodes, and the answer in the top bit
    cdef int32_t used, top, stamp, levels, empty_sum
    cdef int64_t work_left
    cdef readonly int32_t lost

    def __cinit__(self, int32_t most_heaps, int64_t most_work):
        self.pool, self.stack = np.zeros(POOL_SIZE, np.int32), np.empty(STACK_SIZE, np.int32)
        self.options = np.empty(STACK_SIZE, np.int32)
        self.buckets = np.zeros(1 << HASH_BITS, np.int32)
        self.intersections = np.zeros(1 << HASH_BITS, np.uint64)
        self.memos = np.zeros(most_heaps + 1, np.int32)
        self.first_option = np.zeros(most_heaps + 2, np.int32)
        self.used, self.empty_sum, self.work_left = FULL + CHILDREN, FULL, most_work
        self.lost = EMPTY
        # With no heaps there is one sum, which is lost unless it is an exit.
        self.add_memo(0, FULL, 0)
        self.push(FULL)
        self.add_memo(0, EMPTY, 0)

    def add_heap(self, options):
        """Add a heap whose options are lists of earlier heaps, and solve `lost` anew."""
        cdef int32_t level = self.levels + 1, end = self.first_option[level]
        if level == self.memos.shape[0]:
            raise Exhausted
        for option in options:
            if end + len(option) >= STACK_SIZE:
                raise Exhausted
            for part in (*option, 0):
                self.options[end] = part
                end += 1
        self.levels, self.first_option[level + 1] = level, end
        self.top = 0
        self.push(self.empty_sum)
        self.push(EMPTY)
        self.empty_sum = self.make_node(level, 0, 1)
        # The empty sum is won, which is all that sets misere play apart.
        self.push(self.empty_sum)
        cdef int32_t memo = self.solve(level, 0)
        self.lost = self.pool[memo + LOST]

    def shifts(self, int32_t node, heaps):
        """For each heap, the sums that are in the set once that heap is added to them."""
        self.spend(30 * len(heaps))
        return [self.shift(node, heap) if heap else node for heap in heaps]

    def holds_empty_sum(self, int32_t node):
        while self.pool[node + LEVEL]:
            node = self.pool[node + CHILDREN]
        return node == FULL

    cpdef int spend(self, int64_t work) except -1:
        cdef int64_t before = self.work_left
        self.work_left -= work
        if before >> 22 != self.work_left >> 22:
            if self.work_left < 0:
                raise Exhausted
            PyErr_CheckSignals()
        return 0

    cdef inline int push(self, int32_t item) except -1:
        if self.top == STACK_SIZE:
            raise Exhausted
        self.stack[self.top] = item
        self.top += 1
        return 0

    cdef int32_t allocate(self, int32_t size) except -1:
        if size > POOL_SIZE - self.used:
            raise Exhausted
        self.used += size
        return self.used - size

    cdef inline int32_t child(self, int32_t node, int32_t level, int32_t n) noexcept:
        if self.pool[node + LEVEL] < level:
            return node
        cdef int32_t start = self.pool[node + START], length = self.pool[node + LENGTH]
        if n >= length:
            n = start + (n - start) % (length - start)
        return self.pool[node + CHILDREN + n]

    cdef int extend_cycle(self, int32_t node, int32_t level, int32_t *start, int32_t *period) except -1:
        """Widen a cycle so that it also suits the children of this node."""
        if self.pool[node + LEVEL] < level:
            return 0
        cdef int32_t own = self.pool[node + LENGTH] - self.pool[node + START]
        start[0] = max(start[0], self.pool[node + START])
        if own > 1 and own != period[0]:
            own //= gcd(own, period[0])
            if own > MOST_CHILDREN // period[0]:
                raise Exhausted
            period[0] *= own
        return 0

    cdef int32_t make_node(self, int32_t level, int32_t base, int32_t start) except -1:
        """Pop the children from `base` up, which repeat from `start`, and return their node."""
        cdef int32_t *children = &self.stack[base]
        cdef int32_t length = self.top - base, period = 1, i, node
        self.top = base
        self.spend(10 + 2 * length)
        for period in range(1, length - start + 1):
            if (length - start) % period == 0:
                i = start + period
                while i < length and children[i] == children[i - period]:
                    i += 1
                if i == length:
                    break
        while start and children[start - 1] == children[start - 1 + period]:
            start -= 1
        length = start + period
        if length == 1:
            return children[0]
        cdef uint64_t key = <uint64_t>level << 32 | <uint32_t>start
        for i in range(length):
            key = (key ^ (key >> 29)) * 0xBF58476D1CE4E5B9ULL + <uint32_t>children[i]
        cdef uint32_t bucket = bucket_of(key)
        node = self.buckets[bucket]
        while node:
            if (
                self.pool[node + LEVEL] == level
                and self.pool[node + START] == start
                and self.pool[node + LENGTH] == length
            ):
                for i in range(length):
                    if self.pool[node + CHILDREN + i] != children[i]:
                        break
                else:
                    return node
            node = self.pool[node + CHAIN]
        node = self.allocate(CHILDREN + length + level)
        self.pool[node + LEVEL], self.pool[node + START] = level, start
        self.pool[node + LENGTH], self.pool[node + CHAIN] = length, self.buckets[bucket]
        for i in range(length):
            self.pool[node + CHILDREN + i] = children[i]
        self.buckets[bucket] = node
        return node

    cdef int32_t shift(self, int32_t node, int32_t heap) except -1:
        cdef int32_t level = self.pool[node + LEVEL], base = self.top, n
        if level < heap:
            return node
        cdef int32_t place = node + CHILDREN + self.pool[node + LENGTH] + heap - 1
        if not self.pool[place]:
            for n in range(self.pool[node + LENGTH]):
                if level == heap:
                    self.push(self.child(node, level, n + 1))
                else:
                    self.push(self.shift(self.pool[node + CHILDREN + n], heap))
            self.pool[place] = self.make_node(level, base, self.pool[node + START])
        return self.pool[place]

    cdef int intersects(self, int32_t a, int32_t b) except -1:
        """Whether two sets share a sum."""
        if a > b:
            a, b = b, a
        if a == EMPTY or a == FULL or a == b:
            return a != EMPTY
        self.spend(3)
        cdef uint64_t key = <uint64_t>a << 32 | <uint32_t>b
        cdef uint32_t bucket = bucket_of(key)
        if self.intersections[bucket] << 1 == key << 1:
            return self.intersections[bucket] >> 63
        cdef int32_t level = max(self.pool[a + LEVEL], self.pool[b + LEVEL])
        cdef int32_t start = 0, period = 1, n, met = 0
        self.extend_cycle(a, level, &start, &period)
        self.extend_cycle(b, level, &start, &period)
        self.spend(start + period)
        for n in range(start + period):
            met = self.intersects(self.child(a, level, n), self.child(b, level, n))
            if met:
                break
        self.intersections[bucket] = key | <uint64_t>met << 63
        return met

    cdef int32_t add_memo(self, int32_t level, int32_t lost, int32_t base) except -1:
        """Pop the needed exits from `base` up."""
        cdef int32_t i, count = self.top - base, memo = self.allocate(NEEDS + count)
        self.pool[memo + NEXT], self.pool[memo + LOST] = self.memos[level], lost
        self.pool[memo + COUNT], self.memos[level], self.top = count, memo, base
        for i in range(count):
            self.pool[memo + NEEDS + i] = self.stack[base + i]
        return memo

    cdef int32_t find_memo(self, int32_t level, int32_t base) except -1:
        """A memo that stands for the exits from `base` up, which are marked; or 0."""
        cdef int32_t i, place, lost, memo = self.memos[level]
        while memo:
            lost, i = self.pool[memo + LOST], 0
            if self.pool[lost + MARK] != self.stamp:
                while (
                    i < self.pool[memo + COUNT]
                    and self.pool[self.pool[memo + NEEDS + i] + MARK] == self.stamp
                ):
                    i += 1
                if i == self.pool[memo + COUNT]:
                    for place in range(base, self.top):
                        if self.intersects(lost, self.stack[place]):
                            break
                    else:
                        return memo
            self.spend(4 + i)
            memo = self.pool[memo + NEXT]
        return 0

    cdef int32_t solve(self, int32_t level, int32_t given) except -1:
        """The memo for the exits from `given` up, which stay on the stack."""
        cdef int32_t i, node, exits = self.top
        self.spend(10 + 3 * (exits - given))
        self.stamp += 1
        for i in range(given, exits):
            node = self.stack[i]
            if node != EMPTY and self.pool[node + MARK] != self.stamp:
                self.pool[node + MARK] = self.stamp
                self.push(node)
        cdef int32_t memo = self.find_memo(level, exits) or self.solve_anew(level, exits)
        self.top = exits
        return memo

    cdef int32_t solve_anew(self, int32_t level, int32_t exits) except -1:
        # The stack holds the exits, those found to be needed first, and then the children.
        cdef int32_t children = self.top, spare = exits, start = 0, period = 1
        cdef int32_t i, n, node, memo, inner, inherited
        for i in range(exits, children):
            self.extend_cycle(self.stack[i], level, &start, &period)
        for n in range(MOST_CHILDREN):
            inner = self.top
            if n:
                self.push_options(level, self.stack[inner - 1])
            inherited = self.top
            for i in range(exits, children):
                self.push(self.child(self.stack[i], level, n))
            memo = self.solve(level - 1, inner)
            self.stamp += 1
            for i in range(self.pool[memo + COUNT]):
                self.pool[self.pool[memo + NEEDS + i] + MARK] = self.stamp
            for i in range(inner, self.top):
                if self.pool[self.stack[i] + MARK] == self.stamp:
                    self.pool[self.stack[i] + MARK] = 0
                    node = exits + i - inherited
                    if node >= spare:
                        self.stack[spare], self.stack[node] = self.stack[node], self.stack[spare]
                        spare += 1
            self.top, i = inner, n - period
            self.spend(n)
            while i >= start and self.stack[children + i] != self.pool[memo + LOST]:
                i -= period
            if i >= start:
                node = self.make_node(level, children, i)
                self.top = spare
                return self.add_memo(level, node, exits)
            self.push(self.pool[memo + LOST])
        raise Exhausted

    cdef int push_options(self, int32_t heap, int32_t lost) except -1:
        """For each option of the heap, the sums to which it adds a member of `lost`."""
        cdef int32_t i, node = lost
        for i in range(self.first_option[heap], self.first_option[heap + 1]):
            if self.options[i]:
                node = self.shift(node, self.options[i])
            else:
                self.push(node)
                node = lost
        return 0
