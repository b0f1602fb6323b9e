# Lays out the paths of matching.pxd.
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from gamecore.endgame._storage.syzygy.bulk.matching cimport STEP, Branch, Cell, Paths


cdef enum:
    LEAF = 4095  # also the most symbols, and no symbol


cdef struct Symbol:
    uint16_t left, right, length, depth
    uint32_t uses
    uint32_t text  # where its entries start


cdef struct Node:
    int32_t parent, child, sibling  # 0 for none, since the root is nobody's
    uint32_t uses  # of all the symbols that pass through
    uint16_t symbol
    uint8_t value, reach


cdef inline int32_t insert(
    Node* nodes, int32_t* count, int32_t node, const uint8_t* text, int length
) noexcept nogil:
    cdef int32_t child
    cdef int at
    for at in range(length):
        child = nodes[node].child
        while child and nodes[child].value != text[at]:
            child = nodes[child].sibling
        if not child:
            child = count[0]
            count[0] += 1
            nodes[child] = Node(node, 0, nodes[node].child, 0, LEAF, text[at], 0)
            nodes[node].child = child
        node = child
    return node


cdef inline void rank_children(Node* nodes, int32_t count) noexcept nogil:
    """Sum the uses and reaches upwards, and list each node's children by falling use."""
    cdef int32_t node
    cdef int32_t* link
    cdef Node* parent
    for node in range(count):
        nodes[node].child = 0
    for node in range(count - 1, 0, -1):
        parent = &nodes[nodes[node].parent]
        parent.uses += nodes[node].uses
        parent.reach = max(parent.reach, nodes[node].reach)
        link = &parent.child
        while link[0] and nodes[link[0]].uses > nodes[node].uses:
            link = &nodes[link[0]].sibling
        nodes[node].sibling, link[0] = link[0], node


cdef inline void lay_out(Paths* paths, const Node* nodes) noexcept nogil:
    """Branch 0 is the root. Each path adds its own branches to the end of the queue."""
    cdef int32_t[LEAF + 1] heads
    cdef uint16_t[LEAF + 1] starts
    cdef int32_t node, other, cell = 0
    cdef int done = 0, branches = 1, at, symbol, length
    heads[0] = starts[0] = 0
    while done < branches:
        node, at, symbol, length = heads[done], starts[done], LEAF, 0
        paths.branches[done].origin = cell - at
        while True:
            if nodes[node].symbol != LEAF:
                symbol, length = nodes[node].symbol, at
            node = nodes[node].child
            paths.cells[cell] = Cell(symbol, length, branches)
            paths.text[cell], paths.reach[cell] = nodes[node].value, 0
            other = nodes[node].sibling
            while other:
                heads[branches], starts[branches] = other, at + 1
                paths.branches[branches] = Branch(0, nodes[other].value, nodes[other].reach, 0)
                paths.reach[cell] = max(paths.reach[cell], nodes[other].reach)
                other = nodes[other].sibling
                branches += 1
            cell += 1
            if not node:
                break
            at += 1
        paths.branches[done].last = at - 1
        done += 1
    paths.cells[cell].branch = branches
    memset(paths.text + cell, 0, STEP)
    memset(paths.reach + cell, 0, STEP)


cdef inline bint make_paths(
    Paths* paths, const Symbol* symbols, int count, const uint8_t* texts
) noexcept nogil:
    """A symbol must follow its halves. Returns False if memory runs out."""
    cdef int32_t[LEAF] ends
    cdef int32_t size = 1, node
    cdef int number, known
    cdef const Symbol* symbol
    for number in range(count):
        size += 1 if symbols[number].right == LEAF else symbols[symbols[number].right].length
    cdef Node* nodes = <Node*>malloc(size * sizeof(Node))
    size += count + STEP
    free(paths.branches)
    paths.branches = <Branch*>malloc((count + 1) * sizeof(Branch) + size * (sizeof(Cell) + 2))
    if nodes == NULL or paths.branches == NULL:
        free(nodes)
        return False
    paths.cells = <Cell*>(paths.branches + count + 1)
    paths.text = <uint8_t*>(paths.cells + size)
    paths.reach = paths.text + size
    nodes[0], size = Node(0, 0, 0, 0, LEAF, 0, 0), 1
    for number in range(count):
        symbol, node, known = &symbols[number], 0, 0
        if symbol.right != LEAF:
            node, known = ends[symbol.left], symbols[symbol.left].length
        node = ends[number] = insert(
            nodes, &size, node, texts + symbol.text + known, symbol.length - known
        )
        nodes[node].uses += symbol.uses
        if nodes[node].symbol == LEAF:
            nodes[node].symbol, nodes[node].reach = number, symbol.length - 1
    rank_children(nodes, size)
    lay_out(paths, nodes)
    free(nodes)
    return True
