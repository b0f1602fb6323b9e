"""Seeded damage to valid inputs. GAMECORE_FUZZ multiplies the number of rounds."""

import os
import random

SCALE = int(os.environ.get("GAMECORE_FUZZ", "1"))
AWKWARD = [
    *(b"\0", b"\r", b"\n", b" ", b"\t", b"-", b"-1", b"0", b"\xff", b"\xff\xfe", b"\xef\xbb\xbf"),
    *(b"9" * 30, b"9" * 5000, b"2147483648", "\u00b2".encode(), "\u0663".encode()),
]


def mutants(samples, rounds, seed=0):
    """`rounds` byte strings, each a sample with a few random edits."""
    rng = random.Random(seed)
    for _ in range(rounds * SCALE):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
            _edit(data, rng.choice(samples), rng)
        yield bytes(data)


def _edit(data, donor, rng):
    at = rng.randrange(len(data) + 1)
    start = rng.randrange(len(donor))
    match rng.randrange(7):
        case 0:
            data[at : at + 1] = rng.randbytes(1)
        case 1 | 2:
            data[at : at + 1] = donor[start : start + 1]
        case 3:
            del data[at : at + rng.randint(1, 4)]
        case 4:
            data[at:at] = donor[start : start + rng.randint(1, 12)]
        case 5:
            data[at:at] = rng.choice(AWKWARD)
        case 6:
            del data[at:]
