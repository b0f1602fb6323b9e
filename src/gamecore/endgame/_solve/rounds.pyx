"""Shares the solving of slices among threads, for either metric. There are two ways.

Small slices go whole to one thread each, from a SliceQueue. Each thread has its own solver, and
they share only the table, in which each writes its own slice and reads finished ones. A large slice
is solved by all threads together, with one solver (`begin` and `advance`).

Either way, a slice is solved in rounds. A round is one pass over its blocks: round 0 initialises
them, the next rounds do the plies, and the round after the last one with work finishes them. Within
a round, blocks are independent. Between rounds there is a barrier, since a round reads what the one
before wrote in other blocks.

The barrier counts finished work, not threads. A round is cut into chunks, which any thread may
claim, and it ends when all of them are done. So a thread may join late, leave between rounds or
never start, and nobody waits for anything but a chunk that is being worked on. A thread publishes
its writes by incrementing a counter, and others see them by loading it (release and acquire).
Waiting threads spin and yield, because a round of four men is too short for sleeping or for a
return to Python.
"""

from gamecore._native.intrinsics cimport shared_increment, shared_load, shared_replace, yield_thread
from gamecore.endgame._chess.geometry cimport BLACK, colour_of
from gamecore.endgame._index.indexing cimport check_blocks
from gamecore.endgame._index.layout cimport Layout

from array import array
from itertools import chain

from gamecore.errors import LimitError


cdef class SliceQueue:
    """Hands slices to threads in order, each once all the stages before its own are solved.

    A slice of a later stage cannot start before the earlier stages are done. So once `done` reaches
    the index at which a stage starts, it is exactly those earlier slices that have been counted.
    """

    cdef int[::1] numbers  # the slices, stage after stage
    cdef int[::1] stage_starts  # for each of them, the index at which its stage starts
    cdef long claimed  # how many have been claimed
    cdef long done  # how many have been solved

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
        """Claim the next index of `numbers`, and wait until its slice may start. -1 means none.

        The caller must then increment `done`, even if it fails, or other threads wait for ever.
        """
        cdef long index = shared_load(&self.claimed)
        while index < self.numbers.shape[0] and not shared_replace(&self.claimed, index, index + 1):
            index = shared_load(&self.claimed)
        if index == self.numbers.shape[0]:
            return -1
        while shared_load(&self.done) < self.stage_starts[index]:
            yield_thread()
        return index


cdef class RoundScheduler:
    """Runs the rounds of one slice at a time. A subclass supplies the metric, in `work`."""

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
        """Raise LimitError if the slice was abandoned because it needs too many rounds."""
        if shared_load(&self.last_due) > self.round_limit:
            raise LimitError("a win is longer than a score can hold")
        return 0

    cdef void start(self, int number, long chunks) noexcept nogil:
        """Make slice `number` the current one. No other thread may be using this solver."""
        cdef int chunk
        self.first_block = number * self.shape.slice_blocks
        for chunk in range(chunks):
            self.claimed[chunk] = 0
        # Rounds 0 and 1 always run: they initialise the blocks and look for mates.
        self.chunks, self.chunks_done, self.last_due = chunks, 0, 1

    cdef bint join_round(self, long first_chunk) noexcept nogil:
        """Work on the current round and wait for its end. Return True if no round was left.

        A chunk is claimed by changing its counter from `round` to `round + 1`. That succeeds for
        just one thread, and fails for a thread whose `round` is out of date.
        """
        cdef long round = shared_load(&self.chunks_done) // self.chunks, step, chunk, due
        cdef long last_due = shared_load(&self.last_due)
        cdef Py_ssize_t blocks = self.shape.slice_blocks
        if round > last_due + 1 or last_due > self.round_limit:
            return True
        # Each thread starts at a chunk of its own, so that it tends to get the blocks that are in
        # its cache from the last round. It then tries all the others.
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
            # This comes before the chunk is counted, so that all threads in the next round agree on
            # whether that round has work or finishes the slice.
            atomic_max(&self.last_due, due)
            shared_increment(&self.chunks_done)
        # This is the barrier. Every chunk has been claimed by now.
        while shared_load(&self.chunks_done) < (round + 1) * self.chunks:
            yield_thread()
        return False

    cdef long work(
        self, Py_ssize_t first, Py_ssize_t stop, long round, bint finishing
    ) noexcept nogil:
        """Do a round on a range of the slice's blocks. Return the last round known to have work.

        `finishing` is set in the round after the last one with work, which must not ask for more.
        Several threads call this at once, with ranges that do not overlap.
        """
        return 0
