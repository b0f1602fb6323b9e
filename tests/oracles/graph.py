"""Games solved straight from the definitions. A game is a dict from position to next positions."""

from functools import cache
from itertools import count

from gamecore import Outcome, Value


def values(game, misere=False, endings=None):
    """Round k finds the positions that are decided in exactly k plies."""
    known = {p: Value(Outcome.WIN if misere else Outcome.LOSS, 0) for p in game if not game[p]}
    for position, outcome in (endings or {}).items():
        known[position] = Value(outcome, None if outcome is Outcome.DRAW else 0)
    for plies in count(1):
        found = {}
        for position in game.keys() - known.keys():
            outcomes = [known[to].outcome if to in known else None for to in game[position]]
            if Outcome.LOSS in outcomes:
                found[position] = Value(Outcome.WIN, plies)
            elif set(outcomes) == {Outcome.WIN}:
                found[position] = Value(Outcome.LOSS, plies)
        if not found:
            break
        known |= found
    return {position: known.get(position, Value(Outcome.DRAW)) for position in game}


def best_moves(game, known, position):
    def worth(move):
        value = known[move]
        return -value.outcome.value, (value.plies or 0) * value.outcome.value

    best = max(map(worth, game[position]), default=None)
    return {move for move in game[position] if worth(move) == best}


def mex(numbers):
    numbers = set(numbers)
    return next(value for value in count() if value not in numbers)


def grundy_values(game):
    @cache
    def grundy(position):
        return mex(map(grundy, game[position]))

    return {position: grundy(position) for position in game}


def score(position, moves, final):
    """Plain minimax over the whole tree."""
    leads = [gain - score(move, moves, final) for move, gain in moves(position)]
    return max(leads) if leads else final(position)
