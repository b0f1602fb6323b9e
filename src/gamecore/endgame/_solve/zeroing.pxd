# Distance to zeroing in one block. Every exit is worth 1 or 101 plies, so the plies work on sets
# alone, and only write the scores down. Each ply has both losses and wins.
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport bit, colour_of
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, legal_in_block, locate, place_block, prefetch_rows,
)
from gamecore.endgame._index.score cimport (
    BLESSED_LOSS, CURSED_BY_CAPTURE, CURSED_BY_PUSH, CURSED_WIN, DRAW, DRAW_BY_CAPTURE, FIFTY_MOVES,
    ILLEGAL, LATE_PLIES, MOST_FOR_BLESSED, MOST_FOR_CURSED, MOST_FOR_DRAW, MOST_FOR_LOSS,
    WIN_BY_CAPTURE, WIN_BY_PUSH, Score, class_of, lost_in, won_in,
)
from gamecore.endgame._solve.exits cimport ExitList, Slice, merge_exit, push_pawn
from gamecore.endgame._solve.journal cimport JournalBuffer, write_record
from gamecore.endgame._solve.moves cimport add
from gamecore.endgame._solve.predecessors cimport (
    exchanged_block, find_predecessors, mark_dirty, remove,
)
from gamecore.endgame._solve.simd.vectors cimport (
    Lanes, Scores, lanes_and, lanes_load, lanes_nonzero, lanes_splat, lanes_store, lanes_without,
    scores_above, scores_equal, scores_load, scores_max, scores_select, scores_splat, scores_store,
    scores_store_where,
)


cdef enum:
    FIRST_LATE_PLY = FIFTY_MOVES + 1
    LAST_LATE_PLY = FIFTY_MOVES + LATE_PLIES

# One side to move, in the slice being solved.
cdef struct ZeroingSide:
    uint64_t* unwon  # legal, and not won by the current ply
    uint64_t* may_lose  # open, and no exit is good enough at the current ply
    uint64_t* lost[2]  # at the latest ply of that parity
    uint8_t* has_lost[2]  # by block; where it is 0, `lost` is stale
    uint8_t* win_dirty[2]  # by the ply's parity and block: a move leads to a block with new losses
    uint8_t* loss_dirty  # by block: a move leads to a block with new wins
    uint8_t* has_late_exit  # by block
    ExitList captures
    const Shape* promoting  # the slices in which this side can promote without a capture
    const Score* promotions  # and its best such move in each of their positions


cdef inline void record_once(
    const Slice* slice, JournalBuffer* journal, Py_ssize_t block, int ply, Score score,
    uint64_t places, const uint64_t* found,
) noexcept nogil:
    cdef Score* rows = slice.table[journal.side]
    cdef uint64_t* plane
    cdef int place
    block += slice.first_block
    if rows == NULL or ply > FIFTY_MOVES:
        write_record(journal, block, ply, score, places, found)
    if rows != NULL:
        rows += BLOCK_POSITIONS * block
        prefetch_rows(rows, places)
        while places:
            place = lowest_bit(places)
            places &= places - 1
            scores_store_where(rows + 64 * place, found[place], scores_splat(score))
    elif slice.shape.pawns and class_of(score) != class_of(DRAW):
        plane = slice.classes[journal.side][class_of(score)] + 64 * block
        while places:
            place = lowest_bit(places)
            places &= places - 1
            plane[place] |= found[place]


cdef inline void record(
    const Slice* slice, JournalBuffer* journal, Py_ssize_t block, int ply, Score score,
    uint64_t places, const uint64_t* found,
) noexcept nogil:
    if places:
        record_once(slice, journal, block, ply, score, places, found)
    if places and slice.identical_pair:
        record_once(slice, journal, exchanged_block(slice, block), ply, score, places, found)


cdef inline uint64_t places_of(const uint64_t* words) noexcept nogil:
    cdef uint64_t places = 0
    cdef int rank
    for rank in range(8):
        places |= <uint64_t>lanes_nonzero(lanes_load(words + 8 * rank)) << 8 * rank
    return places


