"""Solves any game: numbers its positions breadth first, reverses the moves, and labels backwards.

It is `Digraph.label` with half the memory, as moves are freed once they are reversed.
"""

import threading
from collections import deque
from itertools import chain
from typing import NamedTuple

import numpy as np

from gamecore._checks import MAX_MOVES, too_many_moves
from gamecore.graph._nodes import retrograde
from gamecore.graph._nodes.digraph import SLICE, Nodes, Rows, slices
from gamecore.graph._nodes.index import KeyNames
from gamecore.graph._solvers.job import DRAWN, Job, States
from gamecore.graph._values.table import SORTED_AT_ONCE, Segment, Table, packed

_PIECE_MOVES = 1 << 16
_PIECES_IN_ROUND = 64
_THIN = 1 << 10  # with fewer positions waiting, one call of the kernel goes on for many levels
_THIN_MOVES = 1 << 15
_BLOCK_MOVES = 1 << 24  # so large that malloc gives the memory back to the system


class _Part(NamedTuple):
    """Consecutive nodes, and all their children."""

    states: States
    children: Nodes


def solve_cycles(job: Job, start: int) -> Table:
    names = KeyNames(np.dtype(np.int64))
    names.add(np.array([start], np.int64), np.empty(1, np.int32))
    parts = _Explorer(job, names).explore()
    names.finish()
    states = _label(job, *_reverse(job, parts))
    keys = names.array()

    def sort(first: int) -> list[Segment]:
        part = slice(first, first + SORTED_AT_ONCE)
        job.advance(len(keys[part]))
        return packed(keys[part], np.maximum(1 - states[part], 0).view(np.uint32))

    job.begin("sorting", job.found)
    return job.table(list(chain(*job.map(sort, range(0, job.found, SORTED_AT_ONCE)))))


class _Explorer:
    def __init__(self, job: Job, names: KeyNames) -> None:
        self._job, self._names = job, names
        self._numbering = threading.Lock()
        self._moves = 0
        self._block = np.empty(0, np.int32)

    def explore(self) -> deque[_Part]:
        parts: deque[_Part] = deque()
        head, positions, moves = 0, 1, 0
        while head < self._names.size:
            if self._names.size - head <= _THIN:
                latest = [self._crawl(head)]
            else:
                # Growing the table takes long, so it is best done where Ctrl-C is heard.
                self._reserve(moves)
                latest = self._expand(head, max(1, _PIECE_MOVES * positions // (positions + moves)))
            positions = sum(len(part.states) for part in latest)
            moves = sum(len(part.children) for part in latest)
            parts += latest
            head += positions
        return parts

    def _crawl(self, head: int) -> _Part:
        job, names = self._job, self._names
        self._reserve(_THIN_MOVES)
        states, nodes = np.empty(_THIN_MOVES, np.int16), np.empty(_THIN_MOVES, np.int32)
        done, moves, names.size = job.rules.calls.crawl(
            *names.reserve(_THIN_MOVES), head, names.size, _THIN, states, nodes, job.buffer()
        )
        job.count(names.size)
        job.advance(done)
        children = self._room(moves)
        children[:] = nodes[:moves]
        return _Part(states[:done].copy(), children)

    def _expand(self, head: int, piece: int) -> list[_Part]:
        """While one thread numbers its children, the others run the rules."""
        job, names = self._job, self._names
        waiting = names.copy_of(head, min(names.size, head + _PIECES_IN_ROUND * piece))

        def work(first: int) -> list[_Part]:
            parts = []
            for _, states, children in job.expand(waiting[first : first + piece]):
                with self._numbering:
                    self._reserve(len(children))
                    parts.append(_Part(states, self._room(len(children))))
                    names.add(children, parts[-1].children)
                    job.count(names.size)
            return parts

        return list(chain(*job.map(work, range(0, len(waiting), piece))))

    def _reserve(self, more: int) -> None:
        self._job.require_memory(self._names.bytes_to_reserve(more))
        self._names.reserve(more)

    def _room(self, moves: int) -> Nodes:
        self._moves += moves
        if self._moves > MAX_MOVES:
            raise too_many_moves()
        if moves > len(self._block):
            self._block = np.empty(min(self._moves, _BLOCK_MOVES), np.int32)
        room, self._block = self._block[:moves], self._block[moves:]
        return room


def _reverse(job: Job, parts: deque[_Part]) -> tuple[Rows, Nodes]:
    """Each node's parents, and its state for `retrograde.propagate`."""
    job.begin("reversing", job.found)
    job.require_memory(4 * job.found)
    # Shifted by one place, each row's cursor finishes as the next row's offset.
    offsets = np.zeros(job.found + 2, np.int32)
    for each in parts:
        retrograde.count(each.children, offsets[2:])
        job.advance(0)
    for part in slices(job.found + 1):
        running = offsets[part.start : part.stop + 1]
        np.cumsum(running, dtype=np.int32, out=running)
    # Moves lead mostly to nearby nodes, so these pages are first used as the parts are freed.
    parents, states = np.empty(offsets[-1], np.int32), np.empty(job.found, np.int32)
    first = reached = 0
    while parts:
        own, children = parts.popleft()
        before, reached = reached, max(reached, int(offsets[children.max(initial=0) + 1]))
        job.require_memory(4 * (reached - before))
        nodes = np.arange(first, first + len(own), dtype=np.int32)
        retrograde.scatter(children, np.repeat(nodes, np.maximum(own, 0)), offsets[1:], parents)
        # A drawn end waits for a move that never comes, as a position on a cycle does.
        states[first : first + len(own)] = np.where(own == DRAWN, 1, own)
        first += len(own)
        job.advance(len(own))
    return Rows(offsets[:-1], parents), states


def _label(job: Job, parents: Rows, states: Nodes) -> Nodes:
    job.begin("solving", job.found)
    job.require_memory(4 * job.found)
    queue = np.empty(job.found + 1, np.int32)
    head = tail = 0
    for part in slices(job.found):
        ends = np.flatnonzero(states[part] <= 0) + part.start
        queue[tail : tail + len(ends)] = ends
        tail += len(ends)
    while head < tail:
        before = head
        head, tail = retrograde.propagate(*parents, states, queue, head, tail, SLICE)
        job.advance(head - before)
    return states
