"""A damaged graph file is refused with our own error, or read as an independent reader reads it."""

import json
import random
import re

from gamecore import InputError
from gamecore.graph._formats import FORMATS, Options, solve_file
from tests.fuzz.mutation import SCALE, mutants
from tests.graph.test_edge_lists import MOVES, REFUSED, SAME
from tests.graph.writers import EXACT, game_of
from tests.oracles import graph as oracle

TEXTS = [*SAME.values(), *REFUSED, *(content for content, _, _ in MOVES)]
TEXTS += [write([("a", "b")]) for write in EXACT.values()]
SAMPLES = [text if isinstance(text, bytes) else text.encode() for text in TEXTS if text]


def solved(path, data, options):
    """The values and the notes, or None for a refusal in the proper form."""
    path.write_bytes(data)
    try:
        solution, notes = solve_file(str(path), False, options)
    except InputError as error:
        assert re.fullmatch(rf"{re.escape(str(path))}(:\d+)?: .+", str(error)), data
        return None
    return dict(solution), notes


def test_damaged_files_with_any_flags_raise_only_our_error(tmp_path):
    rng, count = random.Random(0), 0
    flags = [FORMATS, (True, False), ("edges", "lists"), (True, False), (True,)]
    for data in mutants(SAMPLES, 700):
        options = Options(*(rng.choice(flag) if rng.random() < 0.15 else None for flag in flags))
        count += solved(tmp_path / "game", data, options) is not None
    assert count > 140


def check_reading(result, edges, data):
    """A note excuses a row that is left out, but never another value for any position."""
    values, notes = result
    expected = oracle.values(game_of(edges))
    assert values.items() <= expected.items(), data
    noted = {int(line) for note in notes for line in re.findall(r":(\d+): note: ", note)}
    for line, edge in enumerate(edges, 1):
        assert line in noted or set(edge) <= set(values), data


def test_names_that_could_head_a_column_never_change_a_value(tmp_path):
    rng, noted = random.Random(0), 0
    names = ["start", "end", "u", "v", "parent", "child", "head", "tail", "in", "a", "b", "1", "2"]
    for _ in range(600 * SCALE):
        edges = [rng.choices(names, k=2) for _ in range(rng.randint(1, 4))]
        data = "\n".join(map(rng.choice(" ,\t").join, edges)).encode()
        if result := solved(tmp_path / "game", data, Options()):
            check_reading(result, edges, data)
            noted += bool(result[1])
    assert noted > 30


def test_damaged_files_that_are_still_plain_give_their_own_game(tmp_path):
    samples = [b"a b\nb c\nc a\nu v\nc 1\n", b"1 2\n2 3\n3 1\n3 40\n", b'[["a","b"],["b","c1"]]']
    checked = 0
    for data in mutants(samples, 2000):
        if re.fullmatch(rb"(\w+ \w+\n)+", data):
            edges = [line.split() for line in data.decode().splitlines()]
        elif re.fullmatch(rb'\[(\["\w*","\w*"\],)*\["\w*","\w*"\]\]', data):
            edges = json.loads(data)
        else:
            continue
        if result := solved(tmp_path / "game", data, Options()):
            check_reading(result, edges, data)
            checked += 1
    assert checked > 150


def test_random_games_in_random_styles_are_read_as_written(tmp_path):
    rng = random.Random(0)
    names = ["a", "b7", "-3", "12", "x.y", "(1, 2)", "[0,1]", "New York", "p;q", "r,s", "ș", "u->v"]
    for _ in range(250 * SCALE):
        edges = [rng.choices(names, k=2) for _ in range(rng.randint(1, 8))]
        gap = rng.choice([" ", "\t", ",", ", ", ";", " | ", " -> ", ": "])
        if gap == ": ":
            edges.append(["[0,1]", "a"])  # or else brackets would mean a list
        rows = [[f'"{n}"' if re.search(r"^\w.*[ ,;>]", n) else n for n in edge] for edge in edges]
        data = rng.choice(["\n", "\r\n"]).join(map(gap.join, rows)).encode()
        result = solved(tmp_path / "game", data, Options(header=False))
        assert result and result[0] == oracle.values(game_of(edges)), data
