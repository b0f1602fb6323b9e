from typing import final

from gamecore.endgame._storage.syzygy.files import SyzygyFile

@final
class Lookup:
    def __new__(cls, file: SyzygyFile) -> Lookup: ...
    @property
    def file(self) -> SyzygyFile: ...
