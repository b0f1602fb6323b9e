# The sets W that decide a board of even distance, and their recurrence.
#
# A and B race to each other's start, and A moves first. At an even distance B wins only by stepping
# onto A in the middle layer, halfway between the starts, which earns a jump.
#
# Take a cell a on a shortest path, k steps from A's start and before the middle. W(a), called
# `catchers` here, holds the cells k steps from B's start from which B can make sure of stepping
# onto A in the middle, when A is on a and to move. In the middle layer W(a) = {a}. Further out, B
# needs an answer to each move of A, so W(a) is the intersection of up(W(a')) over the cells a' to
# which A can go on. up(S) is the set of cells, one step nearer to B's start, from which B can step
# into S.
#
# Layout. A set holds slots of the layer on B's side (see _layers.pxd). Nearly every set is one
# interval of slots, and is stored as that Interval. Any other set is a list of intervals in an
# IntervalPool, and its Interval is a header: `first` is the list's offset in the pool, and `last`
# is ~count, that is -count - 1. So a negative `last` marks a list, and -1 the empty set. A layer is
# a ring, and an arc of it that wraps past the last slot is a list of two intervals.
#
# Invariant. The intervals of a list are sorted and disjoint. Paths in a plane do not cross, so up()
# of an interval is again an arc: from the first neighbour of its first slot to the last neighbour
# of its last. up() therefore costs two lookups for an interval, however many cells it holds.
#
# Loop. `propagate_sets` moves all sets one layer outwards. It goes once through the old layer on
# A's side, applies up() to each set, and intersects the result into the sets of the new cells that
# the old cell touches.

from gamecore.joc11._buffer cimport Buffer, reserve
from gamecore.joc11._layers cimport NOT_FOUND, Interval


cdef enum:
    EMPTY = -1  # the `last` of the empty set, which is ~0


cdef struct IntervalPool:
    Buffer intervals
    int count  # how many are in use


cdef inline int interval_count(const Interval* catchers) noexcept nogil:
    return 1 if catchers.last >= 0 else ~catchers.last


cdef inline const Interval* intervals_of(
    const Interval* catchers, const IntervalPool* pool
) noexcept nogil:
    """Return the address of a set's intervals: the set itself, or its list in `pool`."""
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
    """Return room for `maximum` intervals at the end of the pool, which may move in memory."""
    reserve(&pool.intervals, (<size_t>pool.count + maximum + 1) * sizeof(Interval))
    return <Interval*>pool.intervals.items + pool.count


cdef inline Interval close_list(IntervalPool* pool, int count) noexcept nogil:
    """Return the set made of the `count` intervals that were written after `open_list`.

    A single interval is returned as itself, and takes no room in the pool.
    """
    if count == 1:
        return (<Interval*>pool.intervals.items)[pool.count]
    pool.count += count
    return Interval(pool.count - count, ~count)


cdef inline int _up_list(
    Interval* catchers, const Interval* links, int width, const IntervalPool* old, IntervalPool* new
) except -1 nogil:
    """Replace `catchers` by up(catchers), for any set. `width` is that of B's new layer.

    A list is read from the pool `old`, and the result is written to the pool `new`.
    """
    cdef int index, first, last, count = 0, old_count = interval_count(catchers)
    cdef const Interval* intervals = intervals_of(catchers, old)
    cdef Interval* result = open_list(new, old_count + 1)
    # A link that ends at `width` has wrapped round to slot 0, which sorts first.
    if old_count and links[intervals[old_count - 1].last].last == width:
        result[0] = Interval(0, 0)
        count = 1
    for index in range(old_count):
        first = links[intervals[index].first].first
        last = min(links[intervals[index].last].last, width - 1)
        if first > last:  # This interval leads only to the wrapped slot, which is added above.
            break
        # Intervals that overlap or touch are merged.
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
    """Replace `catchers` by its intersection with `other`, for any two sets of `pool`."""
    cdef Interval* result = open_list(pool, interval_count(catchers) + interval_count(&other))
    cdef const Interval* one = intervals_of(catchers, pool)
    cdef const Interval* two = intervals_of(&other, pool)
    cdef const Interval* one_end = one + interval_count(catchers)
    cdef const Interval* two_end = two + interval_count(&other)
    cdef int count = 0
    # Merge the two sorted lists. Each overlap is written, but counted only if it is not empty.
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
    # One step outwards from the middle, on both sides. "Old" is the layer nearer to the middle.
    const Interval* a_links  # for each old slot on A's side, the new slots that it touches
    const Interval* b_links  # the same on B's side
    int old_a_width
    int a_width
    int b_width
    const IntervalPool* old_pool  # holds the lists of the old sets
    IntervalPool* pool  # gets those of the new sets


cdef inline int _propagate_diagonal(
    const Propagation* step, const Interval* old, Interval* new, int index, int newest
) noexcept nogil:
    """Do the work of `propagate_sets` along a diagonal, from the old slot `index`.

    On open ground each old cell touches exactly two new cells: the `newest` one that has a set,
    and the next. So its up(W) narrows the first set, which is then final, and starts the second,
    which stays pending in registers. The loop stops at the first old cell that does not fit this
    pattern, and returns how many cells it has handled.
    """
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
        # Leave an empty result or a wrapped arc to the general code. If the pending set is a
        # list, its negative `last` makes `low > high`, so it is left too.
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
    """Give each new cell on A's side the intersection of up(W) over the old cells that it touches.

    `old` and `new` hold one set for each slot. Returns the slot of a new cell whose intersection
    came out empty, or NOT_FOUND. From such a cell A gets past B, wherever B stands. The loop does
    not stop there: all of `new` is filled in any case.
    """
    cdef int index = 0, filled = 0, emptied = NOT_FOUND, handled, slot
    cdef Interval catchers, listed
    cdef Interval* target
    while index < step.old_a_width:
        catchers = old[index]
        # Apply up(). One interval that does not wrap round the ring stays one interval.
        if catchers.last >= 0 and step.b_links[catchers.last].last < step.b_width:
            catchers = Interval(
                step.b_links[catchers.first].first, step.b_links[catchers.last].last
            )
        else:
            # Pass a copy: if the address of `catchers` were taken, it could not stay in registers.
            listed = catchers
            _up_list(&listed, step.b_links, step.b_width, step.old_pool, step.pool)
            catchers = listed
        for slot in range(step.a_links[index].first, step.a_links[index].last + 1):
            # New slots are met in order, so `filled` is the first one that has no set yet.
            if filled == slot < step.a_width:
                new[slot] = catchers
                filled += 1
                continue
            # The slot `a_width` stands for slot 0. The test that follows passes only for two
            # plain intervals that overlap, since the `last` of a list is negative.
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
