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
    NEAR_A = 0x40
    NEAR_B = 0x80
    ON_PATH = 0x10  # added to that mark on the way back
    MIDDLE = 0x08


cdef enum:
    NOWHERE = -1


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


cdef struct Span:
    # Places in a layer, both ends included.
    int first
    int last


cdef struct Growth:
    # A layer in the making. It is a local, which the compiler can keep in registers.
    uint8_t* cells
    uint8_t wanted
    uint8_t mark
    Run* end
    Py_ssize_t width
    Py_ssize_t joint  # the cell that would continue the last run


cdef inline Py_ssize_t diagonal(const Grid* grid, int heading) noexcept nogil:
    return grid.steps[heading] + grid.steps[heading + 1]


cdef inline void swap(Layer* one, Layer* other) noexcept nogil:
    one[0], other[0] = other[0], one[0]


cdef inline int begin(Growth* growth, Layer* layer, Py_ssize_t most_runs) except -1 nogil:
    reserve(&layer.runs, most_runs * sizeof(Run))
    growth.end, growth.width, growth.joint = <Run*>layer.runs.items, 0, NOWHERE
    return 0


cdef inline void _add_run(
    Growth* growth, Py_ssize_t cell, int heading, Py_ssize_t length, Py_ssize_t step
) noexcept nogil:
    growth.end.cell = <int>cell
    growth.end.heading = <short>heading
    growth.end.length = <short>length
    growth.end += 1
    growth.width += length
    growth.joint = cell + length * step


cdef inline void append(
    Growth* growth, Py_ssize_t cell, int heading, Py_ssize_t length, Py_ssize_t step
) noexcept nogil:
    """Add a run whose cells are `step` apart, as part of the last one if it continues it."""
    if cell == growth.joint and (growth.end - 1).heading == heading:
        (growth.end - 1).length += <short>length
        growth.width += length
        growth.joint += length * step
    else:
        _add_run(growth, cell, heading, length, step)


cdef inline void finish(const Growth* growth, Layer* layer) noexcept nogil:
    layer.run_count = growth.end - <Run*>layer.runs.items
    layer.width = growth.width


cdef inline void _take_one(
    Growth* growth, Py_ssize_t cell, int heading, Py_ssize_t step
) noexcept nogil:
    growth.cells[cell] = growth.mark
    _add_run(growth, cell, heading & 3, 1, step)


cdef inline Py_ssize_t _take(
    Growth* growth, Py_ssize_t cell, int heading, Py_ssize_t most, Py_ssize_t step
) noexcept nogil:
    """Mark and add a wanted cell and the wanted ones after it, up to `most`, and count them."""
    cdef uint8_t* following = growth.cells + cell
    cdef Py_ssize_t count = 0
    while True:
        following[0] = growth.mark
        count += 1
        if count == most or following[step] != growth.wanted:
            break
        following += step
    append(growth, cell, heading, count, step)
    return count


cdef inline int flood(const Grid* grid, const Layer* old, Layer* new, uint8_t mark) except -1 nogil:
    """Mark the open cells beside `old` and make them `new`. Returns the bits of all that it saw."""
    cdef uint8_t* cells = grid.cells
    cdef Growth growth
    growth.cells, growth.wanted, growth.mark = cells, OPEN, mark
    begin(&growth, new, old.width + 2 * old.run_count)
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
            _take_one(&growth, cell - right, heading + 3, ahead - right)
        if rest == 1:
            # In mazes and corridors nearly every run is one cell.
            seen |= cells[cell + ahead]
            if cells[cell + ahead] == OPEN:
                _take(&growth, cell + ahead, heading, 1, ahead + right)
            cell += right
        else:
            cell += ahead
            while rest:
                seen |= cells[cell]
                passed = 1
                if cells[cell] == OPEN:
                    passed = _take(&growth, cell, heading, rest, ahead + right)
                cell += passed * (ahead + right)
                rest -= passed
            cell -= 2 * ahead
        seen |= cells[cell]
        if cells[cell] == OPEN:
            _take_one(&growth, cell, heading + 1, right - ahead)
    finish(&growth, new)
    return seen


cdef inline int _known_place(
    const Growth* growth, Py_ssize_t cell, Py_ssize_t newest
) noexcept nogil:
    """The place of a cell that is already in the growing layer, or NOWHERE."""
    if growth.cells[cell] != growth.mark:
        return NOWHERE
    # Edges do not cross, so a cell met again is the newest or, once round the ring, the first.
    return <int>growth.width - (cell == newest)


cdef inline int trace_back(
    const Grid* grid, const Layer* old, Layer* new, Buffer* links, uint8_t side, int distance
) except -1 nogil:
    """Make `new` the cells beside `old` that the flood of `side` found at `distance`.

    `links` gets, for each old cell, the span of new cells that it touches. The place `new.width`
    stands for place 0, reached round the ring.
    """
    cdef uint8_t* cells = grid.cells
    cdef uint8_t wanted = side | distance & 3
    cdef Growth growth
    growth.cells, growth.wanted, growth.mark = cells, wanted, wanted | ON_PATH
    begin(&growth, new, old.width + 2 * old.run_count)
    reserve(links, old.width * sizeof(Span))
    cdef Span* link = <Span*>links.items
    cdef const Run* run = <Run*>old.runs.items
    cdef const Run* stop = run + old.run_count
    cdef Py_ssize_t cell, ahead, right, rest, passed, newest = NOWHERE
    cdef int heading, left_place, place, offset
    while run != stop:
        cell, heading, rest = run.cell, run.heading, run.length
        ahead, right = grid.steps[heading], grid.steps[heading + 1]
        run += 1
        if cells[cell - right] == wanted:
            newest = cell - right
            _take_one(&growth, newest, heading + 3, ahead - right)
        left_place = _known_place(&growth, cell - right, newest)
        cell += ahead
        while rest:
            if cells[cell] == wanted:
                place = <int>growth.width
                passed = _take(&growth, cell, heading, rest, ahead + right)
                newest = cell + (passed - 1) * (ahead + right)
                for offset in range(<int>passed):
                    link[offset].first = place + offset - 1
                    link[offset].last = place + offset
            else:
                place, passed = _known_place(&growth, cell, newest), 1
                link.last = left_place if place == NOWHERE else place
            link.first = place if left_place == NOWHERE else left_place
            left_place = place + <int>passed - 1
            link += passed
            rest -= passed
            cell += passed * (ahead + right)
        cell -= 2 * ahead
        if cells[cell] == wanted:
            newest = cell
            _take_one(&growth, newest, heading + 1, right - ahead)
        place = _known_place(&growth, cell, newest)
        if place != NOWHERE:
            (link - 1).last = place
            if (link - 1).first == NOWHERE:
                (link - 1).first = place
    finish(&growth, new)
    return 0
