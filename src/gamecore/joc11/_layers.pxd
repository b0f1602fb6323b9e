# Layers of cells in clockwise order, and the growth of one layer from another.
#
# The grid has a byte a cell and a wall all round. On open ground a layer is a few diagonals, so
# it is stored as runs. The cells of a run were all entered with one heading, and each lies ahead
# and to the right of the one before. So a cell's left is what lies ahead of the one before, its
# right is what lies behind the one after, and inside a run only the cells ahead need a look.

from libc.stdint cimport uint8_t

from gamecore.joc11._buffer cimport Buffer, reserve


cdef enum:
    WALL = 0x23  # "#"
    OPEN = 0x2E  # "."
    # A flood's mark is its side plus the distance from its start modulo 4.
    FROM_A = 0x40
    FROM_B = 0x80
    ON_PATH = 0x10  # added to that mark on the way back
    MIDDLE = 0x08


cdef enum:
    NOT_FOUND = -1


cdef struct Grid:
    uint8_t* cells
    Py_ssize_t steps[5]  # north, east, south, west, and north again as the right of west


cdef struct Run:
    int cell
    short heading
    short length  # no diagonal is longer than a side


cdef struct Layer:
    Buffer runs
    Py_ssize_t run_count
    Py_ssize_t width  # in cells


cdef struct Interval:
    # Places in a layer, both ends included.
    int first
    int last


cdef struct LayerBuilder:
    # A layer in the making. It is a local, which the compiler can keep in registers.
    uint8_t* cells
    uint8_t wanted
    uint8_t mark
    Run* end
    Py_ssize_t width
    Py_ssize_t next_cell  # the cell that would continue the last run


cdef inline Py_ssize_t diagonal(const Grid* grid, int heading) noexcept nogil:
    return grid.steps[heading] + grid.steps[heading + 1]


cdef inline void swap(Layer* one, Layer* other) noexcept nogil:
    one[0], other[0] = other[0], one[0]


cdef inline int begin(LayerBuilder* builder, Layer* layer, Py_ssize_t max_runs) except -1 nogil:
    reserve(&layer.runs, max_runs * sizeof(Run))
    builder.end, builder.width, builder.next_cell = <Run*>layer.runs.items, 0, NOT_FOUND
    return 0


cdef inline void _add_run(
    LayerBuilder* builder, Py_ssize_t cell, int heading, Py_ssize_t length, Py_ssize_t step
) noexcept nogil:
    builder.end.cell = <int>cell
    builder.end.heading = <short>heading
    builder.end.length = <short>length
    builder.end += 1
    builder.width += length
    builder.next_cell = cell + length * step


cdef inline void append(
    LayerBuilder* builder, Py_ssize_t cell, int heading, Py_ssize_t length, Py_ssize_t step
) noexcept nogil:
    """Add a run whose cells are `step` apart, as part of the last one if it continues it."""
    if cell == builder.next_cell and (builder.end - 1).heading == heading:
        (builder.end - 1).length += <short>length
        builder.width += length
        builder.next_cell += length * step
    else:
        _add_run(builder, cell, heading, length, step)


cdef inline void finish(const LayerBuilder* builder, Layer* layer) noexcept nogil:
    layer.run_count = builder.end - <Run*>layer.runs.items
    layer.width = builder.width


cdef inline void _visit_cell(
    LayerBuilder* builder, Py_ssize_t cell, int heading, Py_ssize_t step
) noexcept nogil:
    builder.cells[cell] = builder.mark
    _add_run(builder, cell, heading & 3, 1, step)


cdef inline Py_ssize_t _visit_run(
    LayerBuilder* builder, Py_ssize_t cell, int heading, Py_ssize_t maximum, Py_ssize_t step
) noexcept nogil:
    """Mark and add a wanted cell and the wanted ones after it, up to `maximum`, and count them."""
    cdef uint8_t* following = builder.cells + cell
    cdef Py_ssize_t count = 0
    while True:
        following[0] = builder.mark
        count += 1
        if count == maximum or following[step] != builder.wanted:
            break
        following += step
    append(builder, cell, heading, count, step)
    return count


