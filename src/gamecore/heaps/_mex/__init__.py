"""Grundy values of take-and-break games, one slice of heaps at a time.

A value is "rare" for a heap when two common heaps can XOR to it. Any other value can only come
from a split with a rare part, so the short list of rare heaps shows the least common value that
is no option. The rare values below that one are then struck off as splits that give them turn up,
which as a rule takes a tiny share of all the splits.
"""
