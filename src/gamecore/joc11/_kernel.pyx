"""Decides a Joc11 board. docs/joc11.md gives the method and why it is right."""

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
    CHUNK_CELLS = 1 << 21  # a few milliseconds, after which Python can see Ctrl-C


cdef enum Stage:
    SEARCHING
    TRACING
    FINISHED


cdef inline int heading_to_b(const Grid* grid, Py_ssize_t cell, int first_choice) noexcept nogil:
    cdef int turns
    for turns in range(first_choice, first_choice + 4):
        if grid.cells[cell + grid.steps[turns & 3]] & FROM_B:
            return turns & 3
    return NOT_FOUND


@cython.final
cdef class ShortestPaths:
    """The search of one board. It marks the open cells of `cells`, a grid from `copy_rows`.

    With `keep_strategy` it goes on after the winner is known, and keeps what a strategy needs.
    """

    cdef readonly int distance  # 0 if no path joins the starts
    cdef readonly int middle_width
    cdef readonly int escape_cell  # a cell from which A cannot be caught, or -1
    cdef bytearray cells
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
        # B's flood is the one that notices the meeting. At an even distance A's runs a step
        # ahead, so that it then stands on the middle layer.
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
        """Do one slice of the work, and tell whether any is left."""
        with nogil:
            if self.stage == SEARCHING:
                self._search_chunk()
            if self.stage == TRACING:
                self._trace_chunk()
        return self.stage != FINISHED

    def layer(self, Py_ssize_t cell):
        """The distance from A of a cell on a shortest path, or -1 for any other cell."""
        return self._info_of(cell).layer - 1

    def catches(self, Py_ssize_t a, Py_ssize_t b):
        """Whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
        self._info_of(a)
        self._info_of(b)
        return catches(&self.strategy, a, b)

    def play(self, Py_ssize_t a, Py_ssize_t b, int player, int maximum):
        """The codes of the strategy's next moves (see `make_move`), and where A and B then stand.

        There are `maximum`, unless a player reaches the goal or is off the shortest paths.
        """
        self._info_of(a)
        self._info_of(b)
        cdef Py_ssize_t[2] pieces = [a, b]
        cdef bytearray codes = bytearray(maximum)
        cdef uint8_t* written = codes
        cdef int code, count = 0
        cdef const CellInfo* cell_info = self.strategy.cell_info
        with nogil:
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
        if self.strategy.cell_info == NULL or not 0 <= cell < len(self.cells):
            raise IndexError(cell)
        return self.strategy.cell_info + cell

    cdef int _start_layer(self, Layer* layer, int start, uint8_t mark) except -1 nogil:
        # A run never looks behind it, so the start faces both north and south.
        self.grid.cells[start] = mark
        cdef LayerBuilder builder
        begin(&builder, layer, 2)
        append(&builder, start, 0, 1, 0)
        append(&builder, start, 2, 1, 0)
        finish(&builder, layer)
        return 0

    cdef int _search_chunk(self) except -1 nogil:
        """Flood from both starts in step, until the floods meet or one runs dry."""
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
        """Make both layers the middle one, each facing its own start."""
        self.b_depth += 1
        self.distance = self.strategy.distance = self.a_depth + self.b_depth
        self._select_middle()
        self._reverse_middle()
        self.middle_width = <int>self.b_layer.width
        reserve(&self.sets, self.middle_width * sizeof(Interval))
        cdef int index, slot
        for index in range(self.middle_width):
            slot = self.middle_width - 1 - index
            (<Interval*>self.sets.items)[index] = Interval(slot, slot)
        self._record_layer(&self.a_layer, self.a_depth, False)
        self.stage = TRACING
        return 0

    cdef int _select_middle(self) except -1 nogil:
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
                if heading != NOT_FOUND and grid.cells[cell] != MIDDLE:
                    grid.cells[cell] = MIDDLE
                    # When B is next to it, A's start is the middle, and was never entered.
                    if self.a_depth:
                        heading = run.heading
                    append(&middle, cell, heading, 1, diagonal(&grid, heading))
        finish(&middle, &self.b_layer)
        return 0

    cdef int _reverse_middle(self) except -1 nogil:
        # Seen from B, clockwise is the other way round.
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
                heading = heading_to_b(&grid, cell, run.heading) ^ 2
                append(&middle, cell, heading, 1, diagonal(&grid, heading))
        finish(&middle, &self.a_layer)
        return 0

    cdef int _trace_chunk(self) except -1 nogil:
        """Follow the shortest paths from the middle towards both starts."""
        cdef Py_ssize_t work = 0
        cdef int steps, retry_in = 1
        while work < CHUNK_CELLS:
            if self.b_depth == 0 or self.strategy.cell_info == NULL and self._decided():
                self.stage = FINISHED
                break
            self._step_back()
            steps, retry_in = 0, retry_in - 1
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
        if self.distance % 2 or self.escape_cell != NOT_FOUND:
            return True
        # Behind a layer of one cell the sets are all alike, so none can come out empty.
        return self.a_layer.width == 1 or self.b_layer.width == 1

    cdef int _step_back(self) except -1 nogil:
        cdef int old_a_width = <int>self.a_layer.width
        self.b_depth -= 1
        self._trace(&self.b_layer, &self.b_links, FROM_B, self.b_depth)
        self._record_layer(&self.b_layer, self.distance - self.b_depth, False)
        if self.a_depth:
            self.a_depth -= 1
            self._trace(&self.a_layer, &self.a_links, FROM_A, self.a_depth)
            if self.distance % 2 == 0:
                self._propagate_sets(old_a_width)
            self._record_layer(&self.a_layer, self.a_depth, self.distance % 2 == 0)
        return 0

    cdef int _trace(self, Layer* layer, Buffer* links, uint8_t side, int depth) except -1 nogil:
        cdef Grid grid = self.grid
        trace_back(&grid, layer, &self.spare_layer, links, side, depth)
        swap(layer, &self.spare_layer)
        return 0

    cdef int _propagate_sets(self, int old_a_width) except -1 nogil:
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
            while slot >= run.length:
                slot -= run.length
                run += 1
            self.escape_cell = <int>(run.cell + slot * diagonal(&self.grid, run.heading))
        return 0

    cdef int _record_layer(self, const Layer* layer, int number, bint with_sets) except -1 nogil:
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
        """Copy a set out of the pool, which is reused, and return where it went."""
        cdef int count = interval_count(catchers)
        memcpy(
            open_list(&self.strategy.sets, count), intervals_of(catchers, &self.pool), count * sizeof(Interval)
        )
        cdef Interval kept = close_list(&self.strategy.sets, count)
        open_list(&self.strategy.sets, 1)[0] = kept
        self.strategy.sets.count += 1
        return self.strategy.sets.count - 1
