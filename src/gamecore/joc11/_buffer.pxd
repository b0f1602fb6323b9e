# A block of memory that grows on demand, like a C++ vector without a length.
#
# A BFS layer is usually tiny beside its board, but it can hold a fixed share of all the cells, so
# no size chosen in advance would do. A Buffer of zeros is a valid empty one, and its owner frees
# `items`. Any call to `reserve` may move the block, so take pointers into it only afterwards.

from libc.stdlib cimport realloc


cdef struct Buffer:
    void* items
    size_t size  # the capacity, in bytes


cdef inline int reserve(Buffer* buffer, size_t size) except -1 nogil:
    """Make room for `size` bytes and keep the content."""
    cdef void* moved
    if size > buffer.size:
        # Half as much again keeps the cost of copying linear in the final size.
        size += size // 2
        moved = realloc(buffer.items, size)
        if moved == NULL:
            with gil:
                raise MemoryError
        buffer.items = moved
        buffer.size = size
    return 0