cdef inline uint64_t in_range(Scores row, Score above, Score most) noexcept nogil:
    return scores_above(row, above) & ~scores_above(row, most)


cdef inline void best_exits(
    const Slice* slice, const ZeroingSide* own, int side, Py_ssize_t block, uint64_t* legal,
    Score* captures, Score* best,
) noexcept nogil:
    """The best capture, and the best exit of any kind; without pawns `best` must be `captures`."""
    cdef const Shape* shape = slice.shape
    cdef int[MOST_INDEXED] squares
    cdef uint64_t occupied = place_block(shape, slice.first_block + block, squares)
    cdef int index, place, pawn, symmetry
    cdef Py_ssize_t promotions = -1
    cdef Scores row
    memset(captures, 0, BLOCK_POSITIONS * sizeof(Score))
    legal_in_block(shape, squares, occupied, side, legal)
    if occupied:
        for index in range(own.captures.count):
            merge_exit(shape, &own.captures.at[index], squares, occupied, captures)
    if not shape.pawns:
        return
    if occupied and own.promoting != NULL:
        squares[shape.men - 1] = 0
        promotions = locate(own.promoting, squares, &symmetry)
    for place in range(64):
        row = scores_load(captures + 64 * place)
        if promotions >= 0:
            row = scores_max(row, scores_load(own.promotions + 64 * (promotions + place)))
        scores_store(best + 64 * place, row)
        if legal[place]:
            squares[shape.men - 1] = place
            for pawn in range(shape.pawns):
                if colour_of(shape.piece[pawn]) == side:
                    push_pawn(slice, pawn, squares, occupied | bit(place), best + 64 * place)


cdef inline int init_zeroing_block(
    const Slice* slice, const ZeroingSide* own, JournalBuffer* journal, Py_ssize_t block
) noexcept nogil:
    """Start the sets. Returns the last ply for which the exits give work."""
    cdef Score[2][BLOCK_POSITIONS] exits
    cdef Score* best = exits[slice.shape.pawns > 0]
    cdef Score* rows = slice.table[journal.side]
    cdef uint64_t* legal = own.unwon + 64 * block
    cdef uint64_t[64] drawn, captured, pushed
    cdef uint64_t won, losing, late = 0
    cdef int place
    cdef Scores row
    if rows != NULL:
        rows += BLOCK_POSITIONS * (slice.first_block + block)
    best_exits(slice, own, journal.side, block, legal, exits[0], best)
    for place in range(64):
        row = scores_load(best + 64 * place)
        won = legal[place] & scores_above(row, MOST_FOR_CURSED)
        losing = legal[place] & ~scores_above(row, MOST_FOR_LOSS)
        late |= legal[place] & ~(won | losing | in_range(row, MOST_FOR_BLESSED, MOST_FOR_DRAW))
        own.may_lose[64 * block + place] = losing
        # Until the first ply ends, this holds the winning exits and the positions with no exit.
        own.lost[1][64 * block + place] = won | losing & scores_equal(row, 0)
        row = scores_load(exits[0] + 64 * place)
        drawn[place] = legal[place] & in_range(row, MOST_FOR_BLESSED, MOST_FOR_DRAW)
        captured[place] = won & scores_above(row, MOST_FOR_CURSED)
        pushed[place] = won ^ captured[place]
        if rows != NULL:
            row = scores_select(legal[place], scores_splat(DRAW), scores_splat(ILLEGAL))
            row = scores_select(drawn[place], scores_splat(DRAW_BY_CAPTURE), row)
            if won:
                row = scores_select(won, scores_splat(WIN_BY_PUSH), row)
                row = scores_select(captured[place], scores_splat(WIN_BY_CAPTURE), row)
            scores_store(rows + 64 * place, row)
    if rows == NULL:
        record(slice, journal, block, 0, DRAW_BY_CAPTURE, places_of(drawn), drawn)
        record(slice, journal, block, 1, WIN_BY_CAPTURE, places_of(captured), captured)
        record(slice, journal, block, 1, WIN_BY_PUSH, places_of(pushed), pushed)
    elif exchanged_block(slice, block) != block:
        memcpy(
            rows + BLOCK_POSITIONS * (exchanged_block(slice, block) - block), rows, sizeof(exits[0])
        )
    own.win_dirty[0][block] = own.win_dirty[1][block] = own.loss_dirty[block] = False
    own.has_late_exit[block] = late != 0
    return FIRST_LATE_PLY if late else 1


