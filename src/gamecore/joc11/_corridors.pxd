# While every cell of both layers is in a straight corridor, the layers keep their order and the
# sets stay as they are. Then all can move a stride at a time, with no layer to build.

from libc.stdint cimport uint8_t

from gamecore.joc11._layers cimport ON_PATH, OPEN, WALL, Grid, Layer, Run


cdef enum:
    SKIP = 4  # the period of the marks


cdef struct SkipPattern:
    # What each cell of a stride must hold, and what it is marked with.
    uint8_t wanted[SKIP]
    uint8_t marks[SKIP]


cdef inline SkipPattern search_pattern(uint8_t side, int depth) noexcept nogil:
    cdef SkipPattern pattern
    cdef int step
    for step in range(SKIP):
        pattern.wanted[step] = OPEN
        pattern.marks[step] = side | (depth + 1 + step) & 3
    return pattern


cdef inline SkipPattern trace_pattern(uint8_t side, int depth) noexcept nogil:
    cdef SkipPattern pattern
    cdef int step
    for step in range(SKIP):
        pattern.wanted[step] = side | (depth - 1 - step) & 3
        pattern.marks[step] = pattern.wanted[step] | ON_PATH
    return pattern


cdef inline int layers_until_retry(int steps) noexcept nogil:
    """The layers to leave before the next try: enough to turn a corner, or more after a miss."""
    return SKIP + 1 if steps else 4 * SKIP


cdef inline Py_ssize_t _skip_runs(
    const Grid* grid, Layer* layer, SkipPattern pattern
) noexcept nogil:
    """Move runs forward until one is not in a corridor, and count them."""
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
    """Move both layers by as many whole strides as all their cells can go. Returns the steps.

    Two that meet head on cannot cross, as the later finds the marks of the earlier.
    """
    cdef int steps = 0
    cdef Py_ssize_t moved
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
