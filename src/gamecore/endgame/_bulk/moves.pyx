"""Hands tables from Python to the kernels, in the structs that moves.pxd describes.

The kernels follow raw pointers without the GIL. So every size and index is checked here, once, and
each object keeps alive all that it points to. `range(n)[i]` is the check of an index.
"""

from libc.stdint cimport uint8_t

from gamecore.endgame._chess.geometry cimport KING
from gamecore.endgame._index.indexing cimport MOST_INDEXED, check_size, table_of
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport SCORES


NO_MAN = NOBODY


cdef class TableView:
    def __cinit__(
        self, Layout layout not None, sources, const uint8_t[::1] data not None, score_map=None,
        const uint8_t[::1] late=None,
    ):
        cdef TargetTable* target = &self.target
        cdef int index
        self.keep_alive = [layout, data, late]
        target.shape = &layout.shape
        for index in range(target.shape.men):
            target.source[index] = range(MOST_INDEXED)[sources[index]]
        if score_map is None:
            check_size(target.shape, data.shape[0] // sizeof(WdlSets) * 64)
            target.results = <const WdlSets*>&data[0]
            return
        target.entries = table_of(target.shape, data)
        if late is not None:
            target.late = table_of(target.shape, late)
        for index in range(SCORES):
            target.score_map[index] = score_map[index]


cdef class MoveTables:
    def __cinit__(self, Layout layout not None):
        self.shape, self.keep_alive = &layout.shape, [layout]

    def add(self, int mover, int victim, int promotion, TableView view not None):
        men = range(NOBODY + 1)
        self.into[<int>men[mover]][<int>men[victim]][<int>range(KING)[promotion]] = &view.target
        self.keep_alive.append(view)

    def add_en_passant(self, int mover, int victim, TableView view not None):
        pawns = range(self.shape.pawns)
        self.en_passant[<int>pawns[mover]][<int>pawns[victim]] = &view.target
        self.keep_alive.append(view)
