# Depth to mate within one slice: how a block is initialised, advanced by a ply, and finished.
# _index/indexing.pxd defines the terms, and _index/score.pxd the scores.
#
# Layout. Each side to move has a MateSide: its scores, and sets with a bit for each position.
#
# Invariant. After ply p, `unwon` lacks exactly the illegal positions and those won within p plies.
#
# Loop. Ply 2n finds the positions lost in n moves, and ply 2n - 1 those won in n moves, for both
# sides. An exit is a capture or a pawn move, and leaves the slice; any other move is quiet. A
# position is won if a quiet move reaches one that was lost at the ply before. It is lost if no exit
# draws or wins and it has no escape, which is a quiet move to a position that is still not won.
#
# Exits complicate this, since they have every distance. Each score starts as that of the best exit
# (exits.pxd), and an exit takes effect only when the plies reach its distance: until then a quiet
# move may win faster, or lose more slowly. `win_due` and `loss_due` say when a word next has such
# an exit. So a ply without changes does not end the solving. Instead each function returns the last
# ply that it knows to have work, or at most 0 if it knows of none.
#
# A block that changes marks its neighbours dirty, and the next ply looks at the quiet moves of only
# those (predecessors.pxd). Apart from these marks, the work on a block writes only to that block.
# Odd plies read `just_lost` of other blocks and write `unwon`, and even plies do the reverse. So
# the blocks of one ply can be done in any order, by any threads.
from libc.stdint cimport uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport bit, colour_of
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, legal_squares, place_block, prefetch_rows,
)
from gamecore.endgame._index.score cimport (
    BEST, DRAW, SLOWEST_LOSS, Score, distance_of, lost_in, won_in,
)
from gamecore.endgame._solve.exits cimport Slice, push_pawn
from gamecore.endgame._solve.predecessors cimport find_predecessors, mark_dirty, remove
from gamecore.endgame._solve.simd.vectors cimport (
    Lanes, Scores, lanes_and, lanes_load, lanes_nonzero, lanes_splat, lanes_store, lanes_without,
    scores_above, scores_before, scores_equal, scores_highest, scores_load, scores_max,
    scores_select, scores_splat, scores_store, scores_store_where,
)


cdef enum:
    NEVER = BEST  # in `win_due` and `loss_due`: no exit is waiting
    LAST_PLY = 2 * SLOWEST_LOSS

# The state for one side to move. Every array covers just the slice being solved.
cdef struct MateSide:
    Score* scores  # in the table itself; an undecided position has the score of its best exit
    uint64_t* unwon  # the set of legal positions that are not won by the current ply
    uint64_t* may_lose  # those of them with no exit that draws or wins, but a quiet escape so far
    uint64_t* just_lost  # the set of positions lost at the latest even ply
    Score* win_due  # by word: the next distance, in moves, at which an exit wins
    Score* loss_due  # by word: the next distance at which a position loses by its best exit
    uint8_t* has_just_lost  # by block: if it is 0, `just_lost` is stale and counts as empty
    uint8_t* dirty[2]  # by the ply's parity and by block: a neighbour changed at the ply before


cdef inline int next_win(Scores row, uint64_t unwon) noexcept nogil:
    """Return the fewest moves in which an exit wins one of the `unwon` positions, or NEVER."""
    cdef int best = scores_highest(scores_select(unwon, row, scores_splat(0)))
    return distance_of(best) if best > DRAW else NEVER


