# The retrograde analysis of one block: its start, one ply, and its end.

cdef extern from "gamecore/_native/intrinsics.h" nogil:
    void prefetch(const void* address)


cdef enum:
    NEVER = 255

# One side to move, in the slice being solved.
cdef struct Side:
    uint8_t* scores  # an open position holds the score of its best exit
    uint64_t* unwon  # legal, and not won by the current ply
    uint64_t* may_lose  # open, and no exit avoids the loss
    uint64_t* just_lost
    uint8_t* win_due  # by word: the next move count at which an exit wins
    uint8_t* loss_due  # by word: the next move count at which a slowest exit loses
    uint8_t* has_just_lost  # by block; where it is 0, just_lost is stale
    uint8_t* stirred[2]  # by the ply's parity and block: a move leads to a changed block

cdef struct Slice:
    const Shape* shape
    Py_ssize_t first_block
    Side side[2]
    uint8_t* table[2]
    uint64_t* stalemates[2]  # of the whole table; kept only if en passant can occur
    ExitList en_passant


cdef inline bint reach(
    const Slice* part,
    int side,
    Py_ssize_t block,
    const uint64_t* goal,
    const uint8_t* live,
    const uint64_t* wanted,
    Lanes* reached,
) noexcept nogil:
    """Find the block's positions from which `side` has a quiet move into `goal`.

    Only blocks flagged in `live` are read, if it is given. Stops early, returning True, once all
    of `wanted` are found.
    """
    cdef const Shape* shape = part.shape
    cdef int[MOST_INDEXED] squares
    cdef int last = shape.men - 1, rank, man, end, symmetry
    cdef uint64_t taken = place_block(shape, part.first_block + block, squares), targets
    cdef Py_ssize_t other
    for rank in range(8):
        reached[rank] = lanes_splat(0)
    if covers(reached, wanted):
        return True
    if live == NULL or live[block]:
        if side == BLACK:
            move_black_king(goal + 64 * block, reached)
        if colour_of(shape.piece[last]) == side:
            move_last_man(kind_of(shape.piece[last]), goal + 64 * block, taken, reached)
    for man in range(last - 1, shape.pawns - 1, -1):
        if colour_of(shape.piece[man]) != side:
            continue
        if covers(reached, wanted):
            return True
        targets = quiet_targets(shape, squares, man, taken)
        while targets:
            end = lowest_bit(targets)
            targets &= targets - 1
            if shape.folded and man == 0:
                symmetry = FOLD[end]
                other = folded_block(shape, squares, end, symmetry)
            else:
                symmetry = 0
                other = block + (end - squares[man]) * block_stride(shape, man)
            if live != NULL and not live[other]:
                continue
            if symmetry:
                add_image(goal + 64 * other, symmetry, reached)
            else:
                add_block(goal + 64 * other, BETWEEN[squares[man]][end], reached)
    return False


cdef void stir(const Slice* part, int side, Py_ssize_t block, int ply) noexcept nogil:
    """Flag, for `ply`, the blocks from which `side` can move into this one."""
    cdef const Shape* shape = part.shape
    cdef uint8_t* stirred = part.side[side].stirred[ply & 1]
    cdef int[MOST_INDEXED] squares
    cdef uint64_t taken = place_block(shape, part.first_block + block, squares), targets
    cdef int man, end
    stirred[block] = True
    for man in range(shape.pawns, shape.men - 1):
        if colour_of(shape.piece[man]) != side:
            continue
        targets = quiet_targets(shape, squares, man, taken)
        while targets:
            end = lowest_bit(targets)
            targets &= targets - 1
            if not (shape.folded and man == 0):
                stirred[block + (end - squares[man]) * block_stride(shape, man)] = True
                continue
            stirred[folded_block(shape, squares, end, FOLD[end])] = True
            # With the king on the diagonal, a position and its mirror image are both kept.
            if on_diagonal(TRIANGLE[FOLDED_INDEX[end]]):
                stirred[folded_block(shape, squares, end, FOLD[end] ^ TRANSPOSE)] = True


cdef inline int next_win(Scores row, uint64_t unwon) noexcept nogil:
    cdef int best = scores_highest(scores_select(unwon, row, scores_splat(0)))
    return 256 - best if best > DRAW else NEVER


