from typing import final

from gamecore.endgame._syzygy.files import SyzygyFile

@final
class Lookup:
    """Probes single entries of one file. Its methods are for kernels: see lookup.pxd."""

    def __new__(cls, file: SyzygyFile) -> Lookup: ...
    @property
    def file(self) -> SyzygyFile: ...