cdef inline int expand(
    const Grid* grid, const Layer* old, Layer* new, uint8_t mark
) except -1 nogil:
    """Mark the open cells beside `old` and make them `new`. Returns the bits of all that it saw."""
    cdef uint8_t* cells = grid.cells
    cdef LayerBuilder builder
    builder.cells, builder.wanted, builder.mark = cells, OPEN, mark
    begin(&builder, new, old.width + 2 * old.run_count)
    cdef const Run* run = <Run*>old.runs.items
    cdef const Run* stop = run + old.run_count
    cdef Py_ssize_t cell, ahead, right, rest, passed
    cdef int heading, seen = 0
    while run != stop:
        cell, heading, rest = run.cell, run.heading, run.length
        ahead, right = grid.steps[heading], grid.steps[heading + 1]
        run += 1
        seen |= cells[cell - right]
        if cells[cell - right] == OPEN:
            _visit_cell(&builder, cell - right, heading + 3, ahead - right)
        if rest == 1:
            # In mazes and corridors nearly every run is one cell.
            seen |= cells[cell + ahead]
            if cells[cell + ahead] == OPEN:
                _visit_run(&builder, cell + ahead, heading, 1, ahead + right)
            cell += right
        else:
            cell += ahead
            while rest:
                seen |= cells[cell]
                passed = 1
                if cells[cell] == OPEN:
                    passed = _visit_run(&builder, cell, heading, rest, ahead + right)
                cell += passed * (ahead + right)
                rest -= passed
            cell -= 2 * ahead
        seen |= cells[cell]
        if cells[cell] == OPEN:
            _visit_cell(&builder, cell, heading + 1, right - ahead)
    finish(&builder, new)
    return seen


cdef inline int _known_slot(
    const LayerBuilder* builder, Py_ssize_t cell, Py_ssize_t newest
) noexcept nogil:
    """The place of a cell that is already in the growing layer, or NOWHERE."""
    if builder.cells[cell] != builder.mark:
        return NOT_FOUND
    # Edges do not cross, so a cell met again is the newest or, once round the ring, the first.
    return <int>builder.width - (cell == newest)


cdef inline int trace_back(
    const Grid* grid, const Layer* old, Layer* new, Buffer* links, uint8_t side, int distance
) except -1 nogil:
    """Make `new` the cells beside `old` that the flood of `side` found at `distance`.

    `links` gets, for each old cell, the span of new cells that it touches. The place `new.width`
    stands for place 0, reached round the ring.
    """
    cdef uint8_t* cells = grid.cells
    cdef uint8_t wanted = side | distance & 3
    cdef LayerBuilder builder
    builder.cells, builder.wanted, builder.mark = cells, wanted, wanted | ON_PATH
    begin(&builder, new, old.width + 2 * old.run_count)
    reserve(links, old.width * sizeof(Interval))
    cdef Interval* link = <Interval*>links.items
    cdef const Run* run = <Run*>old.runs.items
    cdef const Run* stop = run + old.run_count
    cdef Py_ssize_t cell, ahead, right, rest, passed, newest = NOT_FOUND
    cdef int heading, left_slot, slot, offset
    while run != stop:
        cell, heading, rest = run.cell, run.heading, run.length
        ahead, right = grid.steps[heading], grid.steps[heading + 1]
        run += 1
        if cells[cell - right] == wanted:
            newest = cell - right
            _visit_cell(&builder, newest, heading + 3, ahead - right)
        left_slot = _known_slot(&builder, cell - right, newest)
        cell += ahead
        while rest:
            if cells[cell] == wanted:
                slot = <int>builder.width
                passed = _visit_run(&builder, cell, heading, rest, ahead + right)
                newest = cell + (passed - 1) * (ahead + right)
                for offset in range(<int>passed):
                    link[offset].first = slot + offset - 1
                    link[offset].last = slot + offset
            else:
                slot, passed = _known_slot(&builder, cell, newest), 1
                link.last = left_slot if slot == NOT_FOUND else slot
            link.first = slot if left_slot == NOT_FOUND else left_slot
            left_slot = slot + <int>passed - 1
            link += passed
            rest -= passed
            cell += passed * (ahead + right)
        cell -= 2 * ahead
        if cells[cell] == wanted:
            newest = cell
            _visit_cell(&builder, newest, heading + 1, right - ahead)
        slot = _known_slot(&builder, cell, newest)
        if slot != NOT_FOUND:
            (link - 1).last = slot
            if (link - 1).first == NOT_FOUND:
                (link - 1).first = slot
    finish(&builder, new)
    return 0
