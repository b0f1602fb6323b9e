"""Edge lists as people save them, and the command that solves them."""

import json
import re
from itertools import pairwise

import pytest

from gamecore.cli import main
from tests.graph.writers import game_of
from tests.oracles import graph as oracle
from tests.support import ROOT, needs_memory_cap, run_capped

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
    "printed list": "[(1, 2), (2, 3),\n ('3', 1), (3, 40)]\n",
    "fenced": '```json\n{"1": [2], "2": [3], "3": [1, 40]}\n```\n',
    "json lines": "[1, 2]\n[2, 3]\n[3, 1]\n[3, 40]\n",
    "underlined": "from to\n---- ---\n" + CLEAN,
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
    "a - b\n": "1: a move has a direction",
    "a\tb\n\tc\nb\tc\n": "2: the position that the move starts from is missing",
    '// note\n{"a": ["b"]}': "1: broken JSON: Expecting '{' (found '// note')",
    "a <-> b\n": "1: a move has a direction",
    "graph {\na -- b }": "1: a move has a direction",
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
    "a,b #first\nb,c\n": "1: 'b #first' may be the position 'b'",
    "a: b\nb: -\n": "2: '-' may mean no move",
    "a,NA\nNA,none\n": "2: 'none' may mean no move",
    "4 3\n1 2\n2 3\n3 4\n1\n": "1: '4 3' may be a count",
    "Source,Target,Type\na,b,Undirected\n": "2: a move has a direction",
    "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n": "1: a move has a direction",
    "a b\n\0\1": "2: this is not a text file",
    "1 -> [2]\n2 -> [3]\n3 -> []\n": "1: '[2]' may be the position '2'",
    "a -> b (take 1)\nb -> c\n": "1: 'b (take 1)' may be the position 'b'",
    "a -> b : take 1\nb -> c\n": "1: 'b : take 1' may be the position 'b'",
    "a,b %% note\nb,c\n": "1: 'b %% note' may be the position 'b'",
    "- a -> b\n- b -> c\n": "1: 'b' may be the position '- b'",
    "1. a,b\n2. b,c\n": "1: 'b' may be the position '2. b'",
    "a -> b or c\nb -> c\n": "1: 'b or c' may be the position 'b'",
    "Move 1: a -> b\nMove 2: b -> c\n": "1: 'b' may be the position 'Move 2: b'",
    "(1,2), (2,3)\n": "1: this may be a list of moves",
    "0.0 1.0\n0.0 0.0\n": "1: an adjacency matrix",
    "- a b\n- b c\n": "1: '-' seems to be no position",
    "a to b\nb to c\n": "1: 'to' seems to be no position",
    "1\n2 1\n1 2\n": "2: '2 1' may count positions and moves, with other counts or queries",
    "3 2\n1 2\n2 3\n1 3\n1\n": "1: '3 2' may count positions and moves, with",
    "3 2\n1 2\n2 3\n2 1\n1 2\n0 0\n": "1: '3 2' may count positions and moves, with",
    "3 2 1\n1 2\n2 3\n": "1: '3 2 1' may be a count",
    "end start\na b\n": "1: this may be a header or a move; give --header or --no-header",
    "child,parent\n1,2\n": "1: this may be a header or a move",
    "v u\n1 2\n": "1: this may be a header or a move",
    "start hall end\na b c\n": "1: this may be a header or a move",
    "a -> b takes\nb -> c\n": "1: 'b takes' may be the position 'b'",
    "4 3\n1 2\n2 3\n3 4\n1 4\n2 4\n": "1: '4 3' may count positions and moves, with",
    "a,b c\nc a,d\nb c,e\n": "1: the lines can be split in two ways",
    "v u\na b\nb c\n": "1: this may be a header or a move",
    "hall porch\nstart end\nx y\n": "2: this may be a header or a move",
    "Hall Porch\nStart End\nx y\n": "2: this may be a header or a move",
    "a -1-> b\nb -2-> c\n": "1: the arrow seems to have a label",
    "a --> b\nb --take--> c\n": "2: the arrow seems to have a label",
    "- big hall -> small hall\n- small hall -> c\n": "1: 'small hall' may be the position '- sm",
    "0.000e+00 1.000e+00\n0.000e+00 0.000e+00\n": "1: an adjacency matrix",
    "1 a\n2 b\n#\n1 2\n": "1: Trivial Graph Format cannot be read",
    "source,target\nsource,a\n": "1: this may be a header or a move",
    "a b\nb c\nfrom to\nx y\n": "3: this may be a header or a move",
    "#1,b\nb,c\n": "1: '#1,b' may be a move",
    "a # b,c\nc,d\nd,e\n": "1: '# b,c' may be part of a move",
    "X ,XO\nO , X\n": "1: 'X ' may be 'X'",
    "1,2 0,2\n0,2 0,0\n": "1: the lines can be split in two ways; give --format csv or",
    "New York Boston {}\n": "1: a name seems to hold a space",
    "0.0,1.0,0.0\n0.0,0.0,1.0\n0.0,0.0,0.0\n": "1: an adjacency matrix",
    "3\n0 5 0\n0 0 7\n2 2 0\n": "1: an adjacency matrix",
    ",a,b\na,0,1\nb,0,0\n": "1: an adjacency matrix",
    '{"source":["a"],"target":["b"]}': "1: a JSON table of columns",
    '{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": 1}]}': "1: node-link JSON",
    '{"directed": false, "edges": [[1, 2]]}': "1: a move has a direction",
    "[[1, 2]] 3": "1: broken JSON: Extra data",
    "{1: [2],\n 2: [3]}": "1: broken JSON",
    "edges = [(1, 2), (2, 3)]": "1: A program cannot be read",
    "*Vertices 2\n1 a\n2 b\n*Arcs\n1 2\n": "1: Pajek cannot be read",
    "c made up\np edge 2 1\ne 1 2\n": "1: DIMACS cannot be read",
    '<?xml version="1.0"?>\n<gexf/>': "1: XML other than GraphML",
    "digraph {\na ->\n}": "3: DOT: found '}', but expected a name",
    "digraph { 2a -> b }": "1: DOT: found '2a'",
    "digraph { a -> b }\ndigraph { b -> c }": "2: DOT: found 'digraph'",
    "strict digraph { a -> b; a -> b [dir=back] }": "1: a strict digraph repeats",
    "digraph { a -- b }": "1: a move has a direction",
    "digraph { node -> a }": "1: DOT: found '->', but expected '['",
    'digraph { a -> "b }': "1: DOT: a quote is not closed",
    "digraph { a -> <b }": "1: DOT: a '<' is not closed",
    "from,to,weight\n": "1: no moves",
    "2\n1 3\n3 4\n": "1: '2' may be a count",
    "a: b\nb: c: d\n": "2: expected one colon",
    '[["a", "b"],\n["b", "c"],\n["c"]]': "3: JSON entry 3",
    '{"a": "b"}': "1: JSON entry 'a': expected a list",
    '{"nodes": [{}], "links": [[1, 2]]}': "1: node-link JSON: each node needs",
    "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]": "1: a move has a direction",
    "graph [ directed 1 edge [ source 1 ": "1: broken GML",
    "<graphml><graph/><graph/></graphml>": "1: broken GraphML: it holds more than one graph",
    "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n": "1: broken Matrix Market",
    "digraph " + "{" * 200: "1: DOT: found '{', but expected at most 100",
}
# The content, its moves, and the lines that must be named on standard error.
MOVES = [
    ("a b\nb c\nc -> d\n", "a>b b>c c>d", []),
    ("a b;\nb c;\n", "a>b b>c", []),
    ("digraph {\n% note\na -> b }", "a>b", []),
    ("++++ --++\n--++ ----\n", "++++>--++ --++>----", []),
    ("--- ----\n---- a\n", "--->---- ---->a", []),
    ("from,to\n#1,#2\n#2,#3\n", "#1>#2 #2>#3", [2]),
    ("#a b\nb c\nc a\n", "b>c c>a", [1]),
    ("a b\nb c\nu v\nx y\n", "a>b b>c u>v x>y", []),
    ("3 -> 2\n1 -> 2\n2 -> 3\n", "3>2 1>2 2>3", []),
    ("a b\nb c\n1 2\n", "a>b b>c 1>2", []),
    ("v1,u1\nv2,u2\nu2,v3\n", "v1>u1 v2>u2 u2>v3", []),
    (",end,start\n0,a,b\n", "b>a", [1]),
    ("id,u,v\n7,a,b\n", "a>b", [1]),
    ("from,to,weight\na,b,2\nb,c,3\nc,,5\n", "a>b b>c", [4]),
    ("digraph\nG\n{a->b}", "a>b", []),
    ("start,end\nx,y\n", "x>y", [1]),
    ("u v\na b\nb c\n", "a>b b>c", [1]),
    ("My game\nparent child\na b\nb c\n", "a>b b>c", [1, 2]),
    ("My Game\nparent child\na b\n", "a>b", [1, 2]),
    ("from -> to\na -> b\n", "from>to a>b", [1]),
    ("node1,node2\na,b\nc,d\n", "node1>node2 a>b c>d", [1]),
    ("node1,node2\na,b\nb,c\nx,y\n", "node1>node2 a>b b>c x>y", [1]),
    ("5 4\n5 3\n4 3\n4 2\n3 2\n3 1\n2 1\n", "5>4 5>3 4>3 4>2 3>2 3>1 2>1", []),
    ("0 -1 -> 0 -2\n0 -2->0 -3\n", "0_-1>0_-2 0_-2>0_-3", []),
    ("to,from\nx,y\n", "y>x", [1]),
    ("from,to\na,b\nfrom,to\nb,c\n", "a>b b>c", [3]),
    ("5 4\n5 3\n4 3\n4 2\n3 2\n2 0\n3 1\n0\n", "5>4 5>3 4>3 4>2 3>2 2>0 3>1", []),
    ("start -> end\na -> b\n", "start>end a>b", []),
    ("digraph {start -> end; a -> b}", "start>end a>b", []),
    ('[["u","v"],["a","b"]]', "u>v a>b", []),
    ("digraph {\na -> b //x\nb -> c\n}", "a>b b>c", []),
    ("digraph {\na ->\nb\nb -> c\n}", "a>b b>c", []),
    ("DiGraph { NODE [shape=box]; a -> b [dir=both] }", "a>b b>a", []),
    ("digraph { {edge [dir=back] a -> b} b -> c }", "b>a b>c", [1]),
    ("/* x */ digraph {a -> {b c}; {rank=same; b}}", "a>b a>c", []),
    ('digraph {"X " -> "XO"; "O " -> " X"}', "X_>XO O_>_X", []),
    ('"X ","XO"\n"O "," X"\n', "X_>XO O_>_X", [1]),
    ("[(1, 2), (2, 3)]", "1>2 2>3", []),
    ("((0,1), (0,0))\n((1,1), (0,1))\n", "(0,1)>(0,0) (1,1)>(0,1)", []),
]


