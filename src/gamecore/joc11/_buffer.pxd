# Growing storage. A layer is usually tiny beside its board, but may hold a good share of it.

from libc.stdlib cimport realloc


cdef struct Buffer:
    void* items
    size_t size  # in bytes


cdef inline int reserve(Buffer* buffer, size_t size) except -1 nogil:
    """Make room for `size` bytes and keep the content."""
    cdef void* moved
    if size > buffer.size:
        size += size // 2
        moved = realloc(buffer.items, size)
        if moved == NULL:
            with gil:
                raise MemoryError
        buffer.items = moved
        buffer.size = size
    return 0
