"""The kernel against the literal rules and the pair table."""

import gzip
from itertools import pairwise, permutations, product
from random import Random

import pytest

from gamecore import InputError
from gamecore.joc11 import solve, winner
from gamecore.joc11._contest import read_boards
from gamecore.joc11._judging.generate import generate
from gamecore.joc11._search import winner_and_distance
from tests.joc11 import boards
from tests.joc11.boards import damaged, random_board, swapped, symmetries
from tests.oracles.joc11_pairs import Pairs, arc_count
from tests.oracles.joc11_rules import literal_winner


def answer(rows):
    try:
        return winner(rows)
    except InputError as error:
        assert "no path" in str(error)
        return None


def every_board(height, width):
    for a, b in permutations(range(height * width), 2):
        for others in product(".#", repeat=height * width - 2):
            rest = iter(others)
            cells = "".join(
                "A" if at == a else "B" if at == b else next(rest) for at in range(height * width)
            )
            yield [cells[at : at + width] for at in range(0, len(cells), width)]


def check_against_pair_table(rows):
    """Not only the winner: every layer and every set must be the pair table's."""
    pairs = Pairs(rows)
    assert answer(rows) == pairs.winner(), rows
    if pairs.distance is None:
        return
    solution = solve(rows)
    assert (solution.winner, solution.distance) == (pairs.winner(), pairs.distance), rows
    paths, number = solution._paths, solution._board.cell
    layers = {cell: paths.layer(number(*cell)) for cell in pairs.steps}
    assert {cell: layer for cell, layer in layers.items() if layer >= 0} == pairs.layer, rows
    rings = pairs.rings()
    for a, catchers in pairs.catchers().items():
        ring = rings[pairs.distance - pairs.layer[a]]
        assert {b for b in ring if paths.catches(number(*a), number(*b))} == catchers, (rows, a)


def test_the_sample():
    assert winner(boards.SAMPLE) == "A"


@pytest.mark.parametrize("shape", list(product((1, 2, 3), repeat=2))[1:], ids=str)
def test_every_board_up_to_three_by_three_follows_the_literal_rules(shape):
    expected = {}
    for rows in every_board(*shape):
        if tuple(rows) not in expected:
            expected.update(dict.fromkeys(map(tuple, symmetries(rows)), literal_winner(rows)))
        assert answer(rows) == expected[tuple(rows)], rows


def test_random_boards_follow_the_literal_rules():
    rng = Random(1)
    samples = [random_board(rng, 7) for _ in range(150)] + boards.WRAPPING_FOR_A[-3:]
    for rows in samples:
        assert {answer(turned) for turned in symmetries(rows)} == {literal_winner(rows)}, rows


def test_random_boards_match_the_pair_table_in_every_symmetry():
    rng = Random(2)
    seen = set()
    for _ in range(400):
        rows = random_board(rng, 24)
        check_against_pair_table(rows)
        answers = {answer(turned) for turned in symmetries(rows)}
        assert len(answers) == 1, rows
        seen |= answers
    assert seen == {"A", "B", None}


@pytest.mark.parametrize("rows", boards.HARD)
def test_wrapping_and_splitting_boards_match_the_pair_table(rows):
    rng = Random(3)
    for turned in symmetries(rows):
        for variant in (turned, swapped(turned), damaged(turned, rng), damaged(turned, rng)):
            check_against_pair_table(variant)


@pytest.mark.parametrize("family", ["maze", "serpentine", "rings", "pools"])
def test_long_corridors_match_the_pair_table(family):
    rng = Random(4)
    for text, _ in generate(family, 44, 6, 2, 0):
        rows = text.decode().split()
        check_against_pair_table(rows)
        variant = damaged(rows, rng)
        assert {answer(turned) for turned in symmetries(variant)} == {Pairs(variant).winner()}


def sets_with_rings(rows):
    pairs = Pairs(rows)
    rings = pairs.rings()
    for a, catchers in pairs.catchers().items():
        yield catchers, rings[pairs.distance - pairs.layer[a]]


@pytest.mark.parametrize("rows", boards.WRAPPING_FOR_B)
def test_the_wrapping_boards_wrap(rows):
    assert any(
        {ring[0], ring[-1]} <= cells < set(ring)
        for turned in symmetries(rows)
        for cells, ring in sets_with_rings(turned)
    )


@pytest.mark.parametrize("rows", boards.SPLITTING)
def test_the_splitting_boards_split(rows):
    assert any(arc_count(cells, ring) > 1 for cells, ring in sets_with_rings(rows))


def test_up_keeps_every_arc_whole():
    rng = Random(5)
    for rows in boards.HARD + [random_board(rng, 12) for _ in range(100)]:
        pairs = Pairs(rows)
        rings = pairs.rings() if pairs.distance else []
        for ring, following in pairwise(rings):
            for first in range(len(ring)):
                touched = set()
                for cell in ring[first:] + ring[:first]:
                    touched |= pairs.onward(cell)
                    assert arc_count(touched, following) == 1, rows


def test_a_search_of_many_slices():
    side = 2400
    rows = ["A" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "B"]
    assert winner(rows) == "B"
    # With one pillar beside the middle, B cannot mirror A.
    small = [row[:6] + row[-6:] for row in rows[:6] + rows[-6:]]
    for board in (small, rows):
        middle = len(board) // 2
        board[middle] = "." * middle + "#" + "." * (middle - 1)
    assert winner(rows) == Pairs(small).winner() == "A"


@pytest.mark.shared
def test_every_shared_file(shared_data):
    files = sorted((shared_data / "joc11").glob("*.in.gz"))
    assert files
    for file in files:
        read = read_boards(gzip.decompress(file.read_bytes()), file.name, f"{file.name}:")
        expected = file.with_name(file.name.replace(".in.gz", ".out")).read_text().split()
        assert [winner_and_distance(board)[0] for board in read] == expected, file.name
