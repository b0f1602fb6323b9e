"""The length of best play in a race, without storing its moves."""

from libc.stdint cimport int32_t


def fill(
    int32_t[::1] plies,
    int32_t[::1] best,
    const int32_t[::1] amounts,
    bint misere,
    Py_ssize_t first,
    Py_ssize_t end,
):
    """For each distance to the target from `first` to `end`: its plies, and its least best amount.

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
                # The parity of the plies tells who wins. Win soon, or else lose late.
                score = (1 << 30) - after if after & 1 == misere else after + 1
                if score > most:
                    most, plies[distance], best[distance] = score, after + 1, amounts[i]