cdef inline void push_pawn(
    const Slice* part, int pawn, int* squares, uint64_t taken, uint8_t* row
) noexcept nogil:
    cdef const Shape* shape = part.shape
    cdef int side = colour_of(shape.piece[pawn]), start = squares[pawn], symmetry, steps
    cdef int rank = own_rank(side, start)
    cdef uint64_t path = 0, stalemates
    cdef Py_ssize_t word
    cdef const uint8_t* values
    cdef Scores after
    for steps in range(2 if rank == 1 else 1 if rank < 6 else 0):
        squares[pawn] += pawn_step(side)
        path |= bit(squares[pawn])
        if path & taken:
            break
        word = locate(shape, squares, &symmetry)
        values = part.table[side ^ 1] + 64 * word
        after = scores_gather(values, IMAGE[symmetry]) if symmetry else scores_load(values)
        if steps and part.en_passant.count:
            stalemates = part.stalemates[side ^ 1][word]
            if symmetry:
                stalemates = mirrored(stalemates)
            after = with_en_passant(&part.en_passant, pawn, squares, stalemates, after)
        offer(row, legal_squares(shape, squares, side ^ 1) & ~path, after)
    squares[pawn] = start


cdef uint64_t mirrored(uint64_t squares) noexcept nogil:
    cdef uint64_t images = 0
    while squares:
        images |= bit(IMAGE[FLIP_FILES][lowest_bit(squares)])
        squares &= squares - 1
    return images


cdef int open_block(const Slice* part, int side, Py_ssize_t block) noexcept nogil:
    """Add the pawn pushes to the exits, and start the sets. Returns the last ply now due."""
    cdef const Shape* shape = part.shape
    cdef const Side* own = &part.side[side]
    cdef int[MOST_INDEXED] squares
    cdef uint64_t taken = place_block(shape, part.first_block + block, squares), legal
    cdef int place, pawn, due, latest = 0
    cdef Py_ssize_t word
    cdef Scores row
    own.stirred[0][block], own.stirred[1][block] = taken != 0, False
    for place in range(64):
        word = 64 * block + place
        legal = 0
        if taken and not taken & bit(place):
            squares[shape.men - 1] = place
            legal = legal_squares(shape, squares, side)
            for pawn in range(shape.pawns):
                if colour_of(shape.piece[pawn]) == side:
                    push_pawn(part, pawn, squares, taken | bit(place), own.scores + 64 * word)
        row = scores_select(legal, scores_load(own.scores + 64 * word), scores_splat(DRAW))
        scores_store(own.scores + 64 * word, row)
        own.unwon[word] = legal
        own.may_lose[word] = ~scores_above(row, DRAW - 1)
        due = next_win(row, legal)
        own.win_due[word], own.loss_due[word] = due, NEVER
        latest = max(latest, 0 if due == NEVER else due)
    return 2 * latest - 1


cdef int find_wins(const Slice* part, int side, Py_ssize_t block, int ply) noexcept nogil:
    """Mark the wins of an odd ply. Returns the last ply for which this leaves work."""
    cdef const Side* own = &part.side[side]
    cdef const Side* other = &part.side[side ^ 1]
    cdef int moves = (ply + 1) // 2, horizon = 0, rank, place, next_due
    cdef uint64_t* unwon = own.unwon + 64 * block
    cdef uint64_t* may_lose = own.may_lose + 64 * block
    cdef uint8_t* rows = own.scores + 4096 * block
    cdef uint8_t* due = own.win_due + 64 * block
    cdef uint64_t due_places = scores_equal(scores_load(due), moves), places = 0, changed, won
    cdef uint64_t[64] found
    cdef Lanes[8] reached
    cdef Lanes new
    cdef Scores row
    prefetch_rows(rows, due_places)
    if own.stirred[1][block]:
        own.stirred[1][block] = False
        reach(part, side, block, other.just_lost, other.has_just_lost, unwon, reached)
        for rank in range(8):
            new = lanes_and(lanes_load(unwon + 8 * rank), reached[rank])
            if lanes_nonzero(new):
                places |= <uint64_t>lanes_nonzero(new) << 8 * rank
                lanes_store(&found[8 * rank], new)
                remove(unwon + 8 * rank, new)
                remove(may_lose + 8 * rank, new)
    changed = places
    while places:
        place = lowest_bit(places)
        places &= places - 1
        scores_store_where(rows + 64 * place, found[place], scores_splat(256 - moves))
    while due_places:
        place = lowest_bit(due_places)
        due_places &= due_places - 1
        row = scores_load(rows + 64 * place)
        won = unwon[place] & scores_equal(row, 256 - moves)
        changed |= won
        unwon[place] ^= won
        due[place] = next_due = next_win(row, unwon[place])
        horizon = max(horizon, 0 if next_due == NEVER else 2 * next_due - 1)
    if not changed:
        return horizon
    stir(part, side ^ 1, block, ply + 1)
    return max(horizon, ply + 1)


