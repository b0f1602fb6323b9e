"""Computes the index of a position in a Syzygy subtable from the squares of its men.

Data layout: The subtable's list of men is cut into groups. The lead group is the pawns of one
colour or, without pawns, three unique pieces or else the two kings. Every other group is all the
men of one kind and colour. Each group gives one digit of a mixed-radix number, and the index is the
sum of each digit times its group's stride.

Invariant: Before any digit is computed, the whole board is reflected to bring the lead group into a
standard part of it, which is how the format saves space by symmetry. Each man is then numbered
among the squares that earlier groups leave free, so no index has two men on one square.

Idea: The men of a group are interchangeable, so the group is a set of numbers. The combinatorial
number system ranks such sets without gaps: t1 < t2 < ... has the rank C(t1, 1) + C(t2, 2) + ...
bulk/arrays.py lists the same numberings in the other direction.
"""

cimport cython
from libc.stdint cimport int64_t

from gamecore.endgame._chess.geometry cimport (
    ATTACKS, FLIP_FILES, FLIP_RANKS, IMAGE, KING, PAWN, TRANSPOSE, bit, kind_of,
)

from gamecore.endgame._syzygy.header import pawn_weight

cdef int64_t BINOMIAL[MOST_MEN][64]  # BINOMIAL[k][n] is C(n, k)
cdef int WEIGHT[64]  # `pawn_weight` of each square
cdef int IN_TRIANGLE[64]  # a square's number in the a1-d1-d4 triangle, with the diagonal last
cdef int BELOW[64]  # a square's number among the 28 below the a1-h8 diagonal
cdef int KINGS[10][64]  # the digit of two kings, by IN_TRIANGLE of one and the square of the other


cdef inline int above_diagonal(int square) noexcept nogil:
    """Return how many ranks a square is above the a1-h8 diagonal, which is negative below it."""
    return (square >> 3) - (square & 7)


cdef int fill_tables() except -1:
    cdef int chosen, square, king, number = 0
    for square in range(64):
        BINOMIAL[0][square] = 1
        for chosen in range(1, min(square + 1, MOST_MEN)):
            BINOMIAL[chosen][square] = (
                BINOMIAL[chosen - 1][square - 1] + BINOMIAL[chosen][square - 1]
            )
        WEIGHT[square] = pawn_weight(square) if 8 <= square < 56 else 0
        BELOW[square] = number
        number += above_diagonal(square) < 0
    triangle = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27]
    pairs = []
    for number, king in enumerate(triangle):
        IN_TRIANGLE[king] = number
        for square in range(64):
            apart = square != king and not ATTACKS[KING][king] & bit(square)
            # If the first king is on the diagonal, the second is never above it. The pairs with
            # both on the diagonal sort last.
            if apart and (above_diagonal(king) or above_diagonal(square) <= 0):
                both_on_diagonal = not above_diagonal(king) and not above_diagonal(square)
                pairs.append((both_on_diagonal, number, square))
    for number, (_, king, square) in enumerate(sorted(pairs)):
        KINGS[king][square] = number
    return 0


fill_tables()


cdef int leading_pawn(const int* squares, int pawns) noexcept nogil:
    """Return the square of greatest weight among the first `pawns` squares."""
    cdef int pawn, leader = squares[0]
    for pawn in range(1, pawns):
        if WEIGHT[squares[pawn]] > WEIGHT[leader]:
            leader = squares[pawn]
    return leader


cdef inline void reflect(int* squares, int men, int symmetry) noexcept nogil:
    cdef int man
    for man in range(men):
        squares[man] = IMAGE[symmetry][squares[man]]


cdef inline void sort(int* numbers, int count) noexcept nogil:
    """Sort a few numbers upwards, by insertion."""
    cdef int done, at
    for done in range(1, count):
        at = done
        while at and numbers[at - 1] > numbers[at]:
            numbers[at - 1], numbers[at] = numbers[at], numbers[at - 1]
            at -= 1


cdef inline int64_t combination(const int* rising, int count) noexcept nogil:
    """Return the rank of a set of rising numbers in the combinatorial number system."""
    cdef int64_t digit = 0
    cdef int at
    for at in range(count):
        digit += BINOMIAL[at + 1][rising[at]]
    return digit


