from typing import final

from gamecore.endgame._chess.position import Position

@final
class Layout:
    """The index of a table (see indexing.pxd), or of a part that has only some of its pawn slices.

    `men` has the FEN letters of the indexed men, as `Material.indexed` gives them. A `section`
    (colour, file) keeps the slices in which that colour's pawn nearest to an edge stands `file`
    files from it, from 0 to 3. No push leaves a section, so each can be solved alone. `promoting`
    keeps the slices in which that colour has a pawn on its seventh rank.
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
    def positions(self) -> int:
        """The number of entries for one side to move, illegal ones included."""
    def stages(self) -> list[list[int]]:
        """Return the slices in groups, such that every pawn push enters an earlier group."""
    def offset(self, position: Position, swap_colours: bool) -> int:
        """Return where a position lies. `swap_colours` swaps the colours and flips the ranks."""
    def squares(self, offset: int) -> list[int]:
        """Return the squares of the indexed men, then of Black's king, at a legal offset."""
