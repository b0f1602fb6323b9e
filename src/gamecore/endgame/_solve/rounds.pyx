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
    cdef long claimed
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

    cdef long claim(self) noexcept nogil:
        """A place in `numbers`, or -1 if all are claimed."""
        cdef long index = shared_load(&self.claimed)
        while index < self.numbers.shape[0] and not shared_replace(&self.claimed, index, index + 1):
            index = shared_load(&self.claimed)
        if index == self.numbers.shape[0]:
            return -1
        while shared_load(&self.done) < self.stage_starts[index]:
            yield_thread()
        return index


cdef class RoundScheduler:
    """Solves slices in rounds: one to open, as many as have work, and one to close.

    A round of four men is too short to hand out from Python. So it is cut into chunks that the
    threads claim here; a thread waits only for chunks that another is working on.
    """

    def __cinit__(self, Layout layout not None, *others):
        self.shape = &layout.shape
        self.tiled = self.shape.folded and self.shape.men == 4
        self.tiled = self.tiled and colour_of(self.shape.piece[1]) == BLACK

    def solve_queued(self, SliceQueue queue not None, int most):
        cdef long index
        check_blocks(self.shape, 0, queue.numbers.shape[0] * self.shape.slice_blocks)
        with nogil:
            while most and self.last_due <= self.round_limit:
                index = queue.claim()
                if index < 0:
                    break
                self.start(queue.numbers[index], 1)
                while not self.join_round(0):
                    pass
                shared_increment(&queue.done)
                most -= 1
        self.check_depth()

    def begin(self, int number, int threads):
        cdef Py_ssize_t blocks = self.shape.slice_blocks
        check_blocks(self.shape, number * blocks, (number + 1) * blocks)
        self.start(number, 1 if threads == 1 else max(1, min(blocks // 32, MOST_CHUNKS)))

    def advance(self, int thread, int threads, int rounds):
        cdef bint finished = False
        with nogil:
            while rounds and not finished:
                finished = self.join_round(self.chunks * thread // threads)
                rounds -= 1
        self.check_depth()
        return finished

    cdef int check_depth(self) except -1:
        if shared_load(&self.last_due) > self.round_limit:
            raise LimitError("a win is longer than a score can hold")
        return 0

    cdef void start(self, int number, long chunks) noexcept nogil:
        cdef int chunk
        self.first_block = number * self.shape.slice_blocks
        for chunk in range(chunks):
            self.claimed[chunk] = 0
        self.chunks, self.chunks_done, self.last_due = chunks, 0, 1

    cdef bint join_round(self, long first_chunk) noexcept nogil:
        """Work on the current round and wait for its end. Returns True if none was left."""
        cdef long round = shared_load(&self.chunks_done) // self.chunks, step, chunk, due
        cdef long last_due = shared_load(&self.last_due)
        cdef Py_ssize_t blocks = self.shape.slice_blocks
        if round > last_due + 1 or last_due > self.round_limit:
            return True
        # Starting from a chunk of its own keeps a thread's blocks in its cache.
        for step in range(self.chunks):
            chunk = (first_chunk + step) % self.chunks
            if not shared_replace(&self.claimed[chunk], round, round + 1):
                continue
            due = self.work(
                blocks * chunk // self.chunks,
                blocks * (chunk + 1) // self.chunks,
                round,
                finishing=round == last_due + 1,
            )
            atomic_max(&self.last_due, due)
            shared_increment(&self.chunks_done)
        while shared_load(&self.chunks_done) < (round + 1) * self.chunks:
            yield_thread()
        return False

    cdef long work(
        self, Py_ssize_t first, Py_ssize_t stop, long round, bint finishing
    ) noexcept nogil:
        """Do a round on those blocks of the slice. Returns the last round that now has work."""
        return 0
