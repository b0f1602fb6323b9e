"""Sets of starting positions for a contest. A square's number is 8 * rank + file, from 0."""

from functools import cache
from itertools import product
from operator import index
from random import Random

from gamecore._checks import whole_number
from gamecore.endgame import probe
from gamecore.errors import InputError
from gamecore.sah._strings import EXAMPLE, SQUARES, read_start, start_text

# With this many games, a program that loses one in 25 passes them all less than once in 100.
DEFAULT_GAMES = 120
_DEFAULT_HARD = 19
_LEGAL_STARTS = 144_508
# XOR with one of these leaves a square alone, or mirrors its file, its rank, or both.
_MIRRORS = (0, 7, 56, 63)


def random_positions(count: int, seed: int = 0) -> list[str]:
    """Draw different legal starts, all equally likely.

    Parameters
    ----------
    count
        How many to draw. With the same seed, a larger count only adds to the end of the list.
    seed
        Fixes the draw, in every version of Python.

    Returns
    -------
    list of str
        The starts, in the form that `init` gives.

    Raises
    ------
    InputError
        If `count` is negative.
    LimitError
        If `count` is more than 144,508, the number of legal starts.
    TypeError
        If `count` is not an integer.

    Examples
    --------
    >>> from gamecore import sah
    >>> sah.random_positions(2, seed=1)
    ['RG7DH2RF1', 'RA7DA8RC4']
    """
    count = _checked_count(count)
    rng = Random(index(seed))
    tried = set()
    found: list[str] = []
    while len(found) < count:
        # Of Random's methods, only random() is promised to give the same in every Python.
        number = int(rng.random() * 64**3)
        if number not in tried:
            tried.add(number)
            # The number's three groups of six bits are the three squares.
            text = start_text(number >> 12, number >> 6 & 63, number & 63)
            if _plies(text) is not None:
                found.append(text)
    return found


def hardest_positions(count: int = 8) -> list[str]:
    """List the starts with the longest mates.

    Parameters
    ----------
    count
        How many to list. The first 8 take 10 moves, and are symmetries of one position.

    Returns
    -------
    list of str
        The starts, longest mate first, and in alphabetical order where the lengths are equal.

    Raises
    ------
    InputError
        If `count` is negative.
    LimitError
        If `count` is more than 144,508, the number of legal starts.
    TypeError
        If `count` is not an integer.

    Examples
    --------
    >>> from gamecore import sah
    >>> sah.hardest_positions(2)
    ['RA1DB2RE6', 'RA1DB2RF5']
    """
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
    """Return the example, long mates and random starts, no two of which are symmetric."""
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
    """Return a start under the eight symmetries of the board. The least stands for them all."""
    squares = [SQUARES.index(start[at : at + 2]) for at in (1, 4, 7)]
    transposed = [square % 8 * 8 + square // 8 for square in squares]
    return [
        start_text(*(square ^ mirror for square in image))
        for image, mirror in product((squares, transposed), _MIRRORS)
    ]


@cache
def _starts_by_length() -> dict[int, list[tuple[int, int, int]]]:
    """Group the legal starts by their plies to mate, each as its three squares.

    Only those with the white king in A1-D4 are probed, since `_MIRRORS` gives the others.
    """
    groups: dict[int, list[tuple[int, int, int]]] = {}
    corner = [8 * rank + file for rank in range(4) for file in range(4)]
    for squares in product(corner, range(64), range(64)):
        if (plies := _plies(start_text(*squares))) is not None:
            groups.setdefault(plies, []).append(squares)
    return groups


def _plies(text: str) -> int | None:
    """Return the plies to mate from a start, or None if it is illegal."""
    try:
        position = read_start(text)
    except InputError:
        return None
    return probe(position).plies


def _checked_count(count: int) -> int:
    # `index` comes first because callers are promised a TypeError for a count such as 2.5.
    return whole_number(index(count), "the number of positions", 0, _LEGAL_STARTS)
