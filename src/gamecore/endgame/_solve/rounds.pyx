"""Shares the work on slices out among threads, whatever the metric."""

from gamecore._native.intrinsics cimport shared_increment, shared_load, shared_replace, yield_thread
from gamecore.endgame._chess.geometry cimport BLACK, colour_of
from gamecore.endgame._index.indexing cimport check_blocks
from gamecore.endgame._index.layout cimport Layout

from array import array
from itertools import chain

from gamecore.errors import LimitError


cdef class SliceQueue:
    """Hands slices to threads in order, each once the stages before its own are solved."""

    cdef int[::1] numbers
    cdef int[::1] stage_starts
    cdef long taken
    cdef long done

    def __cinit__(self, list stages not None):
        self.numbers, self.stage_starts = array("i", chain(*stages)), array("i", chain(*stages))
        cdef int first = 0
        for stage in stages:
            self.stage_starts[first:first + len(stage)] = first
            first += len(stage)

    @property
    def share_done(self):
        return <double>shared_load(&self.done) / self.numbers.shape[0]

    cdef long take_turn(self) noexcept nogil:
        """A place in `numbers`, or -1 if all are taken."""
        cdef long turn = shared_load(&self.taken)
        while turn < self.numbers.shape[0] and not shared_replace(&self.taken, turn, turn + 1):
            turn = shared_load(&self.taken)
        if turn == self.numbers.shape[0]:
            return -1
        while shared_load(&self.done) < self.stage_starts[turn]:
            yield_thread()
        return turn


cdef class Rounds:
    """Solves slices in rounds: one to open, as many as have work, and one to close.

    A round of four men is too short to hand out from Python. So it is cut into shares that the
    threads claim here; a thread waits only for shares that another is working on.
    """

    def __cinit__(self, Layout layout not None, *others):
        self.shape = &layout.shape
        self.tiled = self.shape.folded and self.shape.men == 4
        self.tiled = self.tiled and colour_of(self.shape.piece[1]) == BLACK

    def solve_queued(self, SliceQueue queue not None, int most):
        cdef long turn
        check_blocks(self.shape, 0, queue.numbers.shape[0] * self.shape.slice_blocks)
        with nogil:
            while most and self.horizon <= self.last_round:
                turn = queue.take_turn()
                if turn < 0:
                    break
                self.start(queue.numbers[turn], 1)
                while not self.join_round(0):
                    pass
                shared_increment(&queue.done)
                most -= 1
        self.check_depth()

    def begin(self, int number, int threads):
        cdef Py_ssize_t blocks = self.shape.slice_blocks
        check_blocks(self.shape, number * blocks, (number + 1) * blocks)
        self.start(number, 1 if threads == 1 else max(1, min(blocks // 32, MOST_SHARES)))

    def advance(self, int thread, int threads, int rounds):
        cdef bint finished = False
        with nogil:
            while rounds and not finished:
                finished = self.join_round(self.shares * thread // threads)
                rounds -= 1
        self.check_depth()
        return finished

    cdef int check_depth(self) except -1:
        if shared_load(&self.horizon) > self.last_round:
            raise LimitError("a win is longer than a score can hold")
        return 0

    cdef void start(self, int number, long shares) noexcept nogil:
        cdef int share
        self.first_block = number * self.shape.slice_blocks
        for share in range(shares):
            self.claimed[share] = 0
        self.shares, self.shares_done, self.horizon = shares, 0, 1

    cdef bint join_round(self, long first_share) noexcept nogil:
        """Work on the current round and wait for its end. Returns True if none was left."""
        cdef long round = shared_load(&self.shares_done) // self.shares, step, share, due
        cdef long horizon = shared_load(&self.horizon)
        cdef Py_ssize_t blocks = self.shape.slice_blocks
        if round > horizon + 1 or horizon > self.last_round:
            return True
        # Starting from a share of its own keeps a thread's blocks in its cache.
        for step in range(self.shares):
            share = (first_share + step) % self.shares
            if not shared_replace(&self.claimed[share], round, round + 1):
                continue
            due = self.work(
                blocks * share // self.shares,
                blocks * (share + 1) // self.shares,
                round,
                closing=round == horizon + 1,
            )
            raise_to(&self.horizon, due)
            shared_increment(&self.shares_done)
        while shared_load(&self.shares_done) < (round + 1) * self.shares:
            yield_thread()
        return False

    cdef long work(
        self, Py_ssize_t first, Py_ssize_t stop, long round, bint closing
    ) noexcept nogil:
        """Do a round on those blocks of the slice. Returns the last round that now has work."""
        return 0
