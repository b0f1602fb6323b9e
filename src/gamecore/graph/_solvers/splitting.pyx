"""Grundy values of a game whose moves leave independent parts, by depth-first search.

A move's value is the XOR of its parts' values, and a position's is the mex of its moves' values:
the least number that none of them has.

Layout. The dict `known` is the transposition table. It maps a solved position to its value, and a
position on the current path to None, which reveals a cycle. A game of heaps cannot have one, so its
path is not entered there. The search keeps its own stack, so a game may be deeper than Python's.
Each position on the path has a `Frame` with the moves that still wait for a part's value.

Invariant. A value in `known` is final. Each position on the path is an unsolved part of a move of
the one before it.

Loop. `descend` takes the last position of the path. If one of its moves has an unsolved part, that
part joins the path. Otherwise the position gets its mex and leaves the path. When the frames grow
too large, the oldest are dropped, and their moves are asked for again when the search returns.

These loops call the user's code, so they hold the GIL.
"""

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.iterator cimport PyIter_Check
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from itertools import islice

from gamecore import _checks
from gamecore.errors import InputError, LimitError
from gamecore.graph._nodes.again import Again

cdef enum:
    # A frame's weight is FRAME_WEIGHT, plus its moves and its pending items. Frames are dropped
    # when their weights add up to more than MOST_HELD.
    MOST_HELD = 1 << 18
    FRAME_WEIGHT = 64
    MOST_SHOWN = 8

cdef object END = object()  # This closes a list of parts, and equals no position.


cdef inline bint raised_by_user(error):
    """Whether the traceback goes deeper than this module, into a method of the user's."""
    return error.__traceback__.tb_next is not None


cdef inline find(dict known, position):
    """Return the position's value, or None if it is unsolved, whether on the path or not."""
    cdef PyObject *found
    try:
        found = PyDict_GetItemWithError(known, position)
    except TypeError as error:
        if raised_by_user(error):
            raise
        raise _checks.unhashable(position) from None
    return None if found == NULL else <object>found


@cython.final
@cython.internal
@cython.freelist(64)
cdef class Frame:
    """The values of a position's settled moves, and what the other moves are waiting for."""

    # For each move that is not settled: its unsolved parts, END, and the XOR of its other parts.
    cdef list pending
    # `pending` has been read up to `place`, and `total` is the XOR of that move's parts so far.
    cdef Py_ssize_t place, total, weight
    cdef uint64_t small_values  # Bit v is set if a move has the value v, for v below 64.
    cdef set large_values  # This has the moves' other values, and is None until there is one.

    cdef inline int reach(self, Py_ssize_t value) except -1:
        if value < 64:
            self.small_values |= 1ULL << value
        elif self.large_values is None:
            self.large_values = {value}
        else:
            self.large_values.add(value)
        return 0

    cdef Py_ssize_t mex(self) except -1:
        cdef Py_ssize_t value = 0
        while value < 64 and self.small_values >> value & 1:
            value += 1
        while self.large_values is not None and value in self.large_values:
            value += 1
        return value

    cdef next_unsolved(self, dict known):
        """Settle moves up to a part that has no value yet, and return it; at the end, END."""
        while self.place < len(self.pending):
            part = self.pending[self.place]
            if part is END:
                self.reach(self.total ^ <Py_ssize_t>self.pending[self.place + 1])
                self.place, self.total = self.place + 2, 0
                continue
            value = find(known, part)
            if value is None:
                return part
            self.place, self.total = self.place + 1, self.total ^ <Py_ssize_t>value
        return END


