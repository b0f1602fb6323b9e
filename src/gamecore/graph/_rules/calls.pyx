"""The loops that call the user's rules. Only rules written in Python need the GIL."""

cimport cython
from cpython.time cimport monotonic
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t

from gamecore.graph._nodes.hashing cimport intern_key, stirred


cpdef enum:
    MOST_MOVES = 4096  # the length of `out`
    PLAY_ON = 2

cdef enum:
    BETWEEN_CLOCKS = 32  # positions

cdef double MOST_SECONDS = 0.05
# `out` is filled with this arbitrary number, which shows a move that was counted but not written.
cdef int64_t BLANK = 0x6D1C93B7E45A028F
UNWRITTEN = BLANK
EXACT = 1 << 53  # A float holds every integer below this.

ctypedef int64_t (*Function)(int64_t position, int64_t *out) noexcept nogil


class Fault(Exception):
    pass


cdef inline void blank(int64_t *out) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(MOST_MOVES):
        out[i] = BLANK


@cython.final
cdef class Rule:
    cdef Function function
    cdef object name, python

    def __cinit__(self, name, size_t address, python):
        self.name, self.function, self.python = name, <Function>address, python

    cdef inline int64_t call(self, int64_t position, int64_t *out) except? -7 nogil:
        if self.function != NULL:
            return self.function(position, out)
        return self.call_python(position, out)

    cdef int64_t call_python(self, int64_t position, int64_t *out) except? -7 with gil:
        cdef Py_ssize_t i
        result, written = self.python(position)
        for i in range(len(written)):
            out[i] = written[i]
        return result

    cdef inline int64_t number(self, int64_t position) except? -7 nogil:
        """The result of `terminal` or `canonical`, which report a failure through `out`."""
        cdef int64_t failed = 0
        cdef int64_t result = self.call(position, &failed)
        if failed:
            self.fail(position, 0, False)
        return result

    cdef int fail(self, int64_t position, int64_t result, bint returned) except -1 with gil:
        raise Fault(self.name, position, result if returned else None)


@cython.final
cdef class Calls:
    cdef Rule moves, terminal, canonical

    def __cinit__(self, Rule moves not None, Rule terminal, Rule canonical):
        self.moves, self.terminal, self.canonical = moves, terminal, canonical

    cdef inline int64_t ending(self, int64_t position) except -2 nogil:
        if self.terminal is None:
            return PLAY_ON
        cdef int64_t ending = self.terminal.number(position)
        if not -1 <= ending <= PLAY_ON:
            self.terminal.fail(position, ending, True)
        return ending

    cdef inline int64_t raw_moves(self, int64_t position, int64_t *out) except -1 nogil:
        """Takes a blank `out`, and leaves one after the moves."""
        cdef int64_t i, count = self.moves.call(position, out)
        if not 0 <= count <= MOST_MOVES:
            self.moves.fail(position, count, True)
        for i in range(count):
            if out[i] == BLANK:
                # It may be a real position. If so, a second call writes it over another number.
                out[i] = ~BLANK
                if self.moves.call(position, out) != count or out[i] != BLANK:
                    self.moves.fail(position, count, True)
            out[MOST_MOVES + i] = BLANK
        return count

    cdef inline int64_t state(self, int64_t position, int64_t *out) except -3 nogil:
        """Writes the canonical next positions, and returns the state as `expand` gives it."""
        cdef int64_t i, count, ending = self.ending(position)
        if ending != PLAY_ON:
            return -2 if ending == 0 else -(ending > 0)
        count = self.raw_moves(position, out)
        if self.canonical is not None:
            for i in range(count):
                out[i] = self.canonical.number(out[i])
        return count

    def ending_of(self, int64_t position):
        return self.ending(position)

    def form_of(self, int64_t position):
        return position if self.canonical is None else self.canonical.number(position)

    def moves_of(self, int64_t position, int64_t[::1] out):
        blank(&out[0])
        return self.raw_moves(position, &out[0])

    def expand(
        self, const int64_t[::1] positions, int16_t[::1] states, int64_t[::1] children,
        Py_ssize_t room,
    ):
        cdef Py_ssize_t done = 0, moves = 0
        cdef int64_t state
        cdef double deadline = monotonic() + MOST_SECONDS
        with nogil:
            blank(&children[0])
            while done < positions.shape[0] and moves + MOST_MOVES <= room:
                state = self.state(positions[done], &children[moves])
                states[done] = <int16_t>state
                moves += max(state, 0)
                done += 1
                if done % BETWEEN_CLOCKS == 0 and monotonic() > deadline:
                    break
        return done, moves

    def crawl(
        self, uint32_t[::1] slots, uint64_t[::1] keys, Py_ssize_t head, Py_ssize_t size,
        Py_ssize_t widest, int16_t[::1] states, int32_t[::1] nodes, int64_t[::1] children,
    ):
        cdef Py_ssize_t _, done = 0, moves = 0
        cdef int64_t state
        cdef uint64_t key
        cdef uint32_t mask = <uint32_t>(slots.shape[0] - 1)
        cdef double deadline = monotonic() + MOST_SECONDS
        with nogil:
            blank(&children[0])
            while (
                0 < size - head - done <= widest
                and done < states.shape[0]
                and moves + MOST_MOVES <= nodes.shape[0]
            ):
                state = self.state(<int64_t>keys[head + done], &children[moves])
                states[done] = <int16_t>state
                for _ in range(state):
                    key = <uint64_t>children[moves]
                    nodes[moves] = intern_key(&slots[0], mask, &keys[0], &size, key, stirred(key))
                    moves += 1
                done += 1
                if done % BETWEEN_CLOCKS == 0 and monotonic() > deadline:
                    break
        return done, moves, size
