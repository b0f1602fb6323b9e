# The sets W of docs/joc11.md: for each cell on A's side, the places from which B catches it.
#
# Nearly every set is one span, and is stored as that span. Any other is a sorted list of spans
# in a pool: `first` is its offset there and `last` is ~count. An arc that wraps round the ring
# is a list of two.

from gamecore.joc11._buffer cimport Buffer, reserve
from gamecore.joc11._layers cimport NOWHERE, Span


cdef enum:
    EMPTY = -1  # `last` of a list of no spans


cdef struct Pool:
    Buffer spans
    int count


cdef inline int span_count(const Span* cells) noexcept nogil:
    return 1 if cells.last >= 0 else ~cells.last


cdef inline const Span* spans_of(const Span* cells, const Pool* pool) noexcept nogil:
    return cells if cells.last >= 0 else <Span*>pool.spans.items + cells.first


cdef inline bint contains(const Span* cells, const Pool* pool, int place) noexcept nogil:
    cdef const Span* spans = spans_of(cells, pool)
    cdef int index
    for index in range(span_count(cells)):
        if spans[index].first <= place <= spans[index].last:
            return True
    return False


cdef inline Span* open_list(Pool* pool, int most) except NULL nogil:
    """Room for a list at the pool's end. The pool may move."""
    reserve(&pool.spans, (<size_t>pool.count + most + 1) * sizeof(Span))
    return <Span*>pool.spans.items + pool.count


cdef inline Span close_list(Pool* pool, int count) noexcept nogil:
    if count == 1:
        return (<Span*>pool.spans.items)[pool.count]
    pool.count += count
    return Span(pool.count - count, ~count)


cdef inline int _up_list(
    Span* cells, const Span* links, int width, const Pool* old, Pool* new
) except -1 nogil:
    cdef int index, first, last, count = 0, old_count = span_count(cells)
    cdef const Span* spans = spans_of(cells, old)
    cdef Span* result = open_list(new, old_count + 1)
    if old_count and links[spans[old_count - 1].last].last == width:
        result[0] = Span(0, 0)
        count = 1
    for index in range(old_count):
        first = links[spans[index].first].first
        last = min(links[spans[index].last].last, width - 1)
        if first > last:
            break
        if count and first <= result[count - 1].last + 1:
            result[count - 1].last = last
        else:
            result[count] = Span(first, last)
            count += 1
    cells[0] = close_list(new, count)
    return 0


cdef inline int _intersect_lists(Span* cells, Span other, Pool* pool) except -1 nogil:
    cdef Span* result = open_list(pool, span_count(cells) + span_count(&other))
    cdef const Span* one = spans_of(cells, pool)
    cdef const Span* two = spans_of(&other, pool)
    cdef const Span* one_end = one + span_count(cells)
    cdef const Span* two_end = two + span_count(&other)
    cdef int count = 0
    while one != one_end and two != two_end:
        result[count] = Span(max(one.first, two.first), min(one.last, two.last))
        count += result[count].first <= result[count].last
        if one.last < two.last:
            one += 1
        else:
            two += 1
    cells[0] = close_list(pool, count)
    return 0


cdef struct Step:
    # One move back from the middle for both players.
    const Span* a_links
    const Span* b_links
    int old_a_width
    int a_width
    int b_width
    const Pool* old_pool
    Pool* pool


cdef inline int _carry_streak(
    const Step* step, const Span* old, Span* new, int index, int newest
) noexcept nogil:
    """The common case: each old cell narrows the newest set and starts the next. Counts them."""
    cdef const Span* a_links = step.a_links + index
    cdef const Span* b_links = step.b_links
    cdef int most = min(step.old_a_width - index, step.a_width - 1 - newest)
    cdef int b_width = step.b_width
    cdef Py_ssize_t count = 0
    cdef int first, last, low, high
    cdef int held_first = new[newest].first, held_last = new[newest].last
    old += index
    new += newest
    while count < most:
        if a_links[count].first != newest + count or a_links[count].last != newest + count + 1:
            break
        if old[count].last < 0:
            break
        first, last = b_links[old[count].first].first, b_links[old[count].last].last
        low, high = max(first, held_first), min(last, held_last)
        # A held list has a negative `last`, so it stops here too.
        if low > high or last == b_width:
            break
        new[count].first, new[count].last = low, high
        held_first, held_last = first, last
        count += 1
    new[count].first, new[count].last = held_first, held_last
    return <int>count


cdef inline int carry_back(const Step* step, const Span* old, Span* new) except -2 nogil:
    """Give each new cell the intersection of up(W) over the old cells that it touches.

    Returns the place of a cell whose set came out empty, or NOWHERE.
    """
    cdef int index = 0, filled = 0, emptied = NOWHERE, streak, place
    cdef Span cells, listed
    cdef Span* target
    while index < step.old_a_width:
        cells = old[index]
        if cells.last >= 0 and step.b_links[cells.last].last < step.b_width:
            cells = Span(step.b_links[cells.first].first, step.b_links[cells.last].last)
        else:
            # A copy, because a variable whose address is taken cannot stay in registers.
            listed = cells
            _up_list(&listed, step.b_links, step.b_width, step.old_pool, step.pool)
            cells = listed
        for place in range(step.a_links[index].first, step.a_links[index].last + 1):
            if filled == place < step.a_width:
                new[place] = cells
                filled += 1
                continue
            target = new + place if place < step.a_width else new
            if target.last >= cells.first and cells.last >= target.first:
                target[0] = Span(max(target.first, cells.first), min(target.last, cells.last))
            else:
                _intersect_lists(target, cells, step.pool)
                if target.last == EMPTY:
                    emptied = <int>(target - new)
        streak = _carry_streak(step, old, new, index + 1, filled - 1)
        index += 1 + streak
        filled += streak
    return emptied
