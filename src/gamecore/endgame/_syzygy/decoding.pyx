"""Decodes the blocks of a Syzygy subtable: canonical Huffman codes of Re-Pair symbols.

Data layout: A block is a string of codes, read from the top bit of each byte down. Each code names
a symbol. A symbol is a leaf, which stands for one entry, or a pair of symbols, which stands for the
entries of the left one and then those of the right. decoding.pxd has the tables.

Invariant: The code is canonical: codes of one length are consecutive numbers for consecutive
symbols, and when aligned at the top of a word, longer codes are smaller than shorter ones. So the
length of the next code is the first one whose lowest code is not above the next bits of the block.
The file is not trusted. The grammar is checked when it is loaded, and each decoded symbol is
checked against its size, so a damaged block can lead to no read outside the tables.

Idea: To find one entry, `Codebook.entry` skips whole symbols by their lengths, and then descends
the one that holds the entry. To decode whole blocks, `BlockDecoder` expands every symbol once
beforehand, and then only copies expansions.
"""

cimport cython
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from gamecore.endgame._syzygy.header import FormatError


cdef enum:
    LONGEST_SYMBOL = 256
    CHUNK = 32  # expansions are copied in steps of this many bytes


@cython.final
cdef class Codebook:
    """A subtable's Huffman code and grammar. An impossible one raises FormatError."""

    def __cinit__(self, subtable):
        cdef const uint8_t[::1] pairs = subtable.symbols
        cdef int shortest = subtable.shortest, longest = shortest + len(subtable.firsts) - 1
        cdef int bits, symbol, prefix
        cdef uint64_t base = 0
        self.symbols = len(pairs) // 3
        if not (0 < self.symbols <= LEAF and 0 < shortest <= longest <= LONGEST_CODE):
            raise FormatError("its header holds impossible values")
        # The longest codes start at 0. Those that are one bit shorter start where the longer ones
        # end, less the last bit. `first[bits] - first[bits + 1]` counts the longer ones.
        for bits in range(longest, shortest - 1, -1):
            self.first[bits] = subtable.firsts[bits - shortest]
            if bits < longest:
                base = (base + self.first[bits] - self.first[bits + 1]) // 2
            if base >> bits:
                raise FormatError("its Huffman code is impossible")
            self.lowest[bits] = base << (64 - bits)
        # Tabulate where the search for a code's length can start. For all but the rare codes of
        # more than PREFIX_BITS bits, that is the length itself.
        for prefix in range(1 << PREFIX_BITS):
            bits = shortest
            while self.lowest[bits] >> (64 - PREFIX_BITS) > <uint64_t>prefix:
                bits += 1
            self.shortest[prefix] = bits
        # A symbol is three little-endian bytes: twelve bits for its left half, then its right.
        for symbol in range(self.symbols):
            self.left[symbol] = pairs[3 * symbol] | (pairs[3 * symbol + 1] & 15) << 8
            self.right[symbol] = pairs[3 * symbol + 1] >> 4 | pairs[3 * symbol + 2] << 4
        for symbol in range(self.symbols):
            self.measure(symbol, 0)

    cdef int measure(self, int symbol, int depth) except -1:
        """Record and return how many entries a symbol stands for.

        No valid symbol nests as deep as LONGEST_SYMBOL, so the limit on `depth` catches cycles.
        """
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
        """Return the symbol whose code starts at bit `at[0]`, or -1, and advance past the code.

        It reads eight bytes from there, as a big-endian word. After the shift that leaves at least
        57 bits of the block at the top of `window`, which is more than any code has.
        """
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
        """Return the entry at `offset` in a block of `size` bytes, or -1 if it is damaged."""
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
    """Return the entries that a symbol stands for, remembering them in `known`."""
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
                # Decoding reads a little past a block, so the last is read from a padded copy.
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
        """Write a block's first `count` entries to `out`. Returns False if it is damaged."""
        cdef int at = 0, bits = 8 * self.block_size, symbol, length, copied
        cdef const uint8_t* entries
        while count > 0:
            symbol = self.code.next_symbol(block, &at)
            if symbol < 0 or at > bits:
                return False
            entries, length = expansions + self.start[symbol], self.code.length[symbol]
            # Copies of a fixed size are quickest. They run past the symbol's end, which is safe
            # while later symbols of this block will overwrite the excess. The last symbol may be
            # longer than the block's count allows, and is then cut.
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
