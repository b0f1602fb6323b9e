"""Symbols that stand for pairs of others, learnt from samples of a subtable."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc, qsort
from libc.string cimport memcpy, memset

from gamecore._native.intrinsics cimport highest_bit
from gamecore.endgame._storage.syzygy.bulk.matching cimport (
    CAPPED, LEAF, LONGEST, NOTHING, Matcher, Parse, Symbol, parse_avx2, parse_portable,
    prepare,
)

cdef enum:
    DEEPEST = 15  # levels above the leaves; shakmaty refuses more
    SEEDED_SHARE = 16  # a value as common as one in this many starts with runs of its own

MOST_SYMBOLS = LEAF
CAPPED_ENTRY = CAPPED


cdef struct Tally:
    uint32_t pair, count  # the left symbol plus 4096 times the right


cdef int by_falling_count(const void* one, const void* other) noexcept nogil:
    cdef const Tally* first = <const Tally*>one
    cdef const Tally* second = <const Tally*>other
    if first.count != second.count:
        return -1 if first.count > second.count else 1
    return (first.pair < second.pair) - (first.pair > second.pair)


cdef inline uint64_t log_of(uint64_t number) noexcept nogil:
    """To base 2, in 65,536ths. Floating point could order two trials otherwise on another CPU."""
    cdef int whole = highest_bit(number)
    cdef uint64_t part = number << 63 - whole >> 47 & 0xFFFF
    return (whole << 16) + part + (part * (65536 - part) * 89 >> 24)


@cython.final
cdef class Grammar:
    cdef Symbol[LEAF] symbols
    cdef uint64_t[LEAF + 1] totals
    cdef uint8_t* texts
    cdef Matcher matcher
    cdef void* sets
    cdef Parse parse_until
    cdef int leaves
    cdef readonly int size

    def __cinit__(self, int values, const uint8_t[::1] sample, bint avx2):
        cdef uint32_t[256] seen
        cdef uint32_t exact = 0
        cdef Py_ssize_t at
        cdef int value, run
        if not 0 < values <= NOTHING:
            raise ValueError("the entries have too many values")
        self.parse_until = parse_avx2 if avx2 else parse_portable
        self.texts = <uint8_t*>malloc(LEAF * LONGEST)
        if self.texts == NULL:
            raise MemoryError
        memset(seen, 0, sizeof(seen))
        for at in range(len(sample)):
            seen[sample[at]] += 1
        self.size = self.leaves = values
        for value in range(values):
            self.symbols[value] = Symbol(value, LEAF, 1, 0, seen[value], value)
            self.texts[value] = value
            exact += seen[value]
        cdef int commonest = max([(seen[value], -value) for value in range(values)])[1]
        for value in range(values):
            if value == -commonest or seen[value] > exact // SEEDED_SHARE:
                run = value
                while self.symbols[run].length < LONGEST:
                    run = self.add(run, run, 1)
        self.sets = prepare(&self.matcher, self.symbols, self.size, self.texts, values)

    def __dealloc__(self):
        free(self.texts)
        free(self.sets)

    def parse(self, const uint8_t[::1] entries):
        cdef Py_ssize_t size = len(entries), left
        cdef uint16_t* tokens = <uint16_t*>malloc(2 * size + 2)
        cdef uint16_t* end = tokens
        cdef uint8_t[2 * LONGEST] tail
        cdef const uint8_t* first = &entries[0] if size else tail
        cdef const uint8_t* entry = first
        try:
            if tokens == NULL or self.sets == NULL:
                raise MemoryError
            with nogil:
                end = self.parse_until(&self.matcher, &entry, first + max(0, size - LONGEST), end)
                left = size - (entry - first)
                if left <= LONGEST:  # a match reads so far ahead
                    memset(tail, NOTHING, sizeof(tail))
                    entry = <uint8_t*>memcpy(tail, entry, left)
                    end = self.parse_until(&self.matcher, &entry, entry + left, end)
                    left -= entry - <uint8_t*>tail
            if left:
                raise ValueError("an entry has no symbol")
            return PyBytes_FromStringAndSize(<char*>tokens, 2 * (end - tokens))
        finally:
            free(tokens)

    def count(self, bytes tokens not None):
        cdef const uint16_t* token = <const uint16_t*><char*>tokens
        cdef Py_ssize_t at
        for at in range(len(tokens) // 2):
            self.totals[token[at] & LEAF] += 1

    def cost(self):
        cdef uint64_t total = 0, bits = 0, uses
        for uses in self.totals[:self.size]:
            total += uses
        for uses in self.totals[:self.size]:
            if uses:
                bits += uses * max(log_of(total) - log_of(uses), <uint64_t>1 << 16)
        return bits >> 16

    def rules(self):
        cdef const Symbol* symbols = self.symbols
        cdef int at
        return [
            (symbols[at].left, symbols[at].right, symbols[at].length, self.totals[at])
            for at in range(self.size)
        ]

    def learn(self, bytes tokens not None, int room, uint32_t least):
        cdef Py_ssize_t count = len(tokens) // 2
        cdef const uint16_t* symbols = <const uint16_t*><char*>tokens
        cdef int bits = highest_bit(count + LEAF) + 2
        cdef Tally* tallies = <Tally*>calloc(<size_t>1 << bits, sizeof(Tally))
        if tallies == NULL:
            raise MemoryError
        memset(self.totals, 0, sizeof(self.totals))
        self.count(tokens)
        with nogil:
            self.count_pairs(symbols, count, tallies, bits)
            count = self.rank(tallies, <Py_ssize_t>1 << bits, least)
            self.choose(tallies, count, min(room, LEAF))
            free(tallies)
            memset(self.totals, 0, sizeof(self.totals))
            free(self.sets)
            self.sets = prepare(&self.matcher, self.symbols, self.size, self.texts, self.leaves)

    cdef void count_pairs(
        self, const uint16_t* tokens, Py_ssize_t count, Tally* tallies, int bits
    ) noexcept nogil:
        cdef uint32_t pair, slot, mask = (1 << bits) - 1
        cdef Py_ssize_t at
        cdef const Symbol* left
        cdef const Symbol* right
        for at in range(count - 1):
            if max(tokens[at], tokens[at + 1]) >= self.size:
                continue
            left, right = &self.symbols[tokens[at]], &self.symbols[tokens[at + 1]]
            if left.length + right.length > LONGEST or max(left.depth, right.depth) >= DEEPEST:
                continue
            pair = tokens[at] | <uint32_t>tokens[at + 1] << 12
            slot = pair * <uint32_t>0x9E3779B1U >> 32 - bits
            while tallies[slot].count and tallies[slot].pair != pair:
                slot = slot + 1 & mask
            tallies[slot].pair = pair
            tallies[slot].count += 1

    cdef Py_ssize_t rank(
        self, Tally* tallies, Py_ssize_t slots, uint32_t least
    ) noexcept nogil:
        """Sort the pairs and the present symbols, which are marked as pairs with LEAF."""
        cdef Py_ssize_t count = 0, at
        for at in range(slots):
            if tallies[at].count >= least and tallies[at].count:
                tallies[count] = tallies[at]
                count += 1
        for at in range(self.size):
            self.symbols[at].uses = self.totals[at]
            if 2 * self.totals[at] >= least and at >= self.leaves:
                tallies[count] = Tally(at | LEAF << 12, self.totals[at])
                count += 1
        qsort(tallies, count, sizeof(Tally), by_falling_count)
        return count

    cdef void choose(self, const Tally* tallies, Py_ssize_t count, int room) noexcept nogil:
        """Keep the best that fit, with all that they are made of."""
        cdef uint8_t[LEAF + 1] kept
        cdef uint16_t[LEAF] renumbered
        cdef int size = self.leaves, old = self.size, number
        cdef Py_ssize_t chosen = 0, at
        cdef Symbol symbol
        memset(kept, 0, sizeof(kept))
        memset(kept, 1, self.leaves)
        kept[LEAF] = 1
        while chosen < count:
            size += tallies[chosen].pair >> 12 != LEAF
            size += self.keep(tallies[chosen].pair & LEAF, kept)
            size += self.keep(tallies[chosen].pair >> 12, kept)
            if size > room:
                break
            chosen += 1
        if chosen < count:  # the last was one too many
            memset(kept + self.leaves, 0, LEAF - self.leaves)
            for at in range(chosen):
                self.keep(tallies[at].pair & LEAF, kept)
                self.keep(tallies[at].pair >> 12, kept)
        self.size = self.leaves
        for number in range(old):
            symbol = self.symbols[number]
            if number < self.leaves:
                renumbered[number] = number
            elif kept[number]:
                renumbered[number] = self.add(
                    renumbered[symbol.left], renumbered[symbol.right], symbol.uses
                )
        for at in range(chosen):
            if tallies[at].pair >> 12 != LEAF:
                self.add(
                    renumbered[tallies[at].pair & LEAF], renumbered[tallies[at].pair >> 12],
                    tallies[at].count,
                )

    cdef int keep(self, int number, uint8_t* kept) noexcept nogil:
        """Returns how many symbols that adds."""
        if kept[number]:
            return 0
        kept[number] = 1
        cdef const Symbol* symbol = &self.symbols[number]
        return 1 + self.keep(symbol.left, kept) + self.keep(symbol.right, kept)

    cdef int add(self, int left, int right, uint32_t uses) noexcept nogil:
        cdef Symbol first = self.symbols[left], second = self.symbols[right]
        cdef uint32_t text = self.symbols[self.size - 1].text + self.symbols[self.size - 1].length
        memcpy(self.texts + text, self.texts + first.text, first.length)
        memcpy(self.texts + text + first.length, self.texts + second.text, second.length)
        cdef int length = first.length + second.length, depth = max(first.depth, second.depth) + 1
        self.symbols[self.size] = Symbol(left, right, length, depth, uses, text)
        self.size += 1
        return self.size - 1
