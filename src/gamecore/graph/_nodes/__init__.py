"""A game as numbered nodes and moves, and the retrograde analysis of that graph."""
