"""CSES Stick Game: remove an amount from a set. Which heaps from 1 to n are won?"""

from gamecore.heaps import subtraction


def labels(n, amounts):
    return "".join("W" if value else "L" for value in subtraction(amounts).table(n)[1:].tolist())


if __name__ == "__main__":
    print(labels(10, [1, 3, 4]))
