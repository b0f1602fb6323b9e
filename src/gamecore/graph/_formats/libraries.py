"""The formats that scipy and networkx read, where those are installed."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

from gamecore._checks import DEFAULT_LIMIT
from gamecore.errors import InputError, LimitError
from gamecore.graph._formats.game import LineError, Options, ParsedGame, undirected

_MOST_NETWORKX_CHARACTERS = 10_000_000


def read_matrix_market(text: str, options: Options) -> ParsedGame:
    """Read a matrix whose nonzero entries are moves. Positions count from 1, as in the file."""
    with _library("scipy.io", "Matrix Market") as scipy_io:
        data = text.strip().encode() + b"\n"
        rows, columns, entries, _, _, symmetry = scipy_io.mminfo(io.BytesIO(data))
        if symmetry != "general":
            raise undirected(1)
        # scipy allocates what the header promises, so that must not exceed what the file holds.
        if rows != columns or max(entries, rows * columns * (b"array" in data[:40])) > len(data):
            raise ValueError("the matrix is not square, or is cut short")
        if rows > DEFAULT_LIMIT:
            raise LimitError(f"more than the limit of {DEFAULT_LIMIT:,} positions")
        matrix = import_module("scipy.sparse").csr_array(scipy_io.mmread(io.BytesIO(data)))
    game = ParsedGame()
    game.numbers([str(number) for number in range(1, rows + 1)])
    game.check_room(matrix.nnz)
    game.set_moves(np.column_stack(matrix.nonzero()))
    return game


def read_graphml(text: str, options: Options) -> ParsedGame:
    with _library("networkx", "GraphML") as networkx:
        if len(re.findall(r"<graph\b", _small(text))) > 1:
            raise ValueError("it holds more than one graph")
        return _game_of(networkx.parse_graphml(text))


def read_gml(text: str, options: Options) -> ParsedGame:
    with _library("networkx", "GML") as networkx:
        graph = networkx.parse_gml(_small(text), label=None)
        labels = {node: str(label) for node, label in graph.nodes("label") if label is not None}
        # Labels name the positions only if each node has its own; otherwise the ids do.
        if len(set(labels.values())) == len(graph):
            graph = networkx.relabel_nodes(graph, labels)
        return _game_of(graph)


@contextmanager
def _library(module: str, format: str) -> Iterator[Any]:
    """Import an optional library, and turn its parser's exceptions into our own error."""
    try:
        library = import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise LineError(1, f"{format} is read with {package}; install it, or save as CSV") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield library
    except (InputError, MemoryError):
        raise
    except Exception as error:  # these parsers raise all kinds for a damaged file
        raise LineError(1, f"broken {format}: {' '.join(str(error).split())[:200]}") from None


def _small(text: str) -> str:
    if len(text) > _MOST_NETWORKX_CHARACTERS:
        raise LimitError(f"longer than this format's {_MOST_NETWORKX_CHARACTERS:,} characters")
    return text


def _game_of(graph: Any) -> ParsedGame:
    if not graph.is_directed():
        raise undirected(1)
    game = ParsedGame()
    game.numbers(list(map(str, graph)))
    game.add([str(name) for edge in graph.edges() for name in edge])
    return game
