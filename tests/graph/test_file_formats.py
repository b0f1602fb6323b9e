"""Files from other programs give the game that was written, and DOT the one that Graphviz sees."""

import gzip
import io
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
import scipy.io
import scipy.sparse

from gamecore import InputError
from gamecore.graph._formats import Options
from gamecore.graph._formats.formats import read_game
from tests.fuzz.mutation import SCALE
from tests.graph.writers import AWKWARD, EXACT, LOOSE, PLAIN, quoted_dot

SAMPLES = sorted(Path("/usr/share/doc/graphviz/examples/graphs/directed").glob("*.gv*"))
GRAMMAR = r"""
#line 1
strict DiGraph "g" + "h" { size = "1,2"; a:n -> b:p:sw -> {c; d -> e} [label="]"][w=1; x=<<b>]</b>>]
  subgraph s { f, g -> h } i -> subgraph s { j } -> "k\"\\" + "l\
m" {subgraph s {n}} -> -.5 -> 1. /* o -> p */ q // -> r
  -> <t> "node" -> _u
  v
  [color=red] w
  = x }"""
needs_graphviz = pytest.mark.skipif(not shutil.which("gvpr"), reason="needs Graphviz")


def read(text):
    game = read_game(text.replace("\r\n", "\n"), Options())
    names = game.names.positions
    return set(names), {(names[a], names[b]) for a, b in game.moves.tolist()}, game.notes


def as_written(edges):
    return {name for edge in edges for name in edge}, set(edges)


def random_games(count, awkward):
    rng = random.Random(count)
    for _ in range(count * SCALE):
        names = rng.sample(PLAIN, 4) + rng.sample(AWKWARD, awkward)
        yield list(dict.fromkeys(tuple(rng.sample(names, 2)) for _ in range(rng.randint(6, 12))))


@pytest.mark.parametrize("form", EXACT)
def test_a_format_with_syntax_keeps_every_name(form):
    for edges in random_games(40, 5):
        assert read(EXACT[form](edges))[:2] == as_written(edges)


@pytest.mark.parametrize("form", LOOSE)
def test_an_edge_list_gives_its_game_or_says_why_not(form):
    exact = 0
    for edges in random_games(150, 3):
        text = LOOSE[form](edges)
        if form == "edgelist" and {"X ", " X", "a # b"} & as_written(edges)[0]:
            continue  # networkx does not quote, so the file itself has lost these names
        try:
            names, moves, notes = read(text)
        except InputError:
            continue
        exact += (names, moves) == as_written(edges)
        # Unquoted spaces and quotes round a name are dropped, which leaves the same game.
        same = len(moves) == len(edges) and nx.is_isomorphic(nx.DiGraph(moves), nx.DiGraph(edges))
        assert same or notes, text
    assert exact > 40 * SCALE


@pytest.mark.parametrize("form", [*LOOSE, "json pairs", "json records", "node-link", "dot"])
def test_a_file_of_many_blocks_is_read_whole(form):
    rng = random.Random(1)
    names = [f"n{n}" for n in range(2000)] + ["x],y}", "(1, 2)"] * (form != "edgelist")
    edges = list(dict.fromkeys(tuple(rng.sample(names, 2)) for _ in range(5000)))
    assert read((EXACT | LOOSE)[form](edges)) == (*as_written(edges), [])


@pytest.mark.parametrize("sparse", [True, False])
def test_matrix_market(sparse):
    file, matrix = io.BytesIO(), scipy.sparse.coo_array([[0, 2.5, 0], [0, 0, 0], [0, 1, 0]])
    scipy.io.mmwrite(file, matrix if sparse else matrix.toarray())
    text = file.getvalue().decode()
    for saved in text, "\x1b[1m" + text.replace(" ", "\u00a0"):
        assert read(saved) == ({*"123"}, {("1", "2"), ("3", "2")}, [])


def test_a_missing_library_is_named(monkeypatch):
    text = EXACT["gml"]([("a", "b")])
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(InputError, match="GML is read with networkx"):
        read(text)


def by_gvpr(text):
    program = 'N {printf("%s\\2", $.name)} E {printf("%s\\1%s\\2", $.tail.name, $.head.name)}'
    listed = subprocess.run(["gvpr", program], input=text.encode(), capture_output=True, check=True)
    items = [tuple(item.split("\1")) for item in listed.stdout.decode().split("\2")[:-1]]
    return {item[0] for item in items if len(item) == 1}, {item for item in items if len(item) == 2}


@needs_graphviz
def test_the_grammar_is_read_as_graphviz_reads_it():
    assert read(GRAMMAR)[:2] == by_gvpr(GRAMMAR)


@needs_graphviz
def test_what_graphviz_writes_is_read():
    for edges in random_games(4, 9):
        if "%" not in as_written(edges)[0]:  # Graphviz keeps that for names of its own
            drawn = subprocess.check_output(["dot"], input=quoted_dot(edges).encode())
            assert read(drawn.decode())[:2] == as_written(edges)


@needs_graphviz
@pytest.mark.skipif(not SAMPLES, reason="needs Debian's graphviz-doc")
def test_graphviz_s_own_samples():
    for path in SAMPLES:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = data.decode("latin-1" if "Latin1" in path.name else "utf-8")
        nodes, edges = by_gvpr(text)
        if edges:
            assert read(re.sub(r"\bdir\b", "aside", text))[:2] == (nodes, edges), path.name
            assert set(map(frozenset, read(text)[1])) == set(map(frozenset, edges)), path.name
