"""Solves any game: numbers its positions breadth first, reverses the moves, and labels backwards.

It is `Digraph.label` with half the memory, as each round's moves are freed once they are reversed.
"""

import mmap
import threading
from collections import deque
from itertools import chain
from typing import NamedTuple

import numpy as np

from gamecore._checks import MAX_MOVES, too_many_moves
from gamecore.graph._compiled.job import DRAWN, Job, States
from gamecore.graph._core import retrograde
from gamecore.graph._core.digraph import SLICE, Nodes, Rows, slices
from gamecore.graph._core.names import KeyNames
from gamecore.graph._table.table import SORTED_AT_ONCE, Segment, Table, packed

_PIECE = 1 << 13  # positions
_PIECES_IN_ROUND = 64
_THIN = 1 << 10  # with fewer positions waiting, one call of the kernel goes on for many levels
_THIN_MOVES = 1 << 15


class _Round(NamedTuple):
    """Consecutive nodes, and all their children."""

    states: States
    children: Nodes


def solve_cycles(job: Job, start: int) -> Table:
    names = KeyNames(np.dtype(np.int64))
    names.add(np.array([start], np.int64))
    rounds = _explore(job, names)
    names.finish()
    states = _label(job, *_reverse(job, rounds))
    keys = names.array()

    def sort(first: int) -> list[Segment]:
        part = slice(first, first + SORTED_AT_ONCE)
        job.advance(len(keys[part]))
        return packed(keys[part], np.maximum(1 - states[part], 0).view(np.uint32))

    job.begin("sorting", job.found)
    return job.table(list(chain(*job.map(sort, range(0, job.found, SORTED_AT_ONCE)))))


def _explore(job: Job, names: KeyNames) -> deque[_Round]:
    rounds: deque[_Round] = deque()
    head = moves = 0
    while head < names.size:
        if names.size - head <= _THIN:
            _reserve(job, names, _THIN_MOVES)
            rounds.append(_crawl(job, names, head))
        else:
            # Growing the table takes long, so it is best done where Ctrl-C is heard.
            _reserve(job, names, len(rounds[-1].children))
            rounds.append(
                _expand(job, names, head, len(rounds[-1].children) / len(rounds[-1].states))
            )
        job.count(names.size)
        head += len(rounds[-1].states)
        moves += len(rounds[-1].children)
        if moves > MAX_MOVES:
            raise too_many_moves()
    return rounds


def _reserve(job: Job, names: KeyNames, more: int) -> None:
    job.require_memory(names.bytes_to_reserve(more))
    names.reserve(more)


def _crawl(job: Job, names: KeyNames, head: int) -> _Round:
    states, nodes = np.empty(_THIN_MOVES, np.int16), np.empty(_THIN_MOVES, np.int32)
    done, moves, names.size = job.rules.calls.crawl(
        *names.reserve(_THIN_MOVES), head, names.size, _THIN, states, nodes, job.buffer()
    )
    job.advance(done)
    return _Round(states[:done].copy(), nodes[:moves].copy())


def _expand(job: Job, names: KeyNames, head: int, moves_each: float) -> _Round:
    """While one thread numbers its children, the others run the rules."""
    piece = max(16, min(_PIECE, int(10 * _PIECE / (moves_each + 1))))
    waiting = names.copy_of(head, min(names.size, head + _PIECES_IN_ROUND * piece))
    numbering = threading.Lock()

    def work(first: int) -> list[_Round]:
        parts = []
        for _, states, children in job.expand(waiting[first : first + piece]):
            with numbering:
                job.require_memory(names.bytes_to_reserve(len(children)))
                parts.append(_Round(states, names.add(children)))
                job.count(names.size)
        return parts

    parts = list(chain(*job.map(work, range(0, len(waiting), piece))))
    children = _returnable(sum(len(part.children) for part in parts))
    np.concatenate([part.children for part in parts], out=children)
    return _Round(np.concatenate([part.states for part in parts]), children)


def _returnable(size: int) -> Nodes:
    """An array whose memory goes straight back to the system, as malloc's may not."""
    if size < 1 << 18:
        return np.empty(size, np.int32)
    try:
        memory = mmap.mmap(-1, 4 * size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    return np.frombuffer(memory, np.int32)


def _reverse(job: Job, rounds: deque[_Round]) -> tuple[Rows, Nodes]:
    """Each node's parents, and its state for `retrograde.propagate`."""
    job.begin("reversing", job.found)
    job.require_memory(4 * job.found)
    # Shifted by one place, each row's cursor finishes as the next row's offset.
    offsets = np.zeros(job.found + 2, np.int32)
    for each in rounds:
        for part in slices(len(each.children)):
            retrograde.count(each.children[part], offsets[2:])
        job.advance(0)
    for part in slices(job.found + 1):
        running = offsets[part.start : part.stop + 1]
        np.cumsum(running, dtype=np.int32, out=running)
    # Moves lead mostly to nearby nodes, so these pages are first used as the rounds are freed.
    parents, states = np.empty(offsets[-1], np.int32), np.empty(job.found, np.int32)
    first = 0
    while rounds:
        own, children = rounds.popleft()
        nodes = np.arange(first, first + len(own), dtype=np.int32)
        sources = np.repeat(nodes, np.maximum(own, 0))
        for part in slices(len(children)):
            retrograde.scatter(children[part], sources[part], offsets[1:], parents)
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