cdef inline void prefetch_rows(const uint8_t* rows, uint64_t places) noexcept nogil:
    while places:
        prefetch(rows + 64 * lowest_bit(places))
        places &= places - 1


cdef inline void remove(uint64_t* words, Lanes positions) noexcept nogil:
    lanes_store(words, lanes_without(lanes_load(words), positions))


cdef inline Scores draw_stalemates(
    const Slice* part, int side, Py_ssize_t word, uint64_t cornered, Scores row
) noexcept nogil:
    # The side to move is not in check if the position is also legal with the other to move.
    cdef uint64_t stalemates = cornered & scores_equal(row, 0) & part.side[side ^ 1].unwon[word]
    if stalemates and part.en_passant.count:
        part.stalemates[side][64 * part.first_block + word] = stalemates
    return scores_select(stalemates, scores_splat(DRAW), row)


cdef int find_losses(const Slice* part, int side, Py_ssize_t block, int ply) noexcept nogil:
    """Mark the losses of an even ply. Returns the last ply for which this leaves work."""
    cdef const Side* own = &part.side[side]
    cdef int moves = ply // 2, horizon = 0, rank, place, next_due
    cdef uint64_t* may_lose = own.may_lose + 64 * block
    cdef uint64_t* just_lost = own.just_lost + 64 * block
    cdef uint8_t* rows = own.scores + 4096 * block
    cdef uint8_t* due = own.loss_due + 64 * block
    cdef uint64_t places = scores_equal(scores_load(due), moves), changed = 0, closed, later
    cdef uint64_t[64] cornered  # every quiet move loses
    cdef Lanes[8] reached
    cdef Lanes new
    cdef Scores row
    cdef bint searched = own.stirred[0][block]
    own.stirred[0][block] = own.has_just_lost[block] = False
    if searched:
        searched = not reach(part, side, block, part.side[side ^ 1].unwon, NULL, may_lose, reached)
    if searched:
        for rank in range(8):
            new = lanes_without(lanes_load(may_lose + 8 * rank), reached[rank])
            places |= <uint64_t>lanes_nonzero(new) << 8 * rank
            lanes_store(&cornered[8 * rank], new)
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
            may_lose[place] ^= cornered[place]
            if ply == 0:
                row = draw_stalemates(part, side, 64 * block + place, cornered[place], row)
            row = scores_select(cornered[place], scores_max(row, scores_splat(moves)), row)
            scores_store(rows + 64 * place, row)
        closed = own.unwon[64 * block + place] & ~may_lose[place]
        just_lost[place] = closed & scores_equal(row, moves)
        changed |= just_lost[place]
        # A cornered side that has a slower exit is lost only when that exit's turn comes.
        later = closed & scores_above(row, moves) & ~scores_above(row, DRAW - 1)
        if later:
            row = scores_select(later, scores_before(row), scores_splat(0))
            due[place] = next_due = 255 - scores_highest(row)
            horizon = max(horizon, 2 * next_due)
    if not changed:
        return horizon
    own.has_just_lost[block] = True
    stir(part, side ^ 1, block, ply + 1)
    return max(horizon, ply + 1)


cdef void close_block(const Slice* part, int side, Py_ssize_t block) noexcept nogil:
    """What is still open can hold out for ever."""
    cdef const Side* own = &part.side[side]
    cdef Py_ssize_t word
    for word in range(64 * block, 64 * block + 64):
        if own.may_lose[word]:
            scores_store_where(own.scores + 64 * word, own.may_lose[word], scores_splat(DRAW))
