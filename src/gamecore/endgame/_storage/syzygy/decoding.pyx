"""Decodes the blocks of a Syzygy subtable: Huffman codes of symbols that stand for pairs."""

cimport cython
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from gamecore.endgame._storage.syzygy.header import FormatError


cdef enum:
    LONGEST_SYMBOL = 256
    CHUNK = 32  # bytes copied at once


@cython.final
cdef class Codebook:
    """A subtable's code and grammar, checked so that no block can lead outside them."""

    def __cinit__(self, subtable):
        cdef const uint8_t[::1] pairs = subtable.symbols
        cdef int shortest = subtable.shortest, longest = shortest + len(subtable.firsts) - 1
        cdef int bits, symbol, prefix
        cdef uint64_t base = 0
        self.symbols = len(pairs) // 3
        if not (0 < self.symbols <= LEAF and 0 < shortest <= longest <= LONGEST_CODE):
            raise FormatError("its header holds impossible values")
        for bits in range(longest, shortest - 1, -1):
            self.first[bits] = subtable.firsts[bits - shortest]
            if bits < longest:
                base = (base + self.first[bits] - self.first[bits + 1]) // 2
            if base >> bits:
                raise FormatError("its Huffman code is impossible")
            self.lowest[bits] = base << (64 - bits)
        for prefix in range(1 << PREFIX_BITS):
            bits = shortest
            while self.lowest[bits] >> (64 - PREFIX_BITS) > <uint64_t>prefix:
                bits += 1
            self.shortest[prefix] = bits
        for symbol in range(self.symbols):
            self.left[symbol] = pairs[3 * symbol] | (pairs[3 * symbol + 1] & 15) << 8
            self.right[symbol] = pairs[3 * symbol + 1] >> 4 | pairs[3 * symbol + 2] << 4
        for symbol in range(self.symbols):
            self.measure(symbol, 0)

    cdef int measure(self, int symbol, int depth) except -1:
        cdef int length = 1
        if symbol >= self.symbols or depth >= LONGEST_SYMBOL:
            raise FormatError("its symbols are impossible")
        if not self.length[symbol]:
            if self.right[symbol] != LEAF:
                length = self.measure(self.left[symbol], depth + 1)
                length += self.measure(self.right[symbol], depth + 1)
            if length > LONGEST_SYMBOL:
                raise FormatError("its symbols are impossible")
            self.length[symbol] = length
        return self.length[symbol]

    cdef inline int next_symbol(self, const uint8_t* block, int* at) noexcept nogil:
        """The symbol whose code starts at that bit, or -1. It reads eight bytes."""
        cdef const uint8_t* b = block + (at[0] >> 3)
        cdef uint64_t window = (
            <uint64_t>b[0] << 56 | <uint64_t>b[1] << 48 | <uint64_t>b[2] << 40
            | <uint64_t>b[3] << 32 | <uint64_t>b[4] << 24 | <uint64_t>b[5] << 16
            | <uint64_t>b[6] << 8 | <uint64_t>b[7]
        ) << (at[0] & 7)
        cdef int bits = self.shortest[window >> (64 - PREFIX_BITS)]
        while window < self.lowest[bits]:
            bits += 1
        at[0] += bits
        cdef uint64_t symbol = self.first[bits] + ((window - self.lowest[bits]) >> (64 - bits))
        return <int>symbol if symbol < <uint64_t>self.symbols else -1

    cdef int entry(self, const uint8_t* block, int size, int offset) noexcept nogil:
        """The entry at that offset of a block of `size` bytes, or -1 if the block is damaged."""
        cdef int at = 0, symbol
        while True:
            symbol = self.next_symbol(block, &at)
            if symbol < 0 or at > 8 * size:
                return -1
            if offset < self.length[symbol]:
                break
            offset -= self.length[symbol]
        while self.right[symbol] != LEAF:
            if offset < self.length[self.left[symbol]]:
                symbol = self.left[symbol]
            else:
                offset -= self.length[self.left[symbol]]
                symbol = self.right[symbol]
        return self.left[symbol]


cdef bytes expansion(Codebook code, int symbol, list known):
    if known[symbol] is None:
        if code.right[symbol] != LEAF:
            left = expansion(code, code.left[symbol], known)
            known[symbol] = left + expansion(code, code.right[symbol], known)
        elif code.left[symbol] < 256:
            known[symbol] = bytes([code.left[symbol]])
        else:
            raise FormatError("its entries do not fit in a byte")
    return known[symbol]


@cython.final
cdef class BlockDecoder:
    def __cinit__(self, subtable):
        cdef int symbol, size = 0
        self.code = Codebook(subtable)
        self.block_size = min(1 << subtable.block_bits, LARGEST_BLOCK)
        known = [None] * self.code.symbols
        for symbol in range(self.code.symbols):
            self.start[symbol] = size
            size += len(expansion(self.code, symbol, known))
        self.expansions = b"".join([*known, bytes(CHUNK)])

    def decode(self, const uint8_t[::1] blocks, const uint8_t[::1] counts, uint8_t[::1] out):
        cdef Py_ssize_t number, done = 0, total = len(counts) // 2, room = len(out)
        cdef const uint8_t* expansions = self.expansions
        cdef const uint8_t* block
        cdef uint8_t[LARGEST_BLOCK + BLOCK_SLACK] last
        cdef int count
        cdef bint intact = True
        cdef Py_ssize_t size = len(blocks)
        if size != total * self.block_size:
            raise ValueError("the counts do not fit the blocks")
        with nogil:
            for number in range(total):
                count = min(1 + (counts[2 * number] | counts[2 * number + 1] << 8), room - done)
                if not count:
                    break
                block = &blocks[number * self.block_size]
                if (number + 1) * self.block_size + BLOCK_SLACK > size:
                    memset(last, 0, sizeof(last))
                    block = <uint8_t*>memcpy(last, block, self.block_size)
                intact = self.decode_block(expansions, block, &out[done], count)
                if not intact:
                    break
                done += count
        if not intact:
            raise FormatError("a block does not decode")
        return done

    cdef bint decode_block(
        self, const uint8_t* expansions, const uint8_t* block, uint8_t* out, int count
    ) noexcept nogil:
        cdef int at = 0, bits = 8 * self.block_size, symbol, length, copied
        cdef const uint8_t* entries
        while count > 0:
            symbol = self.code.next_symbol(block, &at)
            if symbol < 0 or at > bits:
                return False
            entries, length = expansions + self.start[symbol], self.code.length[symbol]
            if length + CHUNK <= count:
                memcpy(out, entries, CHUNK)
                copied = CHUNK
                while copied < length:
                    memcpy(out + copied, entries + copied, CHUNK)
                    copied += CHUNK
            else:
                length = min(length, count)
                memcpy(out, entries, length)
            out += length
            count -= length
        return True
