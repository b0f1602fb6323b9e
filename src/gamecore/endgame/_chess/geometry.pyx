"""Fills the attack and symmetry tables that geometry.pxd declares and describes.

They start as zeros. One loop over all pairs of squares adds what each pair contributes.
"""


cdef void trace_line(int start, int end) noexcept:
    """Record which pieces on `start` attack `end`, and the squares between and behind them."""
    cdef int files = (end & 7) - (start & 7), ranks = (end >> 3) - (start >> 3)
    cdef int distance = max(abs(files), abs(ranks)), file, rank, steps
    # Only a knight's move, one square by two, has this product.
    if abs(files * ranks) == 2:
        ATTACKS[KNIGHT][start] |= bit(end)
    if distance == 0 or (files and ranks and abs(files) != abs(ranks)):
        return
    ATTACKS[BISHOP if files and ranks else ROOK][start] |= bit(end)
    ATTACKS[QUEEN][start] |= bit(end)
    if distance == 1:
        ATTACKS[KING][start] |= bit(end)
        if files and ranks:
            ATTACKS[PAWN if ranks > 0 else PAWN + KINDS][start] |= bit(end)
    for steps in range(1, 8):
        file = (start & 7) + steps * (files // distance)
        rank = (start >> 3) + steps * (ranks // distance)
        if not (0 <= file < 8 and 0 <= rank < 8):
            break
        if steps < distance:
            BETWEEN[start][end] |= bit(rank * 8 + file)
        elif steps > distance:
            BEHIND[start][end] |= bit(rank * 8 + file)


cdef void fill_geometry() noexcept:
    cdef int start, end, kind, symmetry
    triangle = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27]
    for start in range(64):
        OTHER_SQUARES[start] = ~bit(start)
        for end in range(64):
            trace_line(start, end)
        for kind in range(KNIGHT, KINDS):
            ATTACKS[kind + KINDS][start] = ATTACKS[kind][start]
        for symmetry in range(8):
            # XOR with 7 mirrors the file and with 56 the rank. TRANSPOSE exchanges the two.
            end = start ^ (7 if symmetry & FLIP_FILES else 0) ^ (56 if symmetry & FLIP_RANKS else 0)
            IMAGE[symmetry][start] = (end >> 3 | (end & 7) << 3) if symmetry & TRANSPOSE else end
    # A square of a long diagonal has two symmetries into the triangle. Counting down keeps the
    # lower, so that the triangle's own squares get the identity.
    for symmetry in range(7, -1, -1):
        for start in range(64):
            if IMAGE[symmetry][start] in triangle:
                FOLD[start], FOLDED_INDEX[start] = symmetry, triangle.index(IMAGE[symmetry][start])
    for start, end in enumerate(triangle):
        TRIANGLE[start] = end


fill_geometry()
