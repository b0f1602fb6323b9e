from gamecore.endgame._chess.rules cimport Board


cdef str LETTERS
cdef tuple SQUARE_NAMES

cdef int read_fen(Board* board, str text) except -1
cdef str write_fen(const Board* board)
