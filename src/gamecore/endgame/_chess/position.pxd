# A Position wraps one Board (rules.pxd), which kernels read directly. It never changes once made.
from gamecore.endgame._chess.rules cimport Board


cdef class Position:
    cdef Board board