@pytest.fixture
def graph(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        (tmp_path / "g").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["graph", "g", *options]), *capsys.readouterr()

    return run


def values(result):
    status, output, errors = result
    assert (status, errors.count("\n")) == (0, errors.count(": note: "))
    return {p["position"]: (p["outcome"], p["plies"]) for p in json.loads(output)["positions"]}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_answer(graph, form):
    assert values(graph(SAME[form], "--json")) == ANSWER


@pytest.mark.parametrize(("content", "moves", "noted"), MOVES)
def test_every_line_is_a_move_or_is_named(graph, content, moves, noted):
    result = graph(content, "--json")
    edges = [move.replace("_", " ").split(">") for move in moves.split()]
    expected = oracle.values(game_of(edges))
    assert values(result) == {name: (str(v.outcome), v.plies) for name, v in expected.items()}
    assert list(map(int, re.findall(r"g:(\d+): note", result[2]))) == noted


@pytest.mark.parametrize("content", REFUSED, ids=lambda content: content[:40])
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
        ("Hall Porch\nStart End\nx y\n", ["--header"], ["x", "y"]),
        ("end start\na b\n", ["--header"], ["b", "a"]),
        ("end start\na b\n", ["--no-header"], ["end", "start", "a", "b"]),
        ("v u\na b\n", ["--header"], ["b", "a"]),
        ("x y\na b\nb c\n", [], ["x", "y", "a", "b", "c"]),
        ("a,b\nb,a b\na b\n", [], ["a", "b", "a b"]),
        ("a,NA\n", ["--literal"], ["a", "NA"]),
        ("X ,XO\nO , X\n", ["--literal"], ["X ", "XO", "O ", " X"]),
        ("#1,b\nb,c\n", ["--no-comments"], ["#1", "b", "c"]),
        ("#1,b\nb,c\n", ["--comments"], ["b", "c"]),
        ("1,2 0,2\n0,2 0,0\n", ["--format", "spaces"], ["1,2", "0,2", "0,0"]),
        ("digraph,{1}\n", ["--format", "csv"], ["digraph", "{1}"]),
        ('[["from", "to"], [1, 2]]', ["--header"], ["1", "2"]),
        ("01 1\n1 001\n", [], ["01", "1", "001"]),
    ],
)
def test_options_and_names(graph, content, options, names):
    assert list(values(graph(content, "--json", *options))) == names


