"""A damaged edge list is solved as it was read, or refused with our own error."""

import random
import re

from gamecore import InputError
from gamecore.graph._files.edge_list import parse_edges, solve_file
from tests.fuzz.mutation import SCALE, mutants
from tests.graph.test_edge_lists import SAME
from tests.oracles import graph as oracle

SAMPLES = [text if isinstance(text, bytes) else text.encode() for text in SAME.values()]


def game_of(edges):
    game = {name: [] for edge in edges for name in edge}
    for source, target in edges:
        game[source].append(target)
    return game


def test_damaged_files(tmp_path):
    path, solved = tmp_path / "game", 0
    for data in mutants(SAMPLES, 2000):
        path.write_bytes(data)
        try:
            solution = solve_file(str(path))
        except InputError as error:
            assert re.fullmatch(rf"{re.escape(str(path))}:\d+: .+", str(error)), data
            continue
        solved += 1
        if re.fullmatch(rb"(\d+ \d+\n)+", data):
            game = game_of([line.split() for line in data.decode().splitlines()])
        else:
            game = {name: [move for move, _ in solution._moves(name)] for name in solution}
        assert dict(solution) == oracle.values(game), data
    assert solved > 500


def test_the_short_cut_for_numbers_reads_as_the_long_way_does():
    def outcome(text, header):
        try:
            return parse_edges(text, header)
        except InputError as error:
            return str(error)

    samples = [b"3 2\n1 2\n2 3\n", b"# x\nfrom,to\n1,2\n2,30\n", b"to\tfrom\n1\t2\n", b"a 1\n1 2\n"]
    for data in mutants(samples, 600):
        text = data.decode("latin-1").removesuffix("\n")
        for header in None, True, False:
            assert outcome(text, header) == outcome(text + "\n# not the short cut", header), data


def test_random_games_in_random_styles_are_read_as_written(tmp_path):
    path, rng = tmp_path / "game", random.Random(0)
    names = ["a", "b7", "-3", "12", "x.y", "(1, 2)", "[0,1]", "New York", "p;q", "r,s", "ș", "u->v"]
    for _ in range(400 * SCALE):
        edges = [rng.choices(names, k=2) for _ in range(rng.randint(1, 8))]
        gap = rng.choice([" ", "\t", ",", ", ", ";", " | ", " -> ", ": "])
        if gap == ": ":
            edges.append(["[0,1]", "a"])  # or else brackets would mean a list
        rows = [[f'"{n}"' if re.search(r"^\w.*[ ,;>]", n) else n for n in edge] for edge in edges]
        path.write_bytes(rng.choice(["\n", "\r\n"]).join(map(gap.join, rows)).encode())
        assert dict(solve_file(str(path), header=False)) == oracle.values(game_of(edges)), rows
