# From squares to words and back, and which positions of a word are legal.

# A score orders the values for the side to move: mated in k moves is k, a draw is 128, and mate
# in k moves is 256 - k.
cdef enum:
    DRAW = 128

cdef uint8_t[10] TRIANGLE = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27]
cdef uint8_t[64] FOLD  # the symmetry that takes a square into the triangle
cdef uint8_t[64] FOLDED_INDEX  # and its place there


cdef void fill_folds() noexcept:
    cdef int square, symmetry, index
    for square in range(64):
        for symmetry in range(7, -1, -1):
            for index in range(10):
                if IMAGE[symmetry][square] == TRIANGLE[index]:
                    FOLD[square], FOLDED_INDEX[square] = symmetry, index


fill_folds()


cdef inline bint on_diagonal(int square) noexcept nogil:
    return square & 7 == square >> 3


cdef inline Py_ssize_t locate(const Shape* shape, const int* squares, int* symmetry) noexcept nogil:
    """The word of these squares. Black's king lies at IMAGE[symmetry] of its own square."""
    cdef Py_ssize_t word = 0
    cdef int man, first = shape.pawns
    if shape.folded:
        symmetry[0], word, first = FOLD[squares[0]], FOLDED_INDEX[squares[0]], 1
    else:
        for man in range(shape.pawns):
            word = word * 64 + squares[man]
        symmetry[0], word = shape.slice_of[word] & 1, shape.slice_of[word] >> 1
    for man in range(first, shape.men):
        word = word * 64 + IMAGE[symmetry[0]][squares[man]]
    return word


cdef inline uint64_t place_block(const Shape* shape, Py_ssize_t block, int* squares) noexcept nogil:
    """Set the squares of all indexed men but the last. Returns them, or 0 if two coincide."""
    cdef uint64_t taken = 0
    cdef int man
    for man in range(shape.men - 2, shape.pawns - 1, -1):
        squares[man] = block & 63
        block >>= 6
    if shape.folded:
        squares[0] = TRIANGLE[squares[0]]
    for man in range(shape.pawns):
        squares[man] = shape.pawn_squares[block * MOST_PAWNS + man]
    for man in range(shape.men - 1):
        if taken & bit(squares[man]):
            return 0
        taken |= bit(squares[man])
    return taken


cdef inline uint64_t legal_squares(const Shape* shape, const int* squares, int side) noexcept nogil:
    """Where Black's king may stand with `side` to move. The squares must be distinct."""
    cdef int king = squares[shape.pawns], man, other, start
    cdef uint64_t taken = 0, attacks, legal
    for man in range(shape.men):
        taken |= bit(squares[man])
    legal = ~taken & ~REACH[KING][king]
    for man in range(shape.men):
        if colour_of(shape.piece[man]) != side or man == shape.pawns:
            continue
        start = squares[man]
        attacks = REACH[shape.piece[man]][start]
        if side == WHITE:
            for other in range(shape.men):
                attacks &= ~BEHIND[start][squares[other]]
            legal &= ~attacks
        elif attacks & bit(king) and not BETWEEN[start][king] & taken:
            legal &= BETWEEN[start][king]
    return legal


cdef int check_size(const Shape* shape, Py_ssize_t size) except -1:
    if size != shape.slices * shape.slice_blocks * 4096:
        raise ValueError("the buffer does not fit the layout")
    return 0


cdef int check_blocks(const Shape* shape, Py_ssize_t first, Py_ssize_t stop) except -1:
    if not 0 <= first <= stop <= shape.slices * shape.slice_blocks:
        raise ValueError("the blocks lie outside the layout")
    return 0
