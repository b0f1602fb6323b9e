"""How a game ended."""

from dataclasses import dataclass
from enum import Enum

from gamecore.endgame._internal import Position, board_svg, diagram, game_pgn
from gamecore.sah._strings import read_start, to_uci


class Verdict(Enum):
    """Only WIN passes. The statement's failures come next, then those of a process."""

    WIN = "win"
    OUT_OF_TURN = "out of turn"
    INIT_TWICE = "init twice"
    BAD_PARAMETER = "bad parameter"
    ILLEGAL_MOVE = "illegal move"
    QUEEN_LOST = "queen lost"
    STALEMATE = "stalemate"
    TOO_MANY_MOVES = "too many moves"
    TIME_LIMIT = "time limit"
    CRASH = "crash"
    EARLY_EXIT = "early exit"
    OUTPUT_FLOOD = "output flood"
    BAD_PROTOCOL = "bad protocol"

    def __str__(self) -> str:
        return self.value


# A lone king cannot win, so a game that White forfeits is left without a score.
_PGN_RESULTS = {Verdict.WIN: "1-0", Verdict.QUEEN_LOST: "1/2-1/2", Verdict.STALEMATE: "1/2-1/2"}


@dataclass(frozen=True)
class Result:
    """One finished game."""

    position: str  # the start, as init gave it
    defence: str
    verdict: Verdict
    reason: str
    move_number: int  # the move at which the game ended
    moves: tuple[str, ...]  # the legal moves that were played, White's and Black's in turn
    optimum: int  # White's moves against the longest defence, with best play
    fen: str  # the board at the end
    seconds: float  # the program's own time
    output: str = ""  # the end of what the program printed

    @property
    def won(self) -> bool:
        return self.verdict is Verdict.WIN

    @property
    def moves_used(self) -> int:
        return (len(self.moves) + 1) // 2

    def __str__(self) -> str:
        """The verdict with its move and the board."""
        lines = [f"{self.position}: {self.verdict} at move {self.move_number}: {self.reason}"]
        turns = [
            " ".join([f"{ply // 2 + 1}.", *self.moves[ply : ply + 2]])
            for ply in range(0, len(self.moves), 2)
        ]
        lines += ["  ".join(turns[first : first + 6]) for first in range(0, len(turns), 6)]
        return "\n".join([*lines, diagram(Position.parse(self.fen))])

    def pgn(self) -> str:
        tags = {
            "Event": f"Sah {self.position}",
            "White": "program",
            "Black": f"referee ({self.defence})",
            "Result": _PGN_RESULTS.get(self.verdict, "*"),
            "Verdict": str(self.verdict),
        }
        return game_pgn(read_start(self.position), self._uci_moves(), tags, self.reason)

    def svg(self) -> str:
        """The start, with an arrow for each move."""
        caption = f"{self.position}: {self.verdict} at move {self.move_number}"
        return board_svg(read_start(self.position), self._uci_moves(), caption)

    def _uci_moves(self) -> list[str]:
        position = read_start(self.position)
        moves = []
        for move in self.moves:
            moves.append(to_uci(position, move))
            position = position.after(moves[-1])
        return moves
