# The sets W of docs/joc11.md: for each cell on A's side, the places from which B catches it.
#
# Nearly every set is one span, and is stored as that span. Any other is a sorted list of spans
# in a pool: `first` is its offset there and `last` is ~count. An arc that wraps round the ring
# is a list of two.

from gamecore.joc11._buffer cimport Buffer, reserve
from gamecore.joc11._layers cimport NOT_FOUND, Interval


cdef enum:
    EMPTY = -1  # `last` of a list of no spans


cdef struct IntervalPool:
    Buffer intervals
    int count


cdef inline int interval_count(const Interval* catchers) noexcept nogil:
    return 1 if catchers.last >= 0 else ~catchers.last


cdef inline const Interval* intervals_of(
    const Interval* catchers, const IntervalPool* pool
) noexcept nogil:
    return catchers if catchers.last >= 0 else <Interval*>pool.intervals.items + catchers.first


cdef inline bint contains(
    const Interval* catchers, const IntervalPool* pool, int slot
) noexcept nogil:
    cdef const Interval* intervals = intervals_of(catchers, pool)
    cdef int index
    for index in range(interval_count(catchers)):
        if intervals[index].first <= slot <= intervals[index].last:
            return True
    return False


cdef inline Interval* open_list(IntervalPool* pool, int maximum) except NULL nogil:
    """Room for a list at the pool's end. The pool may move."""
    reserve(&pool.intervals, (<size_t>pool.count + maximum + 1) * sizeof(Interval))
    return <Interval*>pool.intervals.items + pool.count


cdef inline Interval close_list(IntervalPool* pool, int count) noexcept nogil:
    if count == 1:
        return (<Interval*>pool.intervals.items)[pool.count]
    pool.count += count
    return Interval(pool.count - count, ~count)


cdef inline int _up_list(
    Interval* catchers, const Interval* links, int width, const IntervalPool* old, IntervalPool* new
) except -1 nogil:
    cdef int index, first, last, count = 0, old_count = interval_count(catchers)
    cdef const Interval* intervals = intervals_of(catchers, old)
    cdef Interval* result = open_list(new, old_count + 1)
    if old_count and links[intervals[old_count - 1].last].last == width:
        result[0] = Interval(0, 0)
        count = 1
    for index in range(old_count):
        first = links[intervals[index].first].first
        last = min(links[intervals[index].last].last, width - 1)
        if first > last:
            break
        if count and first <= result[count - 1].last + 1:
            result[count - 1].last = last
        else:
            result[count] = Interval(first, last)
            count += 1
    catchers[0] = close_list(new, count)
    return 0


cdef inline int _intersect_lists(
    Interval* catchers, Interval other, IntervalPool* pool
) except -1 nogil:
    cdef Interval* result = open_list(pool, interval_count(catchers) + interval_count(&other))
    cdef const Interval* one = intervals_of(catchers, pool)
    cdef const Interval* two = intervals_of(&other, pool)
    cdef const Interval* one_end = one + interval_count(catchers)
    cdef const Interval* two_end = two + interval_count(&other)
    cdef int count = 0
    while one != one_end and two != two_end:
        result[count] = Interval(max(one.first, two.first), min(one.last, two.last))
        count += result[count].first <= result[count].last
        if one.last < two.last:
            one += 1
        else:
            two += 1
    catchers[0] = close_list(pool, count)
    return 0


cdef struct Propagation:
    # One move back from the middle for both players.
    const Interval* a_links
    const Interval* b_links
    int old_a_width
    int a_width
    int b_width
    const IntervalPool* old_pool
    IntervalPool* pool


cdef inline int _propagate_diagonal(
    const Propagation* step, const Interval* old, Interval* new, int index, int newest
) noexcept nogil:
    """The common case: each old cell narrows the newest set and starts the next. Counts them."""
    cdef const Interval* a_links = step.a_links + index
    cdef const Interval* b_links = step.b_links
    cdef int maximum = min(step.old_a_width - index, step.a_width - 1 - newest)
    cdef int b_width = step.b_width
    cdef Py_ssize_t count = 0
    cdef int first, last, low, high
    cdef int pending_first = new[newest].first, pending_last = new[newest].last
    old += index
    new += newest
    while count < maximum:
        if a_links[count].first != newest + count or a_links[count].last != newest + count + 1:
            break
        if old[count].last < 0:
            break
        first, last = b_links[old[count].first].first, b_links[old[count].last].last
        low, high = max(first, pending_first), min(last, pending_last)
        # A held list has a negative `last`, so it stops here too.
        if low > high or last == b_width:
            break
        new[count].first, new[count].last = low, high
        pending_first, pending_last = first, last
        count += 1
    new[count].first, new[count].last = pending_first, pending_last
    return <int>count


cdef inline int propagate_sets(
    const Propagation* step, const Interval* old, Interval* new
) except -2 nogil:
    """Give each new cell the intersection of up(W) over the old cells that it touches.

    Returns the place of a cell whose set came out empty, or NOWHERE.
    """
    cdef int index = 0, filled = 0, emptied = NOT_FOUND, handled, slot
    cdef Interval catchers, listed
    cdef Interval* target
    while index < step.old_a_width:
        catchers = old[index]
        if catchers.last >= 0 and step.b_links[catchers.last].last < step.b_width:
            catchers = Interval(
                step.b_links[catchers.first].first, step.b_links[catchers.last].last
            )
        else:
            # A copy, because a variable whose address is taken cannot stay in registers.
            listed = catchers
            _up_list(&listed, step.b_links, step.b_width, step.old_pool, step.pool)
            catchers = listed
        for slot in range(step.a_links[index].first, step.a_links[index].last + 1):
            if filled == slot < step.a_width:
                new[slot] = catchers
                filled += 1
                continue
            target = new + slot if slot < step.a_width else new
            if target.last >= catchers.first and catchers.last >= target.first:
                target[0] = Interval(
                    max(target.first, catchers.first), min(target.last, catchers.last)
                )
            else:
                _intersect_lists(target, catchers, step.pool)
                if target.last == EMPTY:
                    emptied = <int>(target - new)
        handled = _propagate_diagonal(step, old, new, index + 1, filled - 1)
        index += 1 + handled
        filled += handled
    return emptied
