from typing import final

from gamecore.endgame._chess.position import Position

@final
class Layout:
    """The whole table, or a part of one with pawns that holds only some of their placements.

    A `section` (colour, file) has those in which that colour's pawn nearest to an edge stands
    0 to 3 files from it; no push leaves a section. With `promoting`, that side has a pawn on its
    seventh rank.
    """

    def __new__(
        cls, men: str, section: tuple[int, int] | None = None, promoting: int | None = None
    ) -> Layout: ...
    @property
    def section(self) -> tuple[int, int] | None: ...
    @property
    def blocks(self) -> int: ...
    @property
    def slice_blocks(self) -> int: ...
    @property
    def men(self) -> str:
        """The FEN letters of the men that index its words, outermost first."""
    @property
    def positions(self) -> int: ...
    def stages(self) -> list[list[int]]:
        """The slices in groups, so that each pawn push enters an earlier group."""
    def offset(self, position: Position, swap_colours: bool) -> int: ...
    def squares(self, offset: int) -> list[int]:
        """Those of the indexed men, then Black's king. The offset must be of a legal position."""
