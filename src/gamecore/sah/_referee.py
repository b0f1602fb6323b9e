"""The statement's rules for one game. The rules of chess are gamecore.endgame's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from operator import index
from random import Random
from sys import intern
from time import perf_counter
from traceback import format_exc
from typing import Any, NoReturn

from gamecore.endgame import probe
from gamecore.endgame._internal import Position, moves_to_mate
from gamecore.errors import InputError
from gamecore.sah._defences import DEFENCES
from gamecore.sah._module import printable
from gamecore.sah._result import Result, Verdict
from gamecore.sah._strings import (
    EXAMPLE,
    MOVE,
    explain_illegal,
    from_uci,
    piece_squares,
    read_start,
    to_uci,
)

MOVE_LIMIT = 30
# The keys of a pickled Referee, which are a stored format, and the attribute that each restores.
_PICKLE_KEYS = {
    "fen": "_board",
    "start": "_start",
    "optimum": "_optimum",
    "defence": "_defence",
    "random": "_rng",
    "moves": "_moves",
    "initialised": "_initialised",
    "result": "_result",
    "time_limit": "_time_limit",
    "seconds": "_seconds",
}


class GameOver(BaseException):
    """Raised by the call that ends a game, won or lost.

    It stands for the module ending the program, so like SystemExit it passes `except Exception`.
    """

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return f"{self.result.verdict}: {self.result.reason}"


class Referee:
    """One game in this process, played through `init`, `whitemove` and `blackmove`.

    `defence` is "longest", "random" or "traps". The clock runs between the calls, and each call
    checks it against `time_limit`, in seconds.
    """

    def __init__(
        self,
        position: str = EXAMPLE,
        *,
        defence: str = "longest",
        seed: int = 0,
        time_limit: float | None = None,
    ) -> None:
        if defence not in DEFENCES:
            raise InputError(f"no defence {defence!r}; choose from {', '.join(DEFENCES)}")
        if time_limit is not None and not time_limit > 0:
            raise InputError(f"the time limit must be more than 0 seconds, not {time_limit}")
        self._board = read_start(position)
        self._start = position
        self._optimum = moves_to_mate(probe(self._board))
        self._defence = defence
        # With the position in the seed, one game of a set can be replayed alone.
        self._rng = Random(f"{index(seed)} {position}")
        self._moves: list[str] = []
        self._initialised = False
        self._result: Result | None = None
        self._time_limit = inf if time_limit is None else time_limit
        self._seconds = 0.0
        self._clock_started: float | None = perf_counter()  # None while the referee thinks

    @property
    def result(self) -> Result | None:
        """None while the game goes on."""
        return self._result

    def fen(self) -> str:
        return self._board.fen()

    def init(self) -> str:
        """The white king, the queen and the black king, such as "RA1DE3RD7"."""
        with self._during_call():
            if self._initialised:
                self._raise_game_over(Verdict.INIT_TWICE, "init was called a second time")
            self._initialised = True
            return self._start

    def whitemove(self, move: str, /) -> None:
        """Move the king ("RB1") or the queen ("DE4")."""
        with self._during_call():
            call = f'whitemove("{printable(move)}")'
            self._check_turn(call, white=True)
            if len(self._moves) == 2 * MOVE_LIMIT:
                self._raise_game_over(
                    Verdict.TOO_MANY_MOVES, f"{call} comes after {MOVE_LIMIT} moves"
                )
            if not (isinstance(move, str) and MOVE.fullmatch(move)):
                capitals = MOVE.fullmatch(printable(move).upper())
                cause = "the letters must be capitals" if capitals else "expected R or D, A-H, 1-8"
                self._raise_game_over(Verdict.BAD_PARAMETER, f"{call}: {cause}")
            try:
                self._board = self._board.after(to_uci(self._board, move))
            except InputError:
                cause = explain_illegal(self._board, move)
                raise GameOver(
                    self._record_verdict(Verdict.ILLEGAL_MOVE, f"{call}: {cause}")
                ) from None
            self._moves.append(intern(move[0] + move[1:]))  # a long contest keeps millions
            if not self._board.legal_moves():
                if self._board.in_check:
                    self._raise_game_over(Verdict.WIN, f"{move} is mate")
                self._raise_game_over(
                    Verdict.STALEMATE, f"after {move} Black has no move and is not in check"
                )

    def blackmove(self) -> str:
        """Black's reply, such as "RC8"."""
        with self._during_call():
            self._check_turn("blackmove", white=False)
            uci = DEFENCES[self._defence](self._board, self._rng)
            move = from_uci(self._board, uci)
            self._board = self._board.after(uci)
            self._moves.append(intern(move))
            if "Q" not in piece_squares(self._board):
                self._raise_game_over(
                    Verdict.QUEEN_LOST, f"after {self._moves[-2]}, {move} takes the queen"
                )
            return move

    def run(self, player: "Callable[[Referee], object]") -> Result:
        """Call `player` with this referee, and give the verdict however it ends."""
        self._start_clock()
        try:
            player(self)
        except GameOver as over:
            if over.result is not self._result:
                raise
        except (Exception, SystemExit) as error:
            if not isinstance(error, SystemExit) or error.code not in (None, 0):
                return self._record_verdict(
                    Verdict.CRASH, f"the player raised {error!r}", format_exc()
                )
        return self._record_verdict(
            Verdict.EARLY_EXIT, "the player returned before the game was over"
        )

    def __getstate__(self) -> dict[str, Any]:
        attributes = vars(self) | {"_board": self.fen(), "_seconds": self._seconds_used()}
        del attributes["_clock_started"]  # A reading of this clock means nothing after a reboot.
        state = {key: attributes.pop(name) for key, name in _PICKLE_KEYS.items()}
        return state | {"other_attributes": attributes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_board" in state:  # Pickles of 0.1.0 hold the attributes themselves.
            vars(self).update({name: state[name] for name in state if name != "_since"})
        else:
            vars(self).update({name: state[key] for key, name in _PICKLE_KEYS.items()})
            vars(self).update(state["other_attributes"], _board=Position.parse(state["fen"]))
        self._start_clock()

    @contextmanager
    def _during_call(self) -> Iterator[None]:
        """Keeps a finished game finished, and the referee's own thinking off the clock."""
        if self._result is not None:
            raise GameOver(self._result)
        if self._seconds_left() < 0:
            raise GameOver(self._record_timeout())
        self._seconds = self._seconds_used()
        self._clock_started = None
        try:
            yield
        finally:
            self._start_clock()

    def _check_turn(self, call: str, white: bool) -> None:
        if not self._initialised:
            self._raise_game_over(Verdict.OUT_OF_TURN, f"{call} was called before init")
        if white != self._board.white_to_move:
            turn = "Black" if white else "White"
            self._raise_game_over(Verdict.OUT_OF_TURN, f"{call} was called on {turn}'s turn")

    def _start_clock(self) -> None:
        self._clock_started = perf_counter()

    def _seconds_used(self) -> float:
        return self._seconds + (
            0 if self._clock_started is None else perf_counter() - self._clock_started
        )

    def _seconds_left(self) -> float:
        return self._time_limit - self._seconds_used()

    def _record_timeout(self) -> Result:
        return self._record_verdict(
            Verdict.TIME_LIMIT, f"the program took more than {self._time_limit:g} s"
        )

    def _raise_game_over(self, verdict: Verdict, reason: str) -> NoReturn:
        raise GameOver(self._record_verdict(verdict, reason))

    def _record_verdict(self, verdict: Verdict, reason: str, output: str = "") -> Result:
        """Give the verdict, unless there is one already."""
        if self._result is not None:
            return self._result
        move_number = len(self._moves) // 2 + (verdict is not Verdict.QUEEN_LOST)
        if verdict is Verdict.EARLY_EXIT and len(self._moves) >= 2 * MOVE_LIMIT - 1:
            # A loop of exactly 30 turns has not left early.
            verdict, reason = Verdict.TOO_MANY_MOVES, f"no mate in {MOVE_LIMIT} moves"
            move_number = MOVE_LIMIT
        self._result = Result(
            position=self._start,
            defence=self._defence,
            verdict=verdict,
            reason=reason,
            move_number=move_number,
            moves=tuple(self._moves),
            optimum=self._optimum,
            fen=self.fen(),
            seconds=self._seconds_used(),
            output=output,
        )
        return self._result
