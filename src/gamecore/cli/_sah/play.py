"""The ending, played by a person."""

import os
from argparse import Namespace

from gamecore.cli._exit import OK
from gamecore.cli._output import ask
from gamecore.cli._sah.games import check_outputs, save
from gamecore.endgame import best_moves, probe
from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.endgame._chess.position import Position
from gamecore.endgame._present.picture import diagram
from gamecore.sah import GameOver, Referee, Verdict, random_positions
from gamecore.sah._referee import MOVE_LIMIT
from gamecore.sah._strings import MOVE, explain_illegal, from_uci, to_uci

_ENGLISH = str.maketrans("KQ", "RD")
_USAGE = "Type R (king) or D (queen) and a square, as in RB1 or DE4; or hint, or quit."


def play(options: Namespace) -> int:
    check_outputs(options)
    seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
    start = random_positions(1, seed)[0] if options.position is None else options.position
    referee = Referee(start, defence=options.defence, seed=seed)
    print(f"{referee.init()}: you are White, and have {MOVE_LIMIT} moves to mate.\n{_USAGE}")
    try:
        for number in range(1, MOVE_LIMIT + 1):
            move = _users_move(Position.parse(referee.fen()), number)
            if move is None:
                break
            referee.whitemove(move)
            print(f"Black plays {referee.blackmove()}.")
    except GameOver:
        pass
    result = referee._stop(Verdict.EARLY_EXIT, "the player gave up")
    if result.verdict is not Verdict.EARLY_EXIT:
        print(f"\n{result}")
        print(f"You {'win' if result.won else 'lose'}. The optimum is mate in {result.optimum}.")
    save([result], options)
    return OK


def _users_move(position: Position, number: int) -> str | None:
    """A legal move. A slip of the finger is asked again, where a program would fail."""
    print(f"\n{diagram(position)}")
    while (line := ask(f"Move {number}: ")) is not None:
        move = "".join(line.upper().split()).rstrip("+#").translate(_ENGLISH)
        if move in ("HINT", "?"):
            best = " or ".join(from_uci(position, uci) for uci in best_moves(position))
            print(f"Mate in {moves_to_mate(probe(position))}, by {best}.")
        elif not MOVE.fullmatch(move):
            print(_USAGE)
        elif to_uci(position, move) not in position.legal_moves():
            print(f"Not {move}: {explain_illegal(position, move)}.")
        else:
            return move
    return None
