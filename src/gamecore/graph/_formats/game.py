"""The options that every parser is given, the game that it fills in, and its errors."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gamecore._checks import DEFAULT_LIMIT
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.digraph import Nodes
from gamecore.graph._nodes.walk import Numbering

ROW_KINDS = ("edges", "lists")
MAX_FILE_MOVES = 25_000_000  # what the largest file holds at four bytes a line
_MOST_NOTES = 25
_PART = 1 << 18


@dataclass(frozen=True)
class Options:
    """The command's flags. None leaves the matter to the file."""

    format: str | None = None
    header: bool | None = None
    rows: str | None = None
    comments: bool | None = None
    literal: bool = False
    encoding: str | None = None


class LineError(InputError):
    """A problem on one line of a file. `solve_file` adds the file's name."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")


def line_at(text: str, offset: int) -> int:
    """Return the number of the line that holds `offset`, counting from 1."""
    return text.count("\n", 0, offset) + 1


def undirected(line: int) -> LineError:
    return LineError(line, "a move has a direction; write each way as its own edge, as in 'a -> b'")


def parts_of(nodes: Nodes) -> Iterator[Nodes]:
    """Yield `nodes` in slices, so that numpy's temporary copies stay small."""
    return (nodes[at : at + _PART] for at in range(0, len(nodes), _PART))


class ParsedGame:
    """Positions in order of appearance, moves between their numbers, and notes for the user."""

    def __init__(self) -> None:
        self.names: Numbering[str] = Numbering()
        self.pairs = array("i")  # the source and the target of each move in turn
        self.notes: list[tuple[int, str]] = []

    def __contains__(self, name: str) -> bool:
        return self.names.find(name) is not None

    @property
    def moves(self) -> Nodes:
        return np.frombuffer(self.pairs, np.int32).reshape(-1, 2)

    def numbers(self, names: list[str]) -> "array[int]":
        """Return the numbers of `names`, which become positions if they are new."""
        numbers = array("i", self.names.numbers(names))
        if len(self.names.positions) > DEFAULT_LIMIT:
            raise LimitError(f"more than the limit of {DEFAULT_LIMIT:,} positions")
        return numbers

    def check_room(self, moves: int) -> None:
        """Raise LimitError if `moves` more moves would pass the limit."""
        if len(self.pairs) // 2 + moves > MAX_FILE_MOVES:
            raise LimitError(f"more than the limit of {MAX_FILE_MOVES:,} moves")

    def add(self, names: list[str]) -> None:
        """Add moves, given as a source and a target in turn."""
        self.check_room(len(names) // 2)
        self.pairs += self.numbers(names)

    def set_moves(self, moves: Nodes) -> None:
        self.pairs = array("i", moves.astype(np.int32, copy=False).tobytes())

    def take_moves(self) -> tuple[Nodes, Nodes]:
        """Return the sources and the targets, and free `pairs`.

        Repeated moves change no value, so they are dropped only to save memory, and only within
        each slice.
        """
        parts = []
        for part in parts_of(self.moves):
            # Read as one 64-bit number, a source and its target identify the move.
            keys = part.view(np.int64).ravel()
            repeats = not np.diff(np.sort(keys)).all()
            parts.append(part[np.sort(np.unique(keys, return_index=True)[1])] if repeats else part)
        self.pairs = array("i")
        sources, targets = (np.concatenate([part[:, side] for part in parts]) for side in (0, 1))
        return sources, targets

    def note(self, line: int, remark: str) -> None:
        """Keep a remark for standard error. A file with very many gets only the first few."""
        if len(self.notes) < _MOST_NOTES:
            self.notes.append((line, remark))
        elif len(self.notes) == _MOST_NOTES:
            self.notes.append((line, "there is more to note, from this line on"))
