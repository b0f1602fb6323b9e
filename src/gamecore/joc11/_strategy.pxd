# Chooses the moves of both players from what the search has recorded.
#
# Layout. Each cell of the grid has a CellInfo. For a cell on a shortest path it gives the layer.
# If the distance is even, it also gives the cell's set W (see _arcs.pxd) on A's side of the middle,
# and its slot on B's side, so "is b in W(a)?" is a lookup of b's slot in a's intervals.
#
# Invariant. Every move goes one layer on along a shortest path, or two in a jump. When B can win,
# it stands inside W of A's cell after each of its moves, and the recurrence of W promises that it
# can do so again after any move of A. When A can win, it moves so that B has no such reply.
#
# Loop. `make_move` jumps if it can. Otherwise it tries the steps along shortest paths in the order
# north, east, south, west, and takes the first that keeps the win, or the first of all if none
# does.

from gamecore.joc11._arcs cimport IntervalPool, contains
from gamecore.joc11._layers cimport NOT_FOUND, Interval


cdef struct CellInfo:
    int layer  # the cell's distance from A's start plus one, or 0 off the shortest paths
    int entry  # on B's side, the cell's slot; on A's side, the offset of its set in `sets`


cdef struct Strategy:
    CellInfo* cell_info  # one for each cell
    IntervalPool sets  # the Interval of each set, and the lists to which some of them point
    int distance
    Py_ssize_t steps[4]  # north, east, south and west


cdef inline bint catches(const Strategy* strategy, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """Return whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
    cdef CellInfo of_a = strategy.cell_info[a], of_b = strategy.cell_info[b]
    # Sets exist only at an even distance, before the players pass. Otherwise B catches A only by
    # standing on A's cell already.
    if strategy.distance % 2 or not 0 < of_a.layer < of_b.layer:
        return a == b
    # W(a) lies in the layer that is as far from B's start as `a` is from A's.
    if of_a.layer + of_b.layer - 2 != strategy.distance:
        return False
    return contains(
        <Interval*>strategy.sets.intervals.items + of_a.entry, &strategy.sets, of_b.entry
    )


cdef inline int successors(
    const Strategy* strategy, Py_ssize_t cell, int player, int* directions
) noexcept nogil:
    """Write into `directions` the steps from `cell` that follow a shortest path, and count them.

    `player` is 0 for A, who goes up the layers, and 1 for B, who goes down. There is no such step
    from the player's goal, or from a cell off the shortest paths.
    """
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
    """Return whether `player` wins by moving to `cell` while the opponent stands on `other`.

    B must land inside W of A's cell, and A must leave B no step that does so.
    """
    cdef int[4] replies
    cdef int index
    if player:
        return catches(strategy, other, cell)
    for index in range(successors(strategy, other, 1, replies)):
        if catches(strategy, cell, other + strategy.steps[replies[index]]):
            return False
    return True


cdef inline int make_move(const Strategy* strategy, Py_ssize_t* pieces, int player) noexcept nogil:
    """Move the piece of `player`, 0 for A and 1 for B, in `pieces`, and return the move's code.

    The code of a step is its direction, from 0 to 3, and that of a jump is
    4 + 4 * first direction + second direction. A player who is off the shortest paths gets
    NOT_FOUND, and does not move.
    """
    cdef int[4] directions, beyond
    cdef Py_ssize_t own = pieces[player], other = pieces[1 - player]
    cdef int index, count = successors(strategy, own, player, directions)
    if count == 0:
        return NOT_FOUND
    for index in range(count):
        if own + strategy.steps[directions[index]] != other:
            continue
        # If the other piece stands on the goal, the game ends there, after a plain step.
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
