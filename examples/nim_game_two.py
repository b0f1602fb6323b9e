"""CSES Nim Game II: several heaps, and a move takes 1 to 3 sticks from one of them."""

from gamecore.heaps import subtraction


def outcome(heaps):
    return subtraction([1, 2, 3]).position(*heaps).outcome


if __name__ == "__main__":
    print(outcome([5, 7, 2, 5]), outcome([4, 4, 4]))
