"""The contest's solution: a player that looks every move up in the tablebase."""

from typing import Protocol

from gamecore.endgame import best_moves
from gamecore.endgame._chess.position import Position
from gamecore.sah._strings import from_uci, read_start, to_uci


class ContestModule(Protocol):
    """Anything with the statement's three calls: the package gamecore.sah itself, or a Referee."""

    def init(self) -> str: ...
    def whitemove(self, move: str, /) -> None: ...
    def blackmove(self) -> str: ...


def choose(position: Position) -> str:
    return best_moves(position)[0]


def player(module: ContestModule) -> None:
    """Play White perfectly, and mate in the fewest moves.

    It never returns: as in the statement, it is the module that ends the game.

    Parameters
    ----------
    module
        What answers `init`, `whitemove` and `blackmove`: a `Referee`, or the package
        `gamecore.sah` itself in a program that runs under the judge.

    Raises
    ------
    GameOver
        At the end of a game against a `Referee`. `Referee.run` catches it.
    SystemExit
        At the end of a game under the judge.

    Examples
    --------
    >>> from gamecore import sah
    >>> sah.Referee("RB6DC1RA8").run(sah.player).moves
    ('DC8',)
    """
    position = read_start(module.init())
    while True:
        move = choose(position)
        module.whitemove(from_uci(position, move))
        position = position.after(move)
        position = position.after(to_uci(position, module.blackmove()))
