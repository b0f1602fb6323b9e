"""Decides who wins a Joc11 board. docs/joc11.md proves the method.

A moves first and so wins a plain race. B wins only if the distance between the starts is even and
B can make sure of stepping onto A in the middle of the way, which earns a jump. So the kernel
needs the distance and, if that is even, the sets W of _arcs.pxd: for each cell on A's half of the
shortest paths, the cells from which B catches A. A wins if any of these sets is empty.

Layout. The caller's grid, with a byte for each cell, also serves as the table of visited cells
(see _layers.pxd). Beside it there are only two current layers, `a_layer` and `b_layer`, and a set
for each slot of `a_layer`. Each of these has a spare, into which its next value is built before
the two are swapped. Only `keep_strategy` adds a record for every cell (see _strategy.pxd).

Invariant. `a_layer` is `a_depth` steps from A's start, and `b_layer` is `b_depth` steps from B's.
The two always move together. While tracing, they hold only cells of shortest paths, and at an
even distance the depths are equal and `sets[i]` is W of slot i of `a_layer`.

Loop. There are two stages.

1. SEARCHING is a bidirectional BFS, which marks cells until the two searches touch. That gives
   the distance, and the middle layer of the shortest paths.
2. TRACING starts with both layers on the middle one, and follows the marks outwards to the two
   starts, one step on each side at a time. Each step derives the new sets from the old ones.

`advance` does a few milliseconds of this at a time, so that Python can notice Ctrl-C.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gamecore.joc11._arcs cimport (
    IntervalPool, Propagation, close_list, interval_count, intervals_of, open_list, propagate_sets
)
from gamecore.joc11._buffer cimport Buffer, reserve
from gamecore.joc11._corridors cimport (
    layers_until_retry, search_pattern, skip_corridors, trace_pattern
)
from gamecore.joc11._layers cimport (
    FROM_A, FROM_B, MIDDLE, NOT_FOUND, Grid, Interval, Layer, LayerBuilder, Run, append, begin,
    diagonal, expand, finish, swap, trace_back
)
from gamecore.joc11._strategy cimport CellInfo, Strategy, catches, make_move


cdef enum:
    CHUNK_CELLS = 1 << 21  # about how many cells each stage visits in one call of `advance`


cdef enum Stage:
    SEARCHING
    TRACING
    FINISHED


cdef inline int heading_to_b(const Grid* grid, Py_ssize_t cell, int first_choice) noexcept nogil:
    """Return a direction in which `cell` has a neighbour that B's search has marked, or NOT_FOUND.

    The directions are tried clockwise from `first_choice`; `& 3` takes them modulo 4.
    """
    cdef int turns
    for turns in range(first_choice, first_choice + 4):
        if grid.cells[cell + grid.steps[turns & 3]] & FROM_B:
            return turns & 3
    return NOT_FOUND


@cython.final
cdef class ShortestPaths:
    """The shortest paths between the starts `a` and `b`, found by calling `advance` until the end.

    `cells` is a grid from `copy_rows`, whose open cells are overwritten with marks. The search
    stops as soon as the winner is known, unless `keep_strategy` is set. Then it traces all the
    paths and records them, which `layer`, `catches` and `play` need.
    """

    cdef readonly int distance  # 0 if no path joins the starts
    cdef readonly int middle_width  # the number of cells in the middle layer
    cdef readonly int escape_cell  # a cell whose set W is empty, so that A wins; or -1
    cdef bytearray cells  # keeps alive the memory to which `grid` points
    cdef Grid grid
    cdef Stage stage
    cdef Layer a_layer, b_layer, spare_layer
    cdef int a_depth, b_depth
    cdef Buffer a_links, b_links, sets, spare_sets
    cdef IntervalPool pool, spare_pool
    cdef Strategy strategy

    def __cinit__(self, bytearray cells not None, int stride, int a, int b, bint keep_strategy):
        self.cells = cells
        self.grid.cells = cells
        self.grid.steps[:] = [-stride, 1, stride, -1, -stride]
        self.strategy.steps[:] = [-stride, 1, stride, -1]
        self.escape_cell = NOT_FOUND
        if keep_strategy:
            self.strategy.cell_info = <CellInfo*>calloc(len(cells), sizeof(CellInfo))
            if self.strategy.cell_info == NULL:
                raise MemoryError
        self._start_layer(&self.a_layer, a, FROM_A)
        self._start_layer(&self.b_layer, b, FROM_B)
        # Every step changes the parity of row + column, so the coordinates give the parity of the
        # distance. The searches meet when B's layer sees a mark of A's, at a distance of
        # a_depth + b_depth + 1. If that is to be even, A's search must stay one step ahead.
        if (a // stride + a % stride + b // stride + b % stride) % 2 == 0:
            self.a_depth = 1
            expand(&self.grid, &self.a_layer, &self.spare_layer, FROM_A | 1)
            swap(&self.a_layer, &self.spare_layer)

    def __dealloc__(self):
        free(self.a_layer.runs.items)
        free(self.b_layer.runs.items)
        free(self.spare_layer.runs.items)
        free(self.a_links.items)
        free(self.b_links.items)
        free(self.sets.items)
        free(self.spare_sets.items)
        free(self.pool.intervals.items)
        free(self.spare_pool.intervals.items)
        free(self.strategy.sets.intervals.items)
        free(self.strategy.cell_info)

    def advance(self):
        """Do the next chunk of the work, and return whether any is left."""
        with nogil:
            if self.stage == SEARCHING:
                self._search_chunk()
            if self.stage == TRACING:
                self._trace_chunk()
        return self.stage != FINISHED

    def layer(self, Py_ssize_t cell):
        """Return the distance from A's start of a cell on a shortest path, or -1 for any other."""
        return self._info_of(cell).layer - 1

    def catches(self, Py_ssize_t a, Py_ssize_t b):
        """Return whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
        self._info_of(a)
        self._info_of(b)
        return catches(&self.strategy, a, b)

    def play(self, Py_ssize_t a, Py_ssize_t b, int player, int maximum):
        """Play up to `maximum` plies of the strategy from the cells `a` and `b`, `player` first.

        The game stops sooner if a player has reached the goal, or if the one to move is off the
        shortest paths. Returns the moves' codes (see `make_move`) and the final cells of A and B.
        """
        self._info_of(a)
        self._info_of(b)
        cdef Py_ssize_t[2] pieces = [a, b]
        cdef bytearray codes = bytearray(maximum)
        cdef uint8_t* written = codes
        cdef int code, count = 0
        cdef const CellInfo* cell_info = self.strategy.cell_info
        with nogil:
            # Layers are stored plus one, so A's goal has `distance + 1`, and B's has 1.
            while count < maximum and cell_info[pieces[0]].layer <= self.distance:
                if cell_info[pieces[1]].layer == 1:
                    break
                code = make_move(&self.strategy, pieces, (player + count) & 1)
                if code == NOT_FOUND:
                    break
                written[count] = <uint8_t>code
                count += 1
        return codes[:count], pieces[0], pieces[1]

    cdef CellInfo* _info_of(self, Py_ssize_t cell) except NULL:
        """Return a cell's record. This also checks that records exist and that the cell does."""
        if self.strategy.cell_info == NULL or not 0 <= cell < len(self.cells):
            raise IndexError(cell)
        return self.strategy.cell_info + cell

    cdef int _start_layer(self, Layer* layer, int start, uint8_t mark) except -1 nogil:
        """Mark a player's start, and make it the only cell of `layer`."""
        self.grid.cells[start] = mark
        cdef LayerBuilder builder
        begin(&builder, layer, 2)
        # A run looks left, ahead and right, but never behind. To reach all four neighbours, the
        # start is listed twice, heading north and heading south.
        append(&builder, start, 0, 1, 0)
        append(&builder, start, 2, 1, 0)
        finish(&builder, layer)
        return 0

    cdef int _search_chunk(self) except -1 nogil:
        """Expand the two BFS layers in turn, until they touch or one of them is empty."""
        cdef Grid grid = self.grid
        cdef Py_ssize_t work = 0
        cdef int seen, steps, retry_in = 1
        while work < CHUNK_CELLS:
            seen = expand(&grid, &self.b_layer, &self.spare_layer, FROM_B | (self.b_depth + 1) & 3)
            if seen & FROM_A:
                return self._begin_tracing()
            swap(&self.b_layer, &self.spare_layer)
            self.b_depth += 1
            self.a_depth += 1
            expand(&grid, &self.a_layer, &self.spare_layer, FROM_A | self.a_depth & 3)
            swap(&self.a_layer, &self.spare_layer)
            if self.a_layer.width == 0 or self.b_layer.width == 0:
                self.stage = FINISHED
                break
            steps, retry_in = 0, retry_in - 1
            if retry_in == 0:
                steps = skip_corridors(
                    &grid,
                    &self.a_layer, search_pattern(FROM_A, self.a_depth),
                    &self.b_layer, search_pattern(FROM_B, self.b_depth),
                )
                self.a_depth += steps
                self.b_depth += steps
                retry_in = layers_until_retry(steps)
            work += (1 + steps) * (self.a_layer.width + self.b_layer.width)
        return 0

    cdef int _begin_tracing(self) except -1 nogil:
        """Note the distance, put both layers on the middle one, and give each cell W(a) = {a}.

        At an odd distance the "middle" is the last layer that is nearer to A's start than to B's.
        """
        self.b_depth += 1
        self.distance = self.strategy.distance = self.a_depth + self.b_depth
        self._select_middle()
        self._reverse_middle()
        self.middle_width = <int>self.b_layer.width
        reserve(&self.sets, self.middle_width * sizeof(Interval))
        cdef int index, slot
        # A cell's set is its own slot in `b_layer`, whose order is the reverse of `a_layer`'s.
        for index in range(self.middle_width):
            slot = self.middle_width - 1 - index
            (<Interval*>self.sets.items)[index] = Interval(slot, slot)
        self._record_layer(&self.a_layer, self.a_depth, False)
        self.stage = TRACING
        return 0

    cdef int _select_middle(self) except -1 nogil:
        """Make `b_layer` the cells of `a_layer` that touch B's search: the middle layer.

        They keep the order and the headings of A's search, which lead on towards B's start.
        """
        cdef Grid grid = self.grid
        cdef LayerBuilder middle
        cdef Run run
        cdef Py_ssize_t index, offset, cell
        cdef int heading
        begin(&middle, &self.b_layer, self.a_layer.width)
        for index in range(self.a_layer.run_count):
            run = (<Run*>self.a_layer.runs.items)[index]
            for offset in range(run.length):
                cell = run.cell + offset * diagonal(&grid, run.heading)
                heading = heading_to_b(&grid, cell, run.heading)
                # The mark MIDDLE keeps A's start, which is listed twice, from being taken twice.
                if heading != NOT_FOUND and grid.cells[cell] != MIDDLE:
                    grid.cells[cell] = MIDDLE
                    # If the starts are neighbours, the middle is A's start. No step entered that,
                    # so it keeps the heading towards B.
                    if self.a_depth:
                        heading = run.heading
                    append(&middle, cell, heading, 1, diagonal(&grid, heading))
        finish(&middle, &self.b_layer)
        return 0

    cdef int _reverse_middle(self) except -1 nogil:
        """Make `a_layer` the same middle layer, turned round to lead towards A's start.

        Each cell is treated as if it had been entered from B's side. For someone who walks that
        way, left and right are exchanged, so the clockwise order is the reverse of `b_layer`'s.
        """
        cdef Grid grid = self.grid
        cdef LayerBuilder middle
        cdef Run run
        cdef Py_ssize_t index, offset, cell
        cdef int heading
        begin(&middle, &self.a_layer, self.b_layer.width)
        for index in reversed(range(self.b_layer.run_count)):
            run = (<Run*>self.b_layer.runs.items)[index]
            for offset in reversed(range(run.length)):
                cell = run.cell + offset * diagonal(&grid, run.heading)
                # XOR with 2 gives the opposite direction.
                heading = heading_to_b(&grid, cell, run.heading) ^ 2
                append(&middle, cell, heading, 1, diagonal(&grid, heading))
        finish(&middle, &self.a_layer)
        return 0

    cdef int _trace_chunk(self) except -1 nogil:
        """Follow the shortest paths outwards from the middle, towards both starts."""
        cdef Py_ssize_t work = 0
        cdef int steps, retry_in = 1
        while work < CHUNK_CELLS:
            if self.b_depth == 0 or self.strategy.cell_info == NULL and self._decided():
                self.stage = FINISHED
                break
            self._step_back()
            steps, retry_in = 0, retry_in - 1
            # A strategy needs a record of every layer, so it cannot skip any.
            if retry_in == 0 and self.strategy.cell_info == NULL:
                steps = skip_corridors(
                    &self.grid,
                    &self.a_layer, trace_pattern(FROM_A, self.a_depth),
                    &self.b_layer, trace_pattern(FROM_B, self.b_depth),
                )
                self.a_depth -= steps
                self.b_depth -= steps
                retry_in = layers_until_retry(steps)
            work += (1 + steps) * (self.a_layer.width + self.b_layer.width)
        return 0

    cdef bint _decided(self) noexcept nogil:
        """Return whether the winner is known, so that the rest of the trace can be left out."""
        if self.distance % 2 or self.escape_cell != NOT_FOUND:
            return True
        # Once either layer is a single cell, all the cells on A's side have the same set, and so
        # have those of each later layer. No intersection can then be empty, and B wins.
        return self.a_layer.width == 1 or self.b_layer.width == 1

    cdef int _step_back(self) except -1 nogil:
        """Move each layer one step towards its start, and bring the sets along."""
        cdef int old_a_width = <int>self.a_layer.width
        self.b_depth -= 1
        self._trace(&self.b_layer, &self.b_links, FROM_B, self.b_depth)
        self._record_layer(&self.b_layer, self.distance - self.b_depth, False)
        # At an odd distance A's side is one layer shorter, and needs no sets.
        if self.a_depth:
            self.a_depth -= 1
            self._trace(&self.a_layer, &self.a_links, FROM_A, self.a_depth)
            if self.distance % 2 == 0:
                self._propagate_sets(old_a_width)
            self._record_layer(&self.a_layer, self.a_depth, self.distance % 2 == 0)
        return 0

    cdef int _trace(self, Layer* layer, Buffer* links, uint8_t side, int depth) except -1 nogil:
        """Replace `layer` by its neighbours at `depth` from the start of `side`."""
        cdef Grid grid = self.grid
        trace_back(&grid, layer, &self.spare_layer, links, side, depth)
        swap(layer, &self.spare_layer)
        return 0

    cdef int _propagate_sets(self, int old_a_width) except -1 nogil:
        """Compute the sets of the new `a_layer`, and note a cell whose set is empty."""
        self.sets, self.spare_sets = self.spare_sets, self.sets
        self.pool, self.spare_pool = self.spare_pool, self.pool
        self.pool.count = 0
        reserve(&self.sets, self.a_layer.width * sizeof(Interval))
        cdef Propagation step = Propagation(
            a_links=<Interval*>self.a_links.items,
            b_links=<Interval*>self.b_links.items,
            old_a_width=old_a_width,
            a_width=<int>self.a_layer.width,
            b_width=<int>self.b_layer.width,
            old_pool=&self.spare_pool,
            pool=&self.pool,
        )
        cdef int slot = propagate_sets(
            &step, <Interval*>self.spare_sets.items, <Interval*>self.sets.items
        )
        cdef const Run* run = <Run*>self.a_layer.runs.items
        if slot != NOT_FOUND and self.escape_cell == NOT_FOUND:
            # Find the run that holds this slot, and from it the cell.
            while slot >= run.length:
                slot -= run.length
                run += 1
            self.escape_cell = <int>(run.cell + slot * diagonal(&self.grid, run.heading))
        return 0

    cdef int _record_layer(self, const Layer* layer, int number, bint with_sets) except -1 nogil:
        """Record for the strategy that the cells of `layer` are `number` steps from A's start.

        Each cell also gets its set if `with_sets`, and otherwise its slot.
        """
        cdef Run run
        cdef CellInfo* info
        cdef Py_ssize_t index, offset
        cdef int slot = 0
        if self.strategy.cell_info == NULL:
            return 0
        for index in range(layer.run_count):
            run = (<Run*>layer.runs.items)[index]
            for offset in range(run.length):
                info = self.strategy.cell_info + run.cell
                info += offset * diagonal(&self.grid, run.heading)
                info.layer = number + 1
                if with_sets:
                    info.entry = self._record_set(<Interval*>self.sets.items + slot)
                else:
                    info.entry = slot
                slot += 1
        return 0

    cdef int _record_set(self, const Interval* catchers) except -1 nogil:
        """Copy a set into the strategy's pool, as ours is reused, and return its offset there."""
        cdef int count = interval_count(catchers)
        cdef Interval* copy = open_list(&self.strategy.sets, count)
        memcpy(copy, intervals_of(catchers, &self.pool), count * sizeof(Interval))
        cdef Interval kept = close_list(&self.strategy.sets, count)
        # The set's own Interval goes into the pool too, after its list if it has one.
        open_list(&self.strategy.sets, 1)[0] = kept
        self.strategy.sets.count += 1
        return self.strategy.sets.count - 1
