"""Moves entries between the order of a subtable and the array of a layout."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint64_t, uint8_t

from gamecore._native.intrinsics cimport count_bits, highest_bit, lowest_bit, prefetch
from gamecore.endgame._chess.geometry cimport FLIP_RANKS, IMAGE, KING, REACH, bit
from gamecore.endgame._index.indexing cimport Shape, check_blocks, check_size, locate
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._storage.syzygy.bulk.rearranging cimport (
    swap_with_last_axis, merge_reflected_rows, merge_swapped_rows,
)


cdef extern from "gamecore/endgame/_storage/syzygy/bulk/runs.h" nogil:
    ctypedef struct Run:
        int64_t offset
        uint64_t squares
        const uint8_t* image

    # A few positions have two entries, and either will do.
    void store_shared(uint8_t* score, uint8_t value)
    const bint HAS_VECTOR_RUNS
    void prepare_runs()
    int gather_avx2(const Run*, int, const uint8_t*, const uint8_t*, uint8_t*)
    int gather_avx512(const Run*, int, const uint8_t*, const uint8_t*, uint8_t*)
    int scatter_avx512(const Run*, int, uint8_t*, const uint8_t*, const uint8_t*)


cdef enum:
    MOST_MEN = 6
    RUNS_AHEAD = 96  # planned, and their rows asked for, before any is copied
    SLACK = 64  # bytes after gathered entries, which a vector may overwrite

cdef uint64_t DIAGONAL = 0x8040201008040201ULL, BELOW_DIAGONAL = 0x0080C0E0F0F8FCFEULL
cdef uint8_t[64] ZERO_IMAGE  # the image for a run of one entry, which lies at the offset itself
prepare_runs()


cdef struct Group:
    int first, size, radix
    const uint8_t* places  # `size` of them for each digit


cdef struct Batch:
    int[MOST_MEN] digits  # of the next entry, for each group
    Py_ssize_t left  # entries
    int count
    Run[RUNS_AHEAD + 64] runs


cdef inline int free_square(int place, uint64_t taken) noexcept nogil:
    while taken:
        place += lowest_bit(taken) <= place
        taken &= taken - 1
    return place


@cython.final
cdef class GatherScatter:
    cdef Layout layout
    cdef list places
    cdef Group[MOST_MEN] groups
    cdef int[MOST_MEN] by_stride  # the groups, from the least significant
    cdef int[MOST_MEN] slot  # of each listed man in the layout; the last is the row
    cdef int group_count, fastest, shift, flip
    cdef bint fastest_is_pawn, one_by_one, avx2, avx512
    cdef readonly Py_ssize_t entries

    def __cinit__(
        self, Layout layout not None, subtable, list places, slots, int flip, instruction_sets
    ):
        cdef const Shape* shape = &layout.shape
        cdef int number, first = 0
        if sorted(slots) != [*range(shape.men + 1)] or sum(subtable.groups) != len(slots):
            raise ValueError("the subtable has other men than the layout")
        self.layout, self.places, self.flip, self.entries = layout, places, flip, subtable.entries
        self.group_count = len(subtable.groups)
        for number, (size, radix) in enumerate(zip(subtable.groups, subtable.radices)):
            if len(places[number]) < size * radix:
                raise ValueError("a digit has no places")
            self.groups[number] = Group(first, size, radix, <bytes?>places[number])
            self.by_stride[sorted(subtable.strides).index(subtable.strides[number])] = number
            first += size
        for number in range(first):
            self.slot[number] = slots[number]
        number = self.by_stride[0]
        self.fastest = self.slot[self.groups[number].first if number else self.groups[0].size - 1]
        self.shift = 6 * (shape.men - self.fastest)
        self.fastest_is_pawn = self.fastest < shape.pawns
        self.one_by_one = self.fastest_is_pawn or shape.folded and self.fastest == 0
        self.avx2 = HAS_VECTOR_RUNS and "avx2" in instruction_sets and not self.shift
        self.avx512 = self.avx2 and "avx512" in instruction_sets

    def gather(self, const uint8_t[::1] scores, bytes table not None, starts, Py_ssize_t count):
        cdef Batch batch
        cdef bytes result = PyBytes_FromStringAndSize(NULL, len(starts) * count + SLACK)
        cdef uint8_t* entries = <uint8_t*><char*>result
        cdef const uint8_t* values = self.checked_table(len(scores), table)
        cdef bint in_layout = True
        for start in starts:
            self.begin(&batch, start, count)
            with nogil:
                while batch.left and in_layout:
                    in_layout = self.plan(&batch, &scores[0])
                    if in_layout:
                        entries += self.gather_runs(&batch, &scores[0], values, entries)
        if not in_layout:
            raise ValueError("the layout lacks positions of the subtable")
        return memoryview(result)[:len(result) - SLACK]

    def scatter(self, uint8_t[::1] scores, bytes table not None, start, const uint8_t[::1] source):
        cdef Batch batch
        cdef const uint8_t* values = self.checked_table(len(scores), table)
        cdef Py_ssize_t done = 0
        self.begin(&batch, start, len(source))
        with nogil:
            while batch.left:
                self.plan(&batch, &scores[0])
                done += self.scatter_runs(&batch, &scores[0], values, &source[done])

    cdef const uint8_t* checked_table(self, Py_ssize_t size, bytes table) except NULL:
        check_size(&self.layout.shape, size)
        if len(table) != 256:
            raise ValueError("the table needs 256 bytes")
        return table

    cdef int begin(self, Batch* batch, Py_ssize_t start, Py_ssize_t count) except -1:
        cdef int group
        if not 0 <= start <= start + count <= self.entries:
            raise ValueError("the entries lie outside the subtable")
        batch.left = count
        for group in self.by_stride[:self.group_count]:
            batch.digits[group] = start % self.groups[group].radix
            start //= self.groups[group].radix
        return 0

    cdef bint plan(self, Batch* batch, const uint8_t* scores) noexcept nogil:
        """The next runs. Returns False if the layout leaves any of them out."""
        cdef int digit, group, step, first
        cdef bint in_layout = True
        batch.count = 0
        while batch.left and batch.count < RUNS_AHEAD:
            first = batch.count
            step = self.plan_sweep(batch, scores)
            in_layout &= batch.runs[first].offset >= 0
            batch.left -= step
            for digit in range(self.group_count):
                group = self.by_stride[digit]
                batch.digits[group] += step
                if batch.digits[group] < self.groups[group].radix:
                    break
                batch.digits[group], step = 0, 1
        return in_layout

    cdef inline int plan_sweep(self, Batch* batch, const uint8_t* scores) noexcept nogil:
        """Add the runs in which only the fastest's place rises. Returns their entries.

        Each man listed after the fastest drops to the free square below his own as it passes him.
        """
        cdef int[MOST_MEN] squares
        cdef uint8_t[64] slot_on
        cdef uint64_t taken = 0, before, earlier = 0, visits = 0, drops = 0, part
        cdef int number, man, square, count
        cdef const Group* group
        for number in range(self.group_count):
            group, before = &self.groups[number], taken
            for man in range(group.size):
                square = free_square(group.places[batch.digits[number] * group.size + man], before)
                if visits:
                    drops |= bit(square)
                    slot_on[square] = self.slot[group.first + man]
                    taken |= bit(square)
                    square += 1 + lowest_bit(~earlier >> square >> 1)
                else:
                    taken |= bit(square)
                squares[self.slot[group.first + man]] = square ^ self.flip
            if number == self.by_stride[0]:
                visits = self.visits_of(group, squares, taken)
                if self.fastest_is_pawn:
                    visits = 0
                else:
                    earlier = taken = taken ^ bit(squares[self.fastest] ^ self.flip)
        if self.fastest_is_pawn:
            self.add_run(batch, scores, squares, bit(squares[self.fastest] ^ self.flip))
            return 1
        count = count_bits(visits)
        while count > batch.left:
            visits ^= bit(highest_bit(visits))
            count -= 1
        while True:
            part = visits & (drops ^ (drops - 1))
            visits ^= part
            while part and self.one_by_one:
                squares[self.fastest] = lowest_bit(part) ^ self.flip
                self.add_run(batch, scores, squares, part & -part)
                part &= part - 1
            if part:
                self.add_run(batch, scores, squares, part)
            if not visits:
                return count
            square = lowest_bit(drops)
            squares[slot_on[square]] = square ^ self.flip
            drops &= drops - 1

    cdef inline uint64_t visits_of(
        self, const Group* group, const int* squares, uint64_t taken
    ) noexcept nogil:
        """The fastest's squares, from his own to the end of the row."""
        cdef uint64_t own = bit(squares[self.fastest] ^ self.flip), visits = (~taken | own) & -own
        if group.first:
            if group.size > 1:
                visits &= bit(squares[self.slot[group.first + 1]] ^ self.flip) - 1
            return visits
        if group.size == 2:
            visits &= ~REACH[KING][squares[self.slot[0]] ^ self.flip]
        if not (taken ^ own) & ~DIAGONAL:
            visits &= DIAGONAL if own & DIAGONAL else BELOW_DIAGONAL
        return visits

    cdef inline void add_run(
        self, Batch* batch, const uint8_t* scores, const int* squares, uint64_t visits
    ) noexcept nogil:
        cdef const Shape* shape = &self.layout.shape
        cdef Run* run = &batch.runs[batch.count]
        cdef int symmetry
        batch.count += 1
        run.offset = 64 * locate(shape, squares, &symmetry)
        run.squares, run.image = visits, IMAGE[symmetry ^ (FLIP_RANKS if self.flip else 0)]
        if run.offset < 0:
            return
        if self.shift:
            run.offset += IMAGE[symmetry][squares[shape.men]]
        prefetch(scores + run.offset)
        if self.one_by_one:
            run.image = ZERO_IMAGE
        elif self.shift:
            run.offset -= <int64_t>IMAGE[symmetry][squares[self.fastest]] << self.shift

    cdef int gather_runs(
        self, const Batch* batch, const uint8_t* scores, const uint8_t* values, uint8_t* entries
    ) noexcept nogil:
        cdef int number, done = 0, shift = self.shift
        cdef Run run
        if self.avx512:
            return gather_avx512(batch.runs, batch.count, scores, values, entries)
        if self.avx2:
            return gather_avx2(batch.runs, batch.count, scores, values, entries)
        for number in range(batch.count):
            run = batch.runs[number]
            while run.squares:
                entries[done] = values[scores[offset_in(&run, shift)]]
                run.squares &= run.squares - 1
                done += 1
        return done

    cdef int scatter_runs(
        self, const Batch* batch, uint8_t* scores, const uint8_t* values, const uint8_t* entries
    ) noexcept nogil:
        cdef int number, done = 0, shift = self.shift
        cdef Run run
        if self.avx512:
            return scatter_avx512(batch.runs, batch.count, scores, values, entries)
        for number in range(batch.count):
            run = batch.runs[number]
            while run.squares:
                if run.offset >= 0:
                    store_shared(scores + offset_in(&run, shift), values[entries[done]])
                run.squares &= run.squares - 1
                done += 1
        return done


