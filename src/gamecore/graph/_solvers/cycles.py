"""Solves any game from compiled rules: numbers it breadth first, then analyses it backwards.

The moves are kept in chunks and freed as they are reversed, so they are never held twice.
"""

import threading
from collections import deque
from itertools import chain

import numpy as np

from gamecore._checks import MAX_MOVES, too_many_moves
from gamecore.graph._nodes.digraph import Chunk, Nodes, propagate, reverse
from gamecore.graph._nodes.index import KeyIndex
from gamecore.graph._solvers.job import Job
from gamecore.graph._values.table import SORTED_AT_ONCE, PackedTable, Segment, packed

_PIECE_MOVES = 1 << 16  # A thread's piece of work has about this many positions and moves.
_PIECES_IN_ROUND = 64
_NARROW = 1 << 10  # With no more positions waiting than this, a level is too small to share.
_NARROW_MOVES = 1 << 15
_BLOCK_MOVES = 1 << 24  # Blocks this large go back to the system when they are freed.


def solve_cycles(job: Job, start: int) -> PackedTable:
    index = KeyIndex(np.array([start], np.int64))
    chunks = _Explorer(job, index).explore()
    index.finish()
    job.begin("reversing", job.found)
    job.reserve(8 * job.found)
    states = np.concatenate([chunk.states for chunk in chunks], dtype=np.int32)
    parents = reverse(job.found, chunks, job.advance, job.reserve)
    job.begin("solving", job.found)
    job.reserve(4 * job.found)
    codes = propagate(states, parents, advance=job.advance)
    del parents
    keys = index.array()

    def sort(first: int) -> list[Segment]:
        part = slice(first, first + SORTED_AT_ONCE)
        job.advance(len(keys[part]))
        return packed(keys[part], codes[part])

    job.begin("sorting", job.found)
    return job.table(list(chain(*job.map(sort, range(0, job.found, SORTED_AT_ONCE)))))


class _Explorer:
    """A breadth-first search whose queue is the index: nodes from `head` on are still to do."""

    def __init__(self, job: Job, index: KeyIndex) -> None:
        self._job, self._index = job, index
        self._numbering = threading.Lock()
        self._moves = 0
        self._block = np.empty(0, np.int32)

    def explore(self) -> deque[Chunk]:
        chunks: deque[Chunk] = deque()
        head, positions, moves = 0, 1, 0
        while head < self._index.size:
            if self._index.size - head <= _NARROW:
                latest = [self._expand_narrow(head)]
            else:
                # Growing the table takes long, so it is best done where Ctrl-C is heard.
                self._grow_table(moves)
                latest = self._expand_wide(
                    head, max(1, _PIECE_MOVES * positions // (positions + moves))
                )
            positions = sum(len(chunk.states) for chunk in latest)
            moves = sum(len(chunk.children) for chunk in latest)
            chunks += latest
            head += positions
        return chunks

    def _expand_narrow(self, head: int) -> Chunk:
        """Go on for many levels in one call of the kernel, while few positions are waiting."""
        job, index = self._job, self._index
        self._grow_table(_NARROW_MOVES)
        states, nodes = np.empty(_NARROW_MOVES, np.int16), np.empty(_NARROW_MOVES, np.int32)
        done, moves, index.size = job.rules.generator.expand_narrow(
            *index.reserve(_NARROW_MOVES), head, index.size, _NARROW, states, nodes, job.buffer()
        )
        job.count(index.size)
        job.advance(done)
        children = self._allocate(moves)
        children[:] = nodes[:moves]
        return Chunk(states[:done].copy(), children)

    def _expand_wide(self, head: int, piece: int) -> list[Chunk]:
        """Share a round of pieces. While one thread numbers children, the others run the rules."""
        job, index = self._job, self._index
        waiting = index.copy_of(head, min(index.size, head + _PIECES_IN_ROUND * piece))

        def work(first: int) -> list[Chunk]:
            chunks = []
            for _, states, children in job.expand(waiting[first : first + piece]):
                with self._numbering:
                    self._grow_table(len(children))
                    chunks.append(Chunk(states, self._allocate(len(children))))
                    index.add(children, chunks[-1].children)
                    job.count(index.size)
            return chunks

        return list(chain(*job.map(work, range(0, len(waiting), piece))))

    def _grow_table(self, more: int) -> None:
        self._job.reserve(self._index.bytes_to_reserve(more))
        self._index.reserve(more)

    def _allocate(self, moves: int) -> Nodes:
        """Return room for the children of a chunk, cut from a large block."""
        self._moves += moves
        if self._moves > MAX_MOVES:
            raise too_many_moves()
        if moves > len(self._block):
            self._block = np.empty(min(self._moves, _BLOCK_MOVES), np.int32)
        room, self._block = self._block[:moves], self._block[moves:]
        return room
