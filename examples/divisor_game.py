"""Codeforces 1537D: subtract a divisor other than 1 and n. "Even wins" is nearly true."""

from math import isqrt

from gamecore.heaps import custom


def subtract_divisor(n):
    for divisor in range(2, isqrt(n) + 1):
        if n % divisor == 0:
            yield from (n - divisor, n - n // divisor)


GAME = custom(subtract_divisor)

if __name__ == "__main__":
    print(GAME.check("won when n % 2 == 0 and n > 0"))
    print(GAME.pattern(up_to=1000))