cdef inline int64_t offset_in(const Run* run, int shift) noexcept nogil:
    return run.offset + (<int64_t>run.image[lowest_bit(run.squares)] << shift)


cdef inline int check_pass(
    const Shape* shape, Py_ssize_t size, int slot, Py_ssize_t first, Py_ssize_t stop
) except -1:
    if not shape.pawns <= slot < shape.men:
        raise ValueError("no piece has that slot")
    return check_size(shape, size) + check_blocks(shape, first, stop)


def swap_axes(
    Layout layout not None, const uint8_t[::1] source, uint8_t[::1] target, int slot,
    Py_ssize_t first, Py_ssize_t stop,
):
    check_size(&layout.shape, len(source))
    check_pass(&layout.shape, len(target), slot, first, stop)
    with nogil:
        swap_with_last_axis(&layout.shape, &source[0], &target[0], slot, first, stop)


def merge_identical_pieces(
    Layout layout not None, uint8_t[::1] scores, int slot, Py_ssize_t first, Py_ssize_t stop
):
    check_pass(&layout.shape, len(scores), slot - 1, first, stop)
    check_pass(&layout.shape, len(scores), slot + 1, first, stop)
    with nogil:
        merge_swapped_rows(&layout.shape, &scores[0], slot, first, stop)


def merge_reflections(
    Layout layout not None, uint8_t[::1] scores, Py_ssize_t first, Py_ssize_t stop
):
    check_pass(&layout.shape, len(scores), layout.shape.pawns, first, stop)
    with nogil:
        merge_reflected_rows(&layout.shape, &scores[0], first, stop)
