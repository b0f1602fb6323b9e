"""gamecore endgame play: practise an ending at the terminal."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from gamecore.cli._exit import OK
from gamecore.cli._options import Parser, whole_number
from gamecore.cli._output import ask
from gamecore.endgame import Tablebase
from gamecore.endgame._internal import Position, diagram
from gamecore.endgame._internal.probing import tidy
from gamecore.errors import InputError

if TYPE_CHECKING:
    from gamecore.endgame._internal.studying import Practice

_HELP = "Type a move (Kb2 or a1b2), hint, back, board, fen or quit."
_PROSPECTS = {
    "win": "You can win.",
    "maybe-win": "You can win, unless the fifty-move rule comes first.",
    "cursed-win": "It is a draw, but only by the fifty-move rule.",
    "draw": "It is a draw.",
    "blessed-loss": "You can draw, but only by the fifty-move rule.",
    "maybe-loss": "You are lost, unless the fifty-move rule comes first.",
    "loss": "You are lost against best play.",
}


def add_command(parser: Parser) -> Parser:
    play = parser.add_command(
        "play",
        "practise an ending against the tables",
        "gamecore endgame play KBNK\ngamecore endgame play KRKB --side black\n"
        'gamecore endgame play "8/8/8/4k3/8/8/4P3/4K3 b"',
        run,
    )
    play.add_argument("start", nargs="+", metavar="ENDING|FEN", help="a name, or a position")
    play.add_argument(
        "--side",
        choices=["white", "black"],
        help="yours (default: White in an ending, the side to move in a FEN)",
    )
    play.add_argument(
        "--seed", type=whole_number(0), metavar="N", help="picks the same start in an ending again"
    )
    return play


def run(arguments: argparse.Namespace) -> int:
    tables = Tablebase(arguments.dir, keep=True, syzygy=arguments.syzygy)
    white = arguments.side and arguments.side == "white"
    game = tables.practise(tidy(" ".join(arguments.start)), white, arguments.seed)
    print(f"You play {'White' if game.white else 'Black'}. {_HELP}")
    if game.moves:
        print(f"I play {game.moves[0]}.")
    _show(game, f"{game.fen()}\n{_PROSPECTS[game.category]}")
    spoilt = False
    # A mistake that ends the game can still be taken back.
    while (spoilt or not game.ending) and (line := ask("> ")) is not None:
        try:
            spoilt = _obey(game, line) or (spoilt and game.ending is not None)
        except InputError as error:
            print(f"{error}. {_HELP}")
    return OK


def _obey(game: Practice, line: str) -> bool:
    """Returns whether the line was a move that threw away the result."""
    from gamecore.endgame._internal.studying import change_text

    word = line.lower()
    if word in ("hint", "h", "?") and not game.ending:
        best, *others = game.hint()
        also = (
            f" As good for the result: {' '.join(others)}." if others else " Nothing else will do."
        )
        print(f"{_PROSPECTS[game.category]} Try {best}.{'' if game.category == 'loss' else also}")
    elif word in ("back", "undo", "takeback", "b", "u"):
        _show(game, "Taken back." if game.take_back() else "There is no move to take back.")
    elif word == "board":
        _show(game, _PROSPECTS[game.category])
    elif word == "fen":
        print(game.fen())
    elif word in ("", "help"):
        print(_HELP)
    else:
        turn = game.play(line)
        if turn.is_mistake:
            change = change_text(turn.before, turn.after).lower()
            print(f"{turn.move} {change}; {turn.best} kept it. Type back to try again.")
        _show(game, f"I play {turn.reply}." if turn.reply else "")
        return turn.is_mistake
    return False


def _show(game: Practice, remark: str) -> None:
    print(f"\n{diagram(Position.parse(game.fen()))}\n")
    if remark:
        print(remark)
    if game.ending:
        result = {"win": "You win", "loss": "You lose"}.get(game.category, "Drawn")
        print(f"{result} by {game.ending}.")
