from typing import final

from _typeshed import ReadableBuffer, WriteableBuffer

from gamecore.endgame._syzygy.header import Subtable

@final
class Codebook:
    def __new__(cls, subtable: Subtable) -> Codebook: ...

@final
class BlockDecoder:
    """Decodes whole blocks of a subtable that is not constant. Threads may share one."""

    def __new__(cls, subtable: Subtable) -> BlockDecoder: ...
    def decode(self, blocks: ReadableBuffer, counts: ReadableBuffer, out: WriteableBuffer) -> int:
        """Write the entries of a run of blocks, as far as `out` goes, and return their number.

        `counts` has the file's two bytes for each block. Damage raises FormatError.
        """