cdef inline int init_mate_block(
    const Slice* slice, const MateSide* sides, int side, Py_ssize_t block
) noexcept nogil:
    """Merge the pawn pushes into the scores and fill the sets. Return the last ply with work.

    The scores must hold the best capture or promotion already, from `merge_exits`. Illegal
    positions get DRAW, which keeps them out of `may_lose`.
    """
    cdef const Shape* shape = slice.shape
    cdef const MateSide* own = &sides[side]
    cdef int[MOST_INDEXED] squares
    cdef uint64_t occupied = place_block(shape, slice.first_block + block, squares), legal
    cdef int place, pawn, due, latest = 0
    cdef Py_ssize_t word
    cdef Scores row
    # Ply 0 looks for mates in every block that has legal positions.
    own.dirty[0][block], own.dirty[1][block] = occupied != 0, False
    for place in range(64):
        word = 64 * block + place
        legal = 0
        if occupied and not occupied & bit(place):
            squares[shape.men - 1] = place
            legal = legal_squares(shape, squares, side)
            for pawn in range(shape.pawns):
                if colour_of(shape.piece[pawn]) == side:
                    push_pawn(slice, pawn, squares, occupied | bit(place), own.scores + 64 * word)
        row = scores_select(legal, scores_load(own.scores + 64 * word), scores_splat(DRAW))
        scores_store(own.scores + 64 * word, row)
        own.unwon[word] = legal
        # These score below DRAW: every exit loses, or there is none and the score is 0.
        own.may_lose[word] = ~scores_above(row, DRAW - 1)
        due = next_win(row, legal)
        own.win_due[word], own.loss_due[word] = due, NEVER
        latest = max(latest, 0 if due == NEVER else due)
    return 2 * latest - 1


cdef inline int find_wins(
    const Slice* slice, const MateSide* sides, int side, Py_ssize_t block, int ply
) noexcept nogil:
    """Mark the block's wins of an odd ply. Return the last ply for which this leaves work."""
    cdef const MateSide* own = &sides[side]
    cdef const MateSide* other = &sides[side ^ 1]
    cdef int moves = (ply + 1) // 2, last_due = 0, rank, place, next_due
    cdef uint64_t* unwon = own.unwon + 64 * block
    cdef uint64_t* may_lose = own.may_lose + 64 * block
    cdef Score* rows = own.scores + BLOCK_POSITIONS * block
    cdef Score* due = own.win_due + 64 * block
    cdef uint64_t due_places = scores_equal(scores_load(due), moves), places = 0, changed, won
    cdef uint64_t[64] found
    cdef Lanes[8] reached
    cdef Lanes new
    cdef Scores row
    prefetch_rows(rows, due_places)
    # First come the wins by a quiet move into a position that was just lost.
    if own.dirty[1][block]:
        own.dirty[1][block] = False
        find_predecessors(slice, side, block, other.just_lost, other.has_just_lost, unwon, reached)
        for rank in range(8):
            new = lanes_and(lanes_load(unwon + 8 * rank), reached[rank])
            # `lanes_nonzero` gives a bit for each file, which makes one rank of `places`.
            if lanes_nonzero(new):
                places |= <uint64_t>lanes_nonzero(new) << 8 * rank
                lanes_store(&found[8 * rank], new)
                remove(unwon + 8 * rank, new)
                remove(may_lose + 8 * rank, new)
    changed = places
    while places:
        place = lowest_bit(places)
        places &= places - 1
        scores_store_where(rows + 64 * place, found[place], scores_splat(won_in(moves)))
    # Then come the exits that win at this distance. Their scores are in place already.
    while due_places:
        place = lowest_bit(due_places)
        due_places &= due_places - 1
        row = scores_load(rows + 64 * place)
        won = unwon[place] & scores_equal(row, won_in(moves))
        changed |= won
        unwon[place] ^= won
        due[place] = next_due = next_win(row, unwon[place])
        last_due = max(last_due, 0 if next_due == NEVER else 2 * next_due - 1)
    if not changed:
        return last_due
    # `~ply & 1` is the parity of the next ply.
    mark_dirty(slice, side ^ 1, block, sides[side ^ 1].dirty[~ply & 1])
    return max(last_due, ply + 1)


cdef inline Scores draw_stalemates(
    const Slice* slice, int side, Py_ssize_t word, uint64_t stalemates, Scores row
) noexcept nogil:
    """Return `row` with the stalemates as draws, and record them if en passant will need them."""
    if stalemates and slice.en_passant.count:
        slice.stalemates[side][64 * slice.first_block + word] = stalemates
    return scores_select(stalemates, scores_splat(DRAW), row)


