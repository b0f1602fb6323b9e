# The moves of both players, from the notes that the search has kept.

from gamecore.joc11._arcs cimport Pool, contains
from gamecore.joc11._layers cimport NOWHERE, Span


cdef struct Note:
    int layer  # the cell's distance from A plus one, or 0 off the shortest paths
    int entry  # on B's side, its place in its layer; on A's, where its set is kept


cdef struct Strategy:
    Note* notes  # one for each cell
    Pool sets
    int distance
    Py_ssize_t steps[4]


cdef inline bint catches(const Strategy* plan, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """Whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
    cdef Note of_a = plan.notes[a], of_b = plan.notes[b]
    if plan.distance % 2 or not 0 < of_a.layer < of_b.layer:
        return a == b
    if of_a.layer + of_b.layer - 2 != plan.distance:
        return False
    return contains(<Span*>plan.sets.spans.items + of_a.entry, &plan.sets, of_b.entry)


cdef inline int onward(const Strategy* plan, Py_ssize_t cell, int player, int* ways) noexcept nogil:
    """List the ways from `cell` along shortest paths to the player's goal, and count them."""
    cdef int way, count = 0, wanted = plan.notes[cell].layer + (-1 if player else 1)
    if plan.notes[cell].layer and wanted:
        for way in range(4):
            if plan.notes[cell + plan.steps[way]].layer == wanted:
                ways[count] = way
                count += 1
    return count


cdef inline bint keeps_the_win(
    const Strategy* plan, Py_ssize_t cell, int player, Py_ssize_t other
) noexcept nogil:
    cdef int[4] replies
    cdef int index
    if player:
        return catches(plan, other, cell)
    for index in range(onward(plan, other, 1, replies)):
        if catches(plan, cell, other + plan.steps[replies[index]]):
            return False
    return True


cdef inline int make_move(const Strategy* plan, Py_ssize_t* pieces, int player) noexcept nogil:
    """Move A (0) or B (1). Returns the way, or 4 + 4 * first + second for a jump.

    Returns NOWHERE for a player who is off the shortest paths.
    """
    cdef int[4] ways, beyond
    cdef Py_ssize_t own = pieces[player], other = pieces[1 - player]
    cdef int index, count = onward(plan, own, player, ways)
    if count == 0:
        return NOWHERE
    for index in range(count):
        # No way leads on from the goal, where the game ends in mid-jump.
        if own + plan.steps[ways[index]] == other and onward(plan, other, player, beyond):
            pieces[player] = other + plan.steps[beyond[0]]
            return 4 + 4 * ways[index] + beyond[0]
    cdef int way = ways[0]
    for index in range(count):
        if keeps_the_win(plan, own + plan.steps[ways[index]], player, other):
            way = ways[index]
            break
    pieces[player] += plan.steps[way]
    return way
