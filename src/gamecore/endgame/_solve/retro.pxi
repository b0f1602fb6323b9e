# The retrograde kernel. Each simd/retro_*.pyx compiles it for one instruction set.
from libc.stdint cimport uint64_t, uint8_t

from gamecore.endgame._chess.geometry cimport BLACK
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, check_blocks, check_size, legal_squares, place_block,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport DRAW, Score
from gamecore.endgame._solve.exits cimport Exit, ExitList, Slice, merge_exit, read_exits
from gamecore.endgame._solve.mate cimport (
    LAST_PLY, MateSide, close_block, find_losses, find_wins, open_block,
)
from gamecore.endgame._solve.rounds cimport Rounds, block_in_turn
from gamecore.endgame._solve.simd.vectors cimport scores_above, scores_load

from gamecore.errors import LimitError


def merge_exits(
    Layout layout not None,
    sides,
    list records not None,
    list too_deep,
    Py_ssize_t first,
    Py_ssize_t stop,
):
    cdef const Shape* shape = &layout.shape
    cdef Score* scores[2]
    cdef int[MOST_INDEXED] squares
    cdef ExitList exits
    cdef const Exit* exit
    cdef Py_ssize_t block
    cdef uint64_t taken
    cdef int index
    check_blocks(shape, first, stop)
    read_exits(&exits, records, too_deep)
    for index in range(exits.count):
        scores[exits.at[index].side] = table_of(shape, sides[exits.at[index].side])
    with nogil:
        for block in range(first, stop):
            taken = place_block(shape, block, squares)
            if not taken:
                continue
            for index in range(exits.count):
                exit = &exits.at[index]
                merge_exit(shape, exit, squares, taken, scores[exit.side] + BLOCK_POSITIONS * block)


def check_too_deep(Layout layout not None, sides, list notes not None):
    cdef const Shape* shape = &layout.shape
    cdef int[MOST_INDEXED] squares
    cdef size_t row, offset
    cdef uint64_t positions
    for row, positions in notes:
        side = row - <size_t>table_of(shape, sides[BLACK]) < <size_t>len(sides[BLACK])
        offset = row - <size_t>table_of(shape, sides[side])
        place_block(shape, offset // BLOCK_POSITIONS, squares)
        squares[shape.men - 1] = offset >> 6 & 63
        positions &= legal_squares(shape, squares, side)
        if positions & ~scores_above(scores_load(<Score*>row), DRAW):
            raise LimitError("a win is longer than a score can hold")


cdef Score* table_of(const Shape* shape, Score[::1] scores) except NULL:
    check_size(shape, scores.shape[0])
    return &scores[0]


cdef class Solver(Rounds):
    """What the two metrics share."""

    cdef Slice part
    cdef object buffers
    cdef uint8_t[::1] scratch
    cdef Py_ssize_t scratch_used

    def __cinit__(self, Layout layout not None, scores, stalemates, list en_passant, *others):
        cdef uint8_t[::1] bits
        self.buffers = layout, tuple(scores), tuple(stalemates), en_passant, others
        self.part.shape = self.shape
        for side in range(2):
            self.part.table[side] = table_of(self.shape, scores[side])
            if en_passant:
                bits = stalemates[side]
                check_size(self.shape, 8 * bits.shape[0])
                self.part.stalemates[side] = <uint64_t*>&bits[0]

    cdef void* reserve(self, Py_ssize_t block_bytes) except NULL:
        """Scratch space with that many bytes for each block of a slice."""
        cdef Py_ssize_t start = self.scratch_used
        self.scratch_used += (block_bytes * self.shape.slice_blocks + 63) // 64 * 64
        if self.scratch_used > self.scratch.shape[0]:
            raise ValueError("the scratch space does not fit the layout")
        return &self.scratch[start]

    cdef void start(self, int number, long shares) noexcept nogil:
        Rounds.start(self, number, shares)
        self.part.first_block = self.first_block


cdef class MateSolver(Solver):
    """Round 0 opens, and round r is ply r - 1."""

    cdef MateSide sides[2]

    def __cinit__(self, layout, scores, stalemates, list en_passant, list too_deep, allocate):
        cdef MateSide* side
        read_exits(&self.part.en_passant, en_passant, too_deep)
        self.last_round = LAST_PLY + 2
        self.scratch = allocate(2 * (3 * 512 + 2 * 64 + 3 * 64) * self.shape.slice_blocks)
        for colour in range(2):
            side = &self.sides[colour]
            side.unwon, side.may_lose = <uint64_t*>self.reserve(512), <uint64_t*>self.reserve(512)
            side.just_lost = <uint64_t*>self.reserve(512)
            side.win_due, side.loss_due = <Score*>self.reserve(64), <Score*>self.reserve(64)
            side.has_just_lost = <uint8_t*>self.reserve(1)
            side.stirred[0], side.stirred[1] = <uint8_t*>self.reserve(1), <uint8_t*>self.reserve(1)

    cdef void start(self, int number, long shares) noexcept nogil:
        cdef int side
        Solver.start(self, number, shares)
        for side in range(2):
            self.sides[side].scores = self.part.table[side] + BLOCK_POSITIONS * self.first_block

    cdef long work(
        self, Py_ssize_t first, Py_ssize_t stop, long round, bint closing
    ) noexcept nogil:
        cdef Py_ssize_t turn, block
        cdef int side, ply = round - 1, horizon = 0
        cdef bint tiled = self.tiled and round and not closing
        for side in range(2):
            for turn in range(first, stop):
                block = block_in_turn(turn, side) if tiled else turn
                if closing:
                    close_block(&self.sides[side], block)
                elif ply < 0:
                    horizon = max(horizon, open_block(&self.part, self.sides, side, block))
                elif ply & 1:
                    horizon = max(horizon, find_wins(&self.part, self.sides, side, block, ply))
                else:
                    horizon = max(horizon, find_losses(&self.part, self.sides, side, block, ply))
        return horizon + 1
