"""Edge lists as people save them, and the command that solves them."""

import json

import pytest

from gamecore.cli import main
from tests.support import ROOT

CLEAN = "1 2\n2 3\n3 1\n3 40\n"
ANSWER = {"1": ("win", 3), "2": ("loss", 2), "3": ("win", 1), "40": ("loss", 0)}
SAME = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "comments": "# game\n\n 1   2  # first\n// x\n2\t3\n% y\n3\u00a01\n3 40",
    "csv": "\ufeffsource,target\n1,2\n2, 3\n\n3,1\n,\n3,40\n40,\n",
    "excel": 'sep=;\nMy game;;\n;;\nTo;Note;From\n2;"a;b";1\n3;;2\n1;x y;3\n40;;3\n',
    "romanian": "sursă;destinație\n1;2\n2;3\n3;1\n3;40\n",
    "pandas": ",source,target\n0,1,2.0\n1,2,3.0\n2,3,1.0\n3,3,40.0\n4,40,\n",
    "unknown header": "My small game\nleft right\n" + CLEAN,
    "quoted": '"1","2"\n"2","3"\n"3","1"\n"3","40"\n',
    "aligned tabs": "1\t\t2\n2\t\t3\n3\t\t1\n3\t40\n",
    "weights": CLEAN.replace("\n", " 0.5\n"),
    "networkx": CLEAN.replace("\n", " {'weight': 1}\n"),
    "arrows": "1->2 -> 3;\n3 \u2192 1, 40\n",
    "lists": "1: 2\n2: [3]\n3: 1, 40\n40:\n",
    "tuples": "(1, 2),\n(2, 3),\n(3, 1),\n(3, 40)\n",
    "markdown": "```\n| from | to |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 1 |\n| 3 | 40 |\n```\n",
    "graphviz": 'digraph G {\n rankdir=LR;\n node [shape=box]\n 1 -> 2 -> 3 [label="a;]"];\n'
    ' "3" -> 1; 3 -> 40\n}\n',
    "json pairs": '[[1, 2], [2, 3], ["3", 1], [3, 40]]',
    "json lists": '{"1": [2], "2": [3], "3": [1, 40], "40": []}',
    "json records": json.dumps(
        [{"source": a, "target": b} for a, b in map(str.split, CLEAN.splitlines())]
    ),
}
REFUSED = {
    "": "1: no moves",
    "a b\nb c d\n": "2: 3 fields; give --rows",
    "1 2 3\n": "1: 3 fields; give --rows",
    "3 2\n1 2\n2 3\n": "1: '3 2' may be a count",
    "a,b\nb,c\nc d\n": "3: 'c d' is not separated like the other lines",
    "a b\nb c\nc,d\n": "3: 'c,d' is not separated like the other lines",
    "a b\nb c\nc, d\n": "3: this line separates names with ','",
    'a,b\n"b,c\n': "2: a quote is not closed",
    "a,b\n,c\nb,c\n": "2: the position that the move starts from is missing",
    "a,b\nb,NA\n": "2: 'NA' may mean no move",
    "a -- b\n": "1: a move has a direction",
    "a <-> b\n": "1: a move has a direction",
    "graph {\na -- b }": "1: a move has a direction",
    "digraph {\na -> {b c}\n}": "2: only plain Graphviz",
    "[[1, 3], [0], [3]]": "1: JSON entry 2",
    "[[1, 3],\n": "2: broken JSON",
    "My game\na\tb\nb\tc\n": "1: 'My game' may be a title",
    "My game\t\na\tb\nb\tc\n": "1: 'My game' may be a title",
    "Game\nnode1\tnode2\na\tb\nb\tc\n": "1: 'Game' may be a title",
    "position,move\na,b\nb,c\n": "1: 'position move' may be a title",
    "a\tb\nb\tc\nThe end\n": "3: 'The end' is not separated like the other lines",
    "from,to1,to2\na,b,c\nb,c,\n": "2: 3 fields; give --rows",
    "from to\n3 2 1\n2 1 0\n": "2: 3 fields; give --rows",
    'from,to\n3,"2,1"\n2,"1,0"\n': "2: '2,1' may be several positions",
    "a -> b c\nb -> c\n": "1: 'b c' may be several positions",
    "1,2 -> 0,2\n0,2 -> 0,0\n": "1: a comma or semicolon before an arrow",
    "a->b; b->c\n": "1: a comma or semicolon before an arrow",
    "a,b #first\nb,c\n": "1: 'b #first' may end in a comment",
    "a: b\nb: -\n": "2: '-' may mean no move",
    "a,NA\nNA,none\n": "2: 'none' may mean no move",
    "4 3\n1 2\n2 3\n3 4\n1\n": "1: '4 3' may be a count",
    "Source,Target,Type\na,b,Undirected\n": "2: a move has a direction",
    "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n": "1: a move has a direction",
    "a b\n\0\1": "2: this is not a text file",
}


