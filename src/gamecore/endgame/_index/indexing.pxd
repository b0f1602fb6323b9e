# From squares to words and back, and which positions of a word are legal.
from libc.stdint cimport int32_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit, prefetch
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BEHIND, BETWEEN, FLIP_FILES, FOLD, FOLDED_INDEX, IMAGE, KING, TRIANGLE, WHITE, bit,
    colour_of, on_diagonal,
)
from gamecore.endgame._index.score cimport Score


cdef enum:
    MOST_INDEXED = 5  # every man but Black's king, which has the bits of a word
    MOST_PAWNS = 4
    BLOCK_POSITIONS = 64 * 64


# Where each position lies. The indexed men are the pawns, White's king, then the pieces.
cdef struct Shape:
    int men
    int pawns  # also the index of White's king
    int piece[MOST_INDEXED]
    bint folded  # no pawns: White's king stays in the a1-d1-d4 triangle
    int slices  # placements of the pawns
    Py_ssize_t slice_blocks  # a block is 64 words, one for each square of the last man
    int32_t* slice_of  # by the pawns' squares: twice the slice, plus 1 if mirrored; -2 if left out
    uint8_t* pawn_squares  # MOST_PAWNS for each slice


cdef inline Py_ssize_t locate(const Shape* shape, const int* squares, int* symmetry) noexcept nogil:
    """The word of these squares. Black's king lies at IMAGE[symmetry] of its own square.

    It is negative if the layout leaves that placement of the pawns out.
    """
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
    cdef uint64_t occupied = 0
    cdef int man
    for man in range(shape.men - 2, shape.pawns - 1, -1):
        squares[man] = block & 63
        block >>= 6
    if shape.folded:
        squares[0] = TRIANGLE[squares[0]]
    for man in range(shape.pawns):
        squares[man] = shape.pawn_squares[block * MOST_PAWNS + man]
    for man in range(shape.men - 1):
        if occupied & bit(squares[man]):
            return 0
        occupied |= bit(squares[man])
    return occupied


cdef inline uint64_t legal_squares(const Shape* shape, const int* squares, int side) noexcept nogil:
    """Where Black's king may stand with `side` to move. The squares must be distinct."""
    cdef int king = squares[shape.pawns], man, other, start
    cdef uint64_t occupied = 0, attacks, legal
    for man in range(shape.men):
        occupied |= bit(squares[man])
    legal = ~occupied & ~ATTACKS[KING][king]
    for man in range(shape.men):
        if colour_of(shape.piece[man]) != side or man == shape.pawns:
            continue
        start = squares[man]
        attacks = ATTACKS[shape.piece[man]][start]
        if side == WHITE:
            for other in range(shape.men):
                attacks &= ~BEHIND[start][squares[other]]
            legal &= ~attacks
        elif attacks & bit(king) and not BETWEEN[start][king] & occupied:
            legal &= BETWEEN[start][king]
    return legal


cdef inline void legal_in_block(
    const Shape* shape, int* squares, uint64_t occupied, int side, uint64_t* legal
) noexcept nogil:
    """`legal_squares` of each word of the block that `place_block` gave `occupied` for."""
    cdef int place
    for place in range(64):
        squares[shape.men - 1] = place
        legal[place] = 0
        if (occupied or shape.men == 1) and not occupied & bit(place):
            legal[place] = legal_squares(shape, squares, side)


cdef inline int copies_on_board(const Shape* shape, const int* squares) noexcept nogil:
    """How many placements on the whole board a block's position stands for."""
    cdef int pawn, mirror_image = 0
    if shape.folded:
        return 4 if on_diagonal(squares[0]) else 8
    for pawn in range(shape.pawns):
        mirror_image = mirror_image * 64 + IMAGE[FLIP_FILES][squares[pawn]]
    return 1 + (shape.slice_of[mirror_image] & 1)


cdef inline void prefetch_rows(const Score* rows, uint64_t places) noexcept nogil:
    while places:
        prefetch(rows + 64 * lowest_bit(places))
        places &= places - 1


cdef inline int check_size(const Shape* shape, Py_ssize_t size) except -1:
    if size != shape.slices * shape.slice_blocks * BLOCK_POSITIONS:
        raise ValueError("the buffer does not fit the layout")
    return 0


cdef inline int check_blocks(const Shape* shape, Py_ssize_t first, Py_ssize_t stop) except -1:
    if not 0 <= first <= stop <= shape.slices * shape.slice_blocks:
        raise ValueError("the blocks lie outside the layout")
    return 0


cdef inline int check_offset(const Shape* shape, Py_ssize_t offset) except -1:
    if not 0 <= offset < shape.slices * shape.slice_blocks * BLOCK_POSITIONS:
        raise ValueError("the offset lies outside the layout")
    return 0


cdef inline Score* table_of(const Shape* shape, const Score[::1] scores) except NULL:
    check_size(shape, scores.shape[0])
    # Nothing is read from an empty layout.
    return <Score*>&scores[0] if scores.shape[0] else <Score*>shape
