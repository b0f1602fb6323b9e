# BFS layers whose cells are kept in clockwise order, and the two ways to make one from another.
#
# Layout. The grid (see _scan.pyx) has a byte for each cell. The search overwrites each open cell
# that it visits with a mark, which says from which start it came and how far away that is, modulo
# 4. That is enough to walk back, because the distances of two neighbours always differ by exactly
# 1, and d - 1 and d + 1 differ modulo 4.
#
# A cell's heading is the direction of the step that entered it, and "ahead", "left" and "right"
# are meant from that heading. On open ground a BFS layer is a diamond, so a layer is stored as a
# list of diagonal runs. The cells of a run share one heading, and each lies one step ahead and one
# to the right of the one before. In a maze most runs are a single cell. This run has the cells 1,
# 2 and 3 and heads north:
#
#             . c .
#           . b 3 r        The next layer is, in clockwise order, the cell left of the first (l),
#         . a 2 x          the cell ahead of each (a, b, c), and the cell right of the last (r).
#         l 1 x            The cells x are those from which 2 and 3 were entered.
#
# So inside a run only the cell ahead needs a test: the left of 2 is the cell ahead of 1, and the
# right of 2 is the cell behind 3, which belongs to the previous layer.
#
# Invariant. A layer lists its cells in the cyclic order in which a curve round the visited region
# meets them, from left to right for someone who looks along the headings. That is called clockwise,
# as it is round the start of a BFS. A cell's position in the list is its slot. docs/joc11.md proves
# that on the shortest paths the neighbours of consecutive slots are consecutive in the next layer,
# which lets _arcs.pxd store a set of cells as an interval of slots.
#
# Loop. `expand` and `trace_back` both go through the old runs in order, and look left, ahead and
# right, which keeps the order. `expand` takes the open cells: it is a step of BFS. `trace_back`
# takes the cells that are one step nearer to a start, and notes which old cell touches which.

from libc.stdint cimport uint8_t

from gamecore.joc11._buffer cimport Buffer, reserve


cdef enum:
    WALL = 0x23  # "#"
    OPEN = 0x2E  # "."
    # A visited cell holds `FROM_A | distance & 3`, or the same with FROM_B. WALL and OPEN have
    # neither of these two bits, so a test of one bit tells whether a search has been there.
    FROM_A = 0x40
    FROM_B = 0x80
    ON_PATH = 0x10  # This bit is added to the mark of a cell that `trace_back` has taken.
    # This replaces the mark of a cell in the layer where the two searches meet, from which the
    # trace back starts. It equals no mark, so the cell cannot be taken again.
    MIDDLE = 0x08


cdef enum:
    NOT_FOUND = -1


cdef struct Grid:
    uint8_t* cells
    # What a step north, east, south or west adds to a cell's number; a heading is an index here.
    # North comes again at the end, so that `steps[heading + 1]` is always the step to the right.
    Py_ssize_t steps[5]


cdef struct Run:
    int cell  # the number of the run's first cell
    short heading
    short length  # No diagonal is longer than a side of the board, so 15 bits are enough.


cdef struct Layer:
    Buffer runs
    Py_ssize_t run_count
    Py_ssize_t width  # the number of cells


cdef struct Interval:
    # A range of slots in a layer, with both ends included.
    int first
    int last


cdef struct LayerBuilder:
    # A layer under construction. Each user declares one as a local variable, so that the compiler
    # can keep its fields in registers, and `finish` copies the totals into the Layer.
    uint8_t* cells
    uint8_t wanted  # the byte that a cell must hold to join the layer
    uint8_t mark  # the byte that it is then given
    Run* end  # where the next run will be written
    Py_ssize_t width
    Py_ssize_t next_cell  # the cell that would continue the last run


cdef inline Py_ssize_t diagonal(const Grid* grid, int heading) noexcept nogil:
    """Return the step from one cell of a run to the next: one ahead and one to the right."""
    return grid.steps[heading] + grid.steps[heading + 1]


cdef inline void swap(Layer* one, Layer* other) noexcept nogil:
    one[0], other[0] = other[0], one[0]


cdef inline int begin(LayerBuilder* builder, Layer* layer, Py_ssize_t max_runs) except -1 nogil:
    """Start to overwrite `layer`, with room for `max_runs` runs."""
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
    """Add a run whose cells are `step` apart, or lengthen the last run if this one continues it."""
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
    """Mark one cell and add it as a new run. `heading` is taken modulo 4."""
    builder.cells[cell] = builder.mark
    _add_run(builder, cell, heading & 3, 1, step)


