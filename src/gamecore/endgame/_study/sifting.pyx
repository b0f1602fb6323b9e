"""Scans an ending for positions of a kind, 64 squares of Black's king at a time."""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport (
    BETWEEN, BLACK, FLIP_FILES, FLIP_RANKS, IMAGE, KINDS, KING, PAWN, QUEEN, TRANSPOSE, WHITE, bit,
    pawn_step,
)
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, check_blocks, check_size, copies_on_board, legal_in_block,
    place_block, table_of,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport Score
from gamecore.endgame._study.moves cimport (
    MOST_STEPS, NOBODY, SIDE_BIT, Moves, Results, Step, Target, View, is_leap, is_stuck, list_steps,
    offset_in, stands_beside, word_in, worth_at,
)


WORD_BYTES = sizeof(Results)
WORTH_SHIFT = SIDE_BIT + 1


# What the moves from a word's positions come to, for those that keep a win or a draw.
cdef struct Tally:
    uint64_t won
    uint64_t drawn
    uint64_t kept
    uint64_t kept_twice
    uint64_t kept_plainly  # by a move that is no underpromotion
    uint64_t spoilt


def find_results(
    Layout layout not None, const Score[::1] scores not None, int side, int last_loss,
    int first_win, int no_win, uint64_t[::1] results not None, Py_ssize_t first, Py_ssize_t stop,
):
    cdef const Shape* shape = &layout.shape
    cdef const Score* table = table_of(shape, scores)
    cdef int[MOST_INDEXED] squares
    cdef uint64_t[64] legal
    cdef Py_ssize_t block, word
    cdef int place
    check_size(shape, results.shape[0] // 3 * 64)
    check_blocks(shape, first, stop)
    with nogil:
        for block in range(first, stop):
            legal_in_block(shape, squares, place_block(shape, block, squares), side, legal)
            for place in range(64):
                word = 64 * block + place
                results[3 * word] = legal[place]
                results[3 * word + 1] = legal[place] & below(table + 64 * word, first_win, no_win)
                results[3 * word + 2] = legal[place] & below(table + 64 * word, last_loss + 1, 0)


cdef inline uint64_t below(const Score* row, Score bound, Score also) noexcept nogil:
    cdef uint8_t[64] flags
    cdef uint64_t eight, squares = 0
    cdef int at
    for at in range(64):
        flags[at] = (row[at] < bound) | (row[at] == also)
    for at in range(8):
        memcpy(&eight, &flags[8 * at], 8)
        squares |= eight * 0x0102040810204080ULL >> 56 << 8 * at
    return squares


cdef inline uint64_t exchange(uint64_t squares, uint64_t low, int distance) noexcept nogil:
    cdef uint64_t differing = (squares ^ squares >> distance) & low
    return squares ^ differing ^ differing << distance


cdef inline uint64_t turned_back(uint64_t squares, int symmetry) noexcept nogil:
    if symmetry & TRANSPOSE:
        squares = exchange(squares, 0x00000000F0F0F0F0ULL, 28)
        squares = exchange(squares, 0x0000CCCC0000CCCCULL, 14)
        squares = exchange(squares, 0x00AA00AA00AA00AAULL, 7)
    if symmetry & FLIP_RANKS:
        squares = exchange(squares, 0x00FF00FF00FF00FFULL, 8)
        squares = exchange(squares, 0x0000FFFF0000FFFFULL, 16)
        squares = squares << 32 | squares >> 32
    if symmetry & FLIP_FILES:
        squares = exchange(squares, 0x5555555555555555ULL, 1)
        squares = exchange(squares, 0x3333333333333333ULL, 2)
        squares = exchange(squares, 0x0F0F0F0F0F0F0F0FULL, 4)
    return squares


cdef inline Results results_in(const Target* target, const int* squares) noexcept nogil:
    cdef int symmetry
    cdef Results found = target.results[word_in(target, squares, &symmetry)]
    if symmetry:
        found.legal = turned_back(found.legal, symmetry)
        found.not_won = turned_back(found.not_won, symmetry)
        found.lost = turned_back(found.lost, symmetry)
    return found


cdef Results after_leap(
    Moves moves, int* squares, int side, int leaper, Results after
) noexcept nogil:
    """The results for the other side, once it has the right to take en passant."""
    cdef Results taken
    cdef uint64_t offered = 0, saved = 0, winning = 0, doubtful
    cdef int pawn, start, king
    for pawn in range(moves.shape.pawns):
        if stands_beside(moves.shape, squares, pawn, leaper):
            start, squares[pawn] = squares[pawn], squares[leaper] - pawn_step(side)
            taken = results_in(moves.en_passant[pawn][leaper], squares)
            squares[pawn] = start
            offered |= taken.legal
            saved |= taken.not_won
            winning |= taken.lost
    # What looks like stalemate is lost if the one move is a capture that loses.
    doubtful = offered & ~saved & after.not_won & ~after.lost
    while doubtful:
        king = lowest_bit(doubtful)
        doubtful &= doubtful - 1
        if is_stuck(moves.shape, squares, king, side ^ 1):
            after.lost |= bit(king)
    return Results(after.legal, after.not_won & ~winning, after.lost & ~saved)


cdef inline void count(Tally* tally, Results after, uint64_t starts, bint plain) noexcept nogil:
    cdef uint64_t keeps = starts & (tally.won & after.lost | tally.drawn & after.not_won)
    tally.kept_twice |= tally.kept & keeps
    tally.kept |= keeps
    tally.kept_plainly |= keeps if plain else 0
    tally.spoilt |= starts & after.legal & ~keeps


cdef inline uint64_t shifted(uint64_t squares, int distance) noexcept nogil:
    return squares >> distance if distance > 0 else squares << -distance


cdef void count_black_king(Moves moves, const int* squares, Tally* tally) noexcept nogil:
    cdef Results ends = results_in(moves.into[NOBODY][NOBODY][0], squares), taken
    cdef uint64_t starts, square
    cdef int man, file, rank, by
    for man in range(moves.shape.men):
        if moves.into[NOBODY][man][0] != NULL:
            taken, square = results_in(moves.into[NOBODY][man][0], squares), bit(squares[man])
            ends.legal |= taken.legal & square
            ends.not_won |= taken.not_won & square
            ends.lost |= taken.lost & square
    for file in range(-1, 2):
        starts = ~(0x0101010101010101ULL << 7 * (file > 0) if file else 0)
        for rank in range(-1, 2):
            by = 8 * rank + file
            if by:
                taken = Results(
                    shifted(ends.legal, by), shifted(ends.not_won, by), shifted(ends.lost, by)
                )
                count(tally, taken, starts, True)


cdef void count_moves(Moves moves, int* squares, int side, Tally* tally) noexcept nogil:
    cdef Step[MOST_STEPS] steps
    cdef Step step
    cdef Results after
    cdef int at, start
    for at in range(list_steps(moves.shape, squares, side, 0, steps)):
        step = steps[at]
        start, squares[step.mover] = squares[step.mover], step.end
        after = results_in(moves.into[step.mover][step.victim][step.promotion], squares)
        if is_leap(moves.shape, step.mover, start, step.end):
            after = after_leap(moves, squares, side, step.mover, after)
        squares[step.mover] = start
        count(tally, after, ~BETWEEN[start][step.end], not PAWN < step.promotion < QUEEN)
    if side == BLACK:
        count_black_king(moves, squares, tally)


cdef uint64_t key_of(
    const Shape* shape, const int* squares, int men, int symmetry, bint swap_colours
) noexcept nogil:
    """Equal for equal placements of the first `men`, whatever the order of like ones."""
    cdef int[MOST_INDEXED + 1] placed
    cdef int man, at, piece
    cdef uint64_t key = 0
    for man in range(men):
        piece = shape.piece[man] if man < shape.men else KING + KINDS
        placed[man] = (piece + KINDS * swap_colours) % (2 * KINDS) * 64
        placed[man] += IMAGE[symmetry][squares[man] ^ 56 * swap_colours]
        at = man
        while at and placed[at - 1] > placed[at]:
            placed[at - 1], placed[at] = placed[at], placed[at - 1]
            at -= 1
    for man in range(men):
        key = key << 10 | placed[man]
    return key


cdef uint64_t least_key(const Shape* shape, const int* squares, bint swap_colours) noexcept nogil:
    cdef uint64_t least = ~0ULL
    cdef int symmetry
    for symmetry in range(2 if shape.pawns else 8):
        least = min(least, key_of(shape, squares, shape.men + 1, symmetry, swap_colours))
    return least


cdef inline uint64_t representatives(const Shape* shape, const int* squares) noexcept nogil:
    """The squares of Black's king on which this word holds the chosen one of a symmetry class."""
    cdef int man, mirror = TRANSPOSE if shape.folded else FLIP_FILES
    cdef uint64_t own, image
    for man in range(shape.pawns + 1, shape.men - 1):
        if shape.piece[man] == shape.piece[man + 1] and squares[man] > squares[man + 1]:
            return 0
    if copies_on_board(shape, squares) == (8 if shape.folded else 2):
        return ~0ULL
    own = key_of(shape, squares, shape.men, 0, False)
    image = key_of(shape, squares, shape.men, mirror, False)
    if own != image:
        return ~0ULL if own < image else 0
    return 0x80C0E0F0F8FCFEFFULL if shape.folded else 0x0F0F0F0F0F0F0F0FULL


cdef class Sieve:
    cdef Layout layout
    cdef int side
    cdef View results, passed, flags, depths
    cdef Moves moves
    cdef bint wins, draws, losses, equal_men, only_move, underpromotion
    cdef public int least_worth, most_worth

    def __cinit__(
        self, Layout layout not None, int side, View results, outcomes, View passed, bint equal_men,
        Moves moves, bint only_move, bint underpromotion, View flags, View depths,
    ):
        self.layout, self.side, self.results = layout, side, results
        self.flags, self.depths = flags, depths
        self.losses, self.draws, self.wins = outcomes
        self.passed, self.equal_men = passed, equal_men
        self.moves, self.only_move, self.underpromotion = moves, only_move, underpromotion
        self.least_worth, self.most_worth = 1, 32767

    def scan(self, Py_ssize_t first, Py_ssize_t stop, int64_t[::1] found not None):
        cdef const Shape* shape = &self.layout.shape
        cdef int[MOST_INDEXED + 1] squares
        cdef uint64_t[64] legal
        cdef uint64_t kings
        cdef Py_ssize_t block, size = 0
        cdef int place
        check_blocks(shape, first, stop)
        if found.shape[0] < (stop - first) * BLOCK_POSITIONS:
            raise ValueError("the buffer is too small")
        with nogil:
            for block in range(first, stop):
                legal_in_block(shape, squares, place_block(shape, block, squares), self.side, legal)
                for place in range(64):
                    squares[shape.men - 1] = place
                    kings = legal[place] & representatives(shape, squares) if legal[place] else 0
                    if kings and self.results is not None:
                        kings = self.by_results(squares, kings)
                    if kings:
                        size += self.by_scores(squares, kings, 64 * block + place, &found[size])
        return size

    cdef uint64_t by_results(self, int* squares, uint64_t kings) noexcept nogil:
        cdef Results own = results_in(&self.results.target, squares)
        cdef Tally tally = Tally(own.legal & ~own.not_won, own.not_won & ~own.lost, 0, 0, 0, 0)
        kings &= tally.won * self.wins | tally.drawn * self.draws | own.lost * self.losses
        if self.passed is not None:
            kings = self.zugzwangs(squares, kings, own)
        if kings and self.moves is not None:
            count_moves(self.moves, squares, self.side, &tally)
            if self.only_move:
                kings &= tally.kept & ~tally.kept_twice & tally.spoilt
            if self.underpromotion:
                kings &= tally.kept & ~tally.kept_plainly
        return kings

    cdef uint64_t zugzwangs(self, int* squares, uint64_t kings, Results own) noexcept nogil:
        cdef const Shape* shape = &self.layout.shape
        cdef Results other = results_in(&self.passed.target, squares)
        cdef uint64_t both_lose = own.lost & other.lost
        kings &= own.lost & other.not_won | own.not_won & other.lost
        if not self.equal_men:
            return kings
        # Of a zugzwang and its image with the colours swapped, White has the better of this one.
        kings &= other.lost if self.side == WHITE else own.lost
        both_lose &= kings
        while both_lose:
            squares[shape.men] = lowest_bit(both_lose)
            both_lose &= both_lose - 1
            if least_key(shape, squares, False) > least_key(shape, squares, True):
                kings ^= bit(squares[shape.men])
        return kings

    cdef int by_scores(
        self, const int* squares, uint64_t kings, int64_t word, int64_t* found
    ) noexcept nogil:
        cdef const Target* flags = NULL if self.flags is None else &self.flags.target
        cdef const Target* depths = NULL if self.depths is None else &self.depths.target
        # Every table of one ending turns the board alike, so these rows are not turned at all.
        cdef Py_ssize_t flag_row = offset_in(flags, squares, 0) if flags else 0
        cdef Py_ssize_t depth_row = offset_in(depths, squares, 0) if depths else 0
        cdef int64_t base = <int64_t>self.side << SIDE_BIT | 64 * word, worth = 1
        cdef int size = 0, king
        while kings:
            king = lowest_bit(kings)
            kings &= kings - 1
            if flags and not worth_at(flags, flag_row + king):
                continue
            if depths:
                worth = worth_at(depths, depth_row + king)
            found[size] = worth << SIDE_BIT + 1 | base | king
            size += self.least_worth <= worth <= self.most_worth
        return size