cdef inline int find_losses(
    const Slice* slice, const MateSide* sides, int side, Py_ssize_t block, int ply
) noexcept nogil:
    """Mark the block's losses of an even ply. Return the last ply for which this leaves work.

    A position that runs out of quiet escapes leaves `may_lose` and gets its final score: this
    distance, or that of its best exit if that is longer. It enters `just_lost` only at the ply of
    that score, so that its predecessors get the right distance.
    """
    cdef const MateSide* own = &sides[side]
    cdef int moves = ply // 2, last_due = 0, rank, place, next_due
    cdef uint64_t* may_lose = own.may_lose + 64 * block
    cdef uint64_t* just_lost = own.just_lost + 64 * block
    cdef Score* rows = own.scores + BLOCK_POSITIONS * block
    cdef Score* due = own.loss_due + 64 * block
    cdef uint64_t places = scores_equal(scores_load(due), moves), changed = 0, decided, later
    cdef uint64_t[64] no_escape  # every quiet move leads to a position that the opponent has won
    cdef Lanes[8] reached
    cdef Lanes new
    cdef Scores row
    cdef bint searched = own.dirty[0][block]
    own.dirty[0][block] = own.has_just_lost[block] = False
    if searched:
        # An early stop means that every position still has an escape, so nothing is new.
        searched = not find_predecessors(
            slice, side, block, sides[side ^ 1].unwon, NULL, may_lose, reached
        )
    if searched:
        for rank in range(8):
            new = lanes_without(lanes_load(may_lose + 8 * rank), reached[rank])
            places |= <uint64_t>lanes_nonzero(new) << 8 * rank
            lanes_store(&no_escape[8 * rank], new)
    if not places:
        return 0
    prefetch_rows(rows, places)
    for rank in range(8):
        lanes_store(just_lost + 8 * rank, lanes_splat(0))
    while places:
        place = lowest_bit(places)
        places &= places - 1
        row = scores_load(rows + 64 * place)
        if searched:
            may_lose[place] ^= no_escape[place]
            if ply == 0:
                # These have no move at all. They are stalemates if the king is not in check, which
                # is so exactly if the position is also legal with the other side to move.
                decided = no_escape[place] & scores_equal(row, lost_in(0))
                decided &= sides[side ^ 1].unwon[64 * block + place]
                row = draw_stalemates(slice, side, 64 * block + place, decided, row)
            # A loss's score is its number of moves, so the maximum is the slower loss.
            row = scores_select(no_escape[place], scores_max(row, scores_splat(moves)), row)
            scores_store(rows + 64 * place, row)
        # Among the positions outside `may_lose`, a score below DRAW is a final loss.
        decided = own.unwon[64 * block + place] & ~may_lose[place]
        just_lost[place] = decided & scores_equal(row, moves)
        changed |= just_lost[place]
        # These have no quiet escape, but hold out longer by an exit. The least of their scores is
        # wanted, and vectors offer only a maximum. `scores_before` turns a loss into BEST - score,
        # which reverses the order.
        later = decided & scores_above(row, moves) & ~scores_above(row, DRAW - 1)
        if later:
            row = scores_select(later, scores_before(row), scores_splat(0))
            due[place] = next_due = BEST - scores_highest(row)
            last_due = max(last_due, 2 * next_due)
    if not changed:
        return last_due
    own.has_just_lost[block] = True
    mark_dirty(slice, side ^ 1, block, sides[side ^ 1].dirty[~ply & 1])
    return max(last_due, ply + 1)


cdef inline void finish_mate_block(const MateSide* own, Py_ssize_t block) noexcept nogil:
    """Make draws of the positions that still have a quiet escape after the last ply."""
    cdef Py_ssize_t word
    for word in range(64 * block, 64 * block + 64):
        if own.may_lose[word]:
            scores_store_where(own.scores + 64 * word, own.may_lose[word], scores_splat(DRAW))
