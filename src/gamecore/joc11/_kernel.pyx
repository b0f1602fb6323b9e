"""Decides a Joc11 board. docs/joc11.md gives the method and why it is right."""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gamecore.joc11._arcs cimport (
    Pool, Step, carry_back, close_list, open_list, span_count, spans_of
)
from gamecore.joc11._buffer cimport Buffer, reserve
from gamecore.joc11._corridors cimport flood_stride, pause_after, stride_on, trace_stride
from gamecore.joc11._layers cimport (
    MIDDLE, NEAR_A, NEAR_B, NOWHERE, Grid, Growth, Layer, Run, Span, append, begin, diagonal,
    finish, flood, swap, trace_back
)
from gamecore.joc11._strategy cimport Note, Strategy, catches, make_move


cdef enum:
    SLICE_CELLS = 1 << 21  # a few milliseconds, after which Python can see Ctrl-C


cdef enum Stage:
    FLOODING
    TRACING
    FINISHED


cdef inline int heading_to_b(const Grid* grid, Py_ssize_t cell, int first_choice) noexcept nogil:
    cdef int turns
    for turns in range(first_choice, first_choice + 4):
        if grid.cells[cell + grid.steps[turns & 3]] & NEAR_B:
            return turns & 3
    return NOWHERE


@cython.final
cdef class Race:
    """The search of one board. It marks the open cells of `cells`, a grid from `copy_rows`.

    With `keep` it goes on after the winner is known, and keeps what a strategy needs.
    """

    cdef readonly int distance  # 0 if no path joins the starts
    cdef readonly int middle_width
    cdef readonly int fork  # a cell from which A cannot be caught, or -1
    cdef bytearray cells
    cdef Grid grid
    cdef Stage stage
    cdef Layer a_layer, b_layer, spare_layer
    cdef int a_depth, b_depth
    cdef Buffer a_links, b_links, sets, spare_sets
    cdef Pool pool, spare_pool
    cdef Strategy plan

    def __cinit__(self, bytearray cells not None, int stride, int a, int b, bint keep):
        self.cells = cells
        self.grid.cells = cells
        self.grid.steps[:] = [-stride, 1, stride, -1, -stride]
        self.plan.steps[:] = [-stride, 1, stride, -1]
        self.fork = NOWHERE
        if keep:
            self.plan.notes = <Note*>calloc(len(cells), sizeof(Note))
            if self.plan.notes == NULL:
                raise MemoryError
        self._seed(&self.a_layer, a, NEAR_A)
        self._seed(&self.b_layer, b, NEAR_B)
        # B's flood is the one that notices the meeting. At an even distance A's runs a step
        # ahead, so that it then stands on the middle layer.
        if (a // stride + a % stride + b // stride + b % stride) % 2 == 0:
            self.a_depth = 1
            flood(&self.grid, &self.a_layer, &self.spare_layer, NEAR_A | 1)
            swap(&self.a_layer, &self.spare_layer)

    def __dealloc__(self):
        free(self.a_layer.runs.items)
        free(self.b_layer.runs.items)
        free(self.spare_layer.runs.items)
        free(self.a_links.items)
        free(self.b_links.items)
        free(self.sets.items)
        free(self.spare_sets.items)
        free(self.pool.spans.items)
        free(self.spare_pool.spans.items)
        free(self.plan.sets.spans.items)
        free(self.plan.notes)

    def advance(self):
        """Do one slice of the work, and tell whether any is left."""
        with nogil:
            if self.stage == FLOODING:
                self._flood_slice()
            if self.stage == TRACING:
                self._trace_slice()
        return self.stage != FINISHED

    def layer(self, Py_ssize_t cell):
        """The distance from A of a cell on a shortest path, or -1 for any other cell."""
        return self._note_of(cell).layer - 1

    def catches(self, Py_ssize_t a, Py_ssize_t b):
        """Whether B, on `b`, can make sure of stepping onto A, who is on `a` and to move."""
        self._note_of(a)
        self._note_of(b)
        return catches(&self.plan, a, b)

    def play(self, Py_ssize_t a, Py_ssize_t b, int player, int most):
        """The codes of the strategy's next moves (see `make_move`), and where A and B then stand.

        There are `most`, unless a player reaches the goal or is off the shortest paths.
        """
        self._note_of(a)
        self._note_of(b)
        cdef Py_ssize_t[2] pieces = [a, b]
        cdef bytearray codes = bytearray(most)
        cdef uint8_t* written = codes
        cdef int code, count = 0
        cdef const Note* notes = self.plan.notes
        with nogil:
            while count < most and notes[pieces[0]].layer <= self.distance:
                if notes[pieces[1]].layer == 1:
                    break
                code = make_move(&self.plan, pieces, (player + count) & 1)
                if code == NOWHERE:
                    break
                written[count] = <uint8_t>code
                count += 1
        return codes[:count], pieces[0], pieces[1]

    cdef Note* _note_of(self, Py_ssize_t cell) except NULL:
        if self.plan.notes == NULL or not 0 <= cell < len(self.cells):
            raise IndexError(cell)
        return self.plan.notes + cell

    cdef int _seed(self, Layer* layer, int start, uint8_t mark) except -1 nogil:
        # A run never looks behind it, so the start faces both north and south.
        self.grid.cells[start] = mark
        cdef Growth growth
        begin(&growth, layer, 2)
        append(&growth, start, 0, 1, 0)
        append(&growth, start, 2, 1, 0)
        finish(&growth, layer)
        return 0

    cdef int _flood_slice(self) except -1 nogil:
        """Flood from both starts in step, until the floods meet or one runs dry."""
        cdef Grid grid = self.grid
        cdef Py_ssize_t work = 0
        cdef int seen, steps, pause = 1
        while work < SLICE_CELLS:
            seen = flood(&grid, &self.b_layer, &self.spare_layer, NEAR_B | (self.b_depth + 1) & 3)
            if seen & NEAR_A:
                return self._meet()
            swap(&self.b_layer, &self.spare_layer)
            self.b_depth += 1
            self.a_depth += 1
            flood(&grid, &self.a_layer, &self.spare_layer, NEAR_A | self.a_depth & 3)
            swap(&self.a_layer, &self.spare_layer)
            if self.a_layer.width == 0 or self.b_layer.width == 0:
                self.stage = FINISHED
                break
            steps, pause = 0, pause - 1
            if pause == 0:
                steps = stride_on(
                    &grid,
                    &self.a_layer, flood_stride(NEAR_A, self.a_depth),
                    &self.b_layer, flood_stride(NEAR_B, self.b_depth),
                )
                self.a_depth += steps
                self.b_depth += steps
                pause = pause_after(steps)
            work += (1 + steps) * (self.a_layer.width + self.b_layer.width)
        return 0

    cdef int _meet(self) except -1 nogil:
        """Make both layers the middle one, each facing its own start."""
        self.b_depth += 1
        self.distance = self.plan.distance = self.a_depth + self.b_depth
        self._select_middle()
        self._turn_middle()
        self.middle_width = <int>self.b_layer.width
        reserve(&self.sets, self.middle_width * sizeof(Span))
        cdef int index, place
        for index in range(self.middle_width):
            place = self.middle_width - 1 - index
            (<Span*>self.sets.items)[index] = Span(place, place)
        self._note_layer(&self.a_layer, self.a_depth, False)
        self.stage = TRACING
        return 0

    cdef int _select_middle(self) except -1 nogil:
        cdef Grid grid = self.grid
        cdef Growth middle
        cdef Run run
        cdef Py_ssize_t index, offset, cell
        cdef int heading
        begin(&middle, &self.b_layer, self.a_layer.width)
        for index in range(self.a_layer.run_count):
            run = (<Run*>self.a_layer.runs.items)[index]
            for offset in range(run.length):
                cell = run.cell + offset * diagonal(&grid, run.heading)
                heading = heading_to_b(&grid, cell, run.heading)
                if heading != NOWHERE and grid.cells[cell] != MIDDLE:
                    grid.cells[cell] = MIDDLE
                    # When B is next to it, A's start is the middle, and was never entered.
                    if self.a_depth:
                        heading = run.heading
                    append(&middle, cell, heading, 1, diagonal(&grid, heading))
        finish(&middle, &self.b_layer)
        return 0

    cdef int _turn_middle(self) except -1 nogil:
        # Seen from B, clockwise is the other way round.
        cdef Grid grid = self.grid
        cdef Growth middle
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

    cdef int _trace_slice(self) except -1 nogil:
        """Follow the shortest paths from the middle towards both starts."""
        cdef Py_ssize_t work = 0
        cdef int steps, pause = 1
        while work < SLICE_CELLS:
            if self.b_depth == 0 or self.plan.notes == NULL and self._decided():
                self.stage = FINISHED
                break
            self._step_back()
            steps, pause = 0, pause - 1
            if pause == 0 and self.plan.notes == NULL:
                steps = stride_on(
                    &self.grid,
                    &self.a_layer, trace_stride(NEAR_A, self.a_depth),
                    &self.b_layer, trace_stride(NEAR_B, self.b_depth),
                )
                self.a_depth -= steps
                self.b_depth -= steps
                pause = pause_after(steps)
            work += (1 + steps) * (self.a_layer.width + self.b_layer.width)
        return 0

    cdef bint _decided(self) noexcept nogil:
        if self.distance % 2 or self.fork != NOWHERE:
            return True
        # Behind a layer of one cell the sets are all alike, so none can come out empty.
        return self.a_layer.width == 1 or self.b_layer.width == 1

    cdef int _step_back(self) except -1 nogil:
        cdef int old_a_width = <int>self.a_layer.width
        self.b_depth -= 1
        self._trace(&self.b_layer, &self.b_links, NEAR_B, self.b_depth)
        self._note_layer(&self.b_layer, self.distance - self.b_depth, False)
        if self.a_depth:
            self.a_depth -= 1
            self._trace(&self.a_layer, &self.a_links, NEAR_A, self.a_depth)
            if self.distance % 2 == 0:
                self._carry_sets(old_a_width)
            self._note_layer(&self.a_layer, self.a_depth, self.distance % 2 == 0)
        return 0

    cdef int _trace(self, Layer* layer, Buffer* links, uint8_t side, int depth) except -1 nogil:
        cdef Grid grid = self.grid
        trace_back(&grid, layer, &self.spare_layer, links, side, depth)
        swap(layer, &self.spare_layer)
        return 0

    cdef int _carry_sets(self, int old_a_width) except -1 nogil:
        self.sets, self.spare_sets = self.spare_sets, self.sets
        self.pool, self.spare_pool = self.spare_pool, self.pool
        self.pool.count = 0
        reserve(&self.sets, self.a_layer.width * sizeof(Span))
        cdef Step step = Step(
            a_links=<Span*>self.a_links.items,
            b_links=<Span*>self.b_links.items,
            old_a_width=old_a_width,
            a_width=<int>self.a_layer.width,
            b_width=<int>self.b_layer.width,
            old_pool=&self.spare_pool,
            pool=&self.pool,
        )
        cdef int place = carry_back(&step, <Span*>self.spare_sets.items, <Span*>self.sets.items)
        cdef const Run* run = <Run*>self.a_layer.runs.items
        if place != NOWHERE and self.fork == NOWHERE:
            while place >= run.length:
                place -= run.length
                run += 1
            self.fork = <int>(run.cell + place * diagonal(&self.grid, run.heading))
        return 0

    cdef int _note_layer(self, const Layer* layer, int number, bint with_sets) except -1 nogil:
        cdef Run run
        cdef Note* note
        cdef Py_ssize_t index, offset
        cdef int place = 0
        if self.plan.notes == NULL:
            return 0
        for index in range(layer.run_count):
            run = (<Run*>layer.runs.items)[index]
            for offset in range(run.length):
                note = self.plan.notes + run.cell + offset * diagonal(&self.grid, run.heading)
                note.layer = number + 1
                note.entry = self._keep_set(<Span*>self.sets.items + place) if with_sets else place
                place += 1
        return 0

    cdef int _keep_set(self, const Span* cells) except -1 nogil:
        """Copy a set out of the pool, which is reused, and return where it went."""
        cdef int count = span_count(cells)
        memcpy(open_list(&self.plan.sets, count), spans_of(cells, &self.pool), count * sizeof(Span))
        cdef Span kept = close_list(&self.plan.sets, count)
        open_list(&self.plan.sets, 1)[0] = kept
        self.plan.sets.count += 1
        return self.plan.sets.count - 1
