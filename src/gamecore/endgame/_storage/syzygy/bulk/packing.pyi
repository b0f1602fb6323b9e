from typing import final

from _typeshed import ReadableBuffer

@final
class Packer:
    """`words` has each symbol's code, the bits of that, and its entries."""

    def __new__(cls, words: dict[int, tuple[int, int, int]]) -> Packer: ...
    def pack(self, tokens: bytes, block_bits: int) -> tuple[bytes, bytes]:
        """The blocks and their counts."""

def sparse_index(counts: bytes, entries: int, span_bits: int) -> tuple[bytes, int]:
    """With the number of phantom blocks that it needs."""

def count_entries(counts: bytes) -> int: ...
def first_mismatch(allowed: bytes, scores: ReadableBuffer, entries: ReadableBuffer) -> int | None:
    """The first place where `allowed[256 * score + entry]` is 0."""

def city_crc_256(data: bytes) -> bytes: ...
