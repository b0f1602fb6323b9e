"""Sets of starting positions for a contest."""

from functools import cache
from itertools import product
from operator import index
from random import Random

from gamecore._checks import whole_number
from gamecore.endgame import probe
from gamecore.errors import InputError
from gamecore.sah._strings import EXAMPLE, SQUARES, read_start, start_text

DEFAULT_GAMES = 120  # a program that loses one game in 25 then passes less than once in 100
_DEFAULT_HARD = 19
_LEGAL_STARTS = 144_508
# With a square's number, these flip the files, the ranks, or both.
_MIRRORS = (0, 7, 56, 63)


def random_positions(count: int, seed: int = 0) -> list[str]:
    """Different legal starts, all equally likely. A larger `count` only adds to the list."""
    count = _checked_count(count)
    rng = Random(index(seed))
    tried = set()
    found: list[str] = []
    while len(found) < count:
        # Of Random's methods, only random() is promised to give the same in every Python.
        number = int(rng.random() * 64**3)
        if number not in tried:
            tried.add(number)
            text = start_text(number >> 12, number >> 6 & 63, number & 63)
            if _plies(text) is not None:
                found.append(text)
    return found


def hardest_positions(count: int = 8) -> list[str]:
    """The starts with the longest mates, longest first. The first 8 take 10 moves."""
    if not _checked_count(count):
        return []
    found: list[str] = []
    for _, group in sorted(_starts_by_length().items(), reverse=True):
        if len(found) < count:
            found += sorted(
                start_text(*(square ^ mirror for square in squares))
                for squares, mirror in product(group, _MIRRORS)
            )
    return found[:count]


def default_positions(seed: int = 0) -> list[str]:
    """The example, long mates and random starts, of which no two are images of each other."""
    rng = Random(index(seed))
    chosen = {min(_symmetric_starts(EXAMPLE)): EXAMPLE}
    for _, group in sorted(_starts_by_length().items(), reverse=True)[:2]:
        for squares in sorted(group, key=lambda _: rng.random()):
            if len(chosen) <= _DEFAULT_HARD:
                images = _symmetric_starts(start_text(*squares))
                chosen.setdefault(min(images), images[int(rng.random() * len(images))])
    for start in random_positions(2 * DEFAULT_GAMES, seed):
        chosen.setdefault(min(_symmetric_starts(start)), start)
    return list(chosen.values())[:DEFAULT_GAMES]


def _symmetric_starts(start: str) -> list[str]:
    squares = [SQUARES.index(start[at : at + 2]) for at in (1, 4, 7)]
    turned = [square % 8 * 8 + square // 8 for square in squares]
    return [
        start_text(*(square ^ mirror for square in image))
        for image, mirror in product((squares, turned), _MIRRORS)
    ]


@cache
def _starts_by_length() -> dict[int, list[tuple[int, int, int]]]:
    """Only those with the white king in A1-D4; the others are their mirror images."""
    groups: dict[int, list[tuple[int, int, int]]] = {}
    corner = [8 * rank + file for rank in range(4) for file in range(4)]
    for squares in product(corner, range(64), range(64)):
        if (plies := _plies(start_text(*squares))) is not None:
            groups.setdefault(plies, []).append(squares)
    return groups


def _plies(text: str) -> int | None:
    try:
        position = read_start(text)
    except InputError:
        return None
    return probe(position).plies


def _checked_count(count: int) -> int:
    # `index` comes first because callers are promised a TypeError for a count such as 2.5.
    return whole_number(index(count), "the number of positions", 0, _LEGAL_STARTS)
