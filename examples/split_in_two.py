"""math.stackexchange 144953: replace a heap A by the heaps A - 2B and A - B. Any pattern?"""

from numpy import base_repr

from gamecore.heaps import custom

GAME = custom(lambda a: [(a - 2 * b, a - b) for b in range(1, a // 2 + 1)])


if __name__ == "__main__":
    print(*GAME.table(11))
    print(GAME.pattern(up_to=300))  # no rule on remainders fits, but one on digits does
    print(GAME.check(lambda a: "2" not in base_repr(a, 3), up_to=300))