@pytest.fixture
def graph(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        (tmp_path / "g").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["graph", "g", *options]), *capsys.readouterr()

    return run


def values(result):
    status, output, errors = result
    assert (status, errors) == (0, "")
    return {p["position"]: (p["outcome"], p["plies"]) for p in json.loads(output)["positions"]}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_answer(graph, form):
    assert values(graph(SAME[form], "--json")) == ANSWER


@pytest.mark.parametrize("content", REFUSED)
def test_a_doubtful_file_is_refused_with_its_line(graph, content):
    status, output, errors = graph(content)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert errors.startswith(f"gamecore: g:{REFUSED[content]}")


@pytest.mark.parametrize(
    ("content", "options", "names"),
    [
        ("3 2\n1 2\n2 3\n", ["--header"], ["1", "2", "3"]),
        ("3 2\n2 1\n1 0\n", ["--no-header"], ["3", "2", "1", "0"]),
        ("1 2 3\n", ["--rows", "edges"], ["1", "2"]),
        ("1 2 3\n", ["--rows", "lists"], ["1", "2", "3"]),
        ("start end\nstart x\n", [], ["start", "end", "x"]),
        ("(1, 2) (0, 2)\n(0, 2) (0, 0)\n", [], ["(1, 2)", "(0, 2)", "(0, 0)"]),
        ("New York,Sant'Anna\nalone\n", [], ["New York", "Sant'Anna", "alone"]),
        ("from,to\na,b,c\n", ["--rows", "lists"], ["a", "b", "c"]),
        ("from,to1,to2\na,b,c\n", ["--rows", "edges"], ["a", "b"]),
        ("My game\na\tb\nb\tc\n", ["--header"], ["a", "b", "c"]),
        ("hall porch\na b\nb c\n", ["--no-header"], ["hall", "porch", "a", "b", "c"]),
        ("x y\na b\nb c\n", [], ["x", "y", "a", "b", "c"]),
        ("a,b\nb,a b\na b\n", [], ["a", "b", "a b"]),
        ("01 1\n1 001\n", [], ["01", "1", "001"]),
    ],
)
def test_options_and_names(graph, content, options, names):
    assert list(values(graph(content, "--json", *options))) == names


def test_names_that_look_alike_get_a_note(graph):
    assert "'Hall' and 'hall' are taken as two positions" in graph("a Hall\nhall b\n")[2]


def test_a_start_is_explained(graph):
    status, output, _ = graph("a b\nb c\n", "--start", "a", "--grundy", "--lang", "ro")
    lines = output.splitlines()
    assert (status, lines[0], lines[-1]) == (0, "A2 câștigă.", "Valoare Grundy: 0.")
    assert graph("a b\n", "--start", "a", "--misere")[1].startswith("The second player wins.")
    assert graph("a b\n", "--start", "z")[2] == "gamecore: g: no position is named 'z'\n"
    assert "can recur" in graph(CLEAN, "--grundy")[2]


def test_files_are_written_whole_or_not_at_all(graph, tmp_path):
    assert graph("ă b\n", "--csv", "t.csv")[0] == 0
    assert (tmp_path / "t.csv").read_text("utf-8").splitlines()[:2] == [
        "\ufeffposition,outcome,plies,best_move",
        "ă,W,1,b",
    ]
    long_chain = "".join(f"n{n} n{n + 1}\n" for n in range(300))
    assert graph(long_chain, "--csv", "u.csv", "--svg", "u.svg")[0] == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g", "t.csv"]


def test_the_picture_in_the_docs_is_the_product_s(graph):
    output = graph((ROOT / "examples/chase.csv").read_bytes(), "--svg", "-")[1]
    assert output == (ROOT / "docs/pictures/graph.svg").read_text("utf-8")
