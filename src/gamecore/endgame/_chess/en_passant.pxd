# En passant for tables, which hold no position with the right to take en passant.
#
# A double push enters the table's position without that right, so its score has to be corrected
# by the captures that the opponent gains. Every kernel that scores a double push looks those
# captures up in its own tables, and leaves the rules to these two functions. (A whole Board keeps
# the right itself: see rules.pxd.)
from gamecore.endgame._chess.geometry cimport ATTACKS, bit, colour_of, pawn_step


cdef inline int en_passant_target(
    const int* pieces, const int* squares, int pawn, int pushed
) noexcept nogil:
    """Return the square on which `pawn` would take `pushed` en passant, or -1 if it cannot.

    Both are numbers of pawns in `pieces` and `squares`, and `pushed` has just made a double push.
    Whether the capture leaves a king in check is for the caller to test.
    """
    cdef int target = squares[pushed] - pawn_step(colour_of(pieces[pushed]))
    if pieces[pawn] != pieces[pushed] and ATTACKS[pieces[pawn]][squares[pawn]] & bit(target):
        return target
    return -1


cdef inline int with_en_passant(int stored, int best_capture, bint stalemate) noexcept nogil:
    """Return the score of a position in which an en passant capture is legal.

    `stored` is its score without the right, and `best_capture` the score of the best such capture,
    on any scale on which more is better for the side that may capture. `stalemate` says that the
    side has no other move. The stored draw is then false: the side must capture, even if it loses.
    """
    return best_capture if stalemate else max(stored, best_capture)