cdef inline uint64_t late_exits(
    const Slice* slice, const ZeroingSide* own, int side, Py_ssize_t block, Score above, Score most,
    uint64_t* found, uint64_t* captured,
) noexcept nogil:
    """The unwon positions whose best exit is of that class. They are too rare to be kept."""
    cdef Score[2][BLOCK_POSITIONS] exits
    cdef Score* best = exits[slice.shape.pawns > 0]
    cdef int place
    best_exits(slice, own, side, block, found, exits[0], best)
    for place in range(64):
        found[place] = in_range(scores_load(best + 64 * place), above, most)
        found[place] &= own.unwon[64 * block + place]
        captured[place] = found[place] & scores_above(scores_load(exits[0] + 64 * place), above)
    return places_of(found)


cdef inline uint64_t find_no_escape(
    const Slice* slice, const ZeroingSide* sides, int side, Py_ssize_t block, uint64_t* no_escape
) noexcept nogil:
    """Those that may lose and have no quiet move to a position not yet won. Returns the places."""
    cdef uint64_t* may_lose = sides[side].may_lose + 64 * block
    cdef Lanes[8] reached
    cdef int rank
    if find_predecessors(slice, side, block, sides[side ^ 1].unwon, NULL, may_lose, reached):
        return 0
    for rank in range(8):
        lanes_store(
            no_escape + 8 * rank, lanes_without(lanes_load(may_lose + 8 * rank), reached[rank])
        )
    return places_of(no_escape)


cdef inline bint mark_losses(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block, int ply,
    const uint64_t* found,
) noexcept nogil:
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef uint64_t places = places_of(found)
    cdef int rank
    own.has_lost[ply & 1][block] = places != 0
    if not places:
        return False
    for rank in range(8):
        lanes_store(own.lost[ply & 1] + 64 * block + 8 * rank, lanes_load(found + 8 * rank))
        remove(own.may_lose + 64 * block + 8 * rank, lanes_load(found + 8 * rank))
    record(
        slice, journal, block, ply, BLESSED_LOSS if ply > FIFTY_MOVES else lost_in(ply), places,
        found,
    )
    mark_dirty(slice, journal.side ^ 1, block, sides[journal.side ^ 1].win_dirty[~ply & 1])
    return True


cdef inline bint find_first_losses(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block
) noexcept nogil:
    """Those with no quiet move: mates, stalemates, and losses in one ply by a forced exit."""
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef uint64_t[64] found
    cdef uint64_t places = find_no_escape(slice, sides, journal.side, block, found)
    cdef uint64_t no_quiet_move, stalemates
    cdef Py_ssize_t word
    cdef int place
    own.has_lost[0][block] = own.has_lost[1][block] = False
    # `lost[1]` keeps the winning exits, and gains the forced ones, for `take_first_exits`.
    for place in range(64):
        word = 64 * block + place
        no_quiet_move = found[place] if places else 0
        found[place] = no_quiet_move & own.lost[1][word]
        own.lost[1][word] = own.lost[1][word] & ~own.may_lose[word] | no_quiet_move ^ found[place]
    if not places:
        return False
    while places:
        place = lowest_bit(places)
        places &= places - 1
        word = 64 * block + place
        # The side to move is not in check if the position is also legal with the other to move.
        stalemates = found[place] & sides[journal.side ^ 1].unwon[word]
        found[place] ^= stalemates
        own.may_lose[word] ^= stalemates
        if stalemates and slice.en_passant.count:
            slice.stalemates[journal.side][64 * slice.first_block + word] = stalemates
    return mark_losses(slice, sides, journal, block, 0, found)


