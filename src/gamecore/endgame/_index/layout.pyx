"""Builds the index of an ending, which indexing.pxd describes. layout.pyi describes the methods.

Most of the work is to number the pawn slices. Placements of the pawns that differ only by mirroring
the files or by the order of identical pawns are equivalent, and the one with the least `pawn_key`
represents them. Representatives are numbered in ascending order of their squares. Stored tables
depend on that numbering, so it must not change. A Layout is immutable once it is built.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int32_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport (
    BLACK, FLIP_FILES, IMAGE, KINDS, TRANSPOSE, WHITE, bit, colour_of, own_rank,
)
from gamecore.endgame._chess.position cimport Position
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, MOST_PAWNS, Shape, check_offset, locate, place_block,
)


cdef enum:
    ANY = -1  # as a colour: the slices are not restricted in that way


cdef int pawn_key(const Shape* shape, const int* squares, int symmetry, int* order) noexcept:
    """Return a key for the pawns under `symmetry` that ignores the order of identical pawns.

    `order` receives their squares under the symmetry, with identical pawns sorted by file and then
    by rank. Files count for more than ranks, so that a push seldom changes which mirror image has
    the lesser key.
    """
    cdef int pawn, earlier, key = 0
    for pawn in range(shape.pawns):
        # A transposed square is 8 * file + rank. These are sorted by insertion.
        order[pawn] = IMAGE[symmetry | TRANSPOSE][squares[pawn]]
        earlier = pawn
        while earlier and shape.piece[earlier - 1] == shape.piece[pawn]:
            if order[earlier - 1] > order[earlier]:
                order[earlier - 1], order[earlier] = order[earlier], order[earlier - 1]
            earlier -= 1
    for pawn in range(shape.pawns):
        order[pawn], key = IMAGE[TRANSPOSE][order[pawn]], key * 64 + order[pawn]
    return key


cdef bint unpack_pawns(int pawns, int placement, int* squares) noexcept:
    """Split `placement` into squares, as digits in base 64. Return whether pawns can stand so."""
    cdef uint64_t occupied = 0xFF000000000000FFULL  # the first and last ranks count as occupied
    cdef int pawn
    for pawn in range(pawns - 1, -1, -1):
        squares[pawn] = placement & 63
        placement >>= 6
        if occupied & bit(squares[pawn]):
            return False
        occupied |= bit(squares[pawn])
    return True


cdef bint is_wanted(
    const Shape* shape, const int* squares, int lead, int file, int promoting
) noexcept:
    """Return whether these pawns lie in the section (`lead`, `file`) and satisfy `promoting`."""
    cdef int pawn, side, outermost = 7
    cdef bint promotes = promoting == ANY
    for pawn in range(shape.pawns):
        side = colour_of(shape.piece[pawn])
        promotes |= side == promoting and own_rank(side, squares[pawn]) == 6
        if side == lead:
            # ~square & 7 is 7 - file, so this is the distance from the nearer edge.
            outermost = min(outermost, squares[pawn] & 7, ~squares[pawn] & 7)
    return promotes and (lead == ANY or outermost == file)


cdef class Layout:
    def __cinit__(self, str men not None, section=None, promoting=None):
        cdef Shape* shape = &self.shape
        self.men, self.section = men, section
        shape.men, shape.pawns = len(men), men.index("K")
        if shape.men > MOST_INDEXED or men.upper().rfind("P") != shape.pawns - 1:
            raise ValueError(f"no layout for {men}")
        for man, letter in enumerate(men):
            shape.piece[man] = "PNBRQKpnbrq".index(letter)
        shape.folded = shape.pawns == 0 and shape.men > 1
        shape.slice_blocks = 1 << 6 * (shape.men - shape.pawns - 1)
        if shape.folded:
            shape.slice_blocks = shape.slice_blocks // 64 * 10
        lead, file = section or (ANY, 0)
        self.number_slices(lead, file, ANY if promoting is None else promoting)

    def __dealloc__(self):
        PyMem_Free(self.shape.slice_of)
        PyMem_Free(self.shape.pawn_squares)

    cdef int number_slices(self, int lead, int file, int promoting) except -1:
        """Fill `slice_of` and `pawn_squares`, and count the slices."""
        cdef Shape* shape = &self.shape
        cdef int placements = 1 << 6 * shape.pawns, placement, key, kept, pawn, mirror
        cdef int[MOST_PAWNS] squares
        cdef int[2][MOST_PAWNS] order
        cdef bint numbering
        shape.slice_of = <int32_t*>PyMem_Calloc(placements, sizeof(int32_t))
        shape.pawn_squares = <uint8_t*>PyMem_Calloc(placements, MOST_PAWNS)
        if shape.slice_of == NULL or shape.pawn_squares == NULL:
            raise MemoryError
        # The first pass numbers the representatives. The second points every placement at its own.
        for numbering in range(1, -1, -1):
            for placement in range(placements):
                if not unpack_pawns(shape.pawns, placement, squares):
                    continue
                key = pawn_key(shape, squares, 0, order[0])
                mirror = pawn_key(shape, squares, FLIP_FILES, order[1]) < key
                kept = 0
                for pawn in range(shape.pawns):
                    kept = kept * 64 + order[mirror][pawn]
                # `kept` is the representative. An entry is twice its slice, plus 1 to mirror.
                if not numbering:
                    shape.slice_of[placement] = shape.slice_of[kept] | mirror
                elif kept == placement and not is_wanted(shape, squares, lead, file, promoting):
                    shape.slice_of[placement] = -2
                elif kept == placement:
                    shape.slice_of[placement] = 2 * shape.slices
                    for pawn in range(shape.pawns):
                        shape.pawn_squares[MOST_PAWNS * shape.slices + pawn] = squares[pawn]
                    shape.slices += 1
        return 0

    @property
    def blocks(self):
        return self.shape.slices * self.shape.slice_blocks

    @property
    def slice_blocks(self):
        return self.shape.slice_blocks

    @property
    def positions(self):
        return self.blocks * BLOCK_POSITIONS

    def stages(self):
        cdef int number, pawn, steps_left
        # Every push lowers the total of the steps that the pawns have left, so slices with the same
        # total cannot reach one another.
        stages = {}
        for number in range(self.shape.slices):
            steps_left = 0
            for pawn in range(self.shape.pawns):
                steps_left += 7 - own_rank(
                    colour_of(self.shape.piece[pawn]),
                    self.shape.pawn_squares[MOST_PAWNS * number + pawn],
                )
            stages.setdefault(steps_left, []).append(number)
        return [stages[key] for key in sorted(stages)]

    def offset(self, Position position not None, bint swap_colours):
        cdef uint64_t left = position.board.men[WHITE] | position.board.men[BLACK], candidates
        # XOR with 56 flips a square's rank, which goes with exchanging the colours.
        cdef int flip = 56 if swap_colours else 0, man, piece, symmetry
        cdef int[MOST_INDEXED] squares
        for man in range(self.shape.men):
            piece = (self.shape.piece[man] + KINDS * swap_colours) % (2 * KINDS)
            candidates = left
            while candidates and position.board.piece[lowest_bit(candidates)] != piece:
                candidates &= candidates - 1
            if not candidates:
                raise ValueError("the position has other men than the layout")
            left ^= bit(lowest_bit(candidates))
            squares[man] = lowest_bit(candidates) ^ flip
        cdef Py_ssize_t word = locate(&self.shape, squares, &symmetry)
        return 64 * word + IMAGE[symmetry][position.board.king[BLACK ^ swap_colours] ^ flip]

    def squares(self, Py_ssize_t offset):
        cdef int[MOST_INDEXED] squares
        cdef int man
        check_offset(&self.shape, offset)
        place_block(&self.shape, offset // BLOCK_POSITIONS, squares)
        return [squares[man] for man in range(self.shape.men - 1)] + [offset >> 6 & 63, offset & 63]