@pytest.mark.parametrize("name", ["Hall", "hall.", "hall!", "hall`"])
def test_names_that_look_alike_get_a_note(graph, name):
    assert f"'{name}' and 'hall' are taken as two positions" in graph(f"a {name}\nhall b\n")[2]


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("game.DEFAULT_LIMIT", "a b\nb c\n"),
        ("game.MAX_FILE_MOVES", "a b\nb a\na a\n"),
        ("dot._MOST_PARTS", "digraph { {a} -> {b} -> c }"),
        ("lines._LONGEST_LINE", "a " + "b" * 20_000),
        ("libraries._MOST_NETWORKX_CHARACTERS", "graph [ directed 1 ]"),
    ],
    ids=lambda text: text[:30],
)
def test_a_file_past_a_limit_is_refused(graph, monkeypatch, limit, content):
    monkeypatch.setattr(f"gamecore.graph._formats.{limit}", 2)
    status, output, errors = graph(content)
    assert (status, output) == (2, "")
    assert re.fullmatch(r"gamecore: g: .* 2 [a-z ]+\n", errors)


def test_a_start_is_explained(graph):
    status, output, _ = graph("a b\nb c\n", "--start", "a", "--grundy", "--lang", "ro")
    lines = output.splitlines()
    assert (status, lines[0], lines[-1]) == (0, "A2 câștigă.", "Valoare Grundy: 0.")
    assert graph("a b\n", "--start", "a", "--misere")[1].startswith("The second player wins.")
    assert graph("a b\n", "--start", "z")[2] == "gamecore: g: no position is named 'z'\n"
    assert "can recur" in graph(CLEAN, "--grundy")[2]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Bucureşti", "Piteşti", "Târgovişte", "Făgăraş", "Constanţa", "Călăraşi"]),
        ("cp1251", ["Москва", "Тверь", "Новгород", "Псков", "Смоленск", "Ярославль"]),
    ],
)
def test_names_in_a_windows_code_page(graph, encoding, names):
    content = "".join(f"{a},{b}\r\n" for a, b in pairwise(names)).encode(encoding)
    assert list(values(graph(content, "--json"))) == names
    assert list(values(graph(content, "--json", "--encoding", encoding))) == names
    as_western = [name.encode(encoding).decode("cp1252") for name in names]
    assert list(values(graph(content, "--json", "--encoding", "cp1252"))) == as_western
    assert graph(content, "--encoding", "utf-8")[0] == 2


