# A shortcut for long straight corridors, where building a layer for every step would cost far
# more than visiting its few cells.
#
# Layout. A skip moves every run of a layer four cells ahead, in place. The marks in the grid repeat
# with period 4, so one SkipPattern of four bytes to expect and four to write serves for any number
# of skips in a row. The same code serves the BFS and the trace back; only the pattern differs.
#
# Invariant. A cell with a wall on each side has one neighbour in the next layer. If that holds for
# all cells, each keeps its slot, so the order of the layer and the sets of _arcs.pxd stay valid as
# they are. The two layers must also stay in step. So a skip is all or nothing: unless every cell of
# both layers can go four steps, the grid and the layers are put back as they were.
#
# Loop. Move the runs of one layer, then those of the other, and repeat. At the first run that
# cannot move, undo the part of the skip that has been made, and stop.

from libc.stdint cimport uint8_t

from gamecore.joc11._layers cimport ON_PATH, OPEN, WALL, Grid, Layer, Run


cdef enum:
    SKIP = 4  # the cells in one skip, which is the period of the marks


cdef struct SkipPattern:
    # For each cell of a skip, the byte that it must hold and the byte that it is then given.
    uint8_t wanted[SKIP]
    uint8_t marks[SKIP]


cdef inline SkipPattern search_pattern(uint8_t side, int depth) noexcept nogil:
    """Return the pattern for a BFS layer at `depth`: open cells get the next four distances."""
    cdef SkipPattern pattern
    cdef int step
    for step in range(SKIP):
        pattern.wanted[step] = OPEN
        pattern.marks[step] = side | (depth + 1 + step) & 3
    return pattern


cdef inline SkipPattern trace_pattern(uint8_t side, int depth) noexcept nogil:
    """Return the pattern for tracing back from `depth`: the distances fall, and gain ON_PATH."""
    cdef SkipPattern pattern
    cdef int step
    for step in range(SKIP):
        pattern.wanted[step] = side | (depth - 1 - step) & 3
        pattern.marks[step] = pattern.wanted[step] | ON_PATH
    return pattern


cdef inline int layers_until_retry(int steps) noexcept nogil:
    """Return how many layers to build in the usual way before trying to skip again.

    After a skip of `steps` > 0 the corridor ends within four cells, and five layers get round the
    corner. After a failure the wait is longer, so that boards without corridors lose little time.
    """
    return SKIP + 1 if steps else 4 * SKIP


cdef inline Py_ssize_t _skip_runs(
    const Grid* grid, Layer* layer, SkipPattern pattern
) noexcept nogil:
    """Move each run four cells ahead, up to the first that cannot go. Return how many moved."""
    cdef Run* runs = <Run*>layer.runs.items
    cdef uint8_t* cell
    cdef Py_ssize_t index, ahead, right
    cdef int step
    for index in range(layer.run_count):
        cell = grid.cells + runs[index].cell
        ahead, right = grid.steps[runs[index].heading], grid.steps[runs[index].heading + 1]
        for step in range(SKIP):
            if (cell + right)[0] != WALL or (cell - right)[0] != WALL:
                return index
            cell += ahead
            if cell[0] != pattern.wanted[step]:
                return index
        for step in range(SKIP):
            (cell - (SKIP - 1 - step) * ahead)[0] = pattern.marks[step]
        runs[index].cell += <int>(SKIP * ahead)
    return layer.run_count


cdef inline void _undo_skip(
    const Grid* grid, Layer* layer, SkipPattern pattern, Py_ssize_t count
) noexcept nogil:
    """Move the first `count` runs four cells back, and restore the bytes that they overwrote."""
    cdef Run* runs = <Run*>layer.runs.items
    cdef Py_ssize_t index
    cdef int step
    for index in range(count):
        for step in reversed(range(SKIP)):
            grid.cells[runs[index].cell] = pattern.wanted[step]
            runs[index].cell -= <int>grid.steps[runs[index].heading]


cdef inline int skip_corridors(
    const Grid* grid, Layer* one, SkipPattern one_pattern, Layer* other, SkipPattern other_pattern
) noexcept nogil:
    """Move both layers by as many whole skips as all their cells can make, and return the steps.

    Two cells that approach each other in one corridor cannot pass: the one that moves second
    finds the other's marks instead of the bytes that it expects, and the skip is undone.
    """
    cdef int steps = 0
    cdef Py_ssize_t moved
    # Cells in corridors are runs of length 1, so a longer run rules a skip out at once.
    if one.width != one.run_count or other.width != other.run_count:
        return 0
    while True:
        moved = _skip_runs(grid, one, one_pattern)
        if moved < one.run_count:
            break
        moved = _skip_runs(grid, other, other_pattern)
        if moved < other.run_count:
            _undo_skip(grid, other, other_pattern, moved)
            moved = one.run_count
            break
        steps += SKIP
    _undo_skip(grid, one, one_pattern, moved)
    return steps
