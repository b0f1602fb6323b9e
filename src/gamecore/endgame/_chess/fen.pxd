# What other kernels use of the FEN reader and writer, which fen.pyx describes.
from gamecore.endgame._chess.rules cimport Board


cdef str LETTERS  # by piece: its FEN letter
cdef tuple SQUARE_NAMES  # by square, from a1 to h8

cdef int read_fen(Board* board, str text) except -1
cdef str write_fen(const Board* board)
