"""Whole endings at once: finding positions, and arrays of labelled ones for training."""
