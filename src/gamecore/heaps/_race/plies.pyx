"""The length of best play in a race, found without storing its moves.

Layout. Both arrays are indexed by the distance that is left to the target. `plies` holds the
length of best play from there, and `best` the least amount that is a best move. No outcome is
stored, since the parity of the plies tells it: with an odd number the side to move makes the last
move, and so wins in normal play and loses in misere play.

Invariant. When a distance is taken up, the entries of all smaller distances are final.

Loop. Every move shortens the distance, so one ascending pass is enough. Each move gets a score by
which a win beats a loss, a faster win a slower one, and a slower loss a faster one.
"""

from libc.stdint cimport int32_t


def fill(
    int32_t[::1] plies,
    int32_t[::1] best,
    const int32_t[::1] amounts,
    bint misere,
    Py_ssize_t first,
    Py_ssize_t end,
):
    """Fill in the distances from `first` up to but not including `end`.

    `amounts` ascend. A distance with no move gets 0 for both.
    """
    cdef Py_ssize_t distance, i
    cdef int32_t after, score, most
    with nogil:
        for distance in range(first, end):
            most = plies[distance] = best[distance] = 0
            for i in range(amounts.shape[0]):
                if amounts[i] > distance:
                    break
                after = plies[distance - amounts[i]]
                # The move wins if the plies after it are even in normal play, or odd in misere
                # play. 2^30 is far above any number of plies, so every win outscores every loss.
                score = (1 << 30) - after if after & 1 == misere else after + 1
                if score > most:
                    most, plies[distance], best[distance] = score, after + 1, amounts[i]
