"""The contest's solution."""

from typing import Protocol

from gamecore.endgame import best_moves
from gamecore.endgame._internal import Position
from gamecore.sah._strings import from_uci, read_start, to_uci


class ContestModule(Protocol):
    """The statement's three calls: the package gamecore.sah itself, or a Referee."""

    def init(self) -> str: ...
    def whitemove(self, move: str, /) -> None: ...
    def blackmove(self) -> str: ...


def choose(position: Position) -> str:
    return best_moves(position)[0]


def player(module: ContestModule) -> None:
    """Mate in the fewest moves. As in the statement, it is the module that ends the game."""
    position = read_start(module.init())
    while True:
        move = choose(position)
        module.whitemove(from_uci(position, move))
        position = position.after(move)
        position = position.after(to_uci(position, module.blackmove()))
