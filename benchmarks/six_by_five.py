"""Connect four 6x5. It takes minutes and 8 GB, so it runs only when it is named."""

from benchmarks.boards import large_figures


def figures(options):
    return large_figures("six_by_five", "Connect four 6x5, mirror folded", 900, 16)
