# The moves of both players, from the notes that the search has kept.

from gamecore.joc11._arcs cimport IntervalPool, contains
from gamecore.joc11._layers cimport NOT_FOUND, Interval


cdef struct CellInfo:
    int layer  # the cell's distance from A plus one, or 0 off the shortest paths
    int entry  # on B's side, its place in its layer; on A's, where its set is kept


cdef struct Strategy:
    CellInfo* cell_info  # one for each cell
    IntervalPool sets
    int distance
    Py_ssize_t steps[4]


cdef inline bint catches(const Strategy* strategy, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """Whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
    cdef CellInfo of_a = strategy.cell_info[a], of_b = strategy.cell_info[b]
    if strategy.distance % 2 or not 0 < of_a.layer < of_b.layer:
        return a == b
    if of_a.layer + of_b.layer - 2 != strategy.distance:
        return False
    return contains(
        <Interval*>strategy.sets.intervals.items + of_a.entry, &strategy.sets, of_b.entry
    )


cdef inline int successors(
    const Strategy* strategy, Py_ssize_t cell, int player, int* directions
) noexcept nogil:
    """List the ways from `cell` along shortest paths to the player's goal, and count them."""
    cdef int direction, count = 0, wanted = strategy.cell_info[cell].layer + (-1 if player else 1)
    if strategy.cell_info[cell].layer and wanted:
        for direction in range(4):
            if strategy.cell_info[cell + strategy.steps[direction]].layer == wanted:
                directions[count] = direction
                count += 1
    return count


cdef inline bint keeps_the_win(
    const Strategy* strategy, Py_ssize_t cell, int player, Py_ssize_t other
) noexcept nogil:
    cdef int[4] replies
    cdef int index
    if player:
        return catches(strategy, other, cell)
    for index in range(successors(strategy, other, 1, replies)):
        if catches(strategy, cell, other + strategy.steps[replies[index]]):
            return False
    return True


cdef inline int make_move(const Strategy* strategy, Py_ssize_t* pieces, int player) noexcept nogil:
    """Move A (0) or B (1). Returns the way, or 4 + 4 * first + second for a jump.

    Returns NOWHERE for a player who is off the shortest paths.
    """
    cdef int[4] directions, beyond
    cdef Py_ssize_t own = pieces[player], other = pieces[1 - player]
    cdef int index, count = successors(strategy, own, player, directions)
    if count == 0:
        return NOT_FOUND
    for index in range(count):
        # No way leads on from the goal, where the game ends in mid-jump.
        if own + strategy.steps[directions[index]] != other:
            continue
        if successors(strategy, other, player, beyond):
            pieces[player] = other + strategy.steps[beyond[0]]
            return 4 + 4 * directions[index] + beyond[0]
    cdef int direction = directions[0]
    for index in range(count):
        if keeps_the_win(strategy, own + strategy.steps[directions[index]], player, other):
            direction = directions[index]
            break
    pieces[player] += strategy.steps[direction]
    return direction
