"""Scans an ending for the positions that pass the filters of `find`.

Layout. A word (_index/indexing.pxd) is 64 positions that differ only in the square of Black's king,
so a set of them is a bitboard. A word's WDL sets (moves.pxd) are three of those: the legal, the not
won and the lost positions. `find_results` makes them from the scores. A target is a table that is
looked up, such as the one that a move leads into. filters.pyi describes the filters.

Invariant. Positions that are equal up to symmetry, or up to the order of identical men, are
reported once.

Loop. The scan goes through the table word by word. It starts with the bitboard of the squares where
Black's king is legal, and each filter clears bits, so the tests of results and moves handle 64
positions at once. Only the positions that remain are looked up singly, in `flags` and `depths`.
"""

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
from gamecore.endgame._bulk.moves cimport (
    MOST_INDEXED_MOVES, NOBODY, SIDE_BIT, IndexedMove, MoveTables, TableView, TargetTable, WdlSets,
    allows_en_passant, is_double_push, list_pseudo_legal, mapped_score, offset_in,
    score_double_push, word_in,
)


WORD_BYTES = sizeof(WdlSets)
SCORE_SHIFT = SIDE_BIT + 1


# What the moves of one word's positions achieve. Each field is a bitboard of Black's king. A move
# keeps the result if it wins a won position or holds a drawn one.
cdef struct MoveTally:
    uint64_t won  # the positions that the side to move wins
    uint64_t drawn  # and those that it draws
    uint64_t kept  # some move keeps the result
    uint64_t kept_twice  # at least two moves do
    uint64_t kept_without_underpromotion  # some move other than an underpromotion does
    uint64_t worsened  # some legal move does not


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
    # A WdlSets is three 64-bit words, in the order in which the loop writes them.
    check_size(shape, results.shape[0] // 3 * 64)
    check_blocks(shape, first, stop)
    with nogil:
        for block in range(first, stop):
            legal_in_block(shape, squares, place_block(shape, block, squares), side, legal)
            for place in range(64):
                word = 64 * block + place
                results[3 * word] = legal[place]
                # `no_win` is a winning score that counts as not won. A loss has no such exception,
                # so it is given 0, which is below the bound anyway.
                results[3 * word + 1] = legal[place] & below(table + 64 * word, first_win, no_win)
                results[3 * word + 2] = legal[place] & below(table + 64 * word, last_loss + 1, 0)


cdef inline uint64_t below(const Score* row, Score bound, Score also) noexcept nogil:
    """Return the bitboard of the row's scores that are below `bound` or equal to `also`."""
    cdef uint8_t[64] flags
    cdef uint64_t eight, squares = 0
    cdef int at
    for at in range(64):
        flags[at] = (row[at] < bound) | (row[at] == also)
    for at in range(8):
        memcpy(&eight, &flags[8 * at], 8)
        # Each of the eight bytes is 0 or 1. The product has byte i's bit at bit 56 + i.
        squares |= eight * 0x0102040810204080ULL >> 56 << 8 * at
    return squares


cdef inline WdlSets wdl_sets_in(const TargetTable* target, const int* squares) noexcept nogil:
    """Return the target's sets for these men, mapped back to the caller's view of the board."""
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
    """Correct the opponent's sets `after` a double push by `side` for the right of en passant."""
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
    """Add one move to the tally.

    `after` has the opponent's results, by the square of Black's king before the move. `starts` has
    the squares of that king which allow the move. `plain` is false for an underpromotion.
    """
    # A win is kept if the opponent then loses, and a draw if the opponent does not then win.
    cdef uint64_t keeps = starts & (tally.won & after.lost | tally.drawn & after.not_won)
    tally.kept_twice |= tally.kept & keeps
    tally.kept |= keeps
    tally.kept_without_underpromotion |= keeps if plain else 0
    tally.worsened |= starts & after.legal & ~keeps


cdef inline uint64_t shifted(uint64_t squares, int distance) noexcept nogil:
    """Return the bitboard that has square s if `squares` has s + `distance`."""
    return squares >> distance if distance > 0 else squares << -distance


cdef void tally_black_king(MoveTables tables, const int* squares, MoveTally* tally) noexcept nogil:
    """Add the moves of Black's king to the tally.

    These stay within a word. `ends` has White's result for each square that the king may arrive on,
    from the child's table where it captures. Shifting that by each of the eight directions lines
    the results up with the squares that the king starts from.
    """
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
        # A king on the a-file cannot go west, nor one on the h-file east: the shift would wrap.
        # The constant is the a-file, and shifted by 7 it is the h-file.
        starts = ~(0x0101010101010101ULL << 7 * (file > 0) if file else 0)
        for rank in range(-1, 2):
            by = 8 * rank + file
            if by:
                taken = WdlSets(
                    shifted(ends.legal, by), shifted(ends.not_won, by), shifted(ends.lost, by)
                )
                tally_move(tally, taken, starts, True)


cdef void tally_moves(MoveTables tables, int* squares, int side, MoveTally* tally) noexcept nogil:
    """Add every move of `side` to the tally. A move is illegal where its target's sets say so."""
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
        # Black's king blocks the move if it stands on a square that the mover passes.
        tally_move(tally, after, ~BETWEEN[start][move.end], not PAWN < move.promotion < QUEEN)
    if side == BLACK:
        tally_black_king(tables, squares, tally)


cdef uint64_t key_of(
    const Shape* shape, const int* squares, int men, int symmetry, bint swap_colours
) noexcept nogil:
    """Return a key of the first `men` men under `symmetry`, whatever the order of identical ones.

    Each man is 64 * piece + square, in ten bits, and the key is these numbers in sorted order.
    Black's king counts as the man after the last indexed one.
    """
    cdef int[MOST_INDEXED + 1] placed
    cdef int man, at, piece
    cdef uint64_t key = 0
    for man in range(men):
        piece = shape.piece[man] if man < shape.men else KING + KINDS
        # Swapping the colours gives the other side's piece, and XOR with 56 flips its rank.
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
    """Return a key that is equal for positions that are symmetric to each other."""
    cdef uint64_t least = ~0ULL
    cdef int symmetry
    for symmetry in range(2 if shape.pawns else 8):
        least = min(least, key_of(shape, squares, shape.men + 1, symmetry, swap_colours))
    return least


cdef inline uint64_t representatives(const Shape* shape, const int* squares) noexcept nogil:
    """Return the squares of Black's king for which this word represents its symmetry class.

    The index has removed most symmetry. What is left is the order of identical pieces, of which the
    ascending one is chosen, and one reflection in blocks that store both images. There the image
    with the lesser key is chosen.
    """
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
    # The indexed men are their own image, so Black's king decides: it stands on or below the
    # diagonal a1-h8, or with pawns on the files a to d.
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
        """Return those of `kings` that pass the filters on the outcome, zugzwang and moves."""
        cdef WdlSets own = wdl_sets_in(&self.results.target, squares)
        cdef MoveTally tally = MoveTally(
            own.legal & ~own.not_won, own.not_won & ~own.lost, 0, 0, 0, 0
        )
        # Multiplying by a flag, 0 or 1, keeps or drops a whole set.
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
        """Return those of `kings` in which the side to move would do better if it could pass."""
        cdef const Shape* shape = &self.layout.shape
        cdef WdlSets other = wdl_sets_in(&self.null_move.target, squares)
        cdef uint64_t both_lose = own.lost & other.lost
        # `other` has the opponent's results if it had to move. So passing would save a loss where
        # those are not won, and would turn a loss or a draw into a win where they are lost.
        kings &= own.lost & other.not_won | own.not_won & other.lost
        if not self.equal_men:
            return kings
        # If both sides have the same men, each zugzwang occurs again with the colours swapped. Keep
        # the one that Black loses when it is to move. If whoever moves loses, keep the one with the
        # lesser key.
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
        """Write those of `kings` that pass `flags` and `depths` to `found`. Return their number."""
        cdef const TargetTable* flags = NULL if self.flags is None else &self.flags.target
        cdef const TargetTable* depths = NULL if self.depths is None else &self.depths.target
        # All tables of one ending reduce symmetry alike, so the squares need no mapping here and
        # the square of Black's king can simply be added to the start of the row.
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
            # The entry is always written, and is kept only if the count moves past it.
            found[size] = score << SIDE_BIT + 1 | base | king
            size += self.min_score <= score <= self.max_score
        return size
