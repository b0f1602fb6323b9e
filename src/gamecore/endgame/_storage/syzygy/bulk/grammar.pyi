from typing import final

from _typeshed import ReadableBuffer

MOST_SYMBOLS: int  # also the right half of a leaf
CAPPED_ENTRY: int  # plus n, it may be stored as 0 to n; plus 7, as anything

@final
class Grammar:
    """It starts with a leaf for each value, and runs of those that are common in the sample.

    Tokens are symbols as native 16-bit numbers. Threads may parse at once.
    """

    def __new__(cls, values: int, sample: ReadableBuffer, avx2: bool) -> Grammar: ...
    @property
    def size(self) -> int: ...
    def parse(self, entries: ReadableBuffer) -> bytes:
        """Each token is the longest symbol that fits, and of those the most used."""
    def count(self, tokens: bytes) -> None:
        """Add to the uses, which `learn` sets to 0."""
    def cost(self) -> int:
        """About how many bits the counted tokens take."""
    def rules(self) -> list[tuple[int, int, int, int]]:
        """Each symbol's left half, right half, length and uses. It comes after its halves."""
    def learn(self, tokens: bytes, room: int, least: int) -> None:
        """Keep the commonest symbols and pairs of them, up to `room`, and number them anew.

        A pair must occur `least` times, and a symbol half as often.
        """
