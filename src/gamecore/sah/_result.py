"""How a game ended."""

from dataclasses import dataclass
from enum import Enum

from gamecore.endgame._chess.notation import game_pgn
from gamecore.endgame._chess.position import Position
from gamecore.endgame._draw.picture import board_svg, diagram
from gamecore.sah._strings import read_start, to_uci


class Verdict(Enum):
    """How a game ended. Only `WIN` passes.

    The value of each member, and its `str`, is its name in lower case with spaces.

    Attributes
    ----------
    WIN
        Mate, on move 30 at the latest.
    OUT_OF_TURN
        A move is made or asked for before `init`, or on the other side's turn.
    INIT_TWICE
        `init` is called a second time.
    BAD_PARAMETER
        A move is anything but `R` or `D`, `A` to `H` and `1` to `8`. Lower case fails too.
    ILLEGAL_MOVE
        A piece stays where it is or moves as it cannot, the queen passes over a king, or the kings
        would be adjacent.
    QUEEN_LOST
        Black takes the queen.
    STALEMATE
        Black has no move and is not in check.
    TOO_MANY_MOVES
        The player makes a 31st move, or stops after 30.
    TIME_LIMIT
        The player's time is used up, in a loop or by waiting.
    CRASH
        The player raises an exception, dies of a signal or exits with a status other than 0.
    EARLY_EXIT
        The player ends normally before the game is over.
    OUTPUT_FLOOD
        The program prints more than 8 MiB.
    BAD_PROTOCOL
        The program writes something to the referee's pipe that is not a call.

    Examples
    --------
    >>> from gamecore import sah
    >>> print(sah.Verdict.QUEEN_LOST)
    queen lost
    """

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
    """One finished game. `str` gives its verdict, its moves and the final board.

    Attributes
    ----------
    position : str
        The start, as `init` gave it.
    defence : str
        How Black played.
    verdict : Verdict
        How the game ended.
    reason : str
        The same in words, with the call or the move that ended it.
    move_number : int
        The move at which the game ended, counted from 1.
    moves : tuple of str
        The legal moves that were played, White's and Black's in turn.
    optimum : int
        The number of moves in which perfect play mates against the longest defence.
    fen : str
        The board at the end.
    seconds : float
        The player's own time, without the referee's.
    output : str
        The last 2,000 bytes that a judged program printed, or the traceback of a crash in
        `Referee.run`.

    Examples
    --------
    >>> from gamecore import sah
    >>> result = sah.Referee("RA1DE3RD7").run(sah.player)
    >>> result.won, result.moves_used, result.optimum
    (True, 8, 8)
    """

    position: str
    defence: str
    verdict: Verdict
    reason: str
    move_number: int
    moves: tuple[str, ...]
    optimum: int
    fen: str
    seconds: float
    output: str = ""

    @property
    def won(self) -> bool:
        """Whether the verdict is `Verdict.WIN`."""
        return self.verdict is Verdict.WIN

    @property
    def moves_used(self) -> int:
        """The number of legal moves that White made."""
        return (len(self.moves) + 1) // 2

    def __str__(self) -> str:
        """Give the verdict, the moves and the final board."""
        lines = [f"{self.position}: {self.verdict} at move {self.move_number}: {self.reason}"]
        turns = [
            " ".join([f"{ply // 2 + 1}.", *self.moves[ply : ply + 2]])
            for ply in range(0, len(self.moves), 2)
        ]
        lines += ["  ".join(turns[first : first + 6]) for first in range(0, len(turns), 6)]
        return "\n".join([*lines, diagram(Position.parse(self.fen))])

    def pgn(self) -> str:
        """Write the game as PGN, with a `Verdict` tag and the reason as a comment.

        Returns
        -------
        str
            One game. Its result is `1-0` for mate, `1/2-1/2` for stalemate or a lost queen, and
            `*` for any other failure.

        Examples
        --------
        >>> from gamecore import sah
        >>> "1. Qc8#" in sah.Referee("RB6DC1RA8").run(sah.player).pgn()
        True
        """
        tags = {
            "Event": f"Sah {self.position}",
            "White": "program",
            "Black": f"referee ({self.defence})",
            "Result": _PGN_RESULTS.get(self.verdict, "*"),
            "Verdict": str(self.verdict),
        }
        return game_pgn(read_start(self.position), self._uci_moves(), tags, self.reason)

    def svg(self) -> str:
        """Draw the starting position, with an arrow for each move.

        Returns
        -------
        str
            An SVG document.

        Examples
        --------
        >>> from gamecore import sah
        >>> sah.Referee("RB6DC1RA8").run(sah.player).svg()[:4]
        '<svg'
        """
        caption = f"{self.position}: {self.verdict} at move {self.move_number}"
        return board_svg(read_start(self.position), self._uci_moves(), caption)

    def _uci_moves(self) -> list[str]:
        position = read_start(self.position)
        moves = []
        for move in self.moves:
            moves.append(to_uci(position, move))
            position = position.after(moves[-1])
        return moves