cdef inline Py_ssize_t _visit_run(
    LayerBuilder* builder, Py_ssize_t cell, int heading, Py_ssize_t maximum, Py_ssize_t step
) noexcept nogil:
    """Mark and add `cell` and the wanted cells that follow it on its diagonal, `maximum` at most.

    The caller has checked that `cell` is wanted. Returns the number of cells added.
    """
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
    """Do one step of BFS: give `mark` to the open neighbours of `old`, and make them `new`.

    Returns the OR of the bytes of all the neighbours that were tested. If that has the other
    start's bit, FROM_A or FROM_B, the two searches have met.
    """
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
        # The cell left of the first. Adding 3 to a heading is a left turn, modulo 4.
        seen |= cells[cell - right]
        if cells[cell - right] == OPEN:
            _visit_cell(&builder, cell - right, heading + 3, ahead - right)
        if rest == 1:
            # The cell ahead. In a maze nearly every run is one cell, which needs no inner loop.
            seen |= cells[cell + ahead]
            if cells[cell + ahead] == OPEN:
                _visit_run(&builder, cell + ahead, heading, 1, ahead + right)
            cell += right
        else:
            # The cells ahead, which form a parallel diagonal. Each open stretch of it is one run.
            cell += ahead
            while rest:
                seen |= cells[cell]
                passed = 1
                if cells[cell] == OPEN:
                    passed = _visit_run(&builder, cell, heading, rest, ahead + right)
                cell += passed * (ahead + right)
                rest -= passed
            cell -= 2 * ahead
        # Both branches leave `cell` on the right of the run's last cell.
        seen |= cells[cell]
        if cells[cell] == OPEN:
            _visit_cell(&builder, cell, heading + 1, right - ahead)
    finish(&builder, new)
    return seen


cdef inline int _known_slot(
    const LayerBuilder* builder, Py_ssize_t cell, Py_ssize_t newest
) noexcept nogil:
    """Return the slot of `cell` if it is already in the layer being built, or else NOT_FOUND."""
    if builder.cells[cell] != builder.mark:
        return NOT_FOUND
    # Edges do not cross, so a cell that is met again is either the newest, in slot width - 1, or
    # the very first, reached after a full turn round the ring. That one is reported as `width`.
    # The comparison is 1 or 0, and so chooses between the two.
    return <int>builder.width - (cell == newest)


cdef inline int trace_back(
    const Grid* grid, const Layer* old, Layer* new, Buffer* links, uint8_t side, int distance
) except -1 nogil:
    """Make `new` the neighbours of `old` that the BFS of `side` marked with `distance`.

    If `old` lies on shortest paths between the starts, so does `new`, one step nearer to the
    start of `side`. For each slot of `old`, `links` gets the interval of the slots of `new` that
    it touches. There the slot `new.width` stands for slot 0, reached by wrapping round the ring,
    so that `first <= last` holds in every link.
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
        # The cell left of the first. `left_slot` is always the slot of the current old cell's left
        # neighbour, or NOT_FOUND if that neighbour is not in the new layer.
        if cells[cell - right] == wanted:
            newest = cell - right
            _visit_cell(&builder, newest, heading + 3, ahead - right)
        left_slot = _known_slot(&builder, cell - right, newest)
        cell += ahead
        while rest:
            if cells[cell] == wanted:
                # A stretch of new cells. Each old cell behind it touches the one ahead of it and,
                # on its left, the one before that. The first link is corrected below.
                slot = <int>builder.width
                passed = _visit_run(&builder, cell, heading, rest, ahead + right)
                newest = cell + (passed - 1) * (ahead + right)
                for offset in range(<int>passed):
                    link[offset].first = slot + offset - 1
                    link[offset].last = slot + offset
            else:
                # The cell ahead is not new: it is in the layer already, or does not belong there.
                slot, passed = _known_slot(&builder, cell, newest), 1
                link.last = left_slot if slot == NOT_FOUND else slot
            link.first = slot if left_slot == NOT_FOUND else left_slot
            left_slot = slot + <int>passed - 1
            link += passed
            rest -= passed
            cell += passed * (ahead + right)
        # The cell right of the last one extends that last cell's link.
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
