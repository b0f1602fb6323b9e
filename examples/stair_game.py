"""CSES Stair Game: move any number of balls one stair down. Do only the even stairs count?"""

from itertools import product

from gamecore.graph import solve


def moves(stairs):
    for k in range(1, len(stairs)):
        for balls in range(1, stairs[k] + 1):
            yield (*stairs[: k - 1], stairs[k - 1] + balls, stairs[k] - balls, *stairs[k + 1 :])


def outcome(stairs):
    return solve(stairs, moves)[stairs].outcome


if __name__ == "__main__":
    print(outcome((0, 2, 1)), outcome((1, 1, 1, 1)))
    four_stairs = solve(starts=product(range(4), repeat=4), moves=moves)
    print(four_stairs.check("lost when b ^ d == 0"))
    print(four_stairs.check("lost when a ^ c == 0"))
