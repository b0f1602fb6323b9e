"""Writes games with other programs' writers, so that no expectation comes from our reader."""

import csv
import io
import json
import pprint
from functools import partial

import networkx as nx

PLAIN = ["a", "b7", "hall", "12", "7", "x.y", "\u0219", "n_1"]
AWKWARD = [
    *("New York", "X ", " X", "X", "p;q", "r,s", "u->v", "a|b", "a: b", "(1, 2)", "[0,1]", "{x}"),
    *("#1", "#2", "%", "//", "a # b", "----", "--++", "-", "-3", "1.0", "1", "01", "NA", "b (1)"),
    *('say "hi"', "it's", "'a'", "(", ")", "a\\b", "a\tb", "a\nb", "=1+1", "<b>", "\U0001f600"),
    *("u", "v", "v1", "start", "end", "from", "to", "source", "target", "node", "digraph", "edges"),
]


def game_of(edges):
    game = {name: [] for edge in edges for name in edge}
    for source, target in edges:
        game[source].append(target)
    return game


def _csv(edges, header=(), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*header, *edges])
    return text.getvalue()


def _networkx(write, edges, **options):
    file = io.BytesIO()
    write(nx.DiGraph(edges), file, **options)
    return file.getvalue().decode()


def quoted_dot(edges):
    def quoted(name):
        return '"' + name.replace('"', '\\"') + '"'

    return "digraph {\n" + "".join(f"{quoted(a)} -> {quoted(b)}\n" for a, b in edges) + "}\n"


# These formats can spell any name, so nothing may be refused.
EXACT = {
    "json pairs": json.dumps,
    "json records": lambda edges: json.dumps([{"source": a, "target": b} for a, b in edges]),
    "node-link": lambda edges: json.dumps(nx.node_link_data(nx.DiGraph(edges), edges="edges")),
    "graphml": partial(_networkx, nx.write_graphml_xml),
    "gml": partial(_networkx, nx.write_gml),
    "dot": quoted_dot,
}
LOOSE = {
    "json lists": lambda edges: json.dumps(game_of(edges), indent=1),
    "csv": _csv,
    "csv with a header": partial(_csv, header=[("source", "target")]),
    "quoted csv": partial(_csv, quoting=csv.QUOTE_ALL),
    "semicolons": partial(_csv, delimiter=";"),
    "tsv": partial(_csv, delimiter="\t"),
    "quoted at spaces": partial(_csv, delimiter=" "),
    "edgelist": partial(_networkx, nx.write_edgelist),
    "printed": partial(pprint.pformat, width=40),
}
