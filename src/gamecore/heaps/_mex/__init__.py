"""The kernel that fills a table of Grundy values for a take-and-break game.

`fill.pxi` is its body and explains the method. Each `fill_*.pyx` compiles that body for one
instruction set, for which `sieve.h` has the vector code.
"""
