"""Scans an ending for positions of a kind, 64 squares of Black's king at a time."""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport (
    BETWEEN, BLACK, FLIP_FILES, IMAGE, KINDS, KING, PAWN, QUEEN, TRANSPOSE, WHITE, bit,
    inverse_image,
)
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, check_blocks, check_size, copies_on_board, legal_in_block,
    place_block, table_of,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport Score
from gamecore.endgame._study.moves cimport (
    MOST_INDEXED_MOVES, NOBODY, SIDE_BIT, IndexedMove, MoveTables, TableView, TargetTable, WdlSets,
    allows_en_passant, is_double_push, list_pseudo_legal, mapped_score, offset_in,
    score_double_push, word_in,
)


WORD_BYTES = sizeof(WdlSets)
SCORE_SHIFT = SIDE_BIT + 1


# What the moves from a word's positions come to, for those that keep a win or a draw.
cdef struct MoveTally:
    uint64_t won
    uint64_t drawn
    uint64_t kept
    uint64_t kept_twice
    uint64_t kept_without_underpromotion  # by a move that is no underpromotion
    uint64_t worsened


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


cdef inline WdlSets wdl_sets_in(const TargetTable* target, const int* squares) noexcept nogil:
    cdef int symmetry
    cdef WdlSets found = target.results[word_in(target, squares, &symmetry)]
    if symmetry:
        found.legal = inverse_image(found.legal, symmetry)
        found.not_won = inverse_image(found.not_won, symmetry)
        found.lost = inverse_image(found.lost, symmetry)
    return found


cdef WdlSets after_double_push(
    MoveTables tables, int* squares, int side, int pushed, WdlSets after
) noexcept nogil:
    cdef uint64_t kings = after.legal
    cdef WdlSets corrected = WdlSets(after.legal, 0, 0)
    cdef int king, score
    if not allows_en_passant(tables.shape, squares, pushed):
        return after
    while kings:
        king = lowest_bit(kings)
        kings &= kings - 1
        score = 1 if after.lost & bit(king) else 0 if after.not_won & bit(king) else -1
        score = score_double_push(tables, squares, king, side, pushed, score)
        corrected.not_won |= <uint64_t>(score >= 0) << king
        corrected.lost |= <uint64_t>(score > 0) << king
    return corrected


cdef inline void tally_move(
    MoveTally* tally, WdlSets after, uint64_t starts, bint plain
) noexcept nogil:
    cdef uint64_t keeps = starts & (tally.won & after.lost | tally.drawn & after.not_won)
    tally.kept_twice |= tally.kept & keeps
    tally.kept |= keeps
    tally.kept_without_underpromotion |= keeps if plain else 0
    tally.worsened |= starts & after.legal & ~keeps


cdef inline uint64_t shifted(uint64_t squares, int distance) noexcept nogil:
    return squares >> distance if distance > 0 else squares << -distance


cdef void tally_black_king(MoveTables tables, const int* squares, MoveTally* tally) noexcept nogil:
    cdef WdlSets ends = wdl_sets_in(tables.into[NOBODY][NOBODY][0], squares), taken
    cdef uint64_t starts, square
    cdef int man, file, rank, by
    for man in range(tables.shape.men):
        if tables.into[NOBODY][man][0] != NULL:
            taken, square = wdl_sets_in(tables.into[NOBODY][man][0], squares), bit(squares[man])
            ends.legal |= taken.legal & square
            ends.not_won |= taken.not_won & square
            ends.lost |= taken.lost & square
    for file in range(-1, 2):
        starts = ~(0x0101010101010101ULL << 7 * (file > 0) if file else 0)
        for rank in range(-1, 2):
            by = 8 * rank + file
            if by:
                taken = WdlSets(
                    shifted(ends.legal, by), shifted(ends.not_won, by), shifted(ends.lost, by)
                )
                tally_move(tally, taken, starts, True)


cdef void tally_moves(MoveTables tables, int* squares, int side, MoveTally* tally) noexcept nogil:
    cdef IndexedMove[MOST_INDEXED_MOVES] moves
    cdef IndexedMove move
    cdef WdlSets after
    cdef int at, start
    for at in range(list_pseudo_legal(tables.shape, squares, side, 0, moves)):
        move = moves[at]
        start, squares[move.mover] = squares[move.mover], move.end
        after = wdl_sets_in(tables.into[move.mover][move.victim][move.promotion], squares)
        if is_double_push(tables.shape, move.mover, start, move.end):
            after = after_double_push(tables, squares, side, move.mover, after)
        squares[move.mover] = start
        tally_move(tally, after, ~BETWEEN[start][move.end], not PAWN < move.promotion < QUEEN)
    if side == BLACK:
        tally_black_king(tables, squares, tally)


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


cdef class FilterScan:
    cdef Layout layout
    cdef int side
    cdef TableView results, null_move, flags, depths
    cdef MoveTables tables
    cdef bint wins, draws, losses, equal_men, only_move, underpromotion
    cdef public int min_score, max_score

    def __cinit__(
        self, Layout layout not None, int side, TableView results, outcomes, TableView null_move,
        bint equal_men, MoveTables tables, bint only_move, bint underpromotion, TableView flags,
        TableView depths,
    ):
        self.layout, self.side, self.results = layout, side, results
        self.flags, self.depths = flags, depths
        self.losses, self.draws, self.wins = outcomes
        self.null_move, self.equal_men = null_move, equal_men
        self.tables, self.only_move, self.underpromotion = tables, only_move, underpromotion
        self.min_score, self.max_score = 1, 32767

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
        cdef WdlSets own = wdl_sets_in(&self.results.target, squares)
        cdef MoveTally tally = MoveTally(
            own.legal & ~own.not_won, own.not_won & ~own.lost, 0, 0, 0, 0
        )
        kings &= tally.won * self.wins | tally.drawn * self.draws | own.lost * self.losses
        if self.null_move is not None:
            kings = self.zugzwangs(squares, kings, own)
        if kings and self.tables is not None:
            tally_moves(self.tables, squares, self.side, &tally)
            if self.only_move:
                kings &= tally.kept & ~tally.kept_twice & tally.worsened
            if self.underpromotion:
                kings &= tally.kept & ~tally.kept_without_underpromotion
        return kings

    cdef uint64_t zugzwangs(self, int* squares, uint64_t kings, WdlSets own) noexcept nogil:
        cdef const Shape* shape = &self.layout.shape
        cdef WdlSets other = wdl_sets_in(&self.null_move.target, squares)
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
        cdef const TargetTable* flags = NULL if self.flags is None else &self.flags.target
        cdef const TargetTable* depths = NULL if self.depths is None else &self.depths.target
        # Every table of one ending turns the board alike, so these rows are not turned at all.
        cdef Py_ssize_t flag_row = offset_in(flags, squares, 0) if flags else 0
        cdef Py_ssize_t depth_row = offset_in(depths, squares, 0) if depths else 0
        cdef int64_t base = <int64_t>self.side << SIDE_BIT | 64 * word, score = 1
        cdef int size = 0, king
        while kings:
            king = lowest_bit(kings)
            kings &= kings - 1
            if flags and not mapped_score(flags, flag_row + king):
                continue
            if depths:
                score = mapped_score(depths, depth_row + king)
            found[size] = score << SIDE_BIT + 1 | base | king
            size += self.min_score <= score <= self.max_score
        return size
