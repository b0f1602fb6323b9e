"""Dobutsu shogi. It takes 10 GB, so it runs only when it is named."""

from benchmarks.boards import large_figures


def figures(options):
    return large_figures("dobutsu", "Dobutsu shogi", 300, 10)
