"""The 16-byte checksum that ends a Syzygy file.

Each 16 MiB of the file is hashed with CityHashCrc256, and the joined results with CityHashCrc128.
Both are from CityHash 1.0.3, an algorithm by Geoff Pike and Jyrki Alakuijala (Google, MIT licence).
The second has little to hash, so it is written in Python, for whole words only. Sums and products
may run past 64 bits here, and are masked wherever the high bits could matter.
"""

from __future__ import annotations

import struct
from collections.abc import Callable

from gamecore.endgame._syzygy.bulk.packing import city_crc_256

CHUNK_BYTES = 1 << 24
_MOST_WITHOUT_CRC = 900
_WORD = (1 << 64) - 1
_K0, _K1, _K3 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0xC949D7C7509E6557
_K_MUL = 0x9DDFEA08EB382D69


def checksum(read: Callable[[int, int], bytes], size: int) -> bytes:
    """Return the checksum of the first `size` bytes. `read(start, size)` is called in order."""
    starts = range(0, size, CHUNK_BYTES)
    return city_crc_128(
        b"".join(city_crc_256(read(at, min(CHUNK_BYTES, size - at))) for at in starts)
    )


def city_crc_128(hashes: bytes) -> bytes:
    """Return CityHashCrc128 of bytes whose length is a positive multiple of 32.

    Up to 900 bytes that is CityHash128, which takes its seed from the first two words.
    """
    if len(hashes) > _MOST_WITHOUT_CRC:
        return city_crc_256(hashes)[16:]
    low, high, *words = struct.unpack(f"<{len(hashes) // 8}Q", hashes)
    result = (_city_murmur if len(words) < 16 else _city_hash_128)(words, low ^ _K3, high)
    return struct.pack("<2Q", *(word & _WORD for word in result))


def _rotate(word: int, bits: int) -> int:
    """CityHash's Rotate, which rotates a word to the right."""
    word &= _WORD
    return (word >> bits | word << 64 - bits) & _WORD


def _shift_mix(word: int) -> int:
    """CityHash's ShiftMix, which folds the high bits into the low ones."""
    word &= _WORD
    return word ^ word >> 47


def _hash_len_16(low: int, high: int) -> int:
    """CityHash's HashLen16, which hashes two words to one."""
    return _shift_mix((high ^ _shift_mix((low ^ high) * _K_MUL)) * _K_MUL) * _K_MUL & _WORD


def _city_murmur(words: list[int], low: int, high: int) -> tuple[int, int]:
    """CityHash's CityMurmur, the seeded 128-bit hash of fewer than 128 bytes."""
    if len(words) == 2:
        low = _shift_mix(low * _K1) * _K1
        left = high * _K1 + (_hash_len_16(words[0], _rotate(words[1] + 16, 16)) ^ words[1])
        right = _shift_mix(low + words[0])
    else:
        left = _hash_len_16(words[-1] + _K1, low)
        right = _hash_len_16(high + 8 * len(words), left + words[-2])
        low += right
        for even, odd in zip(words[:-2:2], words[1:-2:2], strict=True):
            low = (low ^ _shift_mix(even * _K1) * _K1) * _K1 & _WORD
            left = (left ^ _shift_mix(odd * _K1) * _K1) * _K1 & _WORD
            high, right = high ^ low, right ^ left
    low, high = _hash_len_16(low, left), _hash_len_16(right, high)
    return low ^ high, _hash_len_16(high, low)


def _weak_hash_32(words: list[int], low: int, high: int) -> tuple[int, int]:
    """CityHash's WeakHashLen32WithSeeds, which hashes four words and two seeds to two words."""
    start, end = low + words[0], low + sum(words[:3])
    return end + words[3] & _WORD, _rotate(high + start + words[3], 21) + _rotate(end, 44) + start


def _city_hash_128(words: list[int], x: int, y: int) -> tuple[int, int]:
    """CityHash's CityHash128WithSeed for 128 bytes or more, with the seed `x`, `y`."""
    z = 8 * len(words) * _K1
    first = _rotate(y ^ _K1, 49) * _K1 + words[0]
    v = first, _rotate(first, 42) * _K1 + words[1]
    w = _rotate(y + z, 35) * _K1 + x, _rotate(x + words[11], 53) * _K1
    whole = len(words) // 16 * 16
    for at in range(0, whole, 8):
        eight = words[at : at + 8]
        mixed = _rotate(x + y + v[0] + eight[1], 37) * _K1 ^ w[1]
        y = _rotate(y + v[1] + eight[6], 42) * _K1 + v[0] + eight[5]
        x, z = _rotate(z + w[0], 33) * _K1, mixed
        v, w = (
            _weak_hash_32(eight[:4], v[1] * _K1, z + w[0]),
            _weak_hash_32(eight[4:], x + w[1], y + eight[2]),
        )
    x += _rotate(v[0] + z, 49) * _K0
    z += _rotate(w[0], 37) * _K0
    # What is left after whole rounds of 128 bytes is hashed from the end, 32 bytes at a time.
    for stop in range(len(words), whole, -4):
        four = words[stop - 4 : stop]
        y = _rotate(x + y, 42) * _K0 + v[1]
        x, z = x * _K0 + w[0] + four[2], z + w[1] + four[0]
        w = w[0] + four[2], w[1] + v[0]
        v = _weak_hash_32(four, v[0] + z, v[1])
    x, y = _hash_len_16(x, v[0]), _hash_len_16(y + z, w[0])
    return _hash_len_16(x + v[1], w[1]) + y, _hash_len_16(x + w[1], y + v[1])
