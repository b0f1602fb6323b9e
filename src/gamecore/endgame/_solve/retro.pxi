# The retrograde kernel. Each _retro_*.pyx compiles it for one instruction set.
from array import array
from itertools import chain

from gamecore.endgame._index.layout cimport MOST_INDEXED, MOST_PAWNS, Layout, Shape
from gamecore.endgame._solve.simd.vectors cimport *

include "gamecore/endgame/_chess/geometry.pxi"
include "gamecore/endgame/_index/indexing.pxi"
include "gamecore/endgame/_solve/moves.pxi"
include "gamecore/endgame/_solve/exits.pxi"
include "gamecore/endgame/_solve/plies.pxi"


cdef extern from "gamecore/_native/intrinsics.h" nogil:
    long shared_load(long* cell)
    void shared_increment(long* cell)
    bint shared_replace(long* cell, long old, long new)
    void yield_thread()


cdef enum:
    MOST_SHARES = 640
    LAST_PLY = 255  # no score is left for a win at this ply
    # For each block and side: three sets, two bytes a word, and three flags, padded.
    SCRATCH_BYTES = 3 * 512 + 2 * 64 + 64


def scratch_size(Layout layout not None):
    return 2 * SCRATCH_BYTES * layout.shape.slice_blocks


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


cdef class Solver:
    """Solves slices in rounds: open, one for each ply, close.

    A ply of four men is too short to hand out from Python. So each round is cut into shares that
    the threads claim here; a thread waits only for shares that another is working on.
    """

    cdef Slice part
    cdef object buffers
    cdef long shares
    cdef long claimed[MOST_SHARES]  # the rounds for which each share has been taken
    cdef long shares_done
    cdef long horizon  # the last ply known to have work

    def __cinit__(
        self,
        Layout layout not None,
        scores,
        stalemates,
        list en_passant not None,
        uint8_t[::1] scratch not None,
    ):
        cdef Py_ssize_t blocks = layout.shape.slice_blocks
        cdef uint8_t[::1] view
        cdef int side
        if scratch.shape[0] != scratch_size(layout):
            raise ValueError("the scratch space does not fit the layout")
        self.buffers = [layout, en_passant, scratch]
        self.part.shape = &layout.shape
        read_exits(&self.part.en_passant, en_passant)
        for side in range(2):
            view = scores[side]
            check_size(&layout.shape, view.shape[0])
            self.buffers.append(view)
            self.part.table[side] = &view[0]
            if en_passant:
                view = stalemates[side]
                check_size(&layout.shape, 8 * view.shape[0])
                self.buffers.append(view)
                self.part.stalemates[side] = <uint64_t*>&view[0]
            divide_scratch(&self.part.side[side], &scratch[side * SCRATCH_BYTES * blocks], blocks)

    def solve_queued(self, SliceQueue queue not None, int most):
        cdef long turn
        cdef Py_ssize_t blocks = self.part.shape.slice_blocks
        check_blocks(self.part.shape, 0, queue.numbers.shape[0] * blocks)
        with nogil:
            while most and self.horizon <= LAST_PLY:
                turn = queue.take_turn()
                if turn < 0:
                    break
                self.start(queue.numbers[turn], 1)
                while not self.join_round(0):
                    pass
                shared_increment(&queue.done)
                most -= 1
        self.check_depth()

    def begin(self, int threads):
        cdef Py_ssize_t blocks = self.part.shape.slice_blocks
        self.start(0, 1 if threads == 1 else max(1, min(blocks // 32, MOST_SHARES)))

    def advance(self, int thread, int threads, int rounds):
        cdef bint finished = False
        with nogil:
            while rounds and not finished:
                finished = self.join_round(self.shares * thread // threads)
                rounds -= 1
        self.check_depth()
        return finished

    cdef int check_depth(self) except -1:
        if shared_load(&self.horizon) > LAST_PLY:
            raise OverflowError("a mate is longer than a score can hold")
        return 0

    cdef void start(self, int number, long shares) noexcept nogil:
        cdef int side, share
        self.part.first_block = number * self.part.shape.slice_blocks
        for side in range(2):
            self.part.side[side].scores = self.part.table[side] + 4096 * self.part.first_block
        for share in range(shares):
            self.claimed[share] = 0
        self.shares, self.shares_done, self.horizon = shares, 0, 0

    cdef bint join_round(self, long first_share) noexcept nogil:
        """Work on the current round and wait for its end. Returns True if none was left."""
        cdef long round = shared_load(&self.shares_done) // self.shares, step, share
        cdef long horizon = shared_load(&self.horizon)
        if round > horizon + 2 or horizon > LAST_PLY:
            return True
        # Starting from a share of its own keeps a thread's blocks in its cache.
        for step in range(self.shares):
            share = (first_share + step) % self.shares
            if shared_replace(&self.claimed[share], round, round + 1):
                self.extend(self.work(share, round - 1, closing=round == horizon + 2))
                shared_increment(&self.shares_done)
        while shared_load(&self.shares_done) < (round + 1) * self.shares:
            yield_thread()
        return False

    cdef void extend(self, long ply) noexcept nogil:
        cdef long known = shared_load(&self.horizon)
        while known < ply and not shared_replace(&self.horizon, known, ply):
            known = shared_load(&self.horizon)

    cdef int work(self, long share, int ply, bint closing) noexcept nogil:
        cdef Py_ssize_t blocks = self.part.shape.slice_blocks, turn, block
        cdef int side, horizon = 0
        cdef bint tiled = self.part.shape.folded and self.part.shape.men == 4
        tiled = tiled and colour_of(self.part.shape.piece[1]) == BLACK
        for side in range(2):
            for turn in range(blocks * share // self.shares, blocks * (share + 1) // self.shares):
                block = block_in_turn(turn, side) if tiled and ply >= 0 and not closing else turn
                if closing:
                    close_block(&self.part, side, block)
                elif ply < 0:
                    horizon = max(horizon, open_block(&self.part, side, block))
                elif ply & 1:
                    horizon = max(horizon, find_wins(&self.part, side, block, ply))
                else:
                    horizon = max(horizon, find_losses(&self.part, side, block, ply))
        return horizon


cdef inline Py_ssize_t block_in_turn(Py_ssize_t turn, int side) noexcept nogil:
    """Orders the blocks of (White's king, a black piece, a white piece) for the cache.

    Blocks that differ only in the side's own men are neighbours, so those men vary fastest.
    """
    if side == WHITE:
        return turn // 64 % 10 * 4096 + turn // 640 * 64 + turn % 64
    return turn & ~4095 | (turn >> 4 & 63) << 6 | (turn >> 10 & 3) << 4 | turn & 15


cdef void divide_scratch(Side* side, uint8_t* scratch, Py_ssize_t blocks) noexcept:
    side.unwon = <uint64_t*>scratch
    side.may_lose = side.unwon + 64 * blocks
    side.just_lost = side.may_lose + 64 * blocks
    side.win_due = <uint8_t*>(side.just_lost + 64 * blocks)
    side.loss_due = side.win_due + 64 * blocks
    side.has_just_lost = side.loss_due + 64 * blocks
    side.stirred[0] = side.has_just_lost + blocks
    side.stirred[1] = side.stirred[0] + blocks
