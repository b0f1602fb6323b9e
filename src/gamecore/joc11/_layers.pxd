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


cdef inline Py_ssize_t diagonal(const Grid* grid, int heading) noexcept nogil:
    return grid.steps[heading] + grid.steps[heading + 1]


cdef inline int clear(Layer* layer, Py_ssize_t most_runs) except -1 nogil:
    layer.run_count = layer.width = 0
    return reserve(&layer.runs, most_runs * sizeof(Run))


cdef inline void swap(Layer* one, Layer* other) noexcept nogil:
    one[0], other[0] = other[0], one[0]


cdef inline Run* put(Run* end, Py_ssize_t cell, int heading, Py_ssize_t length) noexcept nogil:
    end.cell = <int>cell
    end.heading = <short>heading
    end.length = <short>length
    return end + 1


cdef inline void append(
    const Grid* grid, Layer* layer, Py_ssize_t cell, int heading, Py_ssize_t length
) noexcept nogil:
    """Add a run, as part of the last one if it continues it."""
    cdef Run* end = <Run*>layer.runs.items + layer.run_count
    layer.width += length
    if (
        layer.run_count
        and (end - 1).cell + (end - 1).length * diagonal(grid, heading) == cell
        and (end - 1).heading == heading
    ):
        (end - 1).length += <short>length
    else:
        put(end, cell, heading, length)
        layer.run_count += 1


cdef inline Py_ssize_t mark_streak(
    uint8_t* cell, Py_ssize_t step, Py_ssize_t most, uint8_t wanted, uint8_t mark
) noexcept nogil:
    """Mark up to `most` cells along a line while they are `wanted`, and count them."""
    cdef Py_ssize_t count = 0
    while count < most and cell[0] == wanted:
        cell[0] = mark
        cell += step
        count += 1
    return count


cdef inline int flood(const Grid* grid, const Layer* old, Layer* new, uint8_t mark) except -1 nogil:
    """Mark the open cells beside `old` and make them `new`. Returns the bits of all that it saw."""
    clear(new, old.width + 2 * old.run_count)
    cdef uint8_t* cells = grid.cells
    cdef const Run* run = <Run*>old.runs.items
    cdef const Run* stop = run + old.run_count
    cdef Run* start = <Run*>new.runs.items
    cdef Run* end = start
    cdef Py_ssize_t cell, ahead, right, rest, streak, width = 0, joint = NOWHERE
    cdef int heading, seen = 0
    while run != stop:
        cell, heading, rest = run.cell, run.heading, run.length
        ahead, right = grid.steps[heading], grid.steps[heading + 1]
        run += 1
        seen |= cells[cell - right]
        if cells[cell - right] == OPEN:
            cells[cell - right] = mark
            end = put(end, cell - right, (heading + 3) & 3, 1)
            width += 1
            joint = NOWHERE
        cell += ahead
        while True:
            seen |= cells[cell]
            streak = 1
            if cells[cell] == OPEN:
                cells[cell] = mark
                if rest > 1:
                    streak += mark_streak(
                        cells + cell + ahead + right, ahead + right, rest - 1, OPEN, mark
                    )
                if cell == joint and (end - 1).heading == heading:
                    (end - 1).length += <short>streak
                else:
                    end = put(end, cell, heading, streak)
                width += streak
                joint = cell + streak * (ahead + right)
            cell += streak * (ahead + right)
            rest -= streak
            if rest == 0:
                break
        cell -= 2 * ahead
        seen |= cells[cell]
        if cells[cell] == OPEN:
            cells[cell] = mark
            end = put(end, cell, (heading + 1) & 3, 1)
            width += 1
            joint = cell + right - ahead
    new.run_count = end - start
    new.width = width
    return seen


cdef struct Trace:
    const Grid* grid
    Layer* layer
    Py_ssize_t newest  # the cell that joined the layer last
    uint8_t wanted
    uint8_t mark


cdef inline int _place(Trace* trace, Py_ssize_t cell, int heading) noexcept nogil:
    """The place of `cell` in the growing layer, which it joins if need be, or NOWHERE."""
    cdef uint8_t found = trace.grid.cells[cell]
    if found == trace.wanted:
        trace.grid.cells[cell] = trace.mark
        append(trace.grid, trace.layer, cell, heading, 1)
        trace.newest = cell
    elif found != trace.mark:
        return NOWHERE
    # Edges do not cross, so a cell met again is the newest or, once round the ring, the first.
    return <int>trace.layer.width - (cell == trace.newest)


cdef inline int trace_back(
    const Grid* grid, const Layer* old, Layer* new, Buffer* links, uint8_t side, int distance
) except -1 nogil:
    """Make `new` the cells beside `old` that the flood of `side` found at `distance`.

    `links` gets, for each old cell, the span of new cells that it touches. The place `new.width`
    stands for place 0, reached round the ring.
    """
    clear(new, old.width + 2 * old.run_count)
    reserve(links, old.width * sizeof(Span))
    cdef uint8_t wanted = side | distance & 3
    cdef Trace trace = Trace(grid, new, NOWHERE, wanted, wanted | ON_PATH)
    cdef Span* link = <Span*>links.items
    cdef Run run
    cdef Py_ssize_t index, cell, ahead, right, rest, streak
    cdef int left_place, place, offset
    for index in range(old.run_count):
        run = (<Run*>old.runs.items)[index]
        ahead, right = grid.steps[run.heading], grid.steps[run.heading + 1]
        left_place = _place(&trace, run.cell - right, (run.heading + 3) & 3)
        cell, rest = run.cell + ahead, run.length
        while rest:
            place = _place(&trace, cell, run.heading)
            link.first = place if left_place == NOWHERE else left_place
            link.last = left_place if place == NOWHERE else place
            streak = 0
            if rest > 1 and cell == trace.newest:
                streak = mark_streak(
                    grid.cells + cell + ahead + right,
                    ahead + right,
                    rest - 1,
                    trace.wanted,
                    trace.mark,
                )
            if streak:
                append(grid, new, cell + ahead + right, run.heading, streak)
                trace.newest += streak * (ahead + right)
                for offset in range(<int>streak):
                    link[offset + 1].first = place + offset
                    link[offset + 1].last = place + offset + 1
            left_place = place + <int>streak
            link += streak + 1
            rest -= streak + 1
            cell += (streak + 1) * (ahead + right)
        place = _place(&trace, cell - 2 * ahead, (run.heading + 1) & 3)
        if place != NOWHERE:
            (link - 1).last = place
            if (link - 1).first == NOWHERE:
                (link - 1).first = place
    return 0
