# A value as one number, its code. Kernels, solutions in memory and saved files all use it.
#
#     draw: 0        loss in p plies: 2p + 1        win in p plies: 2p + 2
#
# So the odd codes are the losses. A game has at most 5 * 10^8 plies, so a code is below 2^30.
#
# While a game is being solved, a position has a state instead. A positive state counts the moves
# that are not yet known to lose. Any other state is minus the position's code. One number serves
# both purposes so that following a move costs one cache miss.

from libc.stdint cimport int32_t


cdef enum:
    OPEN = 2  # An ending is an Outcome's value for the side to move, or this if play goes on.
    DRAW_SCORE = 1 << 30
    TOP_SCORE = 0x7FFFFFFF


cdef inline int32_t end_code(int ending) noexcept nogil:
    """The code of a finished game: 1 if `ending` is -1, 0 if it is 0, and 2 if it is 1."""
    return (ending != 0) + (ending > 0)


cdef inline int32_t code_before(int32_t code) noexcept nogil:
    """The code of a move that hands the opponent this win or loss.

    The outcome flips and a ply is added: a win's code grows by 1, and a loss's by 3.
    """
    return code + 1 + 2 * (code & 1)


cdef inline int32_t move_score(int32_t code) noexcept nogil:
    """Rank a move that hands the opponent `code`, so that the best move has the greatest score.

    The opponent's wins score their code, so the slowest is best. Above them is DRAW_SCORE. Above
    that the opponent's losses score TOP_SCORE - code, so the fastest is best. No score is 0.
    To spare a branch, the XOR flips the bits of an odd code, which subtracts it from TOP_SCORE.
    """
    return (code ^ -(code & 1)) & TOP_SCORE | (code == 0) * DRAW_SCORE


cdef inline int32_t best_code(int32_t score) noexcept nogil:
    """The code of a position whose best move has this score."""
    if score == DRAW_SCORE:
        return 0
    return code_before(TOP_SCORE - score if score > DRAW_SCORE else score)
