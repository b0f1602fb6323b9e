"""The statement's rules for one game. The rules of chess are gamecore.endgame's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from operator import index
from random import Random
from sys import intern
from time import perf_counter
from typing import Any, NoReturn

from gamecore.endgame import probe
from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.endgame._chess.position import Position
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
    """Raised by the call of a `Referee` that ends the game, whether it is won or lost.

    It stands for the contest's module ending the program. So, like `SystemExit`, it is not caught
    by `except Exception`.

    Parameters
    ----------
    result
        How the game ended.

    Attributes
    ----------
    result : Result
        How the game ended.

    Examples
    --------
    >>> from gamecore import sah
    >>> referee = sah.Referee("RB6DC1RA8")
    >>> start = referee.init()
    >>> try:
    ...     referee.whitemove("DC7")
    ... except sah.GameOver as over:
    ...     print(over)
    stalemate: after DC7 Black has no move and is not in check
    """

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return f"{self.result.verdict}: {self.result.reason}"


class Referee:
    """One game in this process, played through `init`, `whitemove` and `blackmove`.

    Parameters
    ----------
    position
        The white king, the queen and the black king, such as `"RA1DE3RD7"`. White is to move.
    defence
        How Black plays: `"longest"`, `"random"` or `"traps"`. Each takes the queen if it can.
    seed
        Together with the position, fixes the moves of the random defence.
    time_limit
        The player's seconds for the whole game, or `None` for no limit. The clock runs between
        the calls. It is checked only during a call, so it cannot stop an endless loop.

    Raises
    ------
    InputError
        If the position is malformed or illegal, the defence unknown, or the limit not positive.

    Examples
    --------
    >>> from gamecore import sah
    >>> referee = sah.Referee("RA1DE3RD7")
    >>> referee.init()
    'RA1DE3RD7'
    >>> referee.whitemove("DE5")
    >>> referee.blackmove()
    'RC6'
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
        # Each position has its own random numbers, so one game of a set can be replayed alone.
        self._rng = Random(f"{index(seed)} {position}")
        self._moves: list[str] = []
        self._initialised = False
        self._result: Result | None = None
        self._time_limit = inf if time_limit is None else time_limit
        # The player's time is `_seconds` plus the time since `_clock_started`, which is None while
        # the referee answers a call.
        self._seconds = 0.0
        self._clock_started: float | None = perf_counter()

    @property
    def result(self) -> Result | None:
        """How the game ended, or `None` while it goes on."""
        return self._result

    def fen(self) -> str:
        """Return the board as it stands.

        Returns
        -------
        str
            A FEN, which `gamecore.endgame` accepts.

        Examples
        --------
        >>> from gamecore import sah
        >>> sah.Referee("RA1DE3RD7").fen()
        '8/3k4/8/8/8/4Q3/8/K7 w - - 0 1'
        """
        return self._board.fen()

    def init(self) -> str:
        """Start the game. Call it once, before any move; a second call loses.

        Returns
        -------
        str
            The white king, the queen and the black king, such as `"RA1DE3RD7"`.

        Raises
        ------
        GameOver
            If this call ends the game, or the game has ended already.

        Examples
        --------
        >>> from gamecore import sah
        >>> sah.Referee("RB6DC1RA8").init()
        'RB6DC1RA8'
        """
        with self._during_call():
            if self._initialised:
                self._raise_game_over(Verdict.INIT_TWICE, "init was called a second time")
            self._initialised = True
            return self._start

    def whitemove(self, move: str, /) -> None:
        """Make White's move.

        Parameters
        ----------
        move
            `R` for the king or `D` for the queen, and then its new square, such as `"DE4"`.

        Raises
        ------
        GameOver
            If the move mates or stalemates; if it is malformed, illegal, out of turn, too late or
            the 31st; or if the game has ended already.

        Examples
        --------
        >>> from gamecore import sah
        >>> referee = sah.Referee("RA1DE3RD7")
        >>> start = referee.init()
        >>> referee.whitemove("RB2")
        >>> referee.fen()
        '8/3k4/8/8/8/4Q3/1K6/8 b - - 1 1'
        """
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
            if (uci := to_uci(self._board, move)) not in self._board.legal_moves():
                cause = explain_illegal(self._board, move)
                self._raise_game_over(Verdict.ILLEGAL_MOVE, f"{call}: {cause}")
            self._board = self._board.after(uci)
            # A long contest keeps millions of moves, so equal ones share a string. `intern` refuses
            # a subclass of str, and joining the two parts makes a plain one.
            self._moves.append(intern(move[0] + move[1:]))
            if not self._board.legal_moves():
                if self._board.in_check:
                    self._raise_game_over(Verdict.WIN, f"{move} is mate")
                self._raise_game_over(
                    Verdict.STALEMATE, f"after {move} Black has no move and is not in check"
                )

    def blackmove(self) -> str:
        """Make Black's move, by the chosen defence.

        Returns
        -------
        str
            The black king's move, such as `"RC8"`.

        Raises
        ------
        GameOver
            If Black takes the queen; if the call is out of turn or too late; or if the game has
            ended already.

        Examples
        --------
        >>> from gamecore import sah
        >>> referee = sah.Referee("RB6DC1RA8")
        >>> start = referee.init()
        >>> referee.whitemove("DC2")
        >>> referee.blackmove()
        'RB8'
        """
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
        """Let a function play this game, and return the result however it ends.

        Parameters
        ----------
        player
            It is called with this referee, and plays through the three calls.

        Returns
        -------
        Result
            If `player` raises an exception, the verdict is `CRASH` and `output` holds the
            traceback. If it returns before the game is over, the verdict is `EARLY_EXIT`.

        Examples
        --------
        >>> from gamecore import sah
        >>> sah.Referee().run(sah.player).won
        True
        >>> print(sah.Referee().run(lambda referee: referee.blackmove()).reason)
        blackmove was called before init
        """
        self._start_clock()
        try:
            player(self)
        except GameOver as over:
            if over.result is not self._result:  # It belongs to another referee's game.
                raise
        except (Exception, SystemExit) as error:
            if not isinstance(error, SystemExit) or error.code not in (None, 0):
                from traceback import format_exc  # here, since it slows the start of scripts/sah.py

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
        """Refuse a call if the game is over or the time is up, and stop the clock during it."""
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
        started = self._clock_started
        return self._seconds + (0 if started is None else perf_counter() - started)

    def _seconds_left(self) -> float:
        return self._time_limit - self._seconds_used()

    def _record_timeout(self) -> Result:
        return self._record_verdict(
            Verdict.TIME_LIMIT, f"the program took more than {self._time_limit:g} s"
        )

    def _raise_game_over(self, verdict: Verdict, reason: str) -> NoReturn:
        raise GameOver(self._record_verdict(verdict, reason))

    def _record_verdict(self, verdict: Verdict, reason: str, output: str = "") -> Result:
        """End the game with this verdict, unless it has one already, and return the result."""
        if self._result is not None:
            return self._result
        # The game ends in the turn after the last complete one, unless Black's move ended it.
        move_number = len(self._moves) // 2 + (verdict is not Verdict.QUEEN_LOST)
        if verdict is Verdict.EARLY_EXIT and len(self._moves) >= 2 * MOVE_LIMIT - 1:
            # A program that stops after its 30th move has used up its moves, not left early.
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