@cython.final
cdef class SplittingRule:
    """Reads `moves(position)`: for each move, a list of parts."""

    cdef object moves, canonical, check_heaps, too_many
    cdef Py_ssize_t limit, most_moves, fresh, steps

    def __cinit__(self, moves, canonical, Py_ssize_t limit, check_heaps=None, too_many=None):
        """With `check_heaps`, positions are sizes of heaps, and a move must leave smaller ones.

        A move that is a smaller size, or a list or tuple of them, is taken as it is. Any other goes
        to `check_heaps(heap, move)`, which returns its parts or raises.
        """
        self.moves, self.canonical, self.check_heaps = moves, canonical, check_heaps
        self.limit, self.most_moves = limit, _checks.moves_allowed(limit)
        self.too_many = too_many or _checks.too_many_positions

    def options(self, position):
        """For each move, the tuple of its parts as they are given."""
        options = []
        for move in self.iterate(position):
            options.append(tuple(self.parts_of(position, move)))
            self.count(position, len(options))
        return options

    def solve(self, dict known, starts):
        """Add to `known` the value of each start and of all that it can leave."""
        cdef Py_ssize_t count = 0
        for start in starts:
            count += 1
            if count > self.most_moves + 1:
                raise _checks.too_many_starts(self.limit)
            if self.canonical is not None:
                start = self.canonical(start)
            if find(known, start) is None:
                self.descend(known, start)

    cdef Frame ask(self, dict known, position):
        """Read all the moves at once, since the user's function may reuse its lists."""
        cdef Frame frame = Frame.__new__(Frame)
        cdef Py_ssize_t total, before, count = 0
        cdef list pending = []
        for move in self.iterate(position):
            count += 1
            self.count(position, count)
            total, before = 0, len(pending)
            for part in self.parts_of(position, move):
                if self.canonical is not None:
                    part = self.canonical(part)
                value = find(known, part)
                if value is None:
                    pending.append(part)
                else:
                    total ^= <Py_ssize_t>value
            if len(pending) == before:
                frame.reach(total)
            else:
                pending.append(END)
                pending.append(total)
        frame.pending, frame.weight = pending, FRAME_WEIGHT + count + len(pending)
        return frame

    cdef iterate(self, position):
        given = self.moves(position)
        try:
            return iter(given)
        except TypeError as error:
            if raised_by_user(error):
                raise
            raise InputError(
                f"{self.call(position)} gave {_checks.brief(given)}; it must yield the moves"
            ) from None

    cdef inline int count(self, position, Py_ssize_t moves) except -1:
        if moves > self.most_moves:
            raise self.endless(position, "moves")
        # The user's functions may be compiled too, and then nothing else sees Ctrl-C.
        self.steps += 1
        return 0 if self.steps & 0xFFF else PyErr_CheckSignals()  # once in 4,096 moves

    cdef endless(self, position, what):
        return LimitError(
            f"{self.call(position)} gave more than the limit of {self.most_moves:,} {what}"
        )

    cdef call(self, position):
        return f"{'moves' if self.check_heaps is None else 'rule'}({_checks.brief(position)})"

    cdef parts_of(self, position, move):
        if self.check_heaps is not None:
            if type(move) is int and 0 <= move < position:
                return (move,)
            if type(move) is tuple or type(move) is list:
                for part in move:
                    if type(part) is not int or not 0 <= part < position:
                        break
                else:
                    return move
            return self.check_heaps(position, move)
        if isinstance(move, (list, tuple)):
            return move
        # A set would lose equal parts, and a string is surely a position that lacks its list.
        if PyIter_Check(move):
            parts = tuple(islice(move, self.most_moves + 1))
            if len(parts) > self.most_moves:
                raise self.endless(position, "parts in one move")
            return parts
        raise InputError(
            f"{self.call(position)} gave the move {_checks.brief(move)}; "
            "each move must be a list of the parts that it leaves"
        )

    cdef descend(self, dict known, position):
        # The last of `frames` belongs to the parent of `position`, and so on up the path. Those
        # before `oldest` have been dropped, and `held` is the weight of the rest.
        cdef list path = [], frames = []
        cdef Py_ssize_t held = 0, oldest = 0
        cdef Frame frame = None
        self.enter(known, path, position)
        while True:
            if frame is None:
                frame = self.ask(known, position)
            part = frame.next_unsolved(known)
            if part is END:
                known[position] = frame.mex()
                path.pop()
                if not path:
                    return
                position, frame = path[len(path) - 1], None
                if len(frames) > oldest:
                    frame = frames.pop()
                    held -= frame.weight
                continue
            if self.check_heaps is None and part in known:
                raise cycle_error(path[path.index(part):])
            self.enter(known, path, part)
            held += frame.weight
            frames.append(frame)
            # A frame is dropped only if the later ones outweigh it. So asking for its moves again
            # costs no more than the work that was done since it began to wait.
            frame = frames[oldest]
            while held - frame.weight > max(frame.weight, MOST_HELD):
                held -= frame.weight
                frames[oldest] = None
                oldest += 1
                frame = frames[oldest]
            if oldest > MOST_HELD:
                del frames[:oldest]
                oldest = 0
            position, frame = part, None

    cdef enter(self, dict known, list path, position):
        self.fresh += 1
        if self.fresh > self.limit:
            raise self.too_many(self.limit)
        if type(position) is Again:
            raise InputError("Grundy values need alternate turns, so again() cannot be a part")
        path.append(position)
        if self.check_heaps is None:
            known[position] = None


cdef cycle_error(list cycle):
    names = [_checks.brief(position) for position in cycle[:MOST_SHOWN]]
    if len(cycle) > MOST_SHOWN:
        names.append(f"... {len(cycle) - MOST_SHOWN:,} more")
    return InputError(
        f"Grundy values need a game without cycles, but {' -> '.join(names)} -> {names[0]} is one"
    )