cdef int64_t pawns_digit(int* squares, int men, int lead) noexcept nogil:
    """Return the digit of `lead` leading pawns, after mirroring the leader onto files a to d.

    All `men` squares are mirrored in place. The placements are ordered by the leader's rank, and
    then by the set of the other pawns' weights, which are all below the leader's.
    """
    cdef int[MOST_MEN] weights = [0, 0, 0, 0, 0, 0, 0]
    cdef int pawn, square, leader = leading_pawn(squares, lead)
    # Bit 2 of a square is set on files e to h, and XOR with 7 mirrors its file.
    if leader & 4:
        reflect(squares, men, FLIP_FILES)
        leader ^= 7
    for pawn in range(lead):
        weights[pawn] = WEIGHT[squares[pawn]]
    sort(weights, lead)
    cdef int64_t digit = combination(weights, lead - 1)
    # Skip all the placements in which the leader is further down the same file.
    for square in range(8 + (leader & 7), leader, 8):
        digit += BINOMIAL[lead - 1][WEIGHT[square]]
    return digit


cdef int64_t pieces_digit(int* squares, int men, int lead) noexcept nogil:
    """Return the digit of a lead group of two or three pieces, after reflecting the board.

    All `men` squares are reflected in place, until the first is in the a1-d1-d4 triangle and the
    first lead man who is off the diagonal, number `off`, is below it.
    """
    cdef int off = 0
    # Bit 2 of a square is set on files e to h, and bit 5 on ranks 5 to 8.
    reflect(squares, men, (FLIP_FILES if squares[0] & 4 else 0) | FLIP_RANKS * (squares[0] >> 5))
    while off < lead and not above_diagonal(squares[off]):
        off += 1
    if off < lead and above_diagonal(squares[off]) > 0:
        reflect(squares, men, TRANSPOSE)
    if lead == 2:
        return KINGS[IN_TRIANGLE[squares[0]]][squares[1]]
    # There are four ranges, by which man is the first off the diagonal. They have 6 * 63 * 62, 4 *
    # 28 * 62, 4 * 7 * 28 and 4 * 7 * 6 placements, and each starts where the last ends. A man on
    # the diagonal is numbered by his rank, `square >> 3`. Subtracting `before_y` or `before_z`
    # closes the gaps where earlier men stand.
    cdef int x = squares[0], y = squares[1], z = squares[2]
    cdef int before_y = x < y, before_z = (x < z) + (y < z)
    if off == 0:
        return (63 * IN_TRIANGLE[x] + y - before_y) * 62 + z - before_z
    if off == 1:
        return 23_436 + (28 * (x >> 3) + BELOW[y]) * 62 + z - before_z
    if off == 2:
        return 30_380 + (7 * (x >> 3) + (y >> 3) - before_y) * 28 + BELOW[z]
    return 31_164 + (7 * (x >> 3) + (y >> 3) - before_y) * 6 + (z >> 3) - before_z


@cython.final
cdef class Indexer:
    def __cinit__(self, subtable):
        cdef int at
        self.men, self.groups = len(subtable.men), len(subtable.groups)
        if self.men > MOST_MEN or sum(subtable.groups) != self.men:
            raise ValueError("the groups do not fit the men")
        for at in range(self.men):
            self.piece[at] = "PNBRQKpnbrqk".index(subtable.men[at])
        for at in range(self.groups):
            self.group_size[at], self.stride[at] = subtable.groups[at], subtable.strides[at]

    def index(self, squares):
        cdef int[MOST_MEN] placed
        cdef int man
        if len(set(squares) & set(range(64))) != self.men:
            raise ValueError("each man needs a square of his own")
        for man in range(self.men):
            placed[man] = squares[man]
            if kind_of(self.piece[man]) == PAWN and not 8 <= placed[man] < 56:
                raise ValueError("a pawn is on the first or last rank")
        return self.locate(placed)

    cdef int64_t locate(self, int* squares) noexcept nogil:
        """Return the index of the men on these squares, which are reflected in place."""
        cdef int[MOST_MEN] lowered
        cdef int group, size, man, earlier, square, first = self.group_size[0]
        cdef int64_t index
        if kind_of(self.piece[0]) == PAWN:
            index = self.stride[0] * pawns_digit(squares, self.men, first)
        else:
            index = self.stride[0] * pieces_digit(squares, self.men, first)
        for group in range(1, self.groups):
            size = self.group_size[group]
            for man in range(size):
                square = squares[first + man]
                # Count only the free squares below this one. Pawns never stand on the first rank.
                lowered[man] = square - 8 * (kind_of(self.piece[first]) == PAWN)
                for earlier in range(first):
                    lowered[man] -= squares[earlier] < square
            sort(lowered, size)
            index += self.stride[group] * combination(lowered, size)
            first += size
        return index
