# Moves that leave a slice: captures, promotions and pawn pushes. Their values are known before
# the slice is solved, so each position's score starts as its best exit, or 0 if it has none.

cdef enum:
    NOBODY = -1  # as a victim
    BLACK_KING = -1  # as a mover
    MOST_EXITS = 64

cdef struct Exit:
    int side
    int mover
    int victim
    bint promotes
    const Shape* shape  # of the table that the move enters
    const uint8_t* scores  # in that table, with the other side to move
    int source[MOST_INDEXED]  # for each of its men, that man's index before the move

cdef struct ExitList:
    int count
    Exit at[MOST_EXITS]


cdef int read_exits(ExitList* exits, list records) except -1:
    """The records' buffers must outlive `exits`."""
    cdef Exit* exit
    cdef const uint8_t[::1] scores
    cdef Layout layout
    if len(records) > MOST_EXITS:
        raise ValueError("too many exits")
    exits.count = 0
    for route, layout, scores in records:
        exit = &exits.at[exits.count]
        exits.count += 1
        check_size(&layout.shape, scores.shape[0])
        exit.side, exit.mover, exit.victim = route.side, route.mover, route.victim
        exit.promotes, exit.shape, exit.scores = route.promotes, &layout.shape, &scores[0]
        for man in range(layout.shape.men):
            exit.source[man] = route.sources[man]
    return 0


cdef inline const uint8_t* enter(
    const Exit* exit, const int* squares, int end, uint64_t* legal, int* symmetry
) noexcept nogil:
    """The row that the mover reaches on `end`; `legal` keeps the positions where it may go."""
    cdef int[MOST_INDEXED] after
    cdef int man
    for man in range(exit.shape.men):
        after[man] = end if exit.source[man] == exit.mover else squares[exit.source[man]]
    legal[0] &= legal_squares(exit.shape, after, exit.side ^ 1)
    return exit.scores + 64 * locate(exit.shape, after, symmetry)


cdef inline Scores row_after(
    const Exit* exit, const int* squares, int end, uint64_t* legal
) noexcept nogil:
    cdef int symmetry
    cdef const uint8_t* row = enter(exit, squares, end, legal, &symmetry)
    return scores_gather(row, IMAGE[symmetry]) if symmetry else scores_load(row)


cdef inline void offer(uint8_t* row, uint64_t legal, Scores after) noexcept nogil:
    scores_store_where(row, legal, scores_max(scores_load(row), scores_before(after)))


cdef inline void capture_with_black_king(
    const Exit* exit, const int* squares, uint8_t* row
) noexcept nogil:
    cdef int end = squares[exit.victim], symmetry
    cdef uint64_t legal = bit(end)
    cdef const uint8_t* after = enter(exit, squares, end, &legal, &symmetry)
    if legal:
        offer(row, REACH[KING][end], scores_splat(after[IMAGE[symmetry][end]]))


cdef inline uint64_t last_squares_with_exit(
    const Shape* shape, const Exit* exit, const int* squares
) noexcept nogil:
    """Where the block's last man can stand for this exit to be geometrically possible."""
    cdef int last = shape.men - 1, piece, start
    if exit.mover == BLACK_KING:
        return ~<uint64_t>0
    piece = shape.piece[exit.mover]
    if exit.mover == last:
        return REACH[piece][squares[exit.victim]]
    start = squares[exit.mover]
    if kind_of(piece) == PAWN and exit.promotes != (own_rank(exit.side, start) == 6):
        return 0
    if exit.victim == last:
        return REACH[piece][start]
    if exit.victim == NOBODY or REACH[piece][start] & bit(squares[exit.victim]):
        return ~<uint64_t>0
    return 0


cdef void merge_exit(
    const Shape* shape, const Exit* exit, int* squares, uint64_t taken, uint8_t* rows
) noexcept nogil:
    cdef uint64_t places = last_squares_with_exit(shape, exit, squares) & ~taken, path, legal
    cdef int place, start, end
    cdef Scores after
    while places:
        place = lowest_bit(places)
        places &= places - 1
        squares[shape.men - 1] = place
        if exit.mover == BLACK_KING:
            capture_with_black_king(exit, squares, rows + 64 * place)
            continue
        start = squares[exit.mover]
        if exit.victim == NOBODY:
            end = start + pawn_step(exit.side)
            path = bit(end)
        else:
            end = squares[exit.victim]
            path = BETWEEN[start][end]
        if not path & (taken | bit(place)):
            legal = ~path
            after = row_after(exit, squares, end, &legal)
            offer(rows + 64 * place, legal, after)


cdef Scores with_en_passant(
    const ExitList* captures, int pawn, const int* squares, uint64_t stalemates, Scores values
) noexcept nogil:
    """The values after a double push of `pawn`, given those without the right to take it."""
    cdef const Exit* capture
    cdef Scores after
    cdef uint64_t legal
    cdef int index, end
    for index in range(captures.count):
        capture = &captures.at[index]
        end = squares[pawn] + pawn_step(capture.side)
        if capture.victim != pawn:
            continue
        if not REACH[PAWN + KINDS * capture.side][squares[capture.mover]] & bit(end):
            continue
        legal = ~<uint64_t>0
        after = scores_before(row_after(capture, squares, end, &legal))
        # A side that would be stalemated has to capture, even if that loses.
        values = scores_select(legal & stalemates, scores_splat(0), values)
        values = scores_select(legal, scores_max(values, after), values)
        stalemates &= ~legal
    return values


def merge_exits(
    Layout layout not None,
    uint8_t[::1] white_scores not None,
    uint8_t[::1] black_scores not None,
    list records not None,
    Py_ssize_t first,
    Py_ssize_t stop,
):
    cdef const Shape* shape = &layout.shape
    cdef uint8_t* scores[2]
    cdef int[MOST_INDEXED] squares
    cdef ExitList exits
    cdef const Exit* exit
    cdef Py_ssize_t block
    cdef uint64_t taken
    cdef int index
    check_size(shape, white_scores.shape[0])
    check_size(shape, black_scores.shape[0])
    check_blocks(shape, first, stop)
    scores[WHITE], scores[BLACK] = &white_scores[0], &black_scores[0]
    read_exits(&exits, records)
    with nogil:
        for block in range(first, stop):
            taken = place_block(shape, block, squares)
            if not taken:
                continue
            for index in range(exits.count):
                exit = &exits.at[index]
                merge_exit(shape, exit, squares, taken, scores[exit.side] + 4096 * block)