cdef inline bint take_first_exits(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block
) noexcept nogil:
    """Ply 1. The winning exits were recorded at the start, but ply 0 needed them in `unwon`."""
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef uint64_t[64] forced
    cdef Lanes exits, may_lose, any_won = lanes_splat(0)
    cdef int rank
    for rank in range(8):
        exits = lanes_load(own.lost[1] + 64 * block + 8 * rank)
        may_lose = lanes_load(own.may_lose + 64 * block + 8 * rank)
        lanes_store(&forced[8 * rank], lanes_and(exits, may_lose))
        remove(own.unwon + 64 * block + 8 * rank, lanes_without(exits, may_lose))
        add(&any_won, lanes_without(exits, may_lose))
    if lanes_nonzero(any_won):
        mark_dirty(slice, journal.side ^ 1, block, sides[journal.side ^ 1].loss_dirty)
    return mark_losses(slice, sides, journal, block, 1, forced) | (lanes_nonzero(any_won) != 0)


cdef inline bint find_zeroing_losses(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block, int ply
) noexcept nogil:
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef uint64_t[64] found, unused
    cdef int place
    own.has_lost[ply & 1][block] = False
    if ply == FIRST_LATE_PLY and own.has_late_exit[block]:
        late_exits(slice, own, journal.side, block, MOST_FOR_LOSS, MOST_FOR_BLESSED, found, unused)
        for place in range(64):
            own.may_lose[64 * block + place] |= found[place]
    elif not own.loss_dirty[block]:
        return False
    own.loss_dirty[block] = False
    if not find_no_escape(slice, sides, journal.side, block, found):
        return False
    return mark_losses(slice, sides, journal, block, ply, found)


cdef inline bint mark_wins(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block, int ply,
    Score score, const uint64_t* found,
) noexcept nogil:
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef uint64_t places = places_of(found)
    cdef int rank
    if not places:
        return False
    for rank in range(8):
        if <uint8_t>(places >> 8 * rank):
            remove(own.unwon + 64 * block + 8 * rank, lanes_load(found + 8 * rank))
            remove(own.may_lose + 64 * block + 8 * rank, lanes_load(found + 8 * rank))
    record(slice, journal, block, ply, score, places, found)
    mark_dirty(slice, journal.side ^ 1, block, sides[journal.side ^ 1].loss_dirty)
    return True


cdef inline bint take_late_exits(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block
) noexcept nogil:
    cdef uint64_t[64] found, captured
    cdef int side = journal.side, place
    if not late_exits(
        slice, &sides[side], side, block, MOST_FOR_DRAW, MOST_FOR_CURSED, found, captured
    ):
        return False
    for place in range(64):
        found[place] ^= captured[place]
    mark_wins(slice, sides, journal, block, FIRST_LATE_PLY, CURSED_BY_CAPTURE, captured)
    mark_wins(slice, sides, journal, block, FIRST_LATE_PLY, CURSED_BY_PUSH, found)
    return True


cdef inline bint find_zeroing_wins(
    const Slice* slice, const ZeroingSide* sides, JournalBuffer* journal, Py_ssize_t block, int ply
) noexcept nogil:
    cdef const ZeroingSide* own = &sides[journal.side]
    cdef const ZeroingSide* other = &sides[journal.side ^ 1]
    cdef uint64_t* unwon = own.unwon + 64 * block
    cdef uint64_t[64] found
    cdef Lanes[8] reached
    cdef int rank, before = ~ply & 1
    cdef bint changed = False
    if ply == 1:
        changed = take_first_exits(slice, sides, journal, block)
    elif ply == FIRST_LATE_PLY and own.has_late_exit[block]:
        changed = take_late_exits(slice, sides, journal, block)
    if not own.win_dirty[ply & 1][block]:
        return changed
    own.win_dirty[ply & 1][block] = False
    find_predecessors(
        slice, journal.side, block, other.lost[before], other.has_lost[before], unwon, reached
    )
    for rank in range(8):
        lanes_store(&found[8 * rank], lanes_and(lanes_load(unwon + 8 * rank), reached[rank]))
    return changed | mark_wins(
        slice, sides, journal, block, ply, CURSED_WIN if ply > FIFTY_MOVES else won_in(ply), found
    )
