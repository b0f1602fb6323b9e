"""AtCoder ABC209 E: each word starts with the last three letters of the one before it."""

from gamecore import Outcome
from gamecore.graph import solve_edges


def openings(words):
    """The outcome for the player who opens with each word."""
    nodes = {}
    sources = [nodes.setdefault(word[:3], len(nodes)) for word in words]
    targets = [nodes.setdefault(word[-3:], len(nodes)) for word in words]
    for_opponent = solve_edges(sources, targets, len(nodes)).outcomes[targets]
    return [Outcome(-sign) for sign in for_opponent.tolist()]


if __name__ == "__main__":
    print(*openings(["abcd", "bcda", "ada"]))
