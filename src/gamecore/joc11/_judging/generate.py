"""Picks boards from a family so that each player wins half of a test file."""

from collections.abc import Iterator
from random import Random

from gamecore.errors import InputError, LimitError
from gamecore.joc11._contest import MAX_BOARDS, MAX_FILE_BYTES
from gamecore.joc11._judging.families import FAMILIES, Candidate, transposed
from gamecore.joc11._solver import winner

MAX_GENERATED_SIDE = 10_000
_ATTEMPTS = 300


def generate(
    family: str, side: int, count: int, odd: int, seed: int
) -> Iterator[tuple[bytes, str]]:
    """Yield `count` boards, each with its winner. All but `odd` of them have an even distance.

    The arguments are checked at the call, and the boards are made as they are asked for.
    """
    check_side(family, side)
    maximum = min(MAX_BOARDS, MAX_FILE_BYTES // (side * (side + 1) + 8))
    if count > maximum:
        raise LimitError(f"{count:,} boards of side {side:,}; the limit is {maximum:,}")
    if odd > count:
        raise InputError(f"{odd:,} boards of odd distance do not fit among {count:,}")
    rng = Random(f"{family} {side} {seed}")
    # With no wall to hide behind, A wins only at an odd distance.
    turns = "BB" if family == "open" else rng.choice(("AB", "BA"))
    # Each target is the parity of a board's distance, and its winner.
    targets = [(1, "A")] * odd + [(0, turns[index % 2]) for index in range(count - odd)]
    rng.shuffle(targets)
    return (_pick(FAMILIES[family](side, rng), side, *target, rng) for target in targets)


def check_side(family: str, side: int) -> None:
    if side < (minimum := min_side(family)):
        raise InputError(f"the side is {side}; the {family} family needs at least {minimum}")
    if side > MAX_GENERATED_SIDE:
        raise LimitError(f"the side is {side:,}; the limit is {MAX_GENERATED_SIDE:,}")


def min_side(family: str) -> int:
    return 2 if family in ("open", "random") else 5


def candidate_rows(candidate: Candidate, side: int) -> list[bytes]:
    cells = candidate.cells.copy()
    cells[candidate.a], cells[candidate.b] = b"AB"
    return [bytes(cells[start : start + side]) for start in range(0, len(cells), side)]


def _pick(
    candidates: Iterator[Candidate], side: int, parity: int, wanted: str, rng: Random
) -> tuple[bytes, str]:
    """Return the first candidate whose distance has this `parity` and that `wanted` wins.

    A small side may allow no such board, so after `_ATTEMPTS` candidates either winner will do.
    """
    attempts = 0
    while True:
        candidate = next(candidates)
        if (
            candidate.a == candidate.b
            or sum(divmod(candidate.a, side) + divmod(candidate.b, side)) % 2 != parity
        ):
            continue
        rows = candidate_rows(candidate, side)
        try:
            answer = winner(b"\n".join(rows))
        except InputError:  # No path joins the starts.
            continue
        attempts += 1
        if answer == wanted or attempts == _ATTEMPTS:
            return b"\n".join(_random_symmetry(rows, rng)), answer


def _random_symmetry(rows: list[bytes], rng: Random) -> list[bytes]:
    """Turn or mirror a board, so that no order of trying neighbours is favoured."""
    for _ in range(rng.randrange(4)):
        rows = transposed(rows)[::-1]
    return rows[:: rng.choice((1, -1))]
