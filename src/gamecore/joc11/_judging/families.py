"""Families of boards for test files. Each yields candidates without end, and generate.py picks."""

from array import array
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from gamecore.joc11._board import WALL

_OPEN = ord(".")
_STARTS_PER_LAYOUT = 8


class Candidate(NamedTuple):
    """A square of cells, row after row, and the indices of two starts, which no path need join."""

    cells: bytearray
    a: int
    b: int


def transposed(rows: list[bytes]) -> list[bytes]:
    width, cells = len(rows[0]), b"".join(rows)
    return [cells[column::width] for column in range(width)]


def _between_corners(cells: bytearray, side: int, rng: Random) -> Iterator[Candidate]:
    """Yield several pairs of starts for one layout, near two opposite corners."""
    reach = max(2, side // 12)
    for _ in range(_STARTS_PER_LAYOUT):
        a, b = (rng.randrange(reach) * side + rng.randrange(reach) for _ in "AB")
        yield Candidate(cells, a, len(cells) - 1 - b)


def _open(side: int, rng: Random) -> Iterator[Candidate]:
    cells = bytearray(b".") * side**2
    while True:
        yield from _between_corners(cells, side, rng)


def scattered_walls(side: int, share: float, rng: Random) -> bytearray:
    """Return a square in which each cell is a wall with probability `share`."""
    table = bytes(WALL if byte < share * 256 else _OPEN for byte in range(256))
    return bytearray(rng.randbytes(side**2).translate(table))


def _random(side: int, rng: Random) -> Iterator[Candidate]:
    while True:
        yield from _between_corners(scattered_walls(side, rng.uniform(0.02, 0.35), rng), side, rng)


def perfect_maze(side: int, rng: Random) -> bytearray:
    """Return a maze with exactly one path between any two open cells.

    The rooms lie on even rows and columns, and a randomised depth-first search joins them.
    """
    cells = bytearray(b"#") * side**2
    cells[0] = _OPEN
    stack = array("i", [0])
    while stack:
        room = stack[-1]
        row, column = divmod(room, side)
        directions = (
            (-side, row > 1),
            (1, column < side - 2),
            (side, row < side - 2),
            (-1, column > 1),
        )
        steps = [step for step, inside in directions if inside and cells[room + 2 * step] == WALL]
        if steps:
            step = rng.choice(steps)
            cells[room + step] = cells[room + 2 * step] = _OPEN
            stack.append(room + 2 * step)
        else:
            stack.pop()
    return cells


def with_holes(cells: bytearray, count: int, rng: Random) -> bytearray:
    """Return a copy with `count` random cells opened, which adds cycles to a maze."""
    cells = cells.copy()
    for _ in range(count):
        cells[rng.randrange(len(cells))] = _OPEN
    return cells


def _maze(side: int, rng: Random) -> Iterator[Candidate]:
    maze = perfect_maze(side, rng)
    while True:
        holes = int(side**2 * rng.choice((0, 0.01, 0.05, 0.15, 0.3, 0.5)))
        yield from _between_corners(with_holes(maze, holes, rng), side, rng)


def winding_lanes(side: int, doors: tuple[int, ...] = ()) -> bytearray:
    """Return one corridor that winds to and fro along the even rows.

    If `doors` are given, the wall in the middle is open in those columns instead of at its end.
    """
    cells = bytearray(b".") * side**2
    eastward = True
    for row in range(1, side, 2):
        cells[row * side : (row + 1) * side] = b"#" * side
        if doors and row == (side // 2 - 1) | 1:
            # The next lane is walked in the same direction, so every door is on a shortest path.
            columns = doors
        else:
            columns = (side - 1 if eastward else 0,)
            eastward = not eastward
        for column in columns:
            cells[row * side + column] = _OPEN
    return cells


def _serpentine(side: int, rng: Random) -> Iterator[Candidate]:
    last_lane = (side - 1) // 2 * 2
    while True:
        cells = winding_lanes(side, tuple(rng.sample(range(side), rng.randint(0, 3))))
        for _ in range(_STARTS_PER_LAYOUT):
            yield Candidate(cells, rng.randrange(side), last_lane * side + rng.randrange(side))


def _rings(side: int, rng: Random) -> Iterator[Candidate]:
    """Yield square walls round the centre, with mirrored doors, so paths pass on every side."""
    half = (side - 1) // 2
    centre = half * side + half
    while True:
        cells = bytearray(b".") * side**2
        radius = half - 1
        # The outer start is on the middle row, so it is as near to the top door as to the bottom.
        down, across = radius, 0
        while radius > 0:
            for sign in (-1, 1):
                for offset in range(-radius, radius + 1):
                    cells[centre + sign * radius * side + offset] = WALL
                    cells[centre + offset * side + sign * radius] = WALL
                for mirror in (-1, 1):
                    cells[centre + sign * down * side + mirror * across] = _OPEN
            radius -= rng.choice((2, 2, 2, 3, 4))
            offset = rng.randrange(radius) if radius > 0 and rng.random() < 0.25 else 0
            turned = down <= across if rng.random() < 0.8 else down > across
            down, across = (radius, offset) if turned else (offset, radius)
        for _ in range(_STARTS_PER_LAYOUT):
            inner = centre + rng.randint(-1 - half // 4, 1 + half // 4)
            yield Candidate(cells, *rng.sample((inner, centre - half), 2))


class RoomBlock(NamedTuple):
    """Equal rooms on equally long routes, from an entry on the left to an exit on the right.

    A search from the entry reaches all the rooms at once, so its layers are very wide.
    """

    rows: list[bytes]
    entry_row: int
    exit_row: int
    extra_exit_steps: int  # how much further the rooms are from the exit than from the entry


def room_side(height: int, width: int, doublings: int) -> int:
    """Return the largest `room` for which `pools(room, doublings)` fits the rectangle."""
    if doublings == 0:
        return min(height, width)
    return room_side(width - 2, (height - 7) // 2, doublings - 1)


def pools(room: int, doublings: int) -> RoomBlock:
    """Build a block of 2 ** `doublings` square rooms, each of side `room`."""
    block = RoomBlock([b"." * room] * room, 0, room - 1, 0)
    for _ in range(doublings):
        # Put the block beside its mirror image. A corridor comes down between the two and leads to
        # both entries, and two more lead from the exits down to a row that joins them. That has
        # its entry on top and its exit below, so it is transposed for the next round.
        height, width = len(block.rows), len(block.rows[0])
        rows = []
        for number, row in enumerate(block.rows):
            feed = b"." if number <= block.entry_row else b"#"
            entry = b"." if number == block.entry_row else b"#"
            way_out = b"." if number == block.exit_row else b"#"
            drain = b"." if number >= block.exit_row else b"#"
            right = entry + row + way_out + drain
            rows.append(right[::-1] + feed + right)
        rows += [b"." + b"#" * (2 * width + 5) + b".", b"." * (2 * width + 7)]
        extra_exit_steps = (
            block.extra_exit_steps + height + 1 - block.exit_row + width + 3 - block.entry_row
        )
        block = RoomBlock(transposed(rows), width + 3, width + 3, extra_exit_steps)
    return block


def pools_candidate(side: int, doublings: int, shift: int = 0) -> Candidate:
    """Put a block of rooms behind a corridor that is just so long that the players meet in them.

    `shift` makes the corridor longer by that many cells.
    """
    lanes = _lead_in_lanes(side)
    block = pools(room_side(side - 2 * lanes, side - 2, doublings), doublings)
    cells = bytearray(b"#") * side**2
    for row, text in enumerate(block.rows, 2 * lanes):
        cells[row * side + 2 : row * side + 2 + len(text)] = text
    # The corridor is listed from the block's entry: up the left edge, then along the top lanes.
    door = (2 * lanes + block.entry_row) * side + 1
    corridor = [door, *range(door - 1, (2 * lanes - 2) * side, -side)]
    for turn, row in enumerate(range(2 * lanes - 2, -1, -2)):
        lane = range(row * side, (row + 1) * side)
        corridor += reversed(lane) if turn % 2 else lane
        if row:
            corridor.append(corridor[-1] - side)
    # Cut it to length. If it is too short for that, `shift` still changes its parity.
    del corridor[min(1 + block.extra_exit_steps + shift, len(corridor) - shift % 2) :]
    for cell in corridor:
        cells[cell] = _OPEN
    return Candidate(
        cells, corridor[-1], (2 * lanes + block.exit_row) * side + 1 + len(block.rows[0])
    )


def _lead_in_lanes(side: int) -> int:
    return 1 if side < 40 else 3


def _pools(side: int, rng: Random) -> Iterator[Candidate]:
    rooms = [room_side(side - 2 * _lead_in_lanes(side), side - 2, count) for count in range(24)]
    maximum = sum(room >= 3 for room in rooms) - 1
    while True:
        doublings = rng.randint(max(maximum - 2, min(maximum, 1)), maximum)
        cells, a, b = pools_candidate(side, doublings, rng.randrange(rooms[doublings]))
        yield Candidate(cells, *rng.sample((a, b), 2))


FAMILIES: dict[str, Callable[[int, Random], Iterator[Candidate]]] = {
    "open": _open,
    "random": _random,
    "maze": _maze,
    "serpentine": _serpentine,
    "rings": _rings,
    "pools": _pools,
}
