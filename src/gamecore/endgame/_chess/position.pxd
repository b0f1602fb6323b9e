from gamecore.endgame._chess.rules cimport Board


cdef class Position:
    cdef Board board