def test_a_start_needs_no_punctuation(graph):
    assert "(2, 2) is won" in graph("(2, 2) (0, 2)\n", "--start", "2 2")[1]
    assert (
        "may be '(2, 2)' or '[2, 2]'" in graph("(2, 2) [2, 2]\n", "--start", "2 2", "--literal")[2]
    )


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


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("3 2\n1 2\n2 3\n1 3\n1\n", ["--header"]),
        ("1\n2 1\n1 2\n", ["--header"]),
        ("0 1 0\n0 0 1\n0 0 0\n", ["--rows", "edges"]),
        ("*vertices 2\n1 a 0.0\n2 b 0.0\n*arcs\n1 2 1.0\n", ["--rows", "edges"]),
    ],
)
def test_a_flag_does_not_force_a_wrong_answer(graph, content, options):
    assert graph(content, *options)[:2] == (2, "")


@needs_memory_cap
@pytest.mark.parametrize(
    ("content", "ending"),
    [
        ("'a b\\n' * 500_000", "The first player wins"),
        ("'digraph {{%s} -> {%s}}' % ((' '.join(map(str, range(6000))),) * 2)", "25,000,000 moves"),
        ("'[' * 20_000_001", "20,000,000 JSON values"),
    ],
    ids=["short lines", "dot", "json"],
)
def test_a_file_takes_a_small_multiple_of_its_size(content, ending, tmp_path):
    setup = f"from gamecore import cli, graph; open('g', 'w').write({content})"
    result = run_capped(70_000_000, setup, "cli.main(['graph', 'g', '--start', 'a'])", cwd=tmp_path)
    assert ending in result.stdout + result.stderr
