# While every cell of both layers is in a straight corridor, the layers keep their order and the
# sets stay as they are. Then all can move a stride at a time, with no layer to build.

from libc.stdint cimport uint8_t

from gamecore.joc11._layers cimport ON_PATH, OPEN, WALL, Grid, Layer, Run


cdef enum:
    STRIDE = 4  # the period of the marks


cdef struct Stride:
    # What each cell of a stride must hold, and what it is marked with.
    uint8_t wanted[STRIDE]
    uint8_t marks[STRIDE]


cdef inline Stride flood_stride(uint8_t side, int depth) noexcept nogil:
    cdef Stride stride
    cdef int step
    for step in range(STRIDE):
        stride.wanted[step] = OPEN
        stride.marks[step] = side | (depth + 1 + step) & 3
    return stride


cdef inline Stride trace_stride(uint8_t side, int depth) noexcept nogil:
    cdef Stride stride
    cdef int step
    for step in range(STRIDE):
        stride.wanted[step] = side | (depth - 1 - step) & 3
        stride.marks[step] = stride.wanted[step] | ON_PATH
    return stride


cdef inline int pause_after(int steps) noexcept nogil:
    """The layers to leave before the next try: enough to turn a corner, or more after a miss."""
    return STRIDE + 1 if steps else 4 * STRIDE


cdef inline Py_ssize_t _advance(const Grid* grid, Layer* layer, Stride stride) noexcept nogil:
    """Move runs forward until one is not in a corridor, and count them."""
    cdef Run* runs = <Run*>layer.runs.items
    cdef uint8_t* cell
    cdef Py_ssize_t index, ahead, right
    cdef int step
    for index in range(layer.run_count):
        cell = grid.cells + runs[index].cell
        ahead, right = grid.steps[runs[index].heading], grid.steps[runs[index].heading + 1]
        for step in range(STRIDE):
            if (cell + right)[0] != WALL or (cell - right)[0] != WALL:
                return index
            cell += ahead
            if cell[0] != stride.wanted[step]:
                return index
        for step in range(STRIDE):
            (cell - (STRIDE - 1 - step) * ahead)[0] = stride.marks[step]
        runs[index].cell += <int>(STRIDE * ahead)
    return layer.run_count


cdef inline void _retreat(
    const Grid* grid, Layer* layer, Stride stride, Py_ssize_t count
) noexcept nogil:
    cdef Run* runs = <Run*>layer.runs.items
    cdef Py_ssize_t index
    cdef int step
    for index in range(count):
        for step in reversed(range(STRIDE)):
            grid.cells[runs[index].cell] = stride.wanted[step]
            runs[index].cell -= <int>grid.steps[runs[index].heading]


cdef inline int stride_on(
    const Grid* grid, Layer* one, Stride one_stride, Layer* other, Stride other_stride
) noexcept nogil:
    """Move both layers by as many whole strides as all their cells can go. Returns the steps.

    Two that meet head on cannot cross, as the later finds the marks of the earlier.
    """
    cdef int steps = 0
    cdef Py_ssize_t moved
    if one.width != one.run_count or other.width != other.run_count:
        return 0
    while True:
        moved = _advance(grid, one, one_stride)
        if moved < one.run_count:
            break
        moved = _advance(grid, other, other_stride)
        if moved < other.run_count:
            _retreat(grid, other, other_stride, moved)
            moved = one.run_count
            break
        steps += STRIDE
    _retreat(grid, one, one_stride, moved)
    return steps
